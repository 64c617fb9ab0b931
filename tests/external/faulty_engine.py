"""An engine in which the longer script wins, with a fault on request: faulty_engine.py FAULT [TIMES].

Each start leaves a file named by its process id in the current folder. Only the first TIMES starts are faulty.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

Path(f"{os.getpid()}.pid").touch()
healed = len(sys.argv) > 2 and len(list(Path().glob("*.pid"))) > int(sys.argv[2])
FAULT = "none" if healed else sys.argv[1]


def say(kind, **keys):
    line = {"sparmate": kind, **keys}
    flush = FAULT != "unflushed" and not (FAULT == "unflushed-result" and kind == "result")
    print(line if FAULT == "repr" else json.dumps(line, indent=1 if FAULT == "pretty" else None), flush=flush)


def length(match, seat):
    player = match["players"][seat]
    if "bot" in player:
        if FAULT == "no-bots":
            raise KeyError(player["bot"])
        return 2
    if "script" in player:
        return sum(len(tactic["genes"]) for tactic in player["script"])
    state, genes = None if FAULT == "never-asks" else "1", 0
    while state:
        say("choose", id=match["id"], seat=seat, state=state, observation={"soldier": 4})
        tactic = json.loads(input())
        state, genes = state if FAULT == "asks-twice" else tactic["next"], genes + len(tactic["genes"])
    return genes


def play(match):
    lengths = [length(match, seat) for seat in (0, 1)]
    winner = None if lengths[0] == lengths[1] else lengths.index(max(lengths))
    players = [{"points": [genes, seat]} for seat, genes in enumerate(lengths)]
    result = {"id": match["id"], "winner": winner, "cycles": match["seed"] % 1000, "players": players}
    if FAULT in ("family", "orphan"):
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
        Path(f"{child.pid}.child").touch()
    if FAULT in ("crash", "orphan") or (FAULT == "no-cave" and match["map"] == "cave"):
        sys.exit("out of mana")
    if FAULT == "tires" and match["id"] > 50:
        sys.exit("out of mana")
    if FAULT in ("hang", "family"):
        time.sleep(60)
    if FAULT == "error":
        return say("error", message="no such map")
    changes = {
        "wrong-id": {"id": 0},
        "named-winner": {"winner": "a"},
        "true-winner": {"winner": True},
        "nan": {"players": [{"points": [float("nan"), 0]}, {}]},
        "misspelt": {"cycels": 3},
        "wrong-state": {"players": [{"steps": [{"state": "99"}]}, {}]},
        "unseeded": {"cycles": time.time_ns() % 10**9},
        "seat-0-wins": {"winner": 0, "players": None},
        "all-draws": {"winner": None, "players": None},
    }
    say("result", **result | changes.get(FAULT, {}))


sys.stdout.reconfigure(write_through=False, line_buffering=False)
if FAULT == "banners":
    sys.stdout.buffer.write(b'Engine 1.0 \xff\n{"level": "info"}\n' + b"x" * 3_000_000 + b"\nLoading...")
if FAULT != "mute":
    say("ready", protocol=2 if FAULT == "version" else 1)
if FAULT == "deaf":
    time.sleep(60)
for line in sys.stdin:
    if FAULT == "banners":
        print("got", line)
    play(json.loads(line))
    if FAULT == "one-match":
        break
if FAULT == "lingers":
    time.sleep(60)
