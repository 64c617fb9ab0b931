"""Whether Lua and C# agree with Python over 10,000 games, each begun from the port's own saved profile.

Run it with `python benchmarks/ports.py [OPPONENT]`. Without a file, it trains the default opponent first.
It needs lupa, and Mono for C#.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # the tests' vectors and drivers

from export.drivers import LUAS, CSharpDriver, LuaDriver, gap
from export.vectors import Vector

from sparmate import runtime
from sparmate.api.training import train

GAMES, PORTS = 10_000, [*LUAS, "csharp"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", nargs="?")
    parser.add_argument("--only", nargs="+", choices=PORTS, default=PORTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        opponent = runtime.read_opponent(arguments.opponent or train(out=folder).opponent)
        vector = Vector(opponent).play(GAMES, saves=50)
        print(f"{GAMES:,} games, {opponent.method} method, {len(opponent.tactics)} tactics.\n")
        print("| Run-time | Choices | Unlike Python's | Largest gap in a weight |\n|---|---|---|---|")
        for name in arguments.only:
            port = LuaDriver(name) if name in LUAS else CSharpDriver(Path(folder), opponent)
            gaps = {"choose": [], "save": []}
            for call, expected, found in zip(
                vector.calls, vector.answers, port.run(vector.calls), strict=True
            ):
                gaps.get(call[0], []).append(gap(expected, found))
            choices = gaps["choose"]
            print(f"| {name} | {len(choices):,} | {sum(map(bool, choices))} | {max(gaps['save']):.1g} |")


if __name__ == "__main__":
    main()
