"""What each of a league's searches is after."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count, cycle

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparmate.scripts.genes import Script, opening_of
from sparmate.scripts.tidying import difference
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.members import Member
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random
from sparmate.training.search.niches import TimeNiche, UnitNiche, niches_of
from sparmate.training.search.racing import Goal
from sparmate.training.settings import SETTINGS, Schedule

_STARTS = 3  # of the league's scripts, that a search begins with


class Aim(Enum):
    GIVEN = auto()  # the user's rivals, until one script beats them
    FIELD = auto()  # the mix and all the others, the strong ones most
    NICHE = auto()  # the field, with a certain unit or time of attack
    EXPLOIT = auto()  # the mix, by a line of scripts that owes nothing to the leaders' openings
    BLIND = (
        auto()
    )  # the field, without reactions: players with a build order are rivals too, and `choose` needs one


_TURNS = (
    *(Aim.FIELD, Aim.EXPLOIT, Aim.BLIND, Aim.EXPLOIT, Aim.NICHE, Aim.BLIND),
    *(Aim.EXPLOIT, Aim.FIELD, Aim.EXPLOIT, Aim.BLIND, Aim.EXPLOIT, Aim.FIELD),
)


@dataclass
class Line:
    """Exploiters that began from nothing and are bred apart, since a young idea loses to a polished one."""

    unit: str | None
    scripts: Sequence[Script] = ()
    rounds: int = 0
    goal: Goal | None = None  # of its search in this round

    def promises(self, worth: Mapping[Script, float]) -> bool:
        """Whether its chance against what it is after is worth another round. More is asked of an older line."""
        best = max((worth.get(script, 0.0) for script in self.scripts), default=0.0)
        return best >= SETTINGS.promising + SETTINGS.promising_step * self.rounds


class Goals:
    """Hands out one faction's goals. The aims take turns, and so do the niches and the exploiters' units."""

    def __init__(self, table: PayoffTable, faction: Faction, breeding: Breeding) -> None:
        self._table, self._faction, self._breeding = table, faction, breeding
        self._rules = rules = rules_of(table.info, faction)
        sees = breeding.reactions and table.info.look_period is not None
        self._aims = cycle(aim for aim in _TURNS if sees or aim != Aim.BLIND)
        units = [one.unit for one in niches_of(rules, []) if isinstance(one, UnitNiche)]
        self._units = cycle([one for unit in units for one in (None, unit)] or [None])
        self._turns, self._leaders = count(), defaultdict[Aim, Iterator[int]](count)
        self._searched = defaultdict[int, float](float)  # by niche
        self._lines: list[Line] = []

    def next(self, mix: Floats, schedule: Schedule, rng: Generator) -> Goal:
        """`mix` is the other faction's."""
        table, ours, breeding = self._table, self._faction == "a", self._breeding
        others, chances = table.players("b" if ours else "a"), table.chances(self._faction)
        weights, aim = self._weights(chances, mix, np.array([ours and one.given for one in others]))
        players = table.players(self._faction)
        order = np.argsort(-(chances @ weights), kind="stable").tolist()
        ranked = [one for one in map(players.__getitem__, order) if one.has_script]
        goal = Goal(
            rivals=[member.rival for member in others],
            weights=weights.tolist(),
            panel=schedule.panel,
            matches=schedule.matches,
            breadth=schedule.breadth,
            start=[member.script for member in ranked[:_STARTS]],
            unit=breeding.unit,
            cases=breeding.cases,
            donors=[member.script for member in ranked[: SETTINGS.donors]],
            blind=not breeding.reactions,
            faction=self._faction,
            shaping=breeding.shaping,
            operators=breeding.operators,
        )
        if aim == Aim.NICHE:
            goal = self._in_niche(goal, ranked, rng)
        elif aim == Aim.BLIND:
            plain = [member.script for member in ranked if member.blind]
            start = [*_unlike(plain, next(self._leaders[aim]) % _STARTS), *goal.start[:1]]
            goal = replace(goal, start=start, newcomers=SETTINGS.niche_newcomers, reactions=False)
        elif aim == Aim.FIELD:  # each of the round's takes another leader, so that they don't all breed one
            goal = replace(
                goal, start=_unlike([member.script for member in ranked], next(self._leaders[aim]) % _STARTS)
            )
        if style := breeding.style:
            theirs = others[rng.choice(len(mix), p=mix)].rival.side
            if isinstance(theirs, tuple) and table.info.rival_rules is None:
                goal = replace(goal, start=[*goal.start, style.adopt(theirs, quick_random(rng))])
        elif aim == Aim.EXPLOIT:
            worth = {
                member.script: chance
                for member, chance in zip(players, chances @ weights, strict=True)
                if member.has_script
            }
            self._lines = [one for one in self._lines if one.goal or one.promises(worth)]
            if (line := next((one for one in self._lines if one.goal is None), None)) is None:
                self._lines.append(line := Line(next(self._units)))
            goal = line.goal = replace(goal, start=line.scripts, unit=line.unit, cases=())
        return goal if goal.reactions else replace(goal, start=list(map(opening_of, goal.start)))

    def report(self, goal: Goal, found: Sequence[Script]) -> None:
        """Hears how a search ended, so that a young line of exploiters goes on from there."""
        for line in self._lines:
            if line.goal is goal:
                line.goal, line.scripts, line.rounds = None, found, line.rounds + 1
        self._lines = [line for line in self._lines if line.rounds < SETTINGS.exploiter_rounds]

    def _weights(self, chances: Floats, mix: Floats, given: NDArray[np.bool_]) -> tuple[Floats, Aim]:
        """Until one script beats the given rivals, every other search is after them alone."""
        if given.any():
            best = chances[np.log(chances[:, given]).sum(axis=1).argmax()]
            unbeaten = _shares(given * (1.02 - best))
            if next(self._turns) % 2 == 0 and best[given].min() < SETTINGS.beaten:
                return 0.9 * unbeaten + 0.1 * mix, Aim.GIVEN
        aim = next(self._aims)
        share = SETTINGS.exploiter_mix if aim in (Aim.EXPLOIT, Aim.NICHE) else SETTINGS.field_mix
        if aim == Aim.BLIND:  # against reactive rivals it would lose too often to learn much
            weights = self._table.field(self._faction, SETTINGS.blind_rivals)
        else:
            weights = share * mix + (1 - share) * self._table.field(self._faction)
        if given.any():
            weights = (1 - SETTINGS.given_share) * weights + SETTINGS.given_share * unbeaten
        return weights, aim

    def _in_niche(self, goal: Goal, ranked: Sequence[Member], rng: Generator) -> Goal:
        """A style has settled the army and the choices, and leaves only the time of attack open."""
        niches = niches_of(self._rules, [member.habits() for member in ranked])
        niches = [niche for niche in niches if not self._breeding.style or isinstance(niche, TimeNiche)]
        if not niches:
            return goal
        insiders = [[member for member in ranked if niche.holds(member.habits())] for niche in niches]
        place = self._next_niche([ranked.index(one[0]) / len(ranked) if one else 0.0 for one in insiders])
        niche, inside = niches[place], [member.script for member in insiders[place][:_STARTS]]
        return replace(
            goal,
            start=inside + [niche.adopt(script, quick_random(rng)) for script in goal.start],
            newcomers=SETTINGS.niche_newcomers,
            shaping=[*goal.shaping, niche],
            unit=niche.unit if isinstance(niche, UnitNiche) else goal.unit,
        )

    def _next_niche(self, ranks: Sequence[float]) -> int:
        """The one that has waited longest. Where its best ranks low, from 0 to 1, a search counts up to double."""
        place = min(range(len(ranks)), key=self._searched.__getitem__)
        self._searched[place] += 1 + ranks[place]
        return place


def _unlike(ranked: Sequence[Script], place: int) -> list[Script]:
    """The script at this place among those that are no near copy of a better one."""
    kept: list[Script] = []
    for script in ranked:
        if len(kept) <= place and all(difference(script, other) > SETTINGS.near_copy for other in kept):
            kept.append(script)
    return kept[-1:]


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum()
