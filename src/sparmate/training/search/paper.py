"""The evolutionary step of AKADS (Ponsen et al.), with its published settings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sparmate.evolution import Crowding, Injection, Scored, Search, Settings, Tournament, run_together
from sparmate.games.protocol import Match
from sparmate.runs.seeds import generator_at, seeds_at
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import Script
from sparmate.scripts.operators import PAPER_OPERATORS, Operator, Parent
from sparmate.training.matches.arena import Arena, OutOfMatches
from sparmate.training.matches.outcomes import Faction, paper_fitness, rules_of, seated, seen_by
from sparmate.training.rivals import Rival
from sparmate.training.search.genome import ScriptGenome, quick_random, unplayed

TRAINING_SET = 40
MAX_SCRIPTS = 250
SETTINGS = Settings(
    population=50,
    selection=Tournament(3),
    survival=Crowding(3),
    children=1,
    evaluations=MAX_SCRIPTS,
    target=0.7,
)
_STAND_INS = 4  # random rivals, for a game that has none of its own


class Evolved(NamedTuple):
    """The best script of one evolution, cut to its activated genes."""

    script: Script
    fitness: float
    won: bool
    rival: Rival


def evolve_counters(
    arena: Arena,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seed: int,
    *,
    place: tuple[str | int, ...] = (),
    faction: Faction = "a",
    operators: Mapping[Operator, float] | None = None,
    cases: Sequence[Script] = (),
) -> list[Evolved]:
    """One evolution against each rival, side by side. A script's fitness comes from a single game.

    `cases` are injected. If the arena runs out of matches, the best scripts so far are given.
    """
    info = arena.game.info
    genome = ScriptGenome(rules_of(info, faction), operators or PAPER_OPERATORS)
    places = [("paper", *place, faction, index) for index in range(len(rivals))]
    injection = Injection([unplayed(case) for case in cases])
    searches = [Search(genome, SETTINGS, generator_at(seed, *at), injection=injection) for at in places]
    seeds = [seeds_at(seed, *at, "games", count=MAX_SCRIPTS) for at in places]
    winners: set[tuple[int, Parent]] = set()

    def match(index: int, offset: int, member: Parent) -> Match:
        number = searches[index].evaluations + offset
        return seated(rivals[index].match(member.script, maps, number, seeds[index][number]), faction)

    def evaluate(batches: Mapping[int, list[Parent]]) -> list[Scored[list[Parent]]]:
        matches = [match(index, *entry) for index, batch in batches.items() for entry in enumerate(batch)]
        results = (seen_by(result, faction) for result in arena.play(matches))
        answers = []
        for index, batch in batches.items():
            own = [next(results) for _ in batch]
            marked = [
                Parent(m.script, r.a.activated or len(m.script)) for m, r in zip(batch, own, strict=True)
            ]
            winners.update((index, m) for m, r in zip(marked, own, strict=True) if r.winner == "a")
            answers.append(Scored([paper_fitness(result, info.end_cycle) for result in own], marked))
        return answers

    with suppress(OutOfMatches):
        run_together(searches, evaluate)
    return [
        Evolved(search.best.member.active, search.best.fitness, (index, search.best.member) in winners, rival)
        for index, (search, rival) in enumerate(zip(searches, rivals, strict=True))
        if search.evaluations
    ]


def evolve_waves(
    arena: Arena,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seed: int,
    *,
    operators: Mapping[Operator, float] | None = None,
    cases: Sequence[Script] = (),
) -> Iterator[list[Evolved]]:
    """Works through the training set: the static rivals, then evolved ones until there are 40.

    Each wave's scripts are the next wave's rivals, on the same maps. Where factions differ, their counters are.
    """
    info = arena.game.info
    rng = quick_random(generator_at(seed, "stand-ins"))
    rivals = rivals or [Rival(f"random {n + 1}", random_script(info.rules_b, rng)) for n in range(_STAND_INS)]
    done = 0
    while rivals:
        wave = evolve_counters(arena, rivals, maps, seed, place=(done,), operators=operators, cases=cases)
        yield wave
        done += len(wave)
        rivals = _as_rivals(wave[: max(0, TRAINING_SET - done)])
        if info.rival_rules is not None:
            counters = evolve_counters(
                arena, rivals, maps, seed, place=(done,), faction="b", operators=operators
            )
            rivals = _as_rivals(counters)


def evolve_winners(arena: Arena, rivals: Sequence[Rival], maps: Sequence[str], seed: int) -> list[Script]:
    """The scripts that knowledge transfer takes its tactics from."""
    return winners_of([one for wave in evolve_waves(arena, rivals, maps, seed) for one in wave])


def winners_of(evolved: Sequence[Evolved]) -> list[Script]:
    """The scripts that won or, if none did, the best that there are."""
    return list(dict.fromkeys([one.script for one in evolved if one.won] or [one.script for one in evolved]))


def _as_rivals(wave: Sequence[Evolved]) -> list[Rival]:
    return [Rival("evolved", one.script, one.rival.map) for one in wave]
