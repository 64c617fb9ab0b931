"""The default method's training: a league that keeps evolving counters to its own best mixture.

It is a double oracle (PSRO). Each round searches for answers to the equilibrium mix, to the rivals that no script
beats yet, and within niches; then the finds play everybody on fresh seeds and both seats. Rounds grow with the
matches played so far and take no notice of the budget, so a larger budget continues the same run.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from sparmate.runs.seeds import generator_at
from sparmate.scripts.build_orders import build_orders
from sparmate.training.league.archive import prune
from sparmate.training.league.goals import Goals, Schedule
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random
from sparmate.training.search.racing import Race, run_races, with_attack

_FOUNDERS = 6  # build orders
_FIRST_CASES, _LATER_CASES = 16, 3  # that join at the start, and in each round


class League:
    """With factions, or with a style that the rivals need not keep to, each side has scripts of its own."""

    def __init__(
        self, arena: Arena, maps: Sequence[str], given: Sequence[Rival], seed: int, breeding: Breeding
    ) -> None:
        mirrored = arena.game.info.rival_rules is None and breeding.style is None
        self.table = PayoffTable(arena, maps, given, seed, mirrored=mirrored)
        self._arena, self._maps, self._seed, self._breeding = arena, maps, seed, breeding
        self._aims: dict[Faction, Goals] = {"a": Goals(self.table, "a", breeding)}
        if not mirrored:
            self._aims["b"] = Goals(self.table, "b", Breeding(operators=breeding.operators))
        self._cases = iter(breeding.cases)
        self._admitted = 0

    def rounds(self) -> Iterator[PayoffTable]:
        """Plays until the arena is out of matches, and yields the table after each round."""
        arena, start = self._arena, self._arena.matches
        self._found()
        yield self.table
        for number in count():
            schedule, before = Schedule(arena.matches - start), arena.matches
            self._search(schedule, number)
            self._confirm(schedule)
            if arena.matches == before:
                return
            yield self.table

    def _found(self) -> None:
        rng = quick_random(generator_at(self._seed, "founders"))
        self._admit(_FIRST_CASES)
        for faction in self._aims:
            rules, unit = rules_of(self.table.info, faction), self._breeding.unit if faction == "a" else None
            for script in build_orders(
                rules, max(2, _FOUNDERS - self._admitted * (faction == "a")), rng, unit
            ):
                self.table.add(with_attack(rules, script), faction)
        self._fill()

    def _admit(self, cases: int) -> None:
        for script in islice(self._cases, cases):
            self._admitted += bool(self.table.add(with_attack(self.table.info.rules, script), "a"))

    def _search(self, schedule: Schedule, number: int) -> None:
        table, arena, factions = self.table, self._arena, list(self._aims)
        mixes = dict(zip("ba", table.mixes(), strict=True))  # what each faction has to beat
        races = []
        for index in range(schedule.searches):
            rng, faction = generator_at(self._seed, "round", number, index), factions[index % len(factions)]
            races.append(
                Race(table.info, self._maps, self._aims[faction].next(mixes[faction], schedule, rng), rng)
            )
        entry = 2 * (max(len(table.rows), len(table.columns)) + len(races))  # the matches of one newcomer
        with arena.reserving(entry * (len(races) + 1)):
            run_races(arena, races)
        for race in races:
            any(table.add(script, race.goal.faction) for script in race.ranking()[:2])
        if weakest := races[number % len(races)].weakest:
            table.add(weakest.script, races[number % len(races)].goal.faction)
        self._admit(min(_LATER_CASES, max(0, arena.left // entry - len(races) - 1)))

    def _confirm(self, schedule: Schedule) -> None:
        """Everybody plays everybody twice. Then the pairs that decide the mix, and the best counters, play more."""
        table = self.table
        self._fill()
        allowance = schedule.searches * schedule.matches // 3
        for _ in range(3):
            mix, rival_mix = table.mixes()
            rows, columns = np.flatnonzero(mix).tolist(), np.flatnonzero(rival_mix).tolist()
            columns = [place for place, player in enumerate(table.columns) if player.given] + columns
            counters = np.argsort(-table.chances(), axis=0, kind="stable")[:2].tolist()
            pairs = [(row, column) for column in columns for row in rows]
            pairs += [(best[column], column) for best in counters for column in columns]
            wanted = ((*pair, games) for games in range(4, schedule.games + 1, 2) for pair in pairs)
            allowance -= table.play(wanted, min(allowance, self._arena.left) // 2 * 2)
        for faction in self._aims:
            prune(
                table,
                faction,
                table.mixes()[faction == "b"],
                schedule.scripts + min(self._admitted, _FIRST_CASES),
            )

    def _fill(self) -> None:
        """Given rivals come first, since the matches may run out. A script that proves out of style leaves."""
        table, style = self.table, self._breeding.style
        rows, columns = range(len(table.rows)), range(len(table.columns))
        table.play(((row, column, 2) for column in columns for row in rows), self._arena.left)
        strangers = [player for player in table.rows if style and not style.holds(player.habits())]
        for player in strangers if len(strangers) < len(table.rows) else ():
            table.remove(player)
