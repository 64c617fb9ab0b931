"""From a league's opponent to one with personas and levels.

Each persona's best plans are played at sizes from 0 to 1. A first batch of games shows how strength grows with the
size. Later ones measure the sizes that should then lie on the levels, and the last are kept with the levels found.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from random import Random

import numpy as np
from scipy.optimize import isotonic_regression

from sparmate.adapt.core.difficulty import TOP_LEVEL
from sparmate.adapt.opponent import Opponent, Persona, WeakPlan
from sparmate.games.protocol import GameInfo, Result
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.standings import Standings
from sparmate.training.levels.armies import Tempo, smaller
from sparmate.training.levels.knobs import poor_points, worse
from sparmate.training.levels.personas import RUSHER, TURTLE, find_personas
from sparmate.training.levels.yardstick import Yardstick
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.fallbacks import with_states
from sparmate.training.matches.outcomes import army_ordered, shares_of
from sparmate.training.tuning.space import Point, Space

_SHARE, _MAX_MATCHES = 0.05, 12_000  # of the budget, and in all
_MAX_LINES = 12  # plans that get weak versions; one of each persona does in any case
_LINE_MATCHES = 150  # that another line needs
_POOR_POINTS, _POOR_SHARE = (
    6,
    0.15,
)  # settings among which the worst is sought, and their share of the matches
_FIRST_SIZES, _FIRST_SHARE = (0.0, 0.25, 0.45, 0.6, 0.75, 1.0), 0.3
_LATER_BATCHES = 2
_SIZES = np.linspace(0, 1, 101)
_POOLED_TRUST = 1.0  # the games that are worth as much as the guess that strength grows evenly with size
_LINE_TRUST = 8.0  # and as much as what all lines together say of one of them
_SIZE_WEIGHT = 0.2  # in a level; a person feels the size of a plan even where all its games end alike
_BEST_LINES = 3  # their full size is the highest weak level
_LEAST_STEP = 0.6  # between the levels of one plan's versions
_TEMPOS: Mapping[str, Tempo] = {RUSHER: "early", TURTLE: "late"}


@dataclass
class _Line:
    """One plan at all its sizes."""

    plan: str
    at: Callable[[float], Script]
    games: dict[float, list[Result]] = field(default_factory=dict)  # by size


def matches_for_levels(budget: int) -> int:
    return min(int(_SHARE * budget), _MAX_MATCHES)


def with_levels(arena: Arena, opponent: Opponent, standings: Standings, seed: int, most: int) -> Opponent:
    """It plays at most `most` matches. Without any, a plan's size stands for its strength."""
    info, end = arena.game.info, arena.matches + min(most, arena.left)
    personas = find_personas(opponent, dict(zip(standings.names, standings.habits, strict=True)), info)
    if not personas:
        return opponent
    yardstick = Yardstick(arena, standings, opponent.maps, seed)
    parents = _parents(personas, min(most // _LINE_MATCHES, _MAX_LINES))
    if info.rules.armies:
        lines = [_army_line(plan, persona, standings, info) for plan, persona in parents]
    else:
        space = Space(info.rules)
        poor = _poorest(space, standings, yardstick, seed, int(_POOR_SHARE * (end - arena.matches)))
        scripts = dict(zip(standings.names, standings.scripts, strict=True))
        lines = [_Line(plan, partial(worse, space, scripts[plan], poor)) for plan, _ in parents]
    _measure(lines, [_FIRST_SIZES] * len(lines), yardstick, int(_FIRST_SHARE * (end - arena.matches)))
    for batches in range(_LATER_BATCHES, 0, -1):
        sizes = [_sizes_on_levels(levels) for levels in _levels(lines, yardstick, info)]
        _measure(lines, sizes, yardstick, (end - arena.matches) // batches)
    plans = dict(opponent.plans)
    for line, own, levels in zip(lines, sizes, _levels(lines, yardstick, info), strict=True):
        plans[line.plan] = replace(plans[line.plan], weak=_versions(line, own, levels))
    return with_states(replace(opponent, plans=plans, personas=personas), info.rules)


def _parents(personas: Mapping[str, Persona], count: int) -> list[tuple[str, str]]:
    """Plans with their personas: the best of each, then the second best, and so on."""
    ranks = zip_longest(*([(plan, name) for plan in persona.plans] for name, persona in personas.items()))
    return [parent for rank in ranks for parent in rank if parent][: max(count, len(personas))]


def _army_line(plan: str, persona: str, standings: Standings, info: GameInfo) -> _Line:
    row = standings.names.index(plan)
    script = standings.scripts[row]
    army = standings.habits[row].army or shares_of(army_ordered(script, info.rules))
    return _Line(plan, partial(smaller, info.rules, script, army, tempo=_TEMPOS.get(persona, "usual")))


def _poorest(space: Space, standings: Standings, yardstick: Yardstick, seed: int, most: int) -> Point:
    """Of some random settings and the league's weakest, those that do worst and still bring a game to its end."""
    points = poor_points(space, _POOR_POINTS - 1, Random(seed_at(seed, "poor settings")))
    points.append(space.point(standings.scripts[int(standings.expected().mean(axis=1).argmin())]))
    (played,) = yardstick.play([[space.script(point) for point in points]], most)
    faults = [sum(game.timed_out or game.failures > 0 for game in games) for games in played]
    merits = [
        (fault, float(scores.sum())) for fault, scores in zip(faults, yardstick.scores(played), strict=True)
    ]
    return points[merits.index(min(merits))]


def _measure(
    lines: Sequence[_Line], sizes: Sequence[Sequence[float]], yardstick: Yardstick, most: int
) -> None:
    groups = [[line.at(size) for size in own] for line, own in zip(lines, sizes, strict=True)] if most else []
    for line, own, played in zip(lines, sizes, yardstick.play(groups, most), strict=False):
        for size, games in zip(own, played, strict=True):
            line.games.setdefault(size, []).extend(games)


def _levels(lines: Sequence[_Line], yardstick: Yardstick, info: GameInfo) -> Floats:
    """A row for each line: its level at each of `_SIZES`. Levels lie evenly between the least and the most won."""
    keys = [(row, size) for row, line in enumerate(lines) for size, games in line.games.items() if games]
    scores = dict(zip(keys, yardstick.scores([lines[row].games[size] for row, size in keys]), strict=False))
    even = min(1.8 * info.even_share, 1) * _SIZES  # a sound plan wins most games, but fewer with more seats
    pooled = _curve([(size, own) for (_, size), own in scores.items()], even, _POOLED_TRUST)
    curves = np.array(
        [
            _curve([(size, own) for (line, size), own in scores.items() if line == row], pooled, _LINE_TRUST)
            for row in range(len(lines))
        ]
    )
    least, most = pooled[0], np.sort(curves[:, -1])[-_BEST_LINES:].mean()
    grades = np.clip((curves - least) / (most - least), 0, 1) if most > least else _SIZES + 0 * curves
    levels = 1 + (TOP_LEVEL - 2) * ((1 - _SIZE_WEIGHT) * grades + _SIZE_WEIGHT * _SIZES)
    levels[:, 0] = 1
    return levels


def _curve(samples: Sequence[tuple[float, Floats]], guess: Floats, trust: float) -> Floats:
    """The score at each of `_SIZES`, which never falls as the size grows. Few games leave it near the guess."""
    sizes = sorted({0.0, 1.0, *(size for size, _ in samples)})
    weights, sums = np.full(len(sizes), trust), trust * np.interp(sizes, _SIZES, guess)
    for size, scores in samples:
        weights[sizes.index(size)] += len(scores)
        sums[sizes.index(size)] += scores.sum()
    return np.asarray(np.interp(_SIZES, sizes, isotonic_regression(sums / weights, weights=weights).x))


def _sizes_on_levels(levels: Floats) -> list[float]:
    """A line that falls short of the higher levels ends with its full size."""
    nearest = [int(np.abs(levels - level).argmin()) for level in range(1, TOP_LEVEL)]
    return [round(float(_SIZES[place]), 2) for place in dict.fromkeys(nearest)]


def _versions(line: _Line, sizes: Sequence[float], levels: Floats) -> tuple[WeakPlan, ...]:
    """Without those that are too like a smaller one, or that the game failed to play."""
    kept: list[WeakPlan] = []
    for size in sizes:
        version = WeakPlan(round(float(np.interp(size, _SIZES, levels)), 1), tuple(map(str, line.at(size))))
        sound = all(game.played for game in line.games.get(size, ()))
        new = not kept or (
            version.level >= kept[-1].level + _LEAST_STEP and version.script != kept[-1].script
        )
        if sound and new:
            kept.append(version)
    return tuple(kept)
