"""What a look costs, in processor time: in a Python game, and over the protocol with an engine that only looks."""

import sys
import time
from random import Random

import psutil

from sparmate import Engine, EngineGame, GameInfo, Match, Phase, parse_script, phases
from sparmate.games.runner import ScriptRunner
from sparmate.scripts.drawing import random_script

LOOKS, NAMES = 3000, 20
ENGINE = f"""
import json, sys
print(json.dumps({{"sparmate": "ready", "protocol": 1}}), flush=True)
for line in sys.stdin:
    number = json.loads(line)["id"]
    for turn in range({LOOKS}):
        seen = {{f"n{{n}}": turn % (n + 2) for n in range({NAMES})}}
        print(json.dumps({{"sparmate": "look", "id": number, "seat": 0, "observation": seen}}), flush=True)
        json.loads(input())
    print(json.dumps({{"sparmate": "result", "id": number, "winner": 0}}), flush=True)
"""


def microseconds(work, clock=time.process_time):
    start = clock()
    work()
    return f"{(clock() - start) / LOOKS * 1e6:.0f}"


def engine_time():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def row(knobs):
    rules = phases([Phase(name="all", numbers={f"k{n}": (0.0, 1.0) for n in range(knobs)})])
    info = GameInfo(name="looks", rules=rules, look_period=0)
    reactions = parse_script("\n".join(f"when n{n} >= 1: k{n} 0.5" for n in range(4)), rules)
    script = random_script(rules, Random(0)) + reactions
    looks = [{f"n{n}": turn % (n + 2) for n in range(NAMES)} for turn in range(LOOKS)]
    side = ScriptRunner(script, info)
    in_python = microseconds(lambda: [rules.settings(side.look(seen)) for seen in looks])
    with EngineGame(info, Engine((sys.executable, "-c", ENGINE))) as game:
        game.play([Match(script, ())])
        both = [
            microseconds(lambda: game.play([Match(script, ())]), clock)
            for clock in (time.process_time, engine_time)
        ]
    return f"| {knobs} | {in_python} | {' | '.join(both)} |"


if __name__ == "__main__":
    print(f"Microseconds of processor time for a look of {NAMES} names, with four reactions.\n")
    print(
        "| Knobs set | In a Python game | Over the protocol: Sparmate | And an engine in Python |\n|---|---|---|---|"
    )
    for knobs in (5, 25, 200):
        print(row(knobs))
