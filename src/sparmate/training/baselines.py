"""The last word on an opponent: beside the engine's defaults and the user's scripts, on the same fresh games."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from sparmate.adapt.opponent import Opponent, Plan
from sparmate.games.protocol import Game, GameInfo
from sparmate.runs.seeds import seeds_at
from sparmate.scripts.genes import Script
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.mining import assemble, league_opponent
from sparmate.training.league.standings import Standings
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.rivals import DEFAULTS, Rival
from sparmate.training.sparring.records import wilson
from sparmate.training.tuning.rewards import readings_of, rewards_of

_SHARE, _MAX_GAMES = 0.08, 500  # of the budget, and for each side
_MAX_BASELINES = 4
_FEWEST_GAMES = 4
_Z = 1.96
# Standard errors by which a baseline must lead to be shipped, since the search's games count too.
_BEHIND = 1.0
_CLOSE = 0.05  # of games won: two sides that are surely so near each other are equals
_DEMOTION = 0.8  # a demoted plan's chance, as a share of the baseline's, at most

Verdict = Literal["better", "equal", "unclear", "worse"]

_SENTENCES: dict[Verdict, str] = {
    "better": "The opponent wins more than {}.",
    "equal": "The opponent wins about as much as {}.",
    "unclear": "The budget was too small to tell the opponent from {}; give a larger one.",
}


class Baseline(NamedTuple):
    name: str
    script: Script


class Share(NamedTuple):
    """Of games won, with its 95% interval."""

    won: float
    low: float
    high: float


class Outcome(NamedTuple):
    baseline: Baseline
    share: Share
    verdict: Verdict  # on the opponent: whether it is better than this


class Comparison(NamedTuple):
    games: int  # that each side played
    trained: Share  # the opponent's, in its first game against a player
    outcomes: list[Outcome]
    shipped: Baseline | None  # the baseline that the opponent opens with, if one did better than training's

    def to_json(self) -> dict[str, Any]:
        def figures(share: Share) -> dict[str, Any]:
            return {"won": share.won, "interval": [share.low, share.high]}

        return {
            "games": self.games,
            **figures(self.trained),
            "baselines": [
                {"name": o.baseline.name, **figures(o.share), "verdict": o.verdict} for o in self.outcomes
            ],
            "shipped": self.shipped and self.shipped.name,
            "summary": self.summary(),
        }

    def summary(self) -> str:
        def named(verdict: Verdict) -> str:
            return ", ".join(_title(one.baseline) for one in self.outcomes if one.verdict == verdict)

        if not self.games:
            return f"The budget was too small to compare the opponent with {named('unclear')}; give a larger one."
        if self.shipped:
            return (
                f"Training's best did not match {_title(self.shipped)}, so the opponent opens with that script. "
                "A larger budget may find a better one."
            )
        return " ".join(
            text.format(names) for verdict, text in _SENTENCES.items() if (names := named(verdict))
        )


def baselines_of(info: GameInfo, rivals: Sequence[Rival], cases: Sequence[Script]) -> list[Baseline]:
    """What the user has without training. In a game with armies the empty script does nothing, so it is none."""
    found = [] if info.rules.armies else [Baseline(DEFAULTS, ())]
    if info.rival_rules is None:
        found += [Baseline(rival.name, rival.side) for rival in rivals if isinstance(rival.side, tuple)]
    if not info.rules.armies:
        found += [Baseline("the first case", script) for script in cases[:1]]
    return list({one.script: one for one in reversed(found)}.values())[::-1]


def matches_to_compare(budget: int, baselines: Sequence[Baseline]) -> int:
    sides = 1 + min(len(baselines), _MAX_BASELINES)
    return min(int(_SHARE * budget), sides * _MAX_GAMES) if baselines else 0


def strongest(baselines: Sequence[Baseline], standings: Standings) -> list[Baseline]:
    """As many as can be compared: the defaults, and the scripts that did best in the league."""
    means = dict(zip(standings.scripts, standings.expected().mean(axis=1), strict=True))
    return sorted(baselines, key=lambda one: (bool(one.script), -means.get(one.script, 0)))[:_MAX_BASELINES]


def compare(
    arena: Arena, opponent: Opponent, baselines: Sequence[Baseline], rivals: Sequence[Rival], seed: int
) -> Comparison:
    """Each side plays the rivals in turn, on seeds that no search has seen."""
    games = min(arena.left // (1 + len(baselines)), _MAX_GAMES) // 2 * 2
    unknown = Share(0.0, 0.0, 1.0)
    untold = Comparison(0, unknown, [Outcome(one, unknown, "unclear") for one in baselines], None)
    if games < _FEWEST_GAMES:
        return untold
    agent, matches = Agent(opponent, arena.game), []
    for number, own_seed in enumerate(seeds_at(seed, "baselines", count=games)):
        turn, rival = divmod(number // 2, len(rivals))
        match = rivals[rival].match((), opponent.maps, 2 * turn + number % 2, own_seed, agent.live)
        sides = [agent.frozen_side(own_seed, match.map), *(one.script for one in baselines)]
        matches += [match._replace(a=side) for side in sides]
    results = arena.play(matches)
    whole = np.reshape([result.played and not result.failures for result in results], (games, -1)).all(axis=1)
    if whole.sum() < _FEWEST_GAMES:
        return untold
    readings = readings_of(results)
    won, rewards = (
        np.reshape(values, (games, -1))[whole].T for values in (readings[:, 0] > 0, rewards_of(readings))
    )
    won = won.astype(float)
    outcomes = [
        Outcome(one, _share(own), _verdict(won[0] - own)) for one, own in zip(baselines, won[1:], strict=True)
    ]
    ahead = [
        (rewards[place].mean(), outcome.baseline)
        for place, outcome in enumerate(outcomes, 1)
        if outcome.verdict == "worse"
        or (won[place].sum() >= won[0].sum() and _leads(rewards[place] - rewards[0]))
    ]
    shipped = max(ahead, key=lambda pair: pair[0])[1] if ahead else None
    return Comparison(int(whole.sum()), _share(won[0]), outcomes, shipped)


def opening_with(baseline: Baseline, game: Game, maps: Sequence[str], standings: Standings) -> Opponent:
    """The league's opponent with the baseline as its best plan. The others stay, for players who beat that one."""
    if baseline.script not in standings.scripts:
        return assemble(game, maps, "default", {baseline.name: baseline.script}, {baseline.name: Plan()})
    row, chances = standings.scripts.index(baseline.script), standings.expected()
    proven = np.maximum(chances[row], standings.mix @ chances)  # it has just done better than the mix
    demoted = np.minimum(chances, _DEMOTION * proven)
    demoted[row] = proven
    opponent = league_opponent(game, maps, replace(standings, chances=demoted, mix=np.eye(len(chances))[row]))
    plans = {
        name: replace(one, share=float(name == standings.names[row])) for name, one in opponent.plans.items()
    }
    return replace(opponent, plans=plans)


def _title(baseline: Baseline) -> str:
    return baseline.name if baseline.script else "the engine's defaults"


def _share(won: Floats) -> Share:
    return Share(float(won.mean()), *wilson(float(won.mean()), len(won)))


def _error(differences: Floats) -> float:
    """Of their mean. A few games that all agree prove little, so one more counts as if it had differed."""
    return math.sqrt(len(differences) * float(differences.var()) + 1) / len(differences)


def _leads(differences: Floats) -> bool:
    return float(differences.mean()) > _BEHIND * _error(differences)


def _verdict(differences: Floats) -> Verdict:
    lead, margin = float(differences.mean()), _Z * _error(differences)
    if abs(lead) > margin:
        return "better" if lead > 0 else "worse"
    return "equal" if margin <= _CLOSE else "unclear"
