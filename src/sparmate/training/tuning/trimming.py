"""Cutting the genes that do nothing at all. Only games played twice show those; to a model they are small gains."""

from sparmate.games.protocol import Result
from sparmate.scripts.genes import Script
from sparmate.training.tuning.panel import Panel
from sparmate.training.tuning.space import Space

_FEWEST, _MOST = 6, 16  # games that must end alike; a line that acts in one game of three is then seldom lost


def trimmed(panel: Panel, space: Space, script: Script) -> Script:
    """The script without the lines whose absence changed no game, if the arena's matches are enough to tell.

    All suspects are left out at once. Where that changes a game, each is left out alone, to see whose doing it was.
    It takes a game that repeats, and whose results say more than who won.
    """
    exits = {gene for ways in space.rules.exits.values() for gene in ways}
    idle = [place for place, line in enumerate(script) if line not in exits]
    games = 0
    while idle and games < _MOST and panel.arena.left >= 2 and panel.arena.game.info.repeatable:
        (fixture,) = panel.deal(1)
        whole, bare = panel.play([(script, fixture), (_without(script, idle), fixture)])
        if not (whole.cycles or any(whole.a.points) or any(whole.b.points)):
            return script
        if _course(whole) != _course(bare):
            if panel.arena.left < len(idle):
                return script
            alone = zip(idle, panel.play([(_without(script, [n]), fixture) for n in idle]), strict=True)
            still = [place for place, result in alone if _course(result) == _course(whole)]
            idle = still if still != idle else idle[1:]  # two lines may stand in for each other
        games += 1
    return _without(script, idle) if games >= _FEWEST else script


def _without(script: Script, places: list[int]) -> Script:
    return tuple(line for place, line in enumerate(script) if place not in places)


def _course(result: Result) -> tuple[object, ...]:
    return result.winner, result.cycles, result.a.points, result.b.points
