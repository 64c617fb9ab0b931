"""The rivals against which weak plans are measured, from beginners to the league's own, and their games."""

from collections.abc import Sequence
from functools import cached_property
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

_EACH = 15  # rivals of each of the five sorts; both are odd, so that each rival has both seats in turn
_LEAST_WEIGHT = 0.001  # of a rival that loses every game
_BEGINNERS = (0.25, 0.4, 0.15, 0.55, 0.3)  # their sizes
_KNOB_BEGINNERS = 0.4  # is added to those in a game of knobs, where they start from the defaults
_MIDDLING = (0.6, 0.5, 0.65, 0.55, 0.7)  # the sizes at which the league's rivals play for middling ones
_MARGIN_SHARE = 0.4  # of a game's worth, where it counts; with more, hopeless plans fill half the levels
_MAX_GAMES = 120  # of one script, beyond which its level is known well enough


class Yardstick:
    def __init__(self, arena: Arena, standings: Standings, maps: Sequence[str], seed: int) -> None:
        self._arena, self._maps, self._seed = arena, maps, seed
        self._standings, self._batches = standings, 0

    @cached_property
    def _rivals(self) -> list[Rival]:
        return _rivals(self._arena.game.info, self._standings, Random(seed_at(self._seed, "yardstick")))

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
        rival = self._rivals[number % len(self._rivals)]
        return rival.match((), self._maps, number, seed_at(self._seed, "levels", self._batches, number))


def _rivals(info: GameInfo, standings: Standings, rng: Random) -> list[Rival]:
    """One of each sort in turn, so that any stretch has them all. Most people's scripts are of middling strength."""
    rules, given = info.rules_b, list(standings.rivals[: standings.given])
    hardness = ((1 - standings.expected().mean(axis=0)) ** 2 + _LEAST_WEIGHT).tolist()
    league, models = (rng.choices(range(len(hardness)), hardness, k=count) for count in (_EACH, 2 * _EACH))
    if rules.armies:
        plain: list[Script] = [*build_orders(rules, 2 * _EACH, rng)]
        beginners = [
            smaller(rules, one, shares_of(army_ordered(one, rules)), size)
            for one, size in zip(plain[_EACH:], cycle(_BEGINNERS), strict=False)
        ]
        middling = [
            Rival("middling", smaller(rules, side, standings.rival_habits[column].army, size))
            for column, size in zip(models, cycle(_MIDDLING), strict=False)
            if isinstance(side := standings.rivals[column].side, tuple)
        ]
    else:
        space, plain, middling = Space(rules), [()], []
        points = zip(poor_points(space, _EACH, rng), cycle(_BEGINNERS), strict=False)
        beginners = [worse(space, (), point, _KNOB_BEGINNERS + size) for point, size in points]
    simple = [Rival("plain", one) for one in plain]
    sorts = (
        [Rival("beginner", one) for one in beginners],
        cycle(middling or given or simple),
        [standings.rivals[column] for column in league],
        cycle(simple),
        cycle(given or middling[::-1] or simple),
    )
    return [rival for turn in zip(*sorts, strict=False) for rival in turn]
