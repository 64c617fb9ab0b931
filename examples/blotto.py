"""Colonel Blotto as a Python game: split an army over three fronts, and hold the most."""

from collections.abc import Sequence
from random import Random

from sparmate import Bot, GameInfo, Match, Phase, Result, Side, phases

FRONTS = ("north", "centre", "south")


class Blotto:
    info = GameInfo(
        name="blotto",
        rules=phases([Phase(name="deploy", numbers=dict.fromkeys(FRONTS, (0, 10)))]),
        bots=("even",),
        budget=5000,
        batch=200,
    )

    def play(self, matches: Sequence[Match]) -> list[Result]:
        return [battle(match) for match in matches]


def shares(side: Side) -> list[float]:
    genes = () if isinstance(side, Bot) else side
    sent = dict.fromkeys(FRONTS, 1) | {gene.verb: gene.items[0].number for gene in genes}
    return [sent[front] / max(sum(sent.values()), 1) for front in FRONTS]


def battle(match: Match) -> Result:
    luck = Random(match.seed)
    held = sum(a + luck.gauss(0, 0.05) > b for a, b in zip(shares(match.a), shares(match.b), strict=True))
    return Result("a" if held >= 2 else "b")
