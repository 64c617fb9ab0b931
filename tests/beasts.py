"""A quick game with known answers: three beasts that beat each other in a circle, and a snail that beats none."""

import math
from random import Random

from sparmate import GameInfo, Phase, Result, phases

BEASTS = ["wolf", "boar", "bear", "snail"]
RULES = phases([Phase(name="pick", choices={"beast": BEASTS}, defaults={"beast": "snail"})])


class Beasts:
    processes = False

    def __init__(self, factions=False, salt=0, **changed):
        values = {"wolf": 10, "boar": 10, "bear": 10, "snail": 2, "first": 0, "home": 0, "paint": 5} | changed
        tunable = {f"{name}.might": (value, 0, 40) for name, value in values.items()}
        self.salt = salt
        self.info = GameInfo(
            name="beasts",
            rules=RULES,
            rival_rules=RULES if factions else None,
            maps=("plain", "hill"),
            tunable=tunable,
            budget=1500,
            batch=500,
        )

    def play(self, matches):
        return [self._one(match) for match in matches]

    def _one(self, match):
        might = match.numbers
        a, b = (RULES.settings(side)["beast"] for side in (match.a, match.b))
        lead = might[f"{a}.might"] - might[f"{b}.might"] + might["home.might"]
        if "snail" not in (a, b):
            lead += [0, 2, -2][(BEASTS.index(a) - BEASTS.index(b)) % 3]
        if match.map == "hill":
            lead += might["first.might"] * (1 - 2 * match.seat)
        return Result("a" if Random(match.seed + self.salt).random() < 1 / (1 + math.exp(-lead / 2)) else "b")
