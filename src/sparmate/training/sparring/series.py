"""Series of games in which an opponent learns. Independent series step together, to fill every core."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from sparmate.adapt.fitness import turning_point
from sparmate.adapt.opponent import Level
from sparmate.adapt.profile import Profile
from sparmate.base.errors import InputError
from sparmate.games.protocol import GameInfo, Match, Observation, Result, Tally
from sparmate.games.seats import in_turn
from sparmate.runs.seeds import seed_at, seeds_at
from sparmate.runtime import Choice, Session
from sparmate.scripts.genes import MAX_GENES, Genes
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.matches.outcomes import final_scores, outcome_of, scores_of
from sparmate.training.rivals import Rival
from sparmate.training.sparring.thinkers import PastGame, Thinker, Turn


class Bout(NamedTuple):
    """The terms of a series. Several rivals play a block of games each, as one player who changes strategy."""

    player: Agent
    rivals: Sequence[Rival | Thinker]
    maps: Sequence[str]
    games: int = 100
    frozen: bool = False
    win_rate: float | None = None
    level: Level = "hard"
    persona: str | None = None


@dataclass
class Series:
    """How a series went for the opponent, game by game."""

    profile: Profile  # what it has learnt by the end
    won: list[bool] = field(default_factory=list)
    fitness: list[float] = field(default_factory=list)  # Eq. 1
    states: list[tuple[str, ...]] = field(default_factory=list)  # those that each game reached
    first_attack: list[int | None] = field(default_factory=list)  # the opponent's, as a cycle
    cycles: list[int] = field(default_factory=list)
    timed_out: list[bool] = field(default_factory=list)
    frozen: bool = False
    belief: str = ""  # the opponent's sentence on this player, at the end

    @property
    def turning_point(self) -> int | None:
        """An opponent that learns nothing has none, however well it does."""
        return None if self.frozen else turning_point(self.fitness)


@dataclass
class _Run:
    bout: Bout
    seeds: list[int]
    series: Series
    first_turn: int  # round the seats; series start at different ones, or game 1 would always be at one table
    past: list[PastGame] = field(default_factory=list)  # kept only for a thinker
    rival: Rival | None = None  # of the latest game
    failures: int = 0  # of the game that is due
    drawn: Sequence[tuple[str, Choice]] = ()  # the states and choices of that game's script


def play_series(arena: Arena, bouts: Sequence[Bout], runs: int = 10, seed: int = 0) -> list[list[Series]]:
    """`runs` series of each bout, each from the opponent's initial weights.

    Run n has the same match seeds in every bout, so that learners are compared on the same games.
    """
    for bout in bouts:
        if bout.games < len(bout.rivals):
            raise InputError(f"{len(bout.rivals)} rivals need at least as many games, not {bout.games}")
    table = [[_start(bout, seed, run) for run in range(runs)] for bout in bouts]
    while going := [run for row in table for run in row if len(run.series.won) < run.bout.games]:
        begun = [_begin(run, arena.game.info) for run in going]
        results = arena.play([match for _, match in begun])
        for run, (session, match), result in zip(going, begun, results, strict=True):
            if result.played:
                _finish(run, session, match, result)
            else:
                _skip(run, session)
                arena.limit += 1  # the series were sized to fit the budget
    return [[run.series for run in row] for row in table]


def _start(bout: Bout, seed: int, run: int) -> _Run:
    profile = bout.player.runtime.profile(seed=seed_at(seed, "spar choices", run))
    return _Run(
        bout,
        seeds_at(seed, "spar", run, count=bout.games),
        Series(profile, frozen=bout.frozen),
        run * bout.games,
    )


def _begin(run: _Run, info: GameInfo) -> tuple[Session, Match]:
    bout, number = run.bout, len(run.series.won)
    seed = seed_at(run.seeds[number], "again", run.failures) if run.failures else run.seeds[number]
    rival = bout.rivals[number * len(bout.rivals) // bout.games]
    if run.rival is None or not run.failures:
        run.rival = rival.pick(Turn(run.past, run.rival, seed)) if isinstance(rival, Thinker) else rival
    match = in_turn(info, run.rival.match((), bout.maps, number, seed, detail=True), run.first_turn + number)
    session = bout.player.runtime.begin(
        run.series.profile,
        map=match.map,
        win_rate=bout.win_rate,
        level=bout.level,
        persona=bout.persona,
        frozen=bout.frozen,
    )
    side, run.drawn = bout.player.drawn(session)
    return session, match._replace(a=side, observe=bout.player.reacts and not bout.frozen, focus="a")


def _skip(run: _Run, session: Session) -> None:
    """A match that the game could not play is neither won nor lost. The next try draws its plan again."""
    run.failures += 1
    session.choose(session.runtime.opponent.start)
    session.finish("abandoned")


def _finish(run: _Run, session: Session, match: Match, result: Result) -> None:
    """Takes our own session through the game again, since the match was played by a copy, perhaps long ago."""
    player, series, scores = run.bout.player, run.series, final_scores(result)
    steps = {step.state: step for step in result.a.steps}
    reached = tuple(steps if player.live else _states_begun(run.drawn, result.a))
    genes: Genes = ()
    for state in reached:
        step = steps.get(state)
        entry = scores_of(step.own, step.other) if step and scores else None
        genes += session.choose(state, step.seen if step and player.live else None, entry).genes
    if any(isinstance(rival, Thinker) for rival in run.bout.rivals):
        script = (
            match.a if isinstance(match.a, tuple) else genes + (session.reactions() if player.reacts else ())
        )
        run.past.append(PastGame("".join(f"{line}\n" for line in script), result.winner == "a"))
    fitness = session.finish(
        outcome_of(result), scores, seen_of_rival(result) if player.observations else None
    )
    assert fitness is not None
    run.failures = 0
    series.won.append(result.winner == "a")
    series.fitness.append(fitness)
    series.states.append(tuple(dict.fromkeys(reached)))
    series.first_attack.append(result.a.first_attack)
    series.cycles.append(result.cycles)
    series.timed_out.append(result.timed_out)
    if len(series.won) == run.bout.games:
        series.belief = session.belief()


def seen_of_rival(result: Result) -> Observation:
    """The most of each thing of the rival's that A's looks showed. Without looks, the rival's final counts."""
    looks = result.a.looks
    names = [name for name in dict.fromkeys(chain.from_iterable(looks)) if name.startswith("their.")]
    peaks = {name: max([look[name] for look in looks if name in look]) for name in names}
    return peaks or result.b.made


def _states_begun(drawn: Sequence[tuple[str, Choice]], tally: Tally) -> Iterator[str]:
    """The state of each tactic of the drawn script that began, as far as the game tells."""
    entered, genes = {step.state for step in tally.steps}, 0
    for state, choice in drawn:
        if genes and (genes >= (tally.activated or MAX_GENES) or (entered and state not in entered)):
            return
        yield state
        genes += len(choice.genes)
