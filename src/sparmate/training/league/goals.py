"""What each of a league's searches is after, and how much it may spend."""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparmate.scripts.genes import opening_of
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random
from sparmate.training.search.niches import Niche, TimeNiche, UnitNiche, niches_of
from sparmate.training.search.racing import POPULATION, Goal, Shaping

MAX_SCRIPTS = 96
_GIVEN_SHARE = 0.3  # of every panel, where rivals are given
_BEATEN = 0.93  # a chance against each given rival above which they get no searches of their own
_THE_MIX, _A_NICHE, _THE_STRONG, _THE_HARDEST = _AIMS = range(4)


@dataclass(frozen=True)
class Schedule:
    """The size of things, for the matches played so far."""

    played: int

    @property
    def searches(self) -> int:
        return _clamp(math.sqrt(self.played) / 12, 2, 20)

    @property
    def matches(self) -> int:
        """For each search."""
        return _clamp(70 + 2.4 * math.sqrt(self.played), 100, 1200)

    @property
    def panel(self) -> int:
        return _clamp(self.played**0.25 * 0.7, 4, 16)

    @property
    def scripts(self) -> int:
        return _clamp(math.sqrt(self.played) / 2, 10, MAX_SCRIPTS)

    @property
    def games(self) -> int:
        """For each pair that matters."""
        return 2 * _clamp(self.played**0.25 / 2.5, 2, 12)


class Goals:
    """Hands out one faction's goals. The kinds of aim take turns, and so do the niches."""

    def __init__(self, table: PayoffTable, faction: Faction, breeding: Breeding) -> None:
        self._table, self._faction, self._breeding = table, faction, breeding
        self._rules = rules_of(table.info, faction)
        self._turns, self._aims, self._niches = count(), count(), count()

    def next(self, mix: Floats, schedule: Schedule, rng: Generator) -> Goal:
        """`mix` is the other faction's equilibrium."""
        table, ours = self._table, self._faction == "a"
        players, others = table.players(self._faction), table.players("b" if ours else "a")
        chances = table.chances(self._faction)
        given = np.array([ours and player.given for player in others])
        weights, aim = self._weights(chances, mix, given, rng)
        order = np.argsort(-(chances @ weights), kind="stable").tolist()
        ranked = [players[place] for place in order if isinstance(players[place].rival.side, tuple)]
        start = [player.script for player in ranked[:POPULATION]]
        shaping: list[Shaping] = [*self._breeding.shaping]
        unit = self._breeding.unit
        if aim == _A_NICHE and (niche := self._niche()):
            inside = [player.script for player in ranked if niche.holds(player.habits())]
            start = inside[:3] + [niche.adopt(opening_of(script), quick_random(rng)) for script in start]
            shaping.append(niche)
            unit = niche.unit if isinstance(niche, UnitNiche) else unit
        if style := self._breeding.style:
            theirs = others[rng.choice(len(mix), p=mix)].rival.side
            if isinstance(theirs, tuple) and table.info.rival_rules is None:
                start.append(style.adopt(theirs, quick_random(rng)))
        return Goal(
            rivals=[player.rival for player in others],
            weights=weights.tolist(),
            panel=schedule.panel,
            matches=schedule.matches,
            start=start,
            unit=unit,
            cases=self._breeding.cases,
            faction=self._faction,
            shaping=shaping,
            operators=self._breeding.operators,
        )

    def _weights(
        self, chances: Floats, mix: Floats, given: NDArray[np.bool_], rng: Generator
    ) -> tuple[Floats, int | None]:
        """Until one script beats the given rivals, every other search is after them alone."""
        if given.any():
            best = chances[np.log(chances[:, given]).sum(axis=1).argmax()]
            unbeaten = _shares(given * (1.02 - best))
            if next(self._turns) % 2 == 0 and best[given].min() < _BEATEN:
                return 0.9 * unbeaten + 0.1 * mix, None
        aim = next(self._aims) % len(_AIMS)
        if aim == _THE_HARDEST:
            answers = np.sort(chances, axis=0)[-3:].mean(axis=0)
            weights = 0.4 * mix
            weights[rng.choice(len(mix), p=_shares(mix * (1 - answers) ** 2 + 1e-9))] += 0.6
        else:
            weights = mix if aim == _THE_MIX else (mix + _shares((1 - chances.mean(axis=0)) ** 3)) / 2
        return ((1 - _GIVEN_SHARE) * weights + _GIVEN_SHARE * unbeaten if given.any() else weights), aim

    def _niche(self) -> Niche | None:
        """A style has settled the army and the choices, and leaves only the time of attack open."""
        niches = niches_of(self._rules, [player.habits() for player in self._table.players(self._faction)])
        niches = [niche for niche in niches if not self._breeding.style or isinstance(niche, TimeNiche)]
        return niches[next(self._niches) % len(niches)] if niches else None


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum()


def _clamp(value: float, low: int, high: int) -> int:
    return min(max(round(value), low), high)
