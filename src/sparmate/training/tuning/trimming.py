"""Cutting the genes that do nothing at all. Only games played twice show those; to a model they are small gains."""

from sparmate.games.protocol import Result
from sparmate.scripts.genes import Script
from sparmate.training.tuning.panel import Panel
from sparmate.training.tuning.space import Space

_STAGES = (1, 2, 4, 9)  # games; most genes that act show it in the first, and one that shows in none is cut


def trimmed(panel: Panel, space: Space, script: Script) -> Script:
    """The script without each line whose absence changed no game, as far as the arena's matches reach.

    It takes a game that repeats, and whose results say more than who won.
    """
    exits = {gene for ways in space.rules.exits.values() for gene in ways}
    idle = [place for place, line in enumerate(script) if line not in exits]
    if not panel.arena.game.info.repeatable:
        return script
    for games in _STAGES:
        idle = idle[: max(0, panel.arena.left // games - 2)]
        if not idle:
            return script
        fixtures = panel.deal(games)
        versions = [script, _without(script, idle), *(_without(script, [place]) for place in idle)]
        results = panel.play([(version, fixture) for version in versions for fixture in fixtures])
        whole, bare, *others = (
            [_course(r) for r in results[n : n + games]] for n in range(0, len(results), games)
        )
        if not any(result.cycles or any(result.a.points) for result in results):
            return script
        together = bare == whole
        idle = [place for place, courses in zip(idle, others, strict=True) if courses == whole]
    return _without(script, idle if together else idle[:1])  # two lines may stand in for each other


def _without(script: Script, places: list[int]) -> Script:
    return tuple(line for place, line in enumerate(script) if place not in places)


def _course(result: Result) -> tuple[object, ...]:
    return result.winner, result.cycles, result.a.points, result.b.points
