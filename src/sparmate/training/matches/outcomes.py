"""What a result is worth to side A, and how to put a script on either side of a match."""

from collections.abc import Mapping
from typing import Any, Literal

from sparmate.adapt.fitness import BREAK_EVEN, SUCCESS, Outcome, overall_fitness, score, share
from sparmate.adapt.profile import Scores
from sparmate.games.protocol import GameInfo, Match, Points, Result
from sparmate.scripts.genes import Script, opening_of
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.settings import SETTINGS

Faction = Literal["a", "b"]

_OUTCOMES: Mapping[str | None, Outcome] = {"a": "won", "b": "lost", None: "draw"}
_OTHER: Mapping[Faction | None, Faction | None] = {"a": "b", "b": "a", None: None}


def outcome_of(result: Result) -> Outcome:
    return _OUTCOMES[result.winner]


def fitness_of(result: Result) -> float:
    """Eq. 1 of AKADS."""
    if not result.played:
        return 0.0  # so that no search is drawn to scripts that break the engine
    return overall_fitness(outcome_of(result), final_scores(result))


def final_scores(result: Result) -> Scores | None:
    """Both sides' scores at the end, or None from a game that keeps no points. Ranks stand in for them."""
    scores = scores_of(result.a.points, result.b.points)
    if any(scores):
        return scores
    if not result.ranks:
        return None
    own, *theirs = result.ranks
    return len(result.ranks) - own + 1.0, len(result.ranks) - min(theirs) + 1.0


def scores_of(own: Points, other: Points) -> Scores:
    """Eq. 3 of AKADS. A score below 0 counts as 0, so that a share of two lies between 0 and 1."""
    return max(score(*own), 0.0), max(score(*other), 0.0)


def paper_fitness(result: Result, end_cycle: int) -> float:
    """Eq. 5 of AKADS. A game that reports no points at all gives 1 for a win and 0 for a loss."""
    if not result.played:
        return 0.0
    if result.winner is None or not any((*result.a.points, *result.b.points)):
        return SUCCESS[outcome_of(result)]
    military = share(max(result.a.points.military, 0), max(result.b.points.military, 0))
    if result.winner == "a":
        return max(BREAK_EVEN, military)
    return min(military * (result.cycles / end_cycle if end_cycle else 1), BREAK_EVEN)


def reward_of(result: Result, end_cycle: int) -> float:
    """The default method's fitness, from 0 to 1. Winning comes first, then the score.

    A slow win is worth less, since nobody enjoys an opponent that sits out the game.
    """
    if not result.played:
        return 0.0
    slow = min(result.cycles / end_cycle, 1) ** 2 if end_cycle and result.winner == "a" else 0
    return 0.6 * SUCCESS[outcome_of(result)] + 0.4 * fitness_of(result) - SETTINGS.slow_cost * slow


def rules_of(info: GameInfo, faction: Faction) -> Rules:
    return info.rules if faction == "a" else info.rules_b


def seated(match: Match, faction: Faction) -> Match:
    """A match written with our script as A, turned round if the script is of faction B."""
    return match if faction == "a" else match._replace(a=match.b, b=match.a, seat=1 - match.seat)


def seen_by(result: Result, faction: Faction) -> Result:
    """The result with that faction as side A. With more than two seats, faction B is all of A's rivals."""
    if faction == "a":
        return result
    return result._replace(winner=_OTHER[result.winner], a=result.b, b=result.a, ranks=())


def against_one(chances: Any, even_share: float) -> Any:
    """Chances of winning as they would be with two seats, where an equal side wins a half."""
    if even_share == 0.5:
        return chances
    odds = chances * (1 - even_share)
    return odds / (odds + (1 - chances) * even_share)


def army_of(made: Mapping[str, float], rules: Rules) -> dict[str, float]:
    """The fighting units among what a side made."""
    names = rules.verbs[ATTACK].names if rules.armies else ()
    return {name: made[name] for name in names if made.get(name)}


def army_ordered(script: Script, rules: Rules) -> dict[str, float]:
    """The units that a script's genes order. A guard is kept, not added to, and the last attack repeats."""
    script = opening_of(script)
    attacks = [gene for gene in script if gene.verb == ATTACK]
    army: dict[str, float] = {}
    for gene in script:
        for name, number in (
            gene.items if rules.verbs[gene.verb].kind == "combat" and gene.verb != ATTACK else ()
        ):
            army[name] = max(army.get(name, 0), number or 0)
    for name, number in (item for gene in attacks + attacks[-1:] for item in gene.items):
        army[name] = army.get(name, 0) + (number or 0)
    return army


def shares_of(army: Mapping[str, float]) -> dict[str, float]:
    total = sum(army.values())
    return {name: count / total for name, count in army.items()}
