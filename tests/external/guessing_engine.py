"""A coin shows, and a side scores by calling it: guessing_engine.py [FAULT]. Its knob `call` defaults to heads."""

import json
import os
import sys
from pathlib import Path

FAULT = sys.argv[-1]


def say(kind, **keys):
    print(json.dumps({"sparmate": kind, **keys}), flush=True)


def score(match, seat):
    player, tails = match["players"][seat], match["seed"] % 2 == 1
    call = "heads"
    while player.get("look") and FAULT != "blind":
        seen = {"Coin": "tails" if tails else "heads", "noise": match["seed"] % 7}
        changes = {
            "list": {"observation": {"coin": [1]}},
            "seat": {"seat": 5},
            "misspelt": {"observations": {}},
        }
        say("look", **{"id": match["id"], "seat": seat, "observation": seen} | changes.get(FAULT, {}))
        call = json.loads(input())["settings"].get("call", call)
        if FAULT != "endless":
            break
        Path(f"{os.getpid()}.stuck").touch()
    if FAULT == "deaf":
        call = next((one["genes"][0]["items"][0]["name"] for one in player.get("script", [])), "heads")
    if FAULT == "crashes-once" and not Path("crashed").exists():
        Path("crashed").touch()
        sys.exit(1)
    return int((call == "tails") == tails)


say("ready", protocol=1)
for line in sys.stdin:
    match = json.loads(line)
    say("result", id=match["id"], scores=[score(match, seat) for seat in range(len(match["players"]))])
