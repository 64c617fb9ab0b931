"""The default method's search for a counter: children race through a panel of games, and laggards drop out."""

import math
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from heapq import nlargest
from itertools import islice
from random import Random

import numpy as np
from numpy.random import Generator

from sparmate.evolution import Injection, Search, Settings, Tournament
from sparmate.games.protocol import GameInfo, Match, Result, Tally
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.drawing import random_gene
from sparmate.scripts.edits import operators_for, repair, tidy
from sparmate.scripts.genes import MAX_GENES, Script, opening_of, reactions_of
from sparmate.scripts.operators import Operator, Parent
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.matches.arena import Arena, OutOfMatches
from sparmate.training.matches.outcomes import Faction, reward_of, rules_of, seated, seen_by
from sparmate.training.rivals import Rival
from sparmate.training.search.genome import ScriptGenome, quick_random, unplayed

Shaping = Callable[[Script, Tally], float]
"""How well a game was played in some wanted manner, from 0 to 1. It multiplies that game's reward."""

Batches = abc.Generator[list[Match], list[Result], None]
"""Gives the matches that a search needs next, and is sent their results. It gives none when it is done."""

POPULATION = 4
_BUILD_ORDERS, _MATCHES_PER_BUILD_ORDER = (
    28,
    20,
)  # among a search's founders: so many, and more in a longer search
_MATCHES_PER_CHILD = 35  # a longer search breeds more children at once, to keep many workers busy
_SLACK = 0.3  # how far behind a child may be after one game and still go on; about a reward's deviation
_GENE_COST = 0.0005  # so that of two equal scripts the shorter wins


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What one search is after."""

    rivals: Sequence[Rival]
    weights: Sequence[float]
    panel: int  # the games that a good script plays
    matches: int  # the search stops soon after this many
    start: Sequence[Script] = ()
    unit: str | None = None  # of the build orders that join `start`; by default, any
    cases: Sequence[Script] = ()  # to inject
    faction: Faction = "a"
    shaping: Sequence[Shaping] = ()
    operators: Mapping[Operator, float] | None = None


@dataclass(eq=False)
class Candidate:
    """A script on its way through a panel."""

    script: Script
    first: int  # where in the panel it starts, so that no one game is everybody's first hurdle
    rewards: list[float] = field(default_factory=list)
    activated: int = 0
    attacked: bool = False

    @property
    def mean(self) -> float:
        return sum(self.rewards) / len(self.rewards) - _GENE_COST * self.activated


class Race:
    """One search, with the panel of games on which it judges scripts."""

    def __init__(self, info: GameInfo, maps: Sequence[str], goal: Goal, rng: Generator) -> None:
        self.goal = goal
        self.rules = rules_of(info, goal.faction)
        self.weakest: Candidate | None = None  # of those that attacked; a league needs weak scripts too
        self._info, self._maps = info, maps
        self._seeds = Random(rng.random())
        self._panel = _panel(goal, len(maps), rng)
        self._known: dict[Script, tuple[float, int]] = {}
        genome = ScriptGenome(
            self.rules, goal.operators or operators_for(self.rules), partial(with_attack, self.rules)
        )
        children = max(POPULATION, goal.matches // _MATCHES_PER_CHILD)
        settings = Settings(
            population=POPULATION, selection=Tournament(3), children=children, evaluations=goal.matches
        )
        count = _BUILD_ORDERS + goal.matches // _MATCHES_PER_BUILD_ORDER
        founders = [*goal.start, *build_orders(self.rules, count, quick_random(rng), goal.unit)]
        start = [
            unplayed(script) for script in dict.fromkeys(with_attack(self.rules, one) for one in founders)
        ]
        injection = Injection(
            [unplayed(with_attack(self.rules, case)) for case in goal.cases], strategy="random"
        )
        self.search = Search(genome, settings, rng, start=start, injection=injection)

    def ranking(self) -> list[Script]:
        """The population, best first, without the genes that never ran."""
        order = np.argsort(-self.search.fitness, kind="stable")
        scripts = (with_attack(self.rules, self.search.population[place].active) for place in order)
        return list(dict.fromkeys(scripts))

    def batches(self) -> Batches:
        while not self.search.done:
            batch = self.search.ask()
            candidates = running = self._enter(batch)
            bar = -math.inf
            while due := [(one, match) for one in running for match in self._next_matches(one, bar)]:
                results = yield [match for _, match in due]
                for (candidate, _), result in zip(due, results, strict=True):
                    self._record(candidate, result)
                running = list(dict.fromkeys(candidate for candidate, _ in due))
                bar = self._bar(candidates)
            self._tell(batch, candidates)
        yield []

    def _enter(self, batch: Sequence[Parent]) -> list[Candidate]:
        fresh = dict.fromkeys(member.script for member in batch if member.script not in self._known)
        return [Candidate(script, self._seeds.randrange(len(self._panel))) for script in fresh]

    def _next_matches(self, candidate: Candidate, bar: float) -> list[Match]:
        """As many games again as it has played, unless it is through or too far behind."""
        played, size = len(candidate.rewards), len(self._panel)
        if played and (played >= size or candidate.mean < bar - _SLACK * math.sqrt(1 / played - 1 / size)):
            return []
        matches = []
        for index in range(played, min(size, max(1, 2 * played))):
            rival, number = self._panel[(candidate.first + index) % size]
            match = rival.match(candidate.script, self._maps, number, self._seeds.getrandbits(31))
            matches.append(seated(match, self.goal.faction))
        return matches

    def _record(self, candidate: Candidate, result: Result) -> None:
        result = seen_by(result, self.goal.faction)
        candidate.rewards.append(shaped_reward(candidate.script, result, self.goal.shaping, self._info))
        candidate.activated = max(candidate.activated, result.a.activated or len(candidate.script))
        candidate.attacked |= result.a.first_attack is not None

    def _tell(self, batch: Sequence[Parent], candidates: Sequence[Candidate]) -> None:
        repeats = {member.script for member in batch if member.script in self._known}
        for candidate in candidates:
            through = len(candidate.rewards) == len(self._panel)
            self._known[candidate.script] = (
                candidate.mean if through else candidate.mean - 1,
                candidate.activated,
            )
            if candidate.attacked and (self.weakest is None or candidate.mean < self.weakest.mean):
                self.weakest = candidate
        fitness, marked = [], []
        for member in batch:
            mean, activated = self._known[member.script]
            fitness.append(mean - 2 * (member.script in repeats))  # copies would crowd the population
            marked.append(Parent(member.script, activated))
            repeats.add(member.script)
        self.search.tell(fitness, marked, sum(len(candidate.rewards) for candidate in candidates))

    def _bar(self, candidates: Sequence[Candidate]) -> float:
        """What a script must reach to be of use: the population's middle, or at first the other founders'."""
        fitness = self.search.fitness.tolist() or [candidate.mean for candidate in candidates]
        return float(min(nlargest(POPULATION // 2 + 1, fitness)))


def run_races(arena: Arena, races: Sequence[Race]) -> None:
    """Runs the searches side by side, until they are done or the arena is out of matches.

    No search waits for another's generation to end, so every batch is as large as it can be.
    """
    going = [(batches, next(batches)) for batches in (race.batches() for race in races)]
    with suppress(OutOfMatches):
        while going := [(batches, matches) for batches, matches in going if matches]:
            results = iter(arena.play([match for _, matches in going for match in matches]))
            going = [
                (batches, batches.send(list(islice(results, len(matches))))) for batches, matches in going
            ]


def shaped_reward(script: Script, result: Result, shaping: Sequence[Shaping], info: GameInfo) -> float:
    return reward_of(result, info.end_cycle) * math.prod(shape(script, result.a) for shape in shaping)


def with_attack(rules: Rules, script: Script) -> Script:
    """The script, tidied, and with an attack if the game has armies, so that it can never just sit."""
    opening, reactions = tidy(rules, opening_of(script)), reactions_of(script)
    if ATTACK not in rules.verbs or any(gene.verb == ATTACK for gene in opening):
        return (*opening, *reactions)
    state = next(state for state in rules.states if ATTACK in rules.options[state])
    attack = random_gene(rules, state, ATTACK, Random(len(opening)))
    return (*repair(rules, (*opening[: MAX_GENES // 2], attack), provide=True), *reactions)


def _panel(goal: Goal, maps: int, rng: Generator) -> list[tuple[Rival, int]]:
    """Rivals in proportion to their weights, by evenly spaced draws, each with the number of its game."""
    edges = np.cumsum(goal.weights)
    picks = edges[:-1].searchsorted((rng.random() + np.arange(goal.panel)) / goal.panel * edges[-1], "right")
    offset = int(rng.integers(2 * maps))
    games = [(goal.rivals[pick], offset + number) for number, pick in enumerate(picks.tolist())]
    return [games[place] for place in rng.permutation(len(games))]
