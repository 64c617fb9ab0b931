"""Whether every exported run-time agrees with Python over 10,000 games, and how long its calls take.

Run it with `python benchmarks/ports.py [OPPONENT]`. Without a file, it trains the default opponent first.
It needs lupa, Mono, Node and Godot.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # the tests' vectors and drivers

from export.hosts import HOSTS, LuaHost, exported, gap, make_host, run, run_godot, write_files
from export.vectors import Vector

from sparmate import runtime, train
from sparmate.adapt.opponent import Opponent

TIMERS = Path(__file__).with_name("timers")
LOOKING = 0.25  # the share of games that call `look`
TIMED = {
    "load": "`load`",
    "begin": "`begin`",
    "update": "`choose` + `finish`",
    "look": "`look`",
    "save": "`save`",
}


def agreement(opponent: Opponent, games: int, hosts: list[str], folder: Path) -> None:
    vector = Vector(opponent, seed=100).play(games, saves=50, looking=LOOKING)
    counts = Counter(call[0] for call in vector.calls)
    print(f"{games:,} games, with {counts['choose']:,} calls of `choose` and {counts['look']:,} of `look`.\n")
    print("| Run-time | Answers unlike Python's | Largest gap in a profile |\n|---|---|---|")
    for name in hosts:
        found = make_host(name, folder / name).run(vector.calls)
        gaps = [
            (call[0], gap(*pair)) for call, *pair in zip(vector.calls, vector.answers, found, strict=True)
        ]
        unlike = [kind for kind, size in gaps if size and kind != "save"]
        print(
            f"| {name} | {len(unlike)} | {max(size for kind, size in gaps if kind == 'save'):.1g} |",
            flush=True,
        )


def lua_times(opponent: Opponent, version: str) -> dict[str, list[float]]:
    lua = LuaHost(version).module.LuaRuntime()
    module, data = (lua.execute(text) for text in exported("lua", opponent).values())
    times = lua.execute((TIMERS / "timer.lua").read_text(encoding="utf-8"), module, data)
    return {call: list(each.values()) for call, each in times.items()}


def program_times(opponent: Opponent, target: str, folder: Path) -> dict[str, list[float]]:
    timer = "timer.mjs" if target == "js" else "timer.gd"
    own = {timer: (TIMERS / timer).read_text(encoding="utf-8"), "project.godot": ""}
    write_files(folder, exported(target, opponent) | own)
    done = run("node", timer, cwd=folder) if target == "js" else run_godot(folder, "-s", timer)
    return json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))


def speed(opponent: Opponent, folder: Path) -> None:
    print("Milliseconds for a call: the median, over games with mixed results at full strength.\n")
    print(f"| Host | {' | '.join(TIMED.values())} |\n|---|{'---|' * len(TIMED)}")
    for name, times in {
        "Node": program_times(opponent, "js", folder / "js"),
        "LuaJIT": lua_times(opponent, "luajit21"),
        "Lua 5.4": lua_times(opponent, "lua54"),
        "Godot": program_times(opponent, "gdscript", folder / "gdscript"),
    }.items():
        print(f"| {name} | {' | '.join(f'{median(times[call]):.3g}' for call in TIMED)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", nargs="?")
    parser.add_argument("--games", type=int, default=10_000, help="0 leaves the comparison out")
    parser.add_argument("--only", nargs="+", choices=HOSTS, default=HOSTS, help="the run-times to compare")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        opponent = runtime.read_opponent(arguments.opponent or train(out=folder).opponent)
        print(f"An opponent of {len(opponent.plans)} plans and {len(opponent.tactics)} tactics.\n")
        speed(opponent, Path(folder))
        if arguments.games:
            print()
            agreement(opponent, arguments.games, arguments.only, Path(folder))


if __name__ == "__main__":
    main()
