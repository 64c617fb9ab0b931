"""The best script for each map, against the given rivals.

A script that suits one map may lose on the next, and a search on all maps at once finds only a compromise. So each
map keeps a record of the league's scripts there, and a map whose best script still loses gets a search of its own.
In a game with armies and knobs, so do all maps together: that find is the one for a map that training never saw.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from sparmate.runs.seeds import generator_at, seed_at
from sparmate.scripts.edits import optional_knobs
from sparmate.training.league.members import Member, Witness
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.racing import Batches, run_batches
from sparmate.training.search.sieve import Sieve
from sparmate.training.settings import SETTINGS

ANY_MAP = ""


@dataclass
class Venue:
    """A map with the rivals that play there. Every script has the same games on it, in the same order."""

    number: int  # for its seeds, since a map's name may be a path
    map: str
    rivals: Sequence[Rival]  # each with its map
    sieve: Sieve | None = None
    generations: int = 0  # of all its sieves
    cycles: float = 1.0  # of a game, lately

    @property
    def tryout(self) -> int:
        return max(2 * len(self.rivals), SETTINGS.tryout_games)

    def rival(self, game: int) -> Rival:
        return self.rivals[game // 2 % len(self.rivals)]


class Specialists:
    """With no given rivals it does nothing."""

    def __init__(
        self, arena: Arena, table: PayoffTable, maps: Sequence[str], seed: int, breeding: Breeding
    ) -> None:
        self.matches = 0  # that it has played
        # The game's own scripts. Each may suit a map, though the league lets it go.
        self.samples: list[Member] = []
        self._arena, self._table, self._seed, self._breeding = arena, table, seed, breeding
        given = [member.rival for member in table.columns if member.given]
        placed = [replace(one, map=name) for one in given for name in _maps_of(one, maps)]
        names = dict.fromkeys(one.map or "" for one in placed)
        own = {name: [one for one in placed if one.map == name] for name in names} if len(names) > 1 else {}
        if placed and optional_knobs(table.info.rules):
            own = {ANY_MAP: placed} | own
        self._venues = [Venue(number, *entry) for number, entry in enumerate(own.items())]
        self._proof = SETTINGS.proof_games

    def improve(self, played: int) -> None:
        """The neediest maps get searches, until those have had their share of the `played` matches of the run."""
        arena, league = self._arena, played - self.matches
        if league < SETTINGS.young_league:
            return
        self._proof = min(max(played // SETTINGS.matches_per_proof, self._proof), SETTINGS.most_proof)
        while self._venues and self.matches < SETTINGS.map_share * league:
            before, newcomers = arena.matches, SETTINGS.map_searches
            with arena.reserving(2 * (len(self._table.columns) + newcomers) * newcomers):
                self._search()
            self._table.fill()
            self.matches += arena.matches - before
            if arena.matches == before:
                break

    def matches_to_close(self, budget: int) -> int:
        wanted = sum(SETTINGS.tryouts * venue.tryout + SETTINGS.proof_games for venue in self._venues)
        return min(wanted, int(SETTINGS.tryout_share * budget))

    def close(self) -> None:
        """The last leaders try each map that has a record, or an early script that was enough there would keep it."""
        leaders, venues = self._leaders(), [one for one in self._venues if self._table.best_on(one.map)]
        run_batches(self._arena, [self._contest(venue, leaders) for venue in venues])

    def _search(self) -> None:
        """A few generations for the neediest maps, whose finds then try for them."""
        arena, venues = self._arena, self._open_venues()
        self._hold([(venue, self._entrants(venue)) for venue in venues])
        chosen = sorted(filter(self._need, venues), key=self._need, reverse=True)[: SETTINGS.map_searches]
        with arena.reserving(sum(max(venue.tryout, SETTINGS.proof_games) for venue in chosen)):
            run_batches(arena, map(self._sift, chosen))
        finds = [
            (venue, [find])
            for venue in chosen
            if venue.sieve
            and venue.sieve.generations
            and (find := self._table.outsider(venue.sieve.centre(), "a"))
        ]
        self._hold(finds)

    def _hold(self, contests: Sequence[tuple[Venue, Sequence[Member]]]) -> None:
        """An entrant from outside the league joins it, if it is about as good there as the best."""
        table = self._table
        run_batches(self._arena, [self._contest(*contest) for contest in contests])
        for venue, entrants in contests:
            best = max((one.chance_on(venue.map) for one in table.best_on(venue.map)), default=0.0)
            for one in entrants:
                if one.chance_on(venue.map) >= best - SETTINGS.worthy_gap and table.outsider(one.script, "a"):
                    table.admit(one, "a")

    def _open_venues(self) -> Sequence[Venue]:
        """Single maps wait for the search on all of them, where there is one."""
        first = self._venues[0]
        waiting = first.map == ANY_MAP and first.generations < SETTINGS.head_start
        unbeaten = self._need(first) or not self._table.best_on(ANY_MAP)
        return [first] if waiting and unbeaten else self._venues

    def _entrants(self, venue: Venue) -> list[Member]:
        """Those with whom a map's record begins."""
        if self._table.best_on(venue.map):
            return []
        best = [*self._table.best_on(ANY_MAP)[:2], *self._leaders()]
        leaders = list(dict.fromkeys(best))[: SETTINGS.tryouts]
        known = {one.script for one in leaders}
        return leaders + [one for one in self.samples if venue.map != ANY_MAP and one.script not in known]

    def _leaders(self) -> list[Member]:
        order = np.argsort(-self._table.chances().mean(axis=1), kind="stable")
        return [self._table.rows[row] for row in order[: SETTINGS.tryouts]]

    def _need(self, venue: Venue) -> float:
        """What its best script loses, for each cycle that a game takes there; 0 if that is little enough."""
        best = self._table.best_on(venue.map)
        loss = 1 - fmean(best[0].on_map[venue.map]) if best else 0.0
        return loss / venue.cycles / (1 + venue.generations) ** 0.5 if loss > SETTINGS.tolerated_loss else 0.0

    def _sift(self, venue: Venue) -> Batches:
        if venue.sieve is None or venue.sieve.generations >= SETTINGS.stale_generations:
            start = [member.script for member in self._table.best_on(venue.map)[: SETTINGS.tryouts]]
            rng = generator_at(self._seed, "sieve", venue.number, venue.generations)
            venue.sieve = Sieve(self._table.info, venue.rivals, start, self._breeding, rng)
        for _ in range(SETTINGS.map_generations):
            yield from venue.sieve.generation()
            venue.generations += 1
        yield []

    def _contest(self, venue: Venue, entrants: Sequence[Member]) -> Batches:
        """Newcomers play a few games. The one with the largest share of wins plays on, until that one is proven.

        Of equals, an entrant goes first.
        """
        yield from self._play(venue, [one for one in entrants if venue.map not in one.on_map])
        while known := [*entrants, *self._table.best_on(venue.map)]:
            leader = max(known, key=lambda member: fmean(member.on_map[venue.map]))
            won = leader.on_map[venue.map]
            if len(won) >= self._proof or won.count(False) >= SETTINGS.proof_losses:
                break
            yield from self._play(venue, [leader])
        yield []

    def _play(self, venue: Venue, members: Sequence[Member]) -> Batches:
        """Each plays its next few games there."""
        due = [
            (member, len(member.on_map.get(venue.map, ())) + step)
            for member in members
            for step in range(venue.tryout)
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


def _maps_of(rival: Rival, maps: Sequence[str]) -> Sequence[str]:
    return maps if rival.map is None else [rival.map]
