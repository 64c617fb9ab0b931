"""The games that a search is judged on: rivals in proportion to their weights, on every seat and map in turn."""

from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sparmate.games.protocol import Result
from sparmate.scripts.genes import Script
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, seated, seen_by
from sparmate.training.rivals import Rival

_GOLDEN = (5**0.5 - 1) / 2  # steps of this size cover a circle evenly, however few are taken


class Fixture(NamedTuple):
    """A game that any script can play. Scripts that play the same one share its luck."""

    rival: Rival
    number: int
    seed: int


class Panel:
    """`rivals` and `weights` may change while a search goes on."""

    def __init__(
        self,
        arena: Arena,
        maps: Sequence[str],
        rivals: Sequence[Rival],
        weights: Sequence[float],
        rng: Generator,
        faction: Faction = "a",
    ) -> None:
        self.arena, self.rivals, self.weights = arena, rivals, weights
        self.played = 0
        self._maps, self._rng, self._faction = maps, rng, faction
        self._numbers = count()

    def deal(self, games: int) -> list[Fixture]:
        edges = np.cumsum(self.weights)
        fixtures = []
        for _ in range(games):
            number = next(self._numbers)
            pick = int(edges[:-1].searchsorted(number * _GOLDEN % 1 * edges[-1], "right"))
            fixtures.append(Fixture(self.rivals[pick], number, int(self._rng.integers(2**31))))
        return fixtures

    def play(self, games: Sequence[tuple[Script, Fixture]], observed: Container[int] = ()) -> list[Result]:
        """The results, with each script as side A. Those at the places `observed` keep their looks."""
        matches = [one.rival.match(script, self._maps, one.number, one.seed) for script, one in games]
        matches = [match._replace(observe=place in observed) for place, match in enumerate(matches)]
        results = self.arena.play([seated(match, self._faction) for match in matches])
        self.played += len(results)
        return [seen_by(result, self._faction) for result in results]
