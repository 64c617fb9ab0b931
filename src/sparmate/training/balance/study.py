"""One league's look at one version of the rules.

It is a double oracle on several games that share a table: the game itself, and the game in which one player keeps
to a limit and the other knows that. Both players get searches, so neither is flattered by having searched last.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, cycle, islice, zip_longest
from math import isqrt

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparmate.runs.seeds import generator_at
from sparmate.scripts.genes import Script, opening_of
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.scripts.tidying import finished
from sparmate.training.balance.subjects import Keeping, Limit, Subject, subjects_of
from sparmate.training.league.equilibrium import Floats, soften, solve
from sparmate.training.league.payoffs import DRAWS, FITNESS, GAMES, WINS, PayoffTable
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, against_one, rules_of
from sparmate.training.search.genome import quick_random
from sparmate.training.search.racing import Goal, Race, run_races

Pool = Mapping[Faction, Sequence[Script]]
"""Each faction's scripts, the most useful first. Without factions there is only "a"."""

OTHER: Mapping[Faction, Faction] = {"a": "b", "b": "a"}

_LEAST_SEARCH = 60  # matches; a search with fewer only gets through its starting scripts
_OVERRUN = 1.35  # a search's matches for each that it is asked to play
_FIELD = 0.2  # of a search's rivals are drawn from all scripts, so that a find is no one-trick answer
_IN_USE = 0.04  # among winners, for it to be worth asking what doing without costs
_SELDOM = 0.2  # among winners; below this, a strategy that uses it is searched for
_SHOWN = 0.4  # the same for what a designer has changed
_DOUBT = 0.08  # in a script's chances while questions are chosen, or a lucky one would pass for the leader
_NEARLY = 0.07  # of use under the line of a dominance, from where it is worth asking about one
_ALWAYS = 2  # the most pressing limits get their searches, however short
_DECISIVE = 3  # times the matches of another search, for the player on whom the verdict of a dominance rests
_STARTS, _LEADERS, _DONORS = 3, 6, 16
_PAIR_GAMES = 8  # of the pairs that decide a mix
_MOST_PAIR_GAMES = 60


class Study:
    def __init__(self, arena: Arena, maps: Sequence[str], seed: int, reactions: bool) -> None:
        self.arena, self.maps, self.seed, self.info = arena, maps, seed, arena.game.info
        self.table = PayoffTable(arena, maps, [], seed, mirrored=self.info.rival_rules is None)
        self.factions: list[Faction] = ["a"] if self.table.mirrored else ["a", "b"]
        self.subjects = subjects_of(self.info)
        self.searched = Counter[Limit]()  # the matches that went into each
        self._sees = reactions and self.info.look_period is not None
        self._rounds = count()
        self._usage: dict[Subject, Floats] = {}  # until more is played

    def rules(self, faction: Faction) -> Rules:
        return rules_of(self.info, faction)

    def scripts(self, faction: Faction) -> list[Script]:
        return [member.script for member in self.table.players(faction)]

    def admit(self, pool: Pool) -> None:
        """New scripts play everybody twice."""
        for faction in self.factions:
            for script in pool[faction]:
                kept = script if self._sees else opening_of(script)
                self.table.add(finished(self.rules(faction), kept, sees=self._sees), faction)
        self._usage.clear()
        self.table.fill()

    def room(self, matches: int) -> int:
        """How many more scripts of each faction the table can take for so many matches."""
        size = len(self.table.rows)
        return max(0, isqrt(size**2 + matches // len(self.factions)) - size)

    def usage(self, subject: Subject) -> Floats:
        """By each of its faction's scripts."""
        if not self._usage:
            for faction in self.factions:
                played = [(one.script, one.habits().made) for one in self.table.players(faction)]
                for own in (one for one in self.subjects if one.faction == faction):
                    self._usage[own] = np.array([own.usage(self.rules(faction), *one) for one in played])
        return self._usage[subject]

    def within(self, limit: Limit) -> NDArray[np.bool_]:
        return np.array([limit.miss(usage) == 0 for usage in self.usage(limit.subject)])

    def results(self, faction: Faction, *, by_score: bool = False) -> Floats:
        """The share that each of its scripts won against each rival, or its mean fitness. NaN without games."""
        cells, even = self.table.cells, self.info.even_share
        with np.errstate(invalid="ignore"):
            won = against_one((cells[..., WINS] + even * cells[..., DRAWS]) / cells[..., GAMES], even)
            results: Floats = cells[..., FITNESS] / cells[..., GAMES] if by_score else won
        return results if faction == "a" else 1 - results.T

    def mixes(self, faction: Faction, inside: NDArray[np.bool_] | None = None) -> tuple[Floats, Floats]:
        """A faction's best mix of the scripts `inside`, and that of a rival who knows of this limit."""
        chances = self.table.chances(faction)
        if inside is None or not inside.any():
            return solve(chances)
        own = np.zeros(len(inside))
        own[inside], theirs = solve(chances[inside])
        return own, theirs

    def used(self) -> dict[Subject, float]:
        """By the scripts that may well be the best."""
        mixes = dict(zip("ab", soften(self.table.chances(), _DOUBT), strict=True))
        return {one: weighted(self.usage(one), mixes[one.faction]) for one in self.subjects}

    def limits(self, first: Sequence[Subject] = ()) -> list[Limit]:
        """What is worth asking now: about the leader, then what has not been asked yet, units before upgrades."""
        used = self.used()
        leaders = sorted((one for one in used if one.kind != "upgrade"), key=lambda one: -used[one])
        seldom = [Limit(one, "with") for one in used if used[one] < _SELDOM]
        usual = [Limit(one, "without") for one in dict.fromkeys([*leaders, *used]) if used[one] >= _IN_USE]
        rest = [limit for limit in chain(*zip_longest(seldom, usual)) if limit]
        rest.sort(key=lambda limit: limit.subject.kind == "upgrade")
        asked = [Limit(one, "sideline") for one in leaders if used[one] > one.most - _NEARLY]
        asked[1:1] = [Limit(one, "with") for one in first if used.get(one, 1) < _SHOWN]
        others = sorted([*asked[1:], *rest], key=self.searched.__contains__)
        return list(dict.fromkeys([*asked[:1], *others]))

    def search(self, limits: Sequence[Limit], matches: int) -> Pool:
        """One round of searches, for as many of the limits as so many matches allow. Gives what they found."""
        rng = generator_at(self.seed, "balance", next(self._rounds))
        goals = [self._goal(faction, self.mixes(faction)[1]) for faction in self.factions]
        shares, afforded, untried = [1] * len(goals), {}, []
        for limit in limits:
            more = self._goals_for(limit, rng)
            own = [_DECISIVE if limit.way == "sideline" else 1, 1][: len(more)]
            if limit in limits[:_ALWAYS] or (sum(shares) + sum(own)) * _LEAST_SEARCH * _OVERRUN <= matches:
                goals, shares, afforded[limit] = goals + more, shares + own, own[0]
            if not self.within(limit).any() and (limit.way == "sideline" or limit not in afforded):
                untried.append((limit, more[0].start[0]))
        each = int(matches / sum(shares) / _OVERRUN)
        self.searched.update({limit: share * each for limit, share in afforded.items()})
        races = [
            Race(
                self.info, self.maps, replace(goal, matches=size, panel=min(max(size // 36 * 2, 4), 16)), rng
            )
            for goal, size in zip(goals, (share * each for share in shares), strict=True)
        ]
        with self.arena.reserving(max(0, self.arena.left - matches)):
            run_races(self.arena, races)
        found = [(race.goal.faction, (race.ranking() or race.goal.start)[0]) for race in races]
        # A script that was only made to fit a limit is better than none. Under a gross dominance, a search would
        # sooner break the limit than lose every game, so it gets one that surely keeps it.
        for limit, script in untried:
            faction = limit.subject.faction
            if limit.way == "sideline":
                without = Limit(limit.subject, "without")
                found.insert(1, (faction, without.adopt(self.rules(faction), script, quick_random(rng))))
            else:
                found.append((faction, script))
        return {faction: [one for own, one in found if own == faction] for faction in self.factions}

    def settle(self, limits: Sequence[Limit], matches: int) -> None:
        """The pairs that decide the mixes play more, so that no mix rests on two lucky games."""
        for passes in (3, 2, 1):
            pairs: dict[tuple[int, int], float] = {}
            for limit in (None, *(one for one in limits if one.way != "with")):
                faction = limit.subject.faction if limit else "a"
                own, theirs = self.mixes(faction, self.within(limit) if limit else None)
                weights = np.outer(own, theirs) if faction == "a" else np.outer(theirs, own)
                for row, column in np.argwhere(weights).tolist():
                    pairs[row, column] = pairs.get((row, column), 0) + weights[row, column]
            wanted = ((*pair, _PAIR_GAMES) for pair in sorted(pairs, key=lambda pair: -pairs[pair]))
            matches -= self._play(wanted, min(matches // passes, self.arena.left) // 2 * 2)

    def deepen(self, matches: int, subject: Subject | None = None) -> None:
        """Every pair plays on, or only the scripts with a subject against those without it."""
        wanted = np.ones((len(self.table.rows), len(self.table.columns)), bool)
        if subject:
            inside = self.within(Limit(subject, "with"))
            wanted &= inside[:, None] if subject.faction == "a" else inside
            wanted &= ~inside if self.table.mirrored else True
        pairs = np.argwhere(wanted).tolist()
        rounds = range(4, _MOST_PAIR_GAMES + 1, 2)
        self._play(
            ((row, column, games) for games in rounds for row, column in pairs),
            min(matches, self.arena.left) // 2 * 2,
        )

    def games(self, faction: Faction) -> Floats:
        games: Floats = self.table.cells[..., GAMES]
        return games if faction == "a" else games.T

    def pool(self) -> Pool:
        """The mix and the answers to it first, then the best script with each subject, then the others by strength."""
        return {faction: self._useful(faction) for faction in self.factions}

    def strengths(self, faction: Faction, theirs: Floats) -> Floats:
        """Against a mix and, for a part, everybody: a few games against one mix would favour the lucky."""
        return np.asarray(self.table.chances(faction) @ _widened(theirs))

    def _useful(self, faction: Faction) -> list[Script]:
        own, theirs = self.mixes(faction)
        strength = self.strengths(faction, theirs)
        order = np.lexsort((-strength, -own)).tolist()
        limits = [Limit(one, "with") for one in self.subjects if one.faction == faction]
        inside = [self.within(limit) for limit in limits]
        best = [int(np.where(rows, strength, -1).argmax()) for rows in inside if rows.any()]
        leaders = [one for one in self.limits() if one.way == "sideline" and one.subject.faction == faction]
        answers = [int(self.mixes(faction, self.within(limit))[0].argmax()) for limit in leaders]
        scripts = self.scripts(faction)
        return [scripts[row] for row in dict.fromkeys([order[0], *answers, *order[:4], *best, *order])]

    def _play(self, wanted: Iterable[tuple[int, int, int]], most: int) -> int:
        self._usage.clear()
        return self.table.play(wanted, most)

    def _goals_for(self, limit: Limit, rng: Generator) -> list[Goal]:
        subject, inside = limit.subject, self.within(limit)
        faction, rules, quick = subject.faction, self.rules(subject.faction), quick_random(rng)
        own, theirs = self.mixes(faction, None if limit.way == "with" else inside)
        free, scripts = self._goal(faction, theirs), self.scripts(faction)
        order = np.argsort(-self.strengths(faction, theirs), kind="stable")
        start = [scripts[row] for row in order if inside[row]][:_STARTS]
        adopted = (_STARTS + 1) * (_DECISIVE if limit.way == "sideline" else 1)
        start += [
            limit.adopt(rules, script, quick) for script in islice(cycle(free.donors[:_LEADERS]), adopted)
        ]
        goal = replace(free, start=start, shaping=[Keeping(rules, limit)], unit=_unit_for(limit, rules))
        if limit.way == "with" or not inside.any():
            return [goal]
        return [goal, self._goal("a" if self.table.mirrored else OTHER[faction], own)]

    def _goal(self, faction: Faction, theirs: Floats) -> Goal:
        scripts = self.scripts(faction)
        ranked = [scripts[row] for row in np.argsort(-self.strengths(faction, theirs), kind="stable")]
        return Goal(
            rivals=[member.rival for member in self.table.players(OTHER[faction])],
            weights=_widened(theirs).tolist(),
            panel=0,
            matches=0,
            start=ranked[:_STARTS],
            newcomers=4,
            donors=ranked[:_DONORS],
            blind=not self._sees,
            faction=faction,
        )


def weighted(usage: Floats, mix: Floats) -> float:
    """The mean usage in a mix, over the scripts for which it is known. 0 where none is."""
    known = ~np.isnan(usage)
    return float(usage[known] @ mix[known] / mix[known].sum()) if mix[known].sum() > 0 else 0.0


def _widened(mix: Floats) -> Floats:
    return (1 - _FIELD) * mix + _FIELD / len(mix)


def _unit_for(limit: Limit, rules: Rules) -> str | None:
    """What the new build orders of its search should field."""
    if limit.way != "with" or not rules.armies:
        return None
    names = (limit.subject.name, *rules.improves.get(limit.subject.name, ()))
    return next((name for name in names if name in rules.verbs[ATTACK].names), None)
