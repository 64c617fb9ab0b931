"""An untrained opponent for a boxing game: its two states recur, and each exchange is rewarded at once.

Run it with `python examples/boxing/bout.py`. The player changes style twice within the one bout.
"""

from pathlib import Path
from random import Random

from sparmate import runtime

EXCHANGES = 40  # in a round
OPEN_TO = {"high guard": {"body"}, "swings wildly": {"counter"}, "low guard": {"jab", "hook"}}


def main() -> None:
    dice = Random(1)
    game = runtime.load(Path(__file__).with_name("boxer.json")).begin()
    state, streak, total = "far", 0, 0
    for style, openings in OPEN_TO.items():
        marks = ""
        for _ in range(EXCHANGES):
            dazed = streak >= 5
            choice = game.choose(state, {"dazed": dazed})
            punch = choice.genes[-1].items[0].name
            landed = dice.random() < (0.9 if punch in openings or dazed else 0.15)
            game.reward(1 if landed else 0)
            marks += "X" if landed else "."
            streak = streak + 1 if landed and not dazed else 0
            state = dice.choice(["far", "close"])
        total += marks.count("X")
        print(f"{style:14} {marks} {marks.count('X')} of {EXCHANGES} landed")
    game.finish("won" if 2 * total > EXCHANGES * len(OPEN_TO) else "lost")
    print(f"The profile for the save file has {len(game.save())} characters.")


if __name__ == "__main__":
    main()
