"""The two training methods behind one face: each yields a better opponent, round after round."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sparmate.adapt.opponent import MethodName, Opponent
from sparmate.base.errors import InputError, quote, suggest
from sparmate.games.protocol import Bot, Game
from sparmate.scripts.genes import Script
from sparmate.training.baselines import (
    Comparison,
    baselines_of,
    compare,
    matches_to_compare,
    opening_with,
    strongest,
)
from sparmate.training.league.mining import league_opponent, paper_opponent
from sparmate.training.league.rounds import League
from sparmate.training.league.standings import Standings
from sparmate.training.levels.ladder import matches_for_levels, with_levels
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival, static_rivals
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.paper import Evolved, evolve_waves, winners_of
from sparmate.training.tuning.league import TuningLeague, built_in_scripts
from sparmate.training.tuning.line import suits


class Round(NamedTuple):
    """Where a run stands."""

    matches: int
    opponent: Opponent
    scripts: Mapping[str, Script]  # those that the opponent's tactics come from, by name, the best first
    standings: Standings | None
    comparison: Comparison | None = None  # with the baselines, at the end


Method = Callable[[Arena, Sequence[Rival], Sequence[str], int, Breeding], Iterator[Round]]


def league_rounds(
    arena: Arena, rivals: Sequence[Rival], maps: Sequence[str], seed: int, breeding: Breeding
) -> Iterator[Round]:
    """The last round's opponent has been held against the baselines, and its levels are measured.

    With a style there are no baselines.
    """
    tunes = suits(arena, breeding)
    known = [*rivals, *built_in_scripts(arena.game)] if tunes else rivals
    baselines = [] if breeding.style else baselines_of(arena.game.info, known, breeding.cases)
    for_levels = matches_for_levels(arena.left)
    with arena.reserving(for_levels + matches_to_compare(arena.left, baselines)):
        for table in (TuningLeague if tunes else League)(arena, maps, rivals, seed, breeding).rounds():
            standings = table.standings()
            best_first = np.lexsort((-table.chances().mean(axis=1), -standings.mix)).tolist()
            scripts = {standings.names[row]: standings.scripts[row] for row in best_first}
            last = Round(arena.matches, league_opponent(arena.game, maps, standings), scripts, standings)
            yield last._replace(opponent=with_levels(arena, last.opponent, standings, seed, 0))
    if baselines:
        baselines = strongest(baselines, standings)
        with arena.reserving(for_levels):
            judges = rivals or [Rival(*one) for one in baselines]
            comparison = compare(arena, last.opponent, baselines, judges, seed)
        if shipped := comparison.shipped:
            name = next((name for name, script in scripts.items() if script == shipped.script), shipped.name)
            opponent = opening_with(shipped, arena.game, maps, standings)
            last = last._replace(opponent=opponent, scripts={name: shipped.script} | scripts)
        last = last._replace(comparison=comparison)
    opponent = with_levels(arena, last.opponent, standings, seed, for_levels)
    yield last._replace(matches=arena.matches, opponent=opponent)


def paper_rounds(
    arena: Arena, rivals: Sequence[Rival], maps: Sequence[str], seed: int, breeding: Breeding
) -> Iterator[Round]:
    evolved: list[Evolved] = []
    for wave in evolve_waves(arena, rivals, maps, seed, operators=breeding.operators, cases=breeding.cases):
        evolved += wave
        winners = winners_of(evolved)
        scripts = {f"winner-{number}": script for number, script in enumerate(winners, 1)}
        yield Round(arena.matches, paper_opponent(arena.game, maps, winners), scripts, None)


METHODS: Mapping[MethodName, Method] = {"default": league_rounds, "paper": paper_rounds}


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"unknown method {quote(method)}; {suggest(method, METHODS)}")


def default_rivals(game: Game, method: MethodName, *, own_maps: bool) -> list[Rival]:
    """The paper's method needs the game's static rivals. A league needs no scripts, and takes only the bots."""
    rivals = static_rivals(game, own_maps=own_maps)
    return rivals if method == "paper" else [rival for rival in rivals if isinstance(rival.side, Bot)]
