"""The run-time's cost in Python: microseconds a game, and the size of a profile.

Run it with `python benchmarks/runtime.py [OPPONENT]`. Without a file, it trains the default opponent first.
"""

import sys
import tempfile
import time
from functools import partial
from random import Random
from typing import Any

from sparmate import runtime
from sparmate.api.training import train
from sparmate.training.matches.opponents import draw

GAMES, ROUNDS = 2000, 5


def measure(opponent: runtime.Runtime, whole: bool, **options: Any) -> tuple[float, int]:
    """CPU microseconds for `begin`, one choice or a `whole` game's, and `finish`; and the largest profile."""
    dice, profile = Random(0), opponent.profile()
    results = [(dice.choice(["won", "lost"]), (dice.uniform(1, 9), dice.uniform(1, 9))) for _ in range(GAMES)]
    begin, start, times = partial(opponent.begin, profile, **options), opponent.opponent.start, []
    for _ in range(ROUNDS):
        began = time.process_time()
        for outcome, scores in results:
            game = begin()
            state = game.choose(start).next
            while whole and state:
                state = game.choose(state).next
            game.finish(outcome, scores)
        times.append(time.process_time() - began)
    game = begin()
    list(draw(game))
    return sorted(times)[ROUNDS // 2] / GAMES * 1e6, len(game.save().encode())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        opponent = runtime.read_opponent(sys.argv[1] if sys.argv[1:] else train(out=folder).opponent)
    print(
        f"CPU time in Python for an opponent of {len(opponent.plans)} plans and {len(opponent.tactics)} tactics, with "
        f"`begin` included: the median of {ROUNDS} rounds of {GAMES:,} games. Results are random, to use all plans.\n"
    )
    print(
        "| Learner | A choice and an update, µs | A whole game, µs | Profile in mid-game, bytes |\n|---|---|---|---|"
    )
    cases: list[tuple[str, Any, dict[str, Any]]] = [
        ("default", "default", {}),
        ("default, win rate 0.5", "default", {"win_rate": 0.5}),
        ("paper", "paper", {}),
    ]
    for name, method, options in cases:
        loaded = runtime.load(opponent, method)
        (one, _), (whole, size) = (measure(loaded, whole, **options) for whole in (False, True))
        print(f"| {name} | {one:.1f} | {whole:.1f} | {size:,} |")


if __name__ == "__main__":
    main()
