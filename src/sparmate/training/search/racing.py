"""The default method's search for one script: a child replays its parent's games, and goes on only while it leads.

Parent and child meet the same rivals on the same seeds, so a change that makes no difference gives the very same
results, and a small gain is not lost in the differences between rivals.
"""

from collections import abc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from math import ceil, prod
from statistics import fmean

import numpy as np
from numpy.random import Generator

from sparmate.games.protocol import GameInfo, Match, Result, Tally
from sparmate.scripts.genes import Script
from sparmate.scripts.operators import Operator, Parent
from sparmate.scripts.rules import ATTACK
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.tidying import cuts_of, size_of
from sparmate.training.matches.arena import Arena, OutOfMatches
from sparmate.training.matches.outcomes import Faction, reward_of, rules_of, seated, seen_by
from sparmate.training.rivals import Rival
from sparmate.training.search.genome import quick_random, unplayed
from sparmate.training.search.gradient import tuning
from sparmate.training.search.offspring import Offspring
from sparmate.training.settings import NARROW, SETTINGS, Breadth

Shaping = Callable[[Script, Tally], float]
"""How well a game was played in some wanted manner, from 0 to 1. It multiplies that game's reward."""

Batches = abc.Generator[list[Match], list[Result], None]
"""Gives the matches that a search needs next, and is sent their results. It gives none when it is done."""

_TRIES = 20  # at a child that is new; a small game may have none left


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What one search is after."""

    rivals: Sequence[Rival]
    weights: Sequence[float]
    panel: int  # the games that a good script plays
    matches: int  # the search stops soon after this many
    breadth: Breadth = NARROW
    start: Sequence[Script] = ()
    unit: str | None = None  # of the build orders that join `start`; by default, any
    newcomers: int = SETTINGS.newcomers  # how many join it
    cases: Sequence[Script] = ()  # to try, and to borrow from
    donors: Sequence[Script] = ()  # to borrow genes and reactions from
    reactions: bool = True  # whether new ones are evolved, in a game that shows anything
    blind: bool = False  # whether no script may have one at all
    faction: Faction = "a"
    shaping: Sequence[Shaping] = ()
    operators: Mapping[Operator, float] | None = None


@dataclass(eq=False)
class Candidate:
    """A script on its way through a panel."""

    script: Script
    order: list[int]  # in which it plays the panel's games
    parent: "Candidate | None" = None
    rewards: dict[int, float] = field(default_factory=dict)  # by game
    activated: int = 0
    fired: set[int] = field(default_factory=set)

    @cached_property
    def size(self) -> int:
        return size_of(self.script)

    @property
    def fitness(self) -> float:
        return fmean(self.rewards.values()) - SETTINGS.line_cost * self.size

    @cached_property
    def _parts(self) -> Parent:
        return unplayed(self.script)

    @property
    def member(self) -> Parent:
        return Parent(self._parts.script, self.activated, self._parts.reactions)

    def leads(self) -> bool:
        """Whether it has done better than its parent so far. A shorter script need only do as well."""
        assert self.parent
        lead = sum(reward - self.parent.rewards[game] for game, reward in self.rewards.items())
        shorter = self.size < self.parent.size
        return lead > (-SETTINGS.least_gain if shorter else SETTINGS.least_gain)


class Race:
    """One search, with the panel of games on which it judges scripts."""

    def __init__(self, info: GameInfo, maps: Sequence[str], goal: Goal, rng: Generator) -> None:
        self.goal = goal
        self._info, self._maps = info, maps
        self._rng = quick_random(rng)
        self._panel = [(*game, self._rng.getrandbits(31)) for game in _panel(goal, len(maps), rng)]
        self._offspring = Offspring(
            rules_of(info, goal.faction),
            goal.operators,
            [*goal.donors, *goal.cases],
            blind=goal.blind or info.look_period is None,
        )
        self._population: list[Candidate] = []  # through the panel, best first
        self._tried: set[Script] = set()
        self._played = 0

    def ranking(self) -> list[Script]:
        """The population, best first, without the genes that never ran."""
        members = [candidate.member for candidate in self._population]
        return [self._offspring.finish(_ran(member)) for member in members]

    def batches(self) -> Batches:
        goal, offspring = self.goal, self._offspring
        sees = goal.reactions and not offspring.blind
        if sees:  # even the founders' reactions need something seen
            scouts = goal.start[:2] or offspring.founders(min(len(self._panel), 4), goal.unit, self._rng)
            yield from self._observe(list(zip(scouts, count(), strict=False)))
        yield from self._found()
        if sees:
            leader = self._population[0]
            games = sorted(leader.rewards, key=leader.rewards.__getitem__)
            third = min(len(games), SETTINGS.observed_games) // 3
            yield from self._observe(
                [(leader.script, game) for game in games[: 2 * third or 1] + games[::-1][:third]]
            )
        pairs = int(goal.matches * goal.breadth.tuning_share) // 2
        tunes = pairs >= SETTINGS.least_pairs and not goal.operators  # a user's own get the whole search
        yield from self._climb(goal.matches - (2 * pairs if tunes else 0))
        if tunes:
            yield from self._tune(pairs)
        yield []

    def _found(self) -> Batches:
        """Successive halving among the starting scripts, some cases and some new build orders."""
        goal, size, growth = self.goal, len(self._panel), self.goal.breadth.growth
        new = min(goal.newcomers if goal.start else SETTINGS.founders, max(4, goal.matches // 12))
        cases = self._rng.sample(goal.cases, min(len(goal.cases), SETTINGS.newcomers))
        known = map(self._offspring.finish, [*goal.start, *cases])
        scripts = self._new([*known, *self._offspring.founders(new, goal.unit, self._rng)])
        running = [Candidate(script, list(range(size))) for script in scripts]
        while True:
            yield from self._play(running)
            running.sort(key=lambda candidate: -candidate.fitness)
            if len(running[0].rewards) == size:
                break
            del running[len(running) // (growth + 1) if len(running) > 8 else ceil(len(running) / growth) :]
        self._population = running[: SETTINGS.population]

    def _observe(self, games: Sequence[tuple[Script, int]]) -> Batches:
        """Learns what these scripts see in these games of the panel."""
        played = yield [
            self._match(script, self._panel[game])._replace(observe=True) for script, game in games
        ]
        self._played += len(played)
        self._offspring.sightings = sightings_of([seen_by(result, self.goal.faction) for result in played])

    def _tune(self, pairs: int) -> Batches:
        """Tunes the leader's numbers, on games outside the panel."""
        goal, offspring, rng = self.goal, self._offspring, self._rng
        steps = tuning(offspring.rules, self.ranking()[0], offspring.sightings, pairs, rng)
        scripts = next(steps)
        try:
            while True:
                rivals = rng.choices(goal.rivals, goal.weights, k=len(scripts))
                games = [(rival, rng.randrange(2 * len(self._maps)), rng.getrandbits(31)) for rival in rivals]
                due = [(one, game) for pair, game in zip(scripts, games, strict=True) for one in pair]
                results = yield [self._match(*entry) for entry in due]
                self._played += len(due)
                rewards = [self._reward(one, result) for (one, _), result in zip(due, results, strict=True)]
                scripts = steps.send([a - b for a, b in zip(rewards[::2], rewards[1::2], strict=True)])
        except StopIteration as end:
            self._population.insert(0, Candidate(end.value, [], activated=len(end.value)))

    def _climb(self, matches: int) -> Batches:
        """Keeps some children on their way. One that is through, or falls behind, makes room for the next."""
        leader, room = self._population[0], max(2, self.goal.matches // self.goal.breadth.matches_per_child)
        cuts = self._new(
            map(self._offspring.finish, cuts_of(self._offspring.rules, leader.script, leader.fired))
        )
        children = chain((self._child(script, leader) for script in cuts), self._children())
        running: list[Candidate] = []
        while True:
            if self._played < matches:
                running += islice(children, room - len(running))
            if not running:
                break
            yield from self._play(running)
            self._population += [one for one in running if len(one.rewards) == len(self._panel)]
            self._population.sort(key=lambda candidate: -candidate.fitness)
            del self._population[SETTINGS.finalists :]
            running = [one for one in running if len(one.rewards) < len(self._panel) and one.leads()]
        if self._population[0] is not leader:
            others = [one for one in self._population if one is not leader]
            yield from self._final([*others[: SETTINGS.finalists - 1], leader])

    def _final(self, finalists: list[Candidate]) -> Batches:
        """The panel again, on the other seats and fresh seeds. Those games count most."""
        size = len(self._panel)
        self._panel += [(rival, number + 1, self._rng.getrandbits(31)) for rival, number, _ in self._panel]
        for one in finalists:
            one.order += range(size, 2 * size)
        yield from self._play(finalists)
        self._population = sorted(
            finalists,
            key=lambda one: -one.fitness - fmean(one.rewards[game] for game in range(size, 2 * size)),
        )

    def _children(self) -> Iterator[Candidate]:
        misses = 0
        while misses < _TRIES:
            first = min(
                self._rng.choices(self._population[: SETTINGS.population], k=2), key=self._population.index
            )
            second = self._rng.choice(self._population)
            script = self._offspring.child(first.member, second.member, first.fired, self._rng)
            misses += 1
            if not first.member.plays_like(script) and self._is_new(script):
                misses = 0
                yield self._child(script, first)

    def _child(self, script: Script, parent: Candidate) -> Candidate:
        """It starts where its parent has most to gain, and then plays the other games in any order."""
        games = sorted(parent.rewards, key=lambda game: parent.rewards[game] + self._rng.random() / 2)
        first, rest = games[: SETTINGS.first_games], games[SETTINGS.first_games :]
        self._rng.shuffle(rest)
        return Candidate(script, first + rest, parent)

    def _new(self, scripts: Iterable[Script]) -> list[Script]:
        return list(filter(self._is_new, scripts))

    def _is_new(self, script: Script) -> bool:
        """From now on it is not."""
        before = len(self._tried)
        self._tried.add(script)
        return len(self._tried) > before

    def _play(self, candidates: Sequence[Candidate]) -> Batches:
        """Each plays its next games, the more of them the further it has come."""
        growth = self.goal.breadth.growth
        due = [
            (one, game)
            for one in candidates
            for game in one.order[len(one.rewards) : max(SETTINGS.first_games, growth * len(one.rewards))]
        ]
        results = yield [self._match(one.script, self._panel[game]) for one, game in due]
        self._played += len(due)
        for (one, game), played in zip(due, results, strict=True):
            result = seen_by(played, self.goal.faction)
            one.rewards[game] = self._reward(one.script, played)
            one.activated = max(one.activated, result.a.activated or len(one.script))
            one.fired.update(index for index, _ in result.a.fired)

    def _reward(self, script: Script, result: Result) -> float:
        return shaped_reward(script, seen_by(result, self.goal.faction), self.goal.shaping, self._info)

    def _match(self, script: Script, game: tuple[Rival, int, int]) -> Match:
        """A game is a rival, the number that decides the seat and the map, and a seed."""
        rival, number, seed = game
        match = seated(rival.match(script, self._maps, number, seed), self.goal.faction)
        return match._replace(focus=self.goal.faction)


def run_races(arena: Arena, races: Sequence[Race]) -> None:
    """Runs the searches side by side, until they are done or the arena is out of matches."""
    run_batches(arena, [race.batches() for race in races])


def run_batches(arena: Arena, jobs: Iterable[Batches]) -> None:
    """No job waits for another, so every batch is as large as it can be."""
    going = [(job, next(job)) for job in jobs]
    with suppress(OutOfMatches):
        while going := [(job, matches) for job, matches in going if matches]:
            results = iter(arena.play([match for _, matches in going for match in matches]))
            going = [(job, job.send(list(islice(results, len(matches))))) for job, matches in going]


def sightings_of(results: Sequence[Result]) -> Sightings:
    """What side A saw, in matches that were played with `observe`."""
    won = [result.a.looks for result in results if result.winner == "a"]
    return Sightings([result.a.looks for result in results if result.winner != "a"], won)


def shaped_reward(script: Script, result: Result, shaping: Sequence[Shaping], info: GameInfo) -> float:
    return reward_of(result, info.end_cycle) * prod(shape(script, result.a) for shape in shaping)


def _ran(member: Parent) -> Script:
    """An opening keeps its first attack even so, since it must be whole without the reactions."""
    first = next((at + 1 for at, gene in enumerate(member.script) if gene.verb == ATTACK), 0)
    return (*member.script[: max(first, member.activated)], *member.reactions)


def _panel(goal: Goal, maps: int, rng: Generator) -> list[tuple[Rival, int]]:
    """Rivals in proportion to their weights, by evenly spaced draws, each with the number of its game."""
    edges = np.cumsum(goal.weights)
    picks = edges[:-1].searchsorted((rng.random() + np.arange(goal.panel)) / goal.panel * edges[-1], "right")
    offset = int(rng.integers(2 * maps))
    games = [(goal.rivals[pick], offset + number) for number, pick in enumerate(picks.tolist())]
    return [games[place] for place in rng.permutation(len(games))]
