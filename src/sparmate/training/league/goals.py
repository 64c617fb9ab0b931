"""What each of a league's searches is after."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count, cycle

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparmate.scripts.genes import Script, opening_of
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
    MIX = auto()  # the equilibrium mix
    FIELD = auto()  # the mix and all the others, the strong ones most
    HARDEST = auto()  # the script of the mix that has the poorest answers
    NICHE = auto()  # the field, with a certain unit or time of attack
    EXPLOIT = auto()  # the mix, by a line of scripts that owes nothing to the leaders' openings
    BLIND = auto()  # the field, without reactions, for games that only call `choose`


_TURNS = (
    *(Aim.MIX, Aim.NICHE, Aim.FIELD, Aim.EXPLOIT, Aim.HARDEST, Aim.NICHE),
    *(Aim.MIX, Aim.EXPLOIT, Aim.FIELD, Aim.BLIND, Aim.EXPLOIT),
)


class Goals:
    """Hands out one faction's goals. The aims take turns, and so do the niches."""

    def __init__(self, table: PayoffTable, faction: Faction, breeding: Breeding) -> None:
        self._table, self._faction, self._breeding = table, faction, breeding
        self._rules = rules_of(table.info, faction)
        sees = breeding.reactions and table.info.look_period is not None
        self._aims = cycle(aim for aim in _TURNS if sees or aim != Aim.BLIND)
        self._turns, self._niches = count(), count()
        self._lines: list[
            tuple[int, Sequence[Script]]
        ] = []  # exploiters that go on: their rounds and scripts
        self._exploiting: dict[int, int] = {}  # the id of a goal -> the rounds of its line

    def next(self, mix: Floats, schedule: Schedule, rng: Generator) -> Goal:
        """`mix` is the other faction's equilibrium."""
        table, ours, breeding = self._table, self._faction == "a", self._breeding
        others, chances = table.players("b" if ours else "a"), table.chances(self._faction)
        weights, aim = self._weights(chances, mix, np.array([ours and one.given for one in others]), rng)
        order = np.argsort(-(chances @ weights), kind="stable").tolist()
        ranked = [one for one in map(table.players(self._faction).__getitem__, order) if one.has_script]
        goal = Goal(
            rivals=[member.rival for member in others],
            weights=weights.tolist(),
            panel=schedule.panel,
            matches=schedule.matches,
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
            plain = [member.script for member in ranked if member.blind][:2]
            goal = replace(goal, start=[opening_of(one) for one in (*plain, *goal.start)], reactions=False)
        if style := breeding.style:
            theirs = others[rng.choice(len(mix), p=mix)].rival.side
            if isinstance(theirs, tuple) and table.info.rival_rules is None:
                goal = replace(goal, start=[*goal.start, style.adopt(theirs, quick_random(rng))])
        elif aim == Aim.EXPLOIT:
            rounds, scripts = self._lines.pop(0) if self._lines else (0, ())
            goal = replace(goal, start=scripts, cases=())
            self._exploiting[id(goal)] = rounds + 1
        return goal

    def report(self, goal: Goal, found: Sequence[Script]) -> None:
        """Hears how a search ended, so that a young line of exploiters goes on from there."""
        rounds = self._exploiting.pop(id(goal), SETTINGS.exploiter_rounds)
        if found and rounds < SETTINGS.exploiter_rounds:
            self._lines.append((rounds, found))

    def _weights(
        self, chances: Floats, mix: Floats, given: NDArray[np.bool_], rng: Generator
    ) -> tuple[Floats, Aim]:
        """Until one script beats the given rivals, every other search is after them alone."""
        if given.any():
            best = chances[np.log(chances[:, given]).sum(axis=1).argmax()]
            unbeaten = _shares(given * (1.02 - best))
            if next(self._turns) % 2 == 0 and best[given].min() < SETTINGS.beaten:
                return 0.9 * unbeaten + 0.1 * mix, Aim.GIVEN
        aim, field = next(self._aims), _shares((1 - chances.mean(axis=0)) ** 2)
        if aim == Aim.HARDEST:
            answers = np.sort(chances, axis=0)[-3:].mean(axis=0)
            weights = 0.6 * mix
            weights[rng.choice(len(mix), p=_shares(mix * (1 - answers) ** 2 + 1e-9))] += 0.4
        elif aim in (Aim.MIX, Aim.EXPLOIT):
            weights = 0.85 * mix + 0.15 * field
        else:
            weights = 0.4 * mix + 0.6 * field
        if given.any():
            weights = (1 - SETTINGS.given_share) * weights + SETTINGS.given_share * unbeaten
        return weights, aim

    def _in_niche(self, goal: Goal, ranked: Sequence[Member], rng: Generator) -> Goal:
        """A style has settled the army and the choices, and leaves only the time of attack open."""
        niches = niches_of(self._rules, [member.habits() for member in ranked])
        niches = [niche for niche in niches if not self._breeding.style or isinstance(niche, TimeNiche)]
        if not niches:
            return goal
        niche = niches[next(self._niches) % len(niches)]
        inside = [member.script for member in ranked if niche.holds(member.habits())][:_STARTS]
        return replace(
            goal,
            start=inside + [niche.adopt(script, quick_random(rng)) for script in goal.start],
            shaping=[*goal.shaping, niche],
            unit=niche.unit if isinstance(niche, UnitNiche) else goal.unit,
        )


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum()
