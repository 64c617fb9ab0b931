"""The best script for each map, against the given rivals.

A script that suits one map may lose on the next, and a search on all maps at once finds only a compromise. So each map
keeps a record of the league's scripts there, and a map whose best script still loses gets searches of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from sparmate.runs.seeds import generator_at, seed_at
from sparmate.training.league.members import Member, Witness
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.racing import Batches, Goal, Race, run_batches, run_races
from sparmate.training.settings import SETTINGS, Schedule


@dataclass
class Venue:
    """A map with the rivals that play there. Every script has the same games on it, in the same order."""

    number: int  # for its seeds, since a map's name may be a path
    map: str
    rivals: Sequence[Rival]
    searches: int = 0
    cycles: float = 1.0  # of a game, lately

    @property
    def proof(self) -> int:
        """The games that make a champion. Each search is another chance for a lucky one, so more are asked."""
        return max(2 * len(self.rivals), SETTINGS.proof_games * min(1 + self.searches, 3))

    def proves(self, won: Sequence[bool]) -> bool:
        return len(won) >= self.proof or won.count(False) >= SETTINGS.proof_losses

    def rival(self, game: int) -> Rival:
        return self.rivals[game // 2 % len(self.rivals)]


class Specialists:
    """With one map, or with no given rivals, it does nothing."""

    def __init__(
        self, arena: Arena, table: PayoffTable, maps: Sequence[str], seed: int, breeding: Breeding
    ) -> None:
        self._arena, self._table, self._seed, self._breeding = arena, table, seed, breeding
        given = [member.rival for member in table.columns if member.given]
        names = dict.fromkeys(name for rival in given for name in _maps_of(rival, maps))
        venues = [
            Venue(number, name, [replace(one, map=name) for one in given if name in _maps_of(one, maps)])
            for number, name in enumerate(names)
        ]
        self._venues = venues if len(venues) > 1 else []

    def improve(self, schedule: Schedule, number: int) -> None:
        """The league's leaders try each map that needs a better script. The neediest maps then get searches."""
        if not self._venues or schedule.played < SETTINGS.young_league:
            return
        leaders = self._leaders()
        run_batches(self._arena, [self._contest(one, leaders) for one in self._venues if self._need(one)])
        for turn in range(SETTINGS.map_turns):
            self._search(schedule, number * SETTINGS.map_turns + turn)

    def _search(self, schedule: Schedule, number: int) -> None:
        arena, table = self._arena, self._table
        known = [venue for venue in self._venues if table.best_on(venue.map) and self._need(venue)]
        chosen = sorted(known, key=self._need, reverse=True)[: SETTINGS.map_searches]
        races = []
        for venue in chosen:
            rng = generator_at(self._seed, "map search", venue.number, number)
            races.append(Race(table.info, [venue.map], self._goal(venue, schedule), rng))
        newcomers = len(races) * SETTINGS.map_turns
        with arena.reserving(2 * (len(table.columns) + newcomers) * newcomers):
            with arena.reserving(sum(venue.proof for venue in chosen)):
                run_races(arena, races)
            contests = []
            for venue, race in zip(chosen, races, strict=True):
                venue.searches += 1
                found = next(filter(None, (table.add(script, "a") for script in race.ranking())), None)
                contests.append(self._contest(venue, [found] if found else []))
            run_batches(arena, contests)

    def matches_to_close(self, budget: int) -> int:
        each = SETTINGS.tryouts * SETTINGS.tryout_games + SETTINGS.proof_games
        return min(each * len(self._venues), int(SETTINGS.tryout_share * budget))

    def close(self) -> None:
        """The last leaders try every map, or an early script that was enough there would keep it."""
        leaders = self._leaders()
        run_batches(self._arena, [self._contest(venue, leaders) for venue in self._venues])

    def _leaders(self) -> list[Member]:
        order = np.argsort(-self._table.chances().mean(axis=1), kind="stable")
        return [self._table.rows[row] for row in order[: SETTINGS.tryouts]]

    def _need(self, venue: Venue) -> float:
        """What its best script loses, for each cycle that a game takes there; 0 if that is little enough."""
        best = self._table.best_on(venue.map)
        loss = 1 - fmean(best[0].on_map[venue.map]) if best else 1.0
        return loss / venue.cycles / (1 + venue.searches) ** 0.5 if loss > SETTINGS.tolerated_loss else 0.0

    def _contest(self, venue: Venue, entrants: Sequence[Member]) -> Batches:
        """Newcomers play a few games. The one with the largest share of wins plays on, until that one is proven.

        Of equals, an entrant goes first.
        """
        yield from self._play(venue, [one for one in entrants if venue.map not in one.on_map])
        while known := [*entrants, *self._table.best_on(venue.map)]:
            leader = max(known, key=lambda member: fmean(member.on_map[venue.map]))
            if venue.proves(leader.on_map[venue.map]):
                break
            yield from self._play(venue, [leader])
        yield []

    def _play(self, venue: Venue, members: Sequence[Member]) -> Batches:
        """Each plays its next few games there."""
        due = [
            (member, len(member.on_map.get(venue.map, ())) + step)
            for member in members
            for step in range(SETTINGS.tryout_games)
        ]
        matches = [
            venue.rival(game).match(member.script, (), game, seed_at(self._seed, "venue", venue.number, game))
            for member, game in due
        ]
        if not matches:
            return
        results = yield matches
        venue.cycles = max(fmean(result.cycles for result in results), 1.0)
        for (member, _), match, result in zip(due, matches, results, strict=True):
            member.on_map.setdefault(venue.map, []).append(result.winner == "a")
            if result.played:
                member.note(Witness(match, result, "a"))

    def _goal(self, venue: Venue, schedule: Schedule) -> Goal:
        """A rival weighs by how often it beats the map's best script."""
        best, breeding = self._table.best_on(venue.map), self._breeding
        games = best[0].on_map[venue.map]
        lost = [venue.rival(game) for game, won in enumerate(games) if not won]
        weights = np.array([lost.count(rival) / len(lost) + 1 / len(venue.rivals) for rival in venue.rivals])
        return Goal(
            rivals=venue.rivals,
            weights=weights.tolist(),
            panel=max(schedule.panel, SETTINGS.map_panel),
            matches=max(schedule.matches, SETTINGS.map_matches),
            start=[member.script for member in best[:2]],
            unit=breeding.unit,
            newcomers=SETTINGS.newcomers if venue.searches else SETTINGS.niche_newcomers,
            cases=breeding.cases,
            donors=[member.script for member in best],
            blind=not breeding.reactions,
            must_win=True,  # or it would settle for the stalemates that a hard map offers
            shaping=breeding.shaping,
            operators=breeding.operators,
        )


def _maps_of(rival: Rival, maps: Sequence[str]) -> Sequence[str]:
    return maps if rival.map is None else [rival.map]
