"""An engine in which the longer script wins, with a fault on request: faulty_engine.py FAULT [TIMES].

Each start leaves a file named by its process id in the current folder. Only the first TIMES starts are faulty.
It leaves another once it is stuck, on which the tests' clock runs out.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

FOR_EVER = 900  # seconds

Path(f"{os.getpid()}.pid").touch()
healed = len(sys.argv) > 2 and len(list(Path().glob("*.pid"))) > int(sys.argv[2])
FAULT = "none" if healed else sys.argv[1]


def stuck(seconds=0):
    Path(f"{os.getpid()}.stuck").touch()
    time.sleep(seconds)


def say(kind, **keys):
    message = {"sparmate": kind, **keys}
    wrong = {
        "repr": repr(message),
        "javascript": f"{{ sparmate: '{kind}' }}",
        "pretty": json.dumps(message, indent=1),
    }
    flush = FAULT != "unflushed" and not (FAULT == "unflushed-result" and kind == "result")
    print(wrong.get(FAULT, json.dumps(message)), end="" if FAULT == "no-line-end" else "\n", flush=flush)
    if not flush or FAULT == "no-line-end":
        stuck()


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
        child = subprocess.Popen([sys.executable, "-S", "-c", f"import time; time.sleep({FOR_EVER})"])
        Path(f"{child.pid}.child").touch()
    if FAULT in ("crash", "orphan") or (FAULT == "no-cave" and match["map"] == "cave"):
        sys.exit("out of mana")
    if FAULT == "unlucky" and match["seed"] == 13:
        sys.exit("out of mana")
    if FAULT == "tires" and match["id"] > 50 and "RESTED" not in os.environ:
        sys.exit("out of mana")
    if FAULT == "aborts":
        os.kill(os.getpid(), signal.SIGTERM)
    if FAULT == "hang":
        stuck(FOR_EVER)
    if FAULT == "family":
        time.sleep(FOR_EVER)
    if FAULT == "error":
        return say("error", message="no such map")
    changes = {
        "wrong-id": {"id": 0},
        "named-winner": {"winner": "a"},
        "true-winner": {"winner": True},
        "nan": {"players": [{"points": [float("nan"), 0]}, {}]},
        "misspelt": {"cycels": 3},
        "wrong-state": {"players": [{"steps": [{"state": "99"}]}, {}]},
        "nulls": {"cycles": None, "players": [{"steps": None, "made": None}, {"steps": [{"state": 1}]}]},
        "unseeded": {"cycles": time.time_ns() % 10**9},
        "by-process": {"cycles": os.getpid()},
        "seat-0-wins": {"winner": 0, "players": None},
        "all-draws": {"winner": None, "players": None},
    }
    say("result", **result | changes.get(FAULT, {}))


sys.stdout.reconfigure(write_through=False, line_buffering=False)
if FAULT == "banners":
    sys.stdout.buffer.write(b'Engine 1.0 \xff\n{"level": "info"}\n' + b"x" * 3_000_000 + b"\nLoading...")
if FAULT == "mute":
    stuck()
else:
    say("ready", protocol=2 if FAULT == "version" else 1)
if FAULT == "deaf":
    os.read(0, 1)  # the match has begun
    stuck(FOR_EVER)
for line in sys.stdin:
    if FAULT == "banners":
        print("got", line)
    play(json.loads(line))
    if FAULT == "one-match":
        break
if FAULT == "lingers":
    time.sleep(FOR_EVER)
