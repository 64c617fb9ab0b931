"""Plays one game against `sparmate serve`. Any language with an HTTP client can do the same."""

import json
import sys
from urllib.request import Request, urlopen

from toy import Base

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def post(path, body):
    request = Request(URL + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=60) as answer:
        return json.load(answer)


def look(observation):
    genes = post(f"/games/{game['id']}/look", {"observation": observation})["genes"]
    return [(g["verb"], [(item["name"], item["number"]) for item in g["items"]]) for g in genes]


game = post("/games", {"player": "p1"})
base = Base()
while base.advance():
    base.carry_out(look(base.observe()))
post(f"/games/{game['id']}/result", {"outcome": "won" if base.beat_the_player() else "lost"})
print(*base.log, sep="\n")
