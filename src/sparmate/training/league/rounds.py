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
from sparmate.scripts.genes import Script, opening_of
from sparmate.scripts.tidying import finished
from sparmate.training.league.archive import prune
from sparmate.training.league.equilibrium import soften
from sparmate.training.league.goals import Goals
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.league.specialists import Specialists
from sparmate.training.league.trimming import trim
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.rivals import Rival, sample_scripts
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random
from sparmate.training.search.racing import Race, run_races
from sparmate.training.settings import SETTINGS, Schedule


class League:
    """With factions, or with a style that the rivals need not keep to, each side has scripts of its own."""

    def __init__(
        self, arena: Arena, maps: Sequence[str], given: Sequence[Rival], seed: int, breeding: Breeding
    ) -> None:
        mirrored = arena.game.info.rival_rules is None and breeding.style is None
        self.table = PayoffTable(arena, maps, given, seed, mirrored=mirrored)
        self._arena, self._maps, self._seed, self._breeding = arena, maps, seed, breeding
        self._goals: dict[Faction, Goals] = {"a": Goals(self.table, "a", breeding)}
        if not mirrored:
            self._goals["b"] = Goals(
                self.table, "b", Breeding(operators=breeding.operators, reactions=breeding.reactions)
            )
        self._specialists = Specialists(arena, self.table, maps, seed, breeding)
        self._samples = [] if breeding.style else sample_scripts(arena.game)
        self._cases = iter([*breeding.cases, *self._samples])
        self._admitted = 0
        self._sees = breeding.reactions and arena.game.info.look_period is not None

    def rounds(self) -> Iterator[PayoffTable]:
        """Plays until the arena is out of matches, and yields the table after each round."""
        arena, info, start = self._arena, self.table.info, self._arena.matches
        trimming = int(arena.left * SETTINGS.trimming_share) if info.rules.armies else 0
        blind = int(arena.left * SETTINGS.blind_share) if self._sees else 0
        with arena.reserving(trimming + blind + self._specialists.matches_to_close(arena.left)):
            self._found()
            yield self.table
            for number in count():
                before = arena.matches
                schedule = Schedule(before - start - self._specialists.matches)
                self._search(schedule, number)
                self._confirm(schedule)
                self._specialists.improve(arena.matches - start)
                if arena.matches == before:
                    break
                yield self.table
        with arena.reserving(trimming + blind):
            self._specialists.close()
        if trimming or blind or self.table.maps_on_record():
            self._close(blind)
            yield self.table

    def _close(self, blind: int) -> None:
        """Trims the scripts, the strongest first, and measures their openings alone."""
        table = self.table
        order = np.argsort(-table.chances().mean(axis=1), kind="stable").tolist()
        with self._arena.reserving(blind):
            trim(self._arena, [table.rows[row] for row in order if not table.rows[row].given])
        if self._sees:
            table.play_blind(self._arena.left)

    def _found(self) -> None:
        rng = quick_random(generator_at(self._seed, "founders"))
        self._admit(SETTINGS.first_cases)
        samples = {self._finished(script, "a") for script in self._samples}
        self._specialists.samples = [one for one in self.table.rows if one.script in samples]
        for faction in self._goals:
            rules, unit = rules_of(self.table.info, faction), self._breeding.unit if faction == "a" else None
            for script in build_orders(
                rules, max(2, SETTINGS.league_founders - self._admitted * (faction == "a")), rng, unit
            ):
                self.table.add(self._finished(script, faction), faction)
        self._fill()

    def _admit(self, cases: int) -> None:
        for script in islice(self._cases, cases):
            self._admitted += bool(self.table.add(self._finished(script, "a"), "a"))

    def _finished(self, script: Script, faction: Faction) -> Script:
        kept = script if self._sees else opening_of(script)
        return finished(rules_of(self.table.info, faction), kept, sees=self._sees)

    def _search(self, schedule: Schedule, number: int) -> None:
        table, arena, factions = self.table, self._arena, list(self._goals)
        mixes = dict(
            zip("ba", soften(table.chances(), SETTINGS.temperature), strict=True)
        )  # what each faction has to beat
        races = []
        for index in range(schedule.searches):
            rng, faction = generator_at(self._seed, "round", number, index), factions[index % len(factions)]
            races.append(
                Race(table.info, self._maps, self._goals[faction].next(mixes[faction], schedule, rng), rng)
            )
        entry = 2 * (max(len(table.rows), len(table.columns)) + len(races))  # the matches of one newcomer
        with arena.reserving(entry * (len(races) + 1)):
            run_races(arena, races)
        for race in races:
            self._goals[race.goal.faction].report(race.goal, race.ranking())
            for script in race.ranking():
                if table.add(script, race.goal.faction):
                    break
        self._admit(min(SETTINGS.later_cases, max(0, arena.left // entry - len(races) - 1)))

    def _confirm(self, schedule: Schedule) -> None:
        """Everybody plays everybody twice. Then the pairs that decide the mix, and the best counters, play more."""
        table = self.table
        self._fill()
        allowance = schedule.searches * schedule.matches // 6
        for _ in range(3):
            rows, columns = (
                np.argsort(-mix, kind="stable")[: schedule.searches + 4].tolist()
                for mix in soften(table.chances(), SETTINGS.temperature)
            )
            columns = [place for place, player in enumerate(table.columns) if player.given] + columns
            counters = np.argsort(-table.chances(), axis=0, kind="stable")[:2].tolist()
            pairs = [(row, column) for column in columns for row in rows]
            pairs += [(best[column], column) for best in counters for column in columns]
            wanted = ((*pair, games) for games in range(4, schedule.games + 1, 2) for pair in pairs)
            allowance -= table.play(wanted, min(allowance, self._arena.left) // 2 * 2)
        for faction in self._goals:
            prune(
                table,
                faction,
                table.mixes()[faction == "b"],
                schedule.scripts + min(self._admitted, SETTINGS.first_cases),
            )

    def _fill(self) -> None:
        """A script that proves out of style leaves."""
        table, style = self.table, self._breeding.style
        table.fill()
        strangers = [player for player in table.rows if style and not style.holds(player.habits())]
        for player in strangers if len(strangers) < len(table.rows) else ():
            table.remove(player)
