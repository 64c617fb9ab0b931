"""Whether plans agree with each other, and whether a plan keeps to a style."""

from collections.abc import Mapping

import numpy as np

from sparmate.strike.kernel.geometry import count_gates
from sparmate.strike.style.learning import closest_pass, learn_habits
from sparmate.strike.style.model import Style, styled_lanes
from sparmate.strike.style.recording import Recording

_ROOM_SHOWN = 0.75  # of a style's room; a route that is pulled tight cuts its corners a little


def disagreements(recordings: Mapping[str, Recording]) -> list[str]:
    """A sentence for each habit that some of the named plans have, and that is lost when all are learnt together."""
    if len(recordings) < 2:
        return []
    joint = learn_habits(list(recordings.values()))[0]
    alone = {name: _habits(learn_habits([recording])[0]) for name, recording in recordings.items()}
    sentences = []
    for habit in dict.fromkeys(habit for habits in alone.values() for habit in habits):
        having = [name for name, habits in alone.items() if habit in habits]
        others = [name for name in alone if name not in having]
        if others and habit not in _habits(joint):
            sentences.append(
                f"The style would not {habit}, as in {', '.join(having)} but not in {', '.join(others)}."
            )
    return sentences


def habits_kept(style: Style, recording: Recording) -> Style:
    """The style without the habits that this plan does not show. The planner drops those that cost too much."""
    mission = recording.board.mission
    gates = style.gates(mission)
    crossings = np.zeros(len(gates), np.int64)
    for leg in recording.legs:
        count_gates(gates, np.ascontiguousarray(leg, float), crossings)
    with_sides, without = (
        [recording.mismatch(recording.routed(lanes, gates)) for lanes in choices]
        for choices in ([styled_lanes(1.0, (side,), style.pull) for side in style.sides], [styled_lanes()])
    )
    sided = bool(with_sides) and np.min(with_sides, axis=0).sum() < without[0].sum()
    roomy = closest_pass(recording, recording.legs) - 1 >= _ROOM_SHOWN * (style.room - 1)
    kinds = {target.kind for target in mission.strikeable}
    kept = {
        "confined": style.confined if len(gates) and not crossings.any() else None,
        "room": style.room if roomy else 1.0,
        "sides": style.sides if sided else (),
        "skips": tuple(kind for kind in style.skips if kind in kinds),
    }
    return style.model_copy(update=kept)


def _habits(style: Style) -> list[str]:
    held = {
        "go round confined places": style.confined is not None,
        "take the short way through confined places": style.through,
        "keep room from threats": style.room > 1,
        f"approach from the {' and the '.join(style.sides)}": bool(style.sides),
    }
    return [habit for habit, has in held.items() if has]
