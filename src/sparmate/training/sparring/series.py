"""Series of games in which an opponent learns. Independent series step together, to fill every core."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sparmate.adapt.fitness import turning_point
from sparmate.adapt.opponent import LevelName
from sparmate.adapt.profile import Profile
from sparmate.base.errors import InputError
from sparmate.games.protocol import Match, Result, Tally
from sparmate.runs.seeds import seed_at, seeds_at
from sparmate.runtime import Session
from sparmate.scripts.genes import MAX_GENES
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent, draw
from sparmate.training.matches.outcomes import final_scores, outcome_of, scores_of
from sparmate.training.rivals import Rival


class Bout(NamedTuple):
    """The terms of a series. Several rivals play a block of games each, as one player who changes strategy."""

    player: Agent
    rivals: Sequence[Rival]
    maps: Sequence[str]
    games: int = 100
    frozen: bool = False
    win_rate: float | None = None
    level: LevelName = "hard"


@dataclass
class Series:
    """How a series went for the opponent, game by game."""

    profile: Profile  # what it has learnt by the end
    won: list[bool] = field(default_factory=list)
    fitness: list[float] = field(default_factory=list)  # Eq. 1
    states: list[tuple[str, ...]] = field(default_factory=list)  # those that each game reached

    @property
    def turning_point(self) -> int | None:
        return turning_point(self.fitness)


class _Run(NamedTuple):
    bout: Bout
    seeds: list[int]
    series: Series


def play_series(arena: Arena, bouts: Sequence[Bout], runs: int = 10, seed: int = 0) -> list[list[Series]]:
    """`runs` series of each bout, each from the opponent's initial weights.

    Run n has the same match seeds in every bout, so that learners are compared on the same games.
    """
    for bout in bouts:
        if bout.games < len(bout.rivals):
            raise InputError(f"{len(bout.rivals)} rivals need at least as many games, not {bout.games}")
    table = [[_start(bout, seed, run) for run in range(runs)] for bout in bouts]
    for number in range(max((bout.games for bout in bouts), default=0)):
        going = [run for row in table for run in row if number < run.bout.games]
        begun = [_begin(run, number) for run in going]
        results = arena.play([match for _, match in begun])
        for run, (session, _), result in zip(going, begun, results, strict=True):
            _finish(run, session, result)
    return [[run.series for run in row] for row in table]


def _start(bout: Bout, seed: int, run: int) -> _Run:
    profile = bout.player.runtime.profile(seed=seed_at(seed, "spar choices", run))
    return _Run(bout, seeds_at(seed, "spar", run, count=bout.games), Series(profile))


def _begin(run: _Run, number: int) -> tuple[Session, Match]:
    bout = run.bout
    rival = bout.rivals[number * len(bout.rivals) // bout.games]
    match = rival.match((), bout.maps, number, run.seeds[number], detail=True)
    session = bout.player.runtime.begin(
        run.series.profile, map=match.map, win_rate=bout.win_rate, level=bout.level, frozen=bout.frozen
    )
    return session, match._replace(a=bout.player.side(session))


def _finish(run: _Run, session: Session, result: Result) -> None:
    """Takes our own session through the game again, since the match was played by a copy, perhaps long ago."""
    scores, live = final_scores(result), run.bout.player.live
    steps = {step.state: step for step in result.a.steps}
    reached = tuple(steps if live else _states_begun(session, result.a))
    for state in reached:
        step = steps.get(state)
        entry = scores_of(step.own, step.other) if step and scores else None
        session.choose(state, step.seen if step and live else None, entry)
    fitness = session.finish(outcome_of(result), scores)
    assert fitness is not None
    run.series.won.append(result.winner == "a")
    run.series.fitness.append(fitness)
    run.series.states.append(tuple(dict.fromkeys(reached)))


def _states_begun(session: Session, tally: Tally) -> Iterator[str]:
    """The state of each tactic of the drawn script that began, as far as the game tells."""
    entered, genes = {step.state for step in tally.steps}, 0
    for state, choice in draw(Session(session.runtime, session.profile.copy())):
        if genes and (genes >= (tally.activated or MAX_GENES) or (entered and state not in entered)):
            return
        yield state
        genes += len(choice.genes)
