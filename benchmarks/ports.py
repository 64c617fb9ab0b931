"""Whether Lua and C# agree with Python over 10,000 games, each begun from the port's own saved profile.

Run it with `python benchmarks/ports.py [OPPONENT [GAMES]]`. Without a file, it trains the default opponent first.
It needs lupa, and Mono for C#.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # the tests' vectors and drivers

from export.drivers import LUAS, CSharpDriver, LuaDriver, gap
from export.vectors import Vector

from sparmate import runtime
from sparmate.api.training import train
from sparmate.export import lua

TIMED = b"""
return function(opponent, games)
  local profile, began = nil, os.clock()
  for number = 1, games do
    local game, state = opponent:begin(profile), opponent.start
    while state do state = game:choose(state).next end
    game:finish(number % 3 == 0 and "won" or "lost", { number, 100 })
    profile = game:save()
  end
  return (os.clock() - began) / games * 1000, #profile
end"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        opponent = runtime.read_opponent(sys.argv[1] if sys.argv[1:] else train(out=folder).opponent)
        ports = {name: LuaDriver(name) for name in LUAS} | {"C#": CSharpDriver(Path(folder), opponent)}
        games = int(sys.argv[2]) if sys.argv[2:] else 10_000
        vector = Vector(opponent).play(games, saves=50)
        size = len(lua.bundle(opponent).files["sparmate_opponent.lua"])
        print(
            f"{games:,} games, {opponent.method} method, {len(opponent.tactics)} tactics, {size:,} bytes of data.\n"
        )
        print(
            "| Run-time | Choices | Unlike Python's | Largest gap in a weight | A game, ms | Profile, bytes |"
        )
        print("|---|---|---|---|---|---|")
        for name, port in ports.items():
            gaps = {"choose": [], "save": []}
            for call, expected, found in zip(
                vector.calls, vector.answers, port.run(vector.calls), strict=True
            ):
                gaps.get(call[0], []).append(gap(expected, found))
            cost = (
                "{:.1f} | {:,}".format(*port.lua.execute(TIMED)(port.opponent, 200))
                if name in LUAS
                else " | "
            )
            choices = gaps["choose"]
            print(
                f"| {name} | {len(choices):,} | {sum(map(bool, choices))} | {max(gaps['save']):.1g} | {cost} |"
            )


if __name__ == "__main__":
    main()
