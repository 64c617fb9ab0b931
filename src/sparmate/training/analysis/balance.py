"""What a league says about the game's balance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparmate.scripts.genes import Script
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.league.equilibrium import Floats, solve
from sparmate.training.league.standings import Standings
from sparmate.training.matches.outcomes import against_one, army_ordered, shares_of

_OWNS_THE_MIX = 0.9
_NO_ANSWER = 0.35  # a `Dominant.best_other` below this
_LARGE_LEAGUE = 24  # scripts; a smaller one often just has not met the answer yet
_GROWN_LEAGUE = 14  # scripts, in a game of knobs
_CLEAR_LEAD = 0.28  # asked of a strategy in a smaller one: its scripts' mean chance over the others'
_USED = 0.25  # times a game, on average
_IN_THE_MIX = 0.02  # a smaller share is noise


class Dominant(NamedTuple):
    """A strategy that leaves players no real choice."""

    script: int  # the row of its leading script
    unit: str  # its main unit; "" where one script dominates, whatever its units
    share: float  # of the equilibrium mix
    best_other: float  # the best chance of a player who does without it, against one who knows that


class Balance(NamedTuple):
    kinds: list[list[int]]  # the rows in the mix, grouped into kinds of strategy, the largest share first
    unused: list[str]  # units and upgrades that no winner uses
    dominant: Dominant | None


def judge_balance(standings: Standings, rules: Rules) -> Balance:
    """A winner wins its share of league games, or is in the mix.

    Two strategies are of one kind if they have the same main unit and first attack within a factor of two.
    """
    even = standings.even_share
    points = standings.wins + standings.draws * even
    winners = (points.sum(axis=1) >= even * standings.games.sum(axis=1)) | (standings.mix > 0)
    made = [habits.made for habits, won in zip(standings.habits, winners, strict=True) if won]
    names = [name for word in (ATTACK, "research") for name in rules.needs.get(word, ())]
    unused = [name for name in names if any(made) and all(one.get(name, 0) < _USED for one in made)]
    chances = np.where(standings.games > 0, against_one(points / np.maximum(standings.games, 1), even), 0.5)
    return Balance(_kinds(standings), unused, _dominant(standings, chances))


def confirmed(
    balance: Balance, standings: Standings, earlier: Standings, answers: Sequence[Script], rules: Rules
) -> Balance:
    """The balance, without a dominance that is unproven.

    A league's newest find often beats all that came before it, until searches have been aimed at it. So the
    strategy must have owned the mix `earlier` too. Nor may it lose to `answers`, scripts from outside the league.
    """
    if (dominant := balance.dominant) is None:
        return balance
    if dominant.unit:
        inside = [habits.main_unit == dominant.unit for habits in earlier.habits]
        answers = [one for one in answers if shares_of(army_ordered(one, rules)).get(dominant.unit, 0) < 0.5]
    else:
        inside = [script == standings.scripts[dominant.script] for script in earlier.scripts]
    proven = earlier.mix[inside].sum() >= _OWNS_THE_MIX and not answers
    return balance if proven else balance._replace(dominant=None)


def describe_dominant(dominant: Dominant, standings: Standings) -> str:
    """The warning, in plain words."""
    name = standings.names[dominant.script]
    what = (
        f"an army of mostly {dominant.unit}, as in the script {name}"
        if dominant.unit
        else f"the script {name}"
    )
    scripts = len(standings.names)
    doubt = (
        f"This league has only {scripts} scripts, too few to be sure of the following; give a larger budget. "
    )
    return doubt * (scripts < _LARGE_LEAGUE) + (
        f"One strategy dominates: {what}. It makes up {dominant.share:.0%} of the best mix, "
        f"and a player who does without it can be held to {max(dominant.best_other, 0):.0%} of games won."
    )


def _kinds(standings: Standings) -> list[list[int]]:
    habits, kinds = standings.habits, list[list[int]]()
    rows = np.flatnonzero(standings.mix >= _IN_THE_MIX).tolist()
    for row in sorted(rows, key=lambda row: (habits[row].main_unit, habits[row].first_attack or np.inf)):
        first = habits[kinds[-1][0]] if kinds else None
        if (
            first
            and first.main_unit == habits[row].main_unit != ""
            and (habits[row].first_attack or np.inf) < 2 * (first.first_attack or np.inf)
        ):
            kinds[-1].append(row)
        else:
            kinds.append([row])
    return sorted(kinds, key=lambda kind: -standings.mix[kind].sum())


def too_young(standings: Standings) -> bool:
    """Whether a league of knobs holds only its main search's scripts, so that nobody has looked for an answer."""
    return standings.chances is not None and len(standings.scripts) < _GROWN_LEAGUE


def _dominant(standings: Standings, chances: Floats) -> Dominant | None:
    if too_young(standings):
        return None
    leader = int(standings.mix.argmax())
    unit = standings.habits[leader].main_unit
    groups = {unit: np.array([habits.main_unit == unit for habits in standings.habits])} if unit else {}
    large = len(standings.mix) >= _LARGE_LEAGUE
    if large or not unit:  # among a few armies, one often beats all the rest by chance
        groups[""] = np.arange(len(standings.mix)) == leader
    for name, inside in groups.items():
        share = float(standings.mix[inside].sum())
        if share >= _OWNS_THE_MIX and not inside.all():
            best_other = _value(chances[~inside]) + 0.5 - _value(chances)
            lead = chances[inside].mean() - chances[~inside].mean()
            if best_other < _NO_ANSWER and (large or lead >= _CLEAR_LEAD):
                return Dominant(leader, name, share, best_other)
    return None


def _value(chances: Floats) -> float:
    mix, rival_mix = solve(chances)
    return float(mix @ chances @ rival_mix)
