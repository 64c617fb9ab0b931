"""Learning a style from recorded plans.

Each habit is judged against the routes that the score alone would choose for the player's own strikes, so
that neither a poor allocation nor an unsteady hand passes for a preference. The simplest cause comes first:
confined places, then room, then a side.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.strike.kernel.score import NONE, TARGET
from sparmate.strike.plan import Plan
from sparmate.strike.recording import Recording, legs_of, resample
from sparmate.strike.router import RC_MOST, SIDES
from sparmate.strike.scoring import score_on
from sparmate.strike.style import Confined, Style, manner

_WIDEST_CONFINED = 2.5  # a wider gap is open space
_COUNTER_WEIGHT = 1.5  # flying through a gap tells more than missing one, which can be chance
_MOST_ROOM, _LEAST_ROOM = 2.0, 0.15  # in radii; less than the least is an unsteady hand
_SIDE_FIT, _SIDE_GAIN = 0.6, 2.0  # a side must cut the mismatch to this share, and by so many voxels
_PULLS = (0.5, 1.0, 0.2)
_DOUBT = 0.05  # the chance that skipping a kind was an accident, below which it is a habit
_CONVINCING = 3  # recordings from which a second habit is paid for in full
_TOKEN_ALLOWANCE, _LEAST_ALLOWANCE, _MOST_ALLOWANCE = 0.003, 0.03, 0.25


def learn_style(recordings: Sequence[Recording], progress: Progress = silent) -> Style:
    """The player's habits, with the closest case to each recording."""
    progress("Learning", 0, len(recordings) + 1)
    style, sides = learn_habits(recordings)
    learned = []
    for number, (recording, its_sides) in enumerate(zip(recordings, sides, strict=True), 1):
        progress("Learning", number, len(recordings) + 1)
        learned.append(recording.closest_case(its_sides, style.pull))
    cases, matches = zip(*learned, strict=True)
    return style.model_copy(update={"cases": cases, "matches": matches})


def learn_habits(recordings: Sequence[Recording]) -> tuple[Style, list[list[str | None]]]:
    """A style without cases, and the side of each platform in each recording."""
    style = Style(confined=_confined(recordings), skips=_skipped_kinds(recordings))
    bare = [recording.routed(manner(), style.gates(recording.board)) for recording in recordings]
    style = style.model_copy(update={"room": _room(recordings, bare)})
    style, sides = _with_sides(recordings, style)
    if style.manners():
        style = style.model_copy(update={"allowance": _allowance(recordings, bare, style)})
    return style, sides


def _confined(recordings: Sequence[Recording]) -> Confined | None:
    """The width up to which the player goes round gaps that the score would take.

    The dislike ends halfway to the narrowest wider gap that they flew: the largest margin to both. Passing a
    threat that covers a target may be needed to get there, so it tells nothing.
    """
    shunned, flown = np.concatenate([_gaps_by_leg(recording) for recording in recordings]).T
    lengths = np.concatenate([recording.lengths for recording in recordings])

    def evidence(width: float) -> float:
        went_round = (shunned <= width) & (flown > width)
        return float(lengths[went_round].sum() - _COUNTER_WEIGHT * lengths[flown <= width].sum())

    avoided = max(np.unique(shunned[shunned <= _WIDEST_CONFINED]).tolist(), key=evidence, default=0)
    if not avoided or evidence(avoided) < lengths.max() / 2:  # a short hop can miss a gap by chance
        return None
    accepted = (avoided + float(flown[flown > avoided].min(initial=RC_MOST))) / 2
    return Confined(avoided=math.ceil(avoided * 100) / 100, accepted=math.ceil(accepted * 100) / 100)


def _gaps_by_leg(recording: Recording) -> list[tuple[float, float]]:
    """The narrowest gap on the score's way that the player never passes, and the narrowest that they chose."""
    gaps = recording.gaps
    never = (np.sum([gaps.crossings(leg) for leg in recording.legs], axis=0) == 0) & (gaps.widths > 1)
    return [
        (gaps.narrowest(direct, never), gaps.narrowest(own, ~gaps.guarding))
        for direct, own in zip(legs_of(recording.plain), recording.legs, strict=True)
    ]


def _room(recordings: Sequence[Recording], bare: Sequence[Plan]) -> float:
    """The closest that the player passes a threat, if that is well clear and the score would pass closer."""
    kept = usual = _MOST_ROOM
    for recording, plan in zip(recordings, bare, strict=True):
        if any(recording.gaps.narrowest(leg) < _MOST_ROOM for leg in recording.legs):
            return 1.0  # room would close such gaps elsewhere
        kept = min(kept, _closest_pass(recording, recording.legs))
        usual = min(usual, _closest_pass(recording, legs_of(plan)))
    return round(kept, 2) if kept >= max(usual, 1.0) + _LEAST_ROOM else 1.0


def _closest_pass(recording: Recording, legs: list[np.ndarray]) -> float:
    """In radii. Coming close to reach a stop doesn't count."""
    spheres = recording.board.spheres[recording.board.forces.shot_chance.any(axis=1)]
    centres, closest = np.stack([spheres[axis] for axis in "xyz"], axis=1), math.inf
    for leg in legs:
        away = np.linalg.norm(resample(leg, 200)[:, None] - centres, axis=2) / spheres["radius"]
        passing = away.min(axis=0) < np.minimum(away[0], away[-1]) - _LEAST_ROOM
        closest = min(closest, float(away[:, passing].min(initial=math.inf)))
    return closest


def _with_sides(recordings: Sequence[Recording], style: Style) -> tuple[Style, list[list[str | None]]]:
    """The style with the side that most flying favours, or two for a pincer; and each platform's own side."""

    def mismatch(side: str | None, pull: float) -> np.ndarray:
        lanes = manner(style.room, (side,) if side else (), pull)
        return np.concatenate([r.mismatch(r.routed(lanes, style.gates(r.board))) for r in recordings])

    flown = np.concatenate([recording.flown for recording in recordings])
    without, by_side = mismatch(None, 0.0), np.array([mismatch(side, _PULLS[0]) for side in SIDES])
    sides = _fitting_sides(by_side, without, flown, any(np.count_nonzero(r.flown) > 1 for r in recordings))
    own: list[str | None] = [None] * len(flown)
    if sides:
        tried = {pull: np.array([mismatch(side, pull) for side in sides]) for pull in _PULLS}
        pull = min(tried, key=lambda pull: tried[pull].min(axis=0).sum())
        own = [
            sides[best] if length else None
            for best, length in zip(tried[pull].argmin(axis=0), flown, strict=True)
        ]
        style = style.model_copy(update={"sides": sides, "pull": pull})
    turns = iter(own)
    return style, [[next(turns) for _ in recording.flown] for recording in recordings]


def _fitting_sides(
    by_side: np.ndarray, without: np.ndarray, flown: np.ndarray, pincer: bool
) -> tuple[str, ...]:
    count = len(SIDES)
    singles = [[side] for side in range(count)]
    opposed = [[side, other] for side in range(count) for other in range(side + 3, min(side + 6, count))]
    chosen: list[int] = []
    left = float(without.sum())
    for choices in (singles, opposed) if pincer else (singles,):
        area, sides = min((float(by_side[sides].min(axis=0).sum()), sides) for sides in choices)
        if area < _SIDE_FIT * left and left - area > _SIDE_GAIN * flown.sum():
            chosen, left = sides, area
    return tuple(SIDES[side] for side in chosen)


def _allowance(recordings: Sequence[Recording], bare: Sequence[Plan], style: Style) -> float:
    """Twice what room and side cost the player. A way round a gap has some room and side whatever they prefer."""
    if style.confined and len(recordings) < _CONVINCING:
        return _TOKEN_ALLOWANCE
    paid = at_stake = 0.0
    for recording, plan in zip(recordings, bare, strict=True):
        board = recording.board
        paid += board.forces.distance_cost * (recording.flown.sum() - score_on(board, plan).distance)
        at_stake += (
            board.gains[board.forces.asset_weapon].max(axis=1, initial=0.0).sum() / 2
        )  # about a good score
    return round(float(np.clip(2 * paid / (at_stake or 1), _LEAST_ALLOWANCE, _MOST_ALLOWANCE)), 3)


def _skipped_kinds(recordings: Sequence[Recording]) -> tuple[str, ...]:
    """Kinds that the player never strikes, where choosing among worthwhile targets blindly would have."""
    accident: dict[str, float] = {}
    struck_kinds = set()
    for recording in recordings:
        targets = recording.board.targets
        struck = sorted(set(recording.tour[:, TARGET].tolist()) - {NONE})
        struck_kinds |= {targets[number].kind for number in struck}
        gains = recording.board.gains.max(axis=0, initial=0.0)
        worthwhile = gains >= (gains[struck].min() / 2 if struck else math.inf)
        offered = Counter(
            str(target.kind) for target, worth in zip(targets, worthwhile, strict=True) if worth
        )
        for kind, count in offered.items():
            missed = math.comb(offered.total() - count, len(struck)) / math.comb(offered.total(), len(struck))
            accident[kind] = accident.get(kind, 1.0) * missed
    doubt = _DOUBT / max(len(accident), 1)  # every kind is a chance to be wrong
    return tuple(
        sorted(kind for kind, chance in accident.items() if chance < doubt and kind not in struck_kinds)
    )
