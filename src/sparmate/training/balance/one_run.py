"""The little that one training league can say about a game's balance.

Its shares and its unused units change with the seed, so it only warns of a dominance, and asks more of one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparmate.games.protocol import GameInfo
from sparmate.scripts.genes import Script
from sparmate.training.balance.judgement import is_dominant
from sparmate.training.balance.standards import HELD_DOWN
from sparmate.training.balance.subjects import Subject, subjects_of
from sparmate.training.league.equilibrium import Floats, solve
from sparmate.training.league.standings import Standings
from sparmate.training.matches.outcomes import against_one

# Of a unit. It is more than is asked of several leagues, since one differs much from the next.
_OWNS_THE_ARMIES = 0.7
_SIDELINE = 0.4
_OWNS_THE_MIX = 0.9  # of a single script
_LARGE_LEAGUE = 24  # scripts; a smaller one often just has not met the answer yet
_GROWN_LEAGUE = 14  # scripts, in a game of knobs
_CLEAR_LEAD = 0.28  # asked of a strategy in a smaller one: its scripts' mean chance over the others'


class Dominant(NamedTuple):
    """A strategy that leaves players no real choice."""

    script: int  # the row of its leading script
    subject: Subject | None  # its unit; None where one script dominates, whatever its units
    share: float  # of the mix's armies, or of the mix
    held: float  # the best chance of a player who keeps away from it, against one who knows that


def dominant_in(standings: Standings, info: GameInfo) -> Dominant | None:
    if too_young(standings):
        return None
    even, games, mix = standings.even_share, standings.games, standings.mix
    points = standings.wins + standings.draws * even
    chances = np.where(games > 0, against_one(points / np.maximum(games, 1), even), 0.5)
    large = len(mix) >= _LARGE_LEAGUE
    units = [one for one in subjects_of(info) if one.kind == "unit" and one.faction == "a"]
    usages: dict[Subject | None, Floats] = {one: _usage(one, standings, info) for one in units}
    leader = (np.arange(len(mix)) == mix.argmax()).astype(float)
    if (
        large or not units
    ) and mix.max() >= _OWNS_THE_MIX:  # among a few armies, one often beats the rest by chance
        usages[None] = leader
    for subject, usage in usages.items():
        outside, share = usage <= _SIDELINE, float(usage @ mix)
        if outside.any() and share >= _OWNS_THE_ARMIES:
            held = _value(chances[outside]) + 0.5 - _value(chances)
            lead = chances[~outside].mean() - chances[outside].mean()
            if held < HELD_DOWN and (large or lead >= _CLEAR_LEAD):
                return Dominant(int((usage * mix).argmax()), subject, share, max(held, 0))
    return None


def lasting_dominant(
    standings: Standings, earlier: Standings, answers: Sequence[Script], info: GameInfo
) -> Dominant | None:
    """A league's newest find often beats all that came before it, until searches have been aimed at it.

    So the strategy must have led `earlier` too. Nor may it lose to `answers`, scripts from outside the league.
    """
    if (dominant := dominant_in(standings, info)) is None:
        return None
    if subject := dominant.subject:
        led = is_dominant(subject, float(_usage(subject, earlier, info) @ earlier.mix), dominant.held)
        answers = [one for one in answers if subject.usage(info.rules, one, {}) <= _SIDELINE]
    else:
        led = (
            earlier.mix[[one == standings.scripts[dominant.script] for one in earlier.scripts]].sum()
            >= _OWNS_THE_MIX
        )
    return dominant if led and not answers else None


def describe_dominant(dominant: Dominant, standings: Standings) -> str:
    """The warning, in plain words."""
    name, scripts = standings.names[dominant.script], len(standings.names)
    if dominant.subject:
        what = f"an army of mostly {dominant.subject.name}, as in the script {name}"
        how = (
            f"That unit is {dominant.share:.0%} of what the best mix fields, "
            f"and a player who keeps it under {_SIDELINE:.0%}"
        )
    else:
        what = f"the script {name}"
        how = f"It makes up {dominant.share:.0%} of the best mix, and a player who does without it"
    doubt = (
        f"This league has only {scripts} scripts, too few to be sure of the following; give a larger budget. "
    )
    return (
        f"{doubt if scripts < _LARGE_LEAGUE else ''}One strategy dominates: {what}. "
        f"{how} can be held to {dominant.held:.0%} of games won. `sparmate balance` checks this in several leagues."
    )


def too_young(standings: Standings) -> bool:
    """Whether a league of knobs holds only its main search's scripts, so that nobody has looked for an answer."""
    return standings.chances is not None and len(standings.scripts) < _GROWN_LEAGUE


def _usage(subject: Subject, standings: Standings, info: GameInfo) -> Floats:
    played = zip(standings.scripts, standings.habits, strict=True)
    return np.array([subject.usage(info.rules, script, habits.made) for script, habits in played])


def _value(chances: Floats) -> float:
    mix, rival_mix = solve(chances)
    return float(mix @ chances @ rival_mix)
