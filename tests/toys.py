"""Small rules and a small game, for tests that need no simulator."""

from random import Random

from hypothesis import strategies as st

from sparmate.games.protocol import Bot, GameInfo, Result
from sparmate.scripts.declare import Phase, phases, tech_tree

TREE = tech_tree(
    units={
        "soldier": ["barracks"],
        "archer": ["mill"],
        "catapult": ["mill", "smithy"],
        "knight": ["stables", "smithy"],
        "mage": ["academy"],
        "flyer": ["aviary"],
    },
    buildings={
        "barracks": [],
        "tower": ["mill"],
        "mill": [],
        "smithy": [],
        "keep": ["barracks"],
        "stables": ["keep"],
        "castle": ["stables", "mill", "smithy"],
        "temple": ["castle"],
        "academy": ["castle"],
        "aviary": ["castle"],
    },
    research={"weapons": ["smithy"], "arrows": ["mill"], "blessing": ["temple"]},
    start=["barracks"],
)

HANDS = ["rock", "paper", "scissors"]
PHASES = phases(
    [
        Phase(name="opening", choices={"hand": HANDS}),
        Phase(name="finish", numbers={"effort": (0, 20)}),
    ]
)


class Hands:
    """Rock, paper, scissors. An effort more than 3 away from 13 fumbles half the games or more."""

    info = GameInfo(name="hands", rules=PHASES, bots=("rocky",), budget=1500, batch=64)

    def play(self, matches):
        return [self._one(match) for match in matches]

    def _one(self, match):
        rng = Random(match.seed)
        (hand_a, fit_a), (hand_b, fit_b) = self._read(match.a, rng), self._read(match.b, rng)
        if fit_a != fit_b:
            return Result("a" if fit_a else "b")
        return Result([rng.choice("ab"), "a", "b"][(hand_a - hand_b) % 3])

    def _read(self, side, rng):
        if isinstance(side, Bot):
            return 0, True
        said = {gene.verb: gene.items[0] for gene in side}
        miss = abs(said["effort"].number - 13) if "effort" in said else 13
        return HANDS.index(said["hand"].name) if "hand" in said else 0, miss <= 3 or rng.random() < 2 / miss


JUNK = st.sampled_from([None, True, -1, 0, 1.5, 1e300, 10**400, "", "x", [], [[]], [1], {}, {"a": None}])


def damage(data, draw):
    """Spoils one value somewhere in JSON data."""
    while True:
        key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
        if not (isinstance(data[key], dict | list) and data[key] and draw(st.integers(0, 3))):
            data[key] = draw(JUNK)
            return
        data = data[key]
