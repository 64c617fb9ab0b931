"""The default method's training: a league that keeps evolving counters to its own best mixture.

It is a double oracle (PSRO). Each round searches for answers to the equilibrium mix, to the rivals that no script
beats yet, and within niches; then the finds play everybody on fresh seeds and both seats. Rounds grow with the
matches played so far and take no notice of the budget, so a larger budget continues the same run.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.random import Generator

from sparmate.runs.seeds import generator_at
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import Script
from sparmate.scripts.operators import Operator
from sparmate.training.archive import prune
from sparmate.training.arena import Arena
from sparmate.training.equilibrium import Floats
from sparmate.training.genome import quick_random
from sparmate.training.niches import Niche, niches_of
from sparmate.training.outcomes import Faction, rules_of
from sparmate.training.racing import POPULATION, Goal, Race, Taste, armed, run_races
from sparmate.training.rivals import Rival
from sparmate.training.table import Table

MOST_SCRIPTS = 96
_FOUNDERS = 6
_GIVEN_SHARE = 0.3  # of every panel, where rivals are given
_BEATEN = 0.93  # a chance against the given rivals above which they get no searches of their own


@dataclass(frozen=True, kw_only=True)
class Breeding:
    """What a caller may add to every search of side A."""

    operators: Mapping[Operator, float] | None = None
    cases: Sequence[Script] = ()  # scripts to start from
    tastes: Sequence[Taste] = ()


@dataclass(frozen=True)
class Pace:
    """The size of things, for the matches played so far."""

    played: int

    @property
    def searches(self) -> int:
        return _clamp(math.sqrt(self.played) / 16, 2, 8)

    @property
    def matches(self) -> int:
        """For each search."""
        return _clamp(3.5 * math.sqrt(self.played), 48, 1500)

    @property
    def panel(self) -> int:
        return _clamp(self.played**0.25 * 0.7, 2, 16)

    @property
    def scripts(self) -> int:
        return _clamp(math.sqrt(self.played) / 2, 10, MOST_SCRIPTS)

    @property
    def games(self) -> int:
        """For each pair that matters."""
        return 2 * _clamp(self.played**0.25 / 2.5, 2, 12)


class League:
    def __init__(
        self, arena: Arena, maps: Sequence[str], given: Sequence[Rival], seed: int, breeding: Breeding
    ) -> None:
        self.table = Table(arena, maps, given, seed)
        self._arena, self._maps, self._seed, self._breeding = arena, maps, seed, breeding
        self._factions: tuple[Faction, ...] = ("a",) if self.table.mirrored else ("a", "b")
        self._turns = {faction: count() for faction in self._factions}
        self._niche_turns = {faction: count() for faction in self._factions}

    def rounds(self) -> Iterator[Table]:
        """Plays until the arena is out of matches, and yields the table after each round."""
        arena, start = self._arena, self._arena.matches
        self._found()
        yield self.table
        for number in count():
            pace, before = Pace(arena.matches - start), arena.matches
            self._search(pace, number)
            self._confirm(pace)
            if arena.matches == before:
                return
            yield self.table

    def _found(self) -> None:
        rng = quick_random(generator_at(self._seed, "founders"))
        for faction in self._factions:
            rules = rules_of(self.table.info, faction)
            cases = self._breeding.cases[:_FOUNDERS] if faction == "a" else ()
            for script in [*cases, *(random_script(rules, rng) for _ in range(_FOUNDERS - len(cases) // 2))]:
                self.table.add(armed(rules, script), faction)
        self._fill()

    def _search(self, pace: Pace, number: int) -> None:
        table, arena = self.table, self._arena
        mixes = dict(zip("ba", table.mixes(), strict=True))  # what each faction has to beat
        races = []
        for index in range(pace.searches):
            rng = generator_at(self._seed, "round", number, index)
            faction = self._factions[index % len(self._factions)]
            races.append(Race(table.info, self._maps, self._goal(faction, mixes[faction], pace, rng), rng))
        with arena.reserving(2 * (len(races) + 1) * max(len(table.rows), len(table.columns))):
            run_races(arena, races)
        for race in races:
            any(table.add(script, race.goal.faction) for script in race.ranking()[:2])
        if weakest := races[number % len(races)].weakest:
            table.add(weakest.script, races[number % len(races)].goal.faction)

    def _goal(self, faction: Faction, mix: Floats, pace: Pace, rng: Generator) -> Goal:
        table, ours = self.table, faction == "a"
        players, others = table.players(faction), table.players("b" if ours else "a")
        chances, rules = table.chances(faction), rules_of(table.info, faction)
        given = np.array([ours and player.given for player in others])
        weights, in_niche = _aim(next(self._turns[faction]), chances, mix, given, rng)
        order = np.argsort(-(chances @ weights), kind="stable").tolist()
        ranked = [players[place] for place in order if isinstance(players[place].rival.side, tuple)]
        start = [player.script for player in ranked[: POPULATION // 2]]
        tastes: list[Taste] = [*self._breeding.tastes] if ours else []
        if in_niche and (niches := niches_of(rules, [player.habits() for player in players])):
            niche: Niche = niches[next(self._niche_turns[faction]) % len(niches)]
            inside = [player.script for player in ranked if niche.holds(player.habits())]
            start = inside[:3] + [armed(rules, niche.adopt(script, quick_random(rng))) for script in start]
            tastes.append(niche)
        if ours and (cases := self._breeding.cases):
            start += [cases[place] for place in rng.permutation(len(cases))[: POPULATION // 2]]
        return Goal(
            rivals=[player.rival for player in others],
            weights=weights.tolist(),
            panel=pace.panel,
            matches=pace.matches,
            start=list(dict.fromkeys(start)),
            faction=faction,
            tastes=tastes,
            operators=self._breeding.operators,
        )

    def _confirm(self, pace: Pace) -> None:
        """Everybody plays everybody twice. Then the pairs that decide the mix, and the best counters, play more."""
        table = self.table
        self._fill()
        allowance = pace.searches * pace.matches // 3
        for _ in range(3):
            mix, rival_mix = table.mixes()
            rows, columns = np.flatnonzero(mix).tolist(), np.flatnonzero(rival_mix).tolist()
            columns = [place for place, player in enumerate(table.columns) if player.given] + columns
            counters = np.argsort(-table.chances(), axis=0, kind="stable")[:2].tolist()
            pairs = [(row, column) for column in columns for row in rows]
            pairs += [(best[column], column) for best in counters for column in columns]
            wanted = ((*pair, games) for games in range(4, pace.games + 1, 2) for pair in pairs)
            allowance -= table.play(wanted, min(allowance, self._arena.left) // 2 * 2)
        for faction in self._factions:
            prune(table, faction, table.mixes()[faction == "b"], pace.scripts)

    def _fill(self) -> None:
        """Given rivals come first, since the matches may run out."""
        rows, columns = range(len(self.table.rows)), range(len(self.table.columns))
        self.table.play(((row, column, 2) for column in columns for row in rows), self._arena.left)


def _aim(turn: int, chances: Floats, mix: Floats, given: np.ndarray, rng: Generator) -> tuple[Floats, bool]:
    """The weights of a search's rivals, and whether it works in a niche. The kinds of aim take turns."""
    strong = _shares((1 - chances.mean(axis=0)) ** 3)
    if given.any():
        best = chances[chances[:, given].mean(axis=1).argmax()]
        unbeaten = _shares(given * (1.2 - best))
        if turn % 2 == 0 and best[given].mean() < _BEATEN:
            return 0.9 * unbeaten + 0.1 * mix, False
        turn //= 1 + (best[given].mean() < _BEATEN)
    kind = turn % 4
    if kind == 3:  # the one rival that is hardest to answer
        answers = np.sort(chances, axis=0)[-3:].mean(axis=0)
        weights = np.zeros(len(mix))
        weights[rng.choice(len(mix), p=_shares(mix * (1 - answers) ** 2 + 1e-9))] = 0.6
        weights += 0.4 * mix
    else:
        weights = (mix, 0.5 * (mix + strong), 0.5 * (mix + strong))[kind]
    if given.any():
        weights = (1 - _GIVEN_SHARE) * weights + _GIVEN_SHARE * unbeaten
    return weights, kind == 1


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum()


def _clamp(value: float, low: int, high: int) -> int:
    return min(max(round(value), low), high)
