"""Plays one game against `sparmate serve`. Any language with an HTTP client can do the same."""

import json
import sys
from urllib.request import Request, urlopen

from executor import Executor
from toy import Base

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def post(path, body):
    request = Request(URL + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=60) as answer:
        return json.load(answer)


def choose(state):
    choice = post(f"/games/{game['id']}/choose", {"state": state})
    genes = [(g["verb"], [(item["name"], item["number"]) for item in g["items"]]) for g in choice["genes"]]
    return choice["tactic"], genes, choice["next"]


game = post("/games", {"player": "p1"})
base = Base()
executor = Executor(base, choose, game["state"])
while base.advance():
    executor.tick()
post(f"/games/{game['id']}/result", {"outcome": "won" if base.beat_the_player() else "lost"})
