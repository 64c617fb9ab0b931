"""What a training run found: the opponent, how it fares while it learns, and the game's balance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sparmate.adapt.opponent import Opponent
from sparmate.games.protocol import GameInfo
from sparmate.scripts.genes import Script, reactions_of
from sparmate.training.balance.one_run import Dominant
from sparmate.training.baselines import Comparison
from sparmate.training.league.standings import Standings
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.counters import FrozenRival
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, Series, play_series
from sparmate.training.tuning.line import best_counter

MAX_MATCHES = 12_000
COUNTER = "evolved counter"
_MAX_RIVALS = 12
_LEAST_SEARCH = 500  # matches; a counter from fewer would flatter the opponent
_SIZES = ((10, 100), (10, 50), (8, 30), (6, 20), (5, 12), (5, 5), (4, 3))  # series, and games in each


class Curve(NamedTuple):
    """The opponent against one rival, with and without learning, on the same seeds."""

    rival: str
    trained_on: bool
    learning: list[Series]
    frozen: list[Series]
    kind: str = "static"  # or "reactive", or "counter"


@dataclass(frozen=True, kw_only=True)
class Findings:
    info: GameInfo
    seed: int
    matches: int
    opponent: Opponent
    curves: list[Curve]  # none if the budget was too small
    standings: Standings | None  # from a league, so the paper's method has none
    dominant: Dominant | None = None
    styled: bool = False  # whether the league kept to a style, which skews it
    comparison: Comparison | None = None  # with the defaults and the user's scripts


def learning_curves(
    arena: Arena, opponent: Opponent, rivals: Sequence[Rival], trained_on: Sequence[Rival], seed: int
) -> list[Curve]:
    """Spars as many rivals, and for as long, as the arena's matches allow. Those that react come back first."""
    matches = min(arena.left, MAX_MATCHES)
    rivals = rivals[: min(_MAX_RIVALS, matches // (2 * _SIZES[-1][0] * _SIZES[-1][1]))]
    if not rivals:
        return []
    runs, games = next(size for size in _SIZES if 2 * len(rivals) * size[0] * size[1] <= matches)
    player = Agent(opponent, arena.game)
    bouts = [
        Bout(player, [rival], opponent.maps, games, frozen) for rival in rivals for frozen in (False, True)
    ]
    arena.total = arena.matches + len(bouts) * runs * games
    series = play_series(arena, bouts, runs, seed)
    known = {rival.side for rival in trained_on}
    curves = [
        Curve(rival.name, rival.side in known, series[2 * n], series[2 * n + 1], _kind(rival))
        for n, rival in enumerate(rivals)
    ]
    return sorted(curves, key=lambda curve: curve.kind == "static")


def evolved_counter(arena: Arena, opponent: Opponent, seed: int) -> list[Rival]:
    """The best answer to the frozen opponent that half of the arena's matches find, if they are enough to try."""
    if (matches := min(arena.left, MAX_MATCHES) // 2) < _LEAST_SEARCH:
        return []
    with arena.reserving(arena.left - matches):
        frozen = [FrozenRival.of(opponent, arena.game)]
        script = best_counter(arena, frozen, opponent.maps, seed, Breeding(), "b")
    return [] if script is None else [Rival(COUNTER, script)]


def _kind(rival: Rival) -> str:
    if rival.name == COUNTER:
        return "counter"
    return "reactive" if isinstance(rival.side, tuple) and reactions_of(rival.side) else "static"


def winning_scripts(
    rivals: Sequence[Rival], curves: Sequence[Curve], maps: Sequence[str], even_share: float
) -> list[Script]:
    """The scripts that mostly beat the frozen opponent on a map that it was trained on."""
    beaten = {curve.rival for curve in curves if record_of(curve.frozen).high < even_share}
    return [
        rival.side
        for rival in rivals
        if isinstance(rival.side, tuple) and rival.map in (None, *maps) and rival.name in beaten
    ]
