"""The rivals against which weak plans are measured, from beginners to the league's own, and their games."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

import numpy as np

from sparmate.adapt.fitness import SUCCESS
from sparmate.games.protocol import GameInfo, Match, Result
from sparmate.runs.seeds import seed_at
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.genes import Script
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.standings import Standings
from sparmate.training.levels.armies import smaller
from sparmate.training.levels.knobs import poor_points, worse
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import army_ordered, outcome_of, shares_of
from sparmate.training.rivals import Rival
from sparmate.training.tuning.rewards import readings_of, rewards_of
from sparmate.training.tuning.space import Space

_EACH = 15  # rivals of each of the four sorts; odd, so that each meets both seats in turn
_LEAST_WEIGHT = 0.001  # of a rival that loses every game
_BEGINNERS = (0.25, 0.4, 0.15, 0.55, 0.3)  # their sizes
_MARGIN_SHARE = 0.4  # of a game's worth, where it counts; with more, hopeless plans fill half the levels
_MAX_GAMES = 120  # of one script, beyond which its level is known well enough


class Yardstick:
    def __init__(self, arena: Arena, standings: Standings, maps: Sequence[str], seed: int) -> None:
        self._arena, self._maps, self._seed = arena, maps, seed
        self._rivals = _rivals(arena.game.info, standings, Random(seed_at(seed, "yardstick")))
        self._batches = 0

    def play(self, groups: Sequence[Sequence[Script]], most: int) -> list[list[list[Result]]]:
        """Equally many games for each script, with `most` matches in all. A group's scripts get the same games."""
        games = min(most // (sum(map(len, groups)) or 1), _MAX_GAMES)
        self._batches += 1
        matches = []
        for place, group in enumerate(groups):
            # With few games each, groups meet different rivals, so that together they meet them all.
            first = games * (place if games < _EACH else 0) + (self._batches - 1) * len(self._rivals) // 2
            fixtures = [self._match(number) for number in range(first, first + games)]
            matches += [match._replace(a=script) for script in group for match in fixtures]
        results = iter(self._arena.play(matches))
        return [[list(islice(results, games)) for _ in group] for group in groups]

    def scores(self, played: Sequence[Sequence[Result]]) -> list[Floats]:
        """Each game's worth, from 0 to 1. In a game of knobs the margin counts too, since luck decides much."""
        results = [result for own in played for result in own]
        worth = np.array([SUCCESS[outcome_of(result)] if result.played else 0 for result in results], float)
        if not self._arena.game.info.rules.armies:
            worth += _MARGIN_SHARE * ((rewards_of(readings_of(results)) + 1) / 2 - worth)
        return np.split(worth, np.cumsum([len(own) for own in played])[:-1])

    def _match(self, number: int) -> Match:
        turn = number + number // 4  # so that a sort of rival does not keep one seat
        rival = self._rivals[number % len(self._rivals)]
        return rival.match((), self._maps, turn, seed_at(self._seed, "levels", self._batches, number))


def _rivals(info: GameInfo, standings: Standings, rng: Random) -> list[Rival]:
    """A beginner, a plain player, a given rival and one of the league's in turn, so that any stretch has all sorts."""
    rules, sizes = info.rules_b, islice(cycle(_BEGINNERS), _EACH)
    if rules.armies:
        orders: list[Script] = [*build_orders(rules, 3 * _EACH, rng)]
        novices = [
            smaller(rules, one, shares_of(army_ordered(one, rules)), size)
            for one, size in zip(orders, sizes, strict=False)
        ]
        plain = [Rival("plain", one) for one in orders[_EACH:]]
    else:
        space = Space(rules)
        points = poor_points(space, _EACH, rng)
        novices = [worse(space, (), point, 0.4 + size) for point, size in zip(points, sizes, strict=True)]
        plain = [*standings.rivals[: standings.given], Rival("plain", ())]
    given = list(standings.rivals[: standings.given]) or plain[::-1]
    hardness = (1 - standings.expected().mean(axis=0)) ** 2 + _LEAST_WEIGHT
    league = rng.choices(standings.rivals, hardness.tolist(), k=_EACH)
    sorts = [Rival("beginner", one) for one in novices], cycle(plain), league, cycle(given)
    return [rival for turn in zip(*sorts, strict=False) for rival in turn]
