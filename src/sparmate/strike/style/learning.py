"""Learning a style from recorded plans.

Each habit is judged against the routes that the score alone would choose for the player's own strikes, so
that neither a poor allocation nor an unsteady hand passes for a preference. The simplest cause comes first:
confined places, then room, then a side.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.strike.kernel.score import NONE, TARGET
from sparmate.strike.plan import Plan, distances
from sparmate.strike.routing.gaps import WIDEST_CONFINED, find_gaps
from sparmate.strike.routing.router import SIDES, Lane
from sparmate.strike.scoring import score_on
from sparmate.strike.style.model import ALIKE, DETOUR, Confined, Style, styled_lanes
from sparmate.strike.style.recording import Recording, resample

_USUALLY_CONFINED = 1.8  # whoever goes round a narrower gap is taken to shun this one, until they fly it
_OWN_WAY = 1.02  # a leg so much longer than the score's is the player's own choice
_SHORT_LEG = 0.3  # of the longest leg; a shorter one passes or misses a gap by chance
_COUNTER_WEIGHT = 1.5  # flying through a gap tells more than missing one, which can be chance
_MAX_ROOM, _MIN_ROOM = 2.0, 0.15  # in radii; less than the least is an unsteady hand
_SIDE_FIT, _SIDE_GAIN = 0.6, 2.0  # a side must cut the mismatch to this share, and by so many voxels
_PULLS = (0.5, 1.0, 0.2)
_SIGNIFICANCE = 0.05  # the chance that skipping a kind was an accident, below which it is a habit
_ENOUGH_RECORDINGS = 3  # recordings from which a second habit is paid for in full
_TOKEN_ALLOWANCE, _MIN_ALLOWANCE, _MAX_ALLOWANCE = 0.003, 0.03, 0.25
_PASSAGE = np.dtype(
    [*((name, float) for name in ("length", "shunned", "flown", "passed")), ("went_round", bool)]
)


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
    passages = [_passages(recording) for recording in recordings]
    confined = _confined(passages)
    narrowest = np.inf if confined else min(float(legs["passed"].min()) for legs in passages)
    through = narrowest < np.inf
    style = Style(confined=confined, through=through, skips=_skipped_kinds(recordings))
    gates = [style.gates(recording.board.mission) for recording in recordings]
    bare = [recording.routed(styled_lanes(), its) for recording, its in zip(recordings, gates, strict=True)]
    if narrowest >= _MAX_ROOM:  # the middle of a corridor has some room, whatever the player prefers
        style = style.model_copy(update={"room": _room(recordings, bare)})
    style, sides = _with_sides(recordings, gates, style)
    if style.lane_choices():
        style = style.model_copy(update={"allowance": _allowance(recordings, bare, style)})
    return style, sides


def _passages(recording: Recording) -> np.ndarray:
    """What each leg tells of confined places. Hops are left out.

    `shunned` is the narrowest gap on the short way that the player never passes, and `flown` the narrowest that
    they chose; each is infinite if there is none. A leg that does both `went_round` if the gap that it flew is
    far wider, or saved less than shunning the other cost. Passing a guard is no choice, and counts
    in `passed` alone.
    """
    gaps, long = (
        find_gaps(recording.board, WIDEST_CONFINED),
        recording.lengths >= _SHORT_LEG * recording.lengths.max(),
    )
    never = ~gaps.passed(*compress(recording.legs, long))
    scores, shortest = (recording.routed(lanes).legs() for lanes in (styled_lanes(), [Lane(caution=0.0)]))
    choices = gaps.plain | gaps.passed(*compress(scores, long)) & ~gaps.guarding
    price = DETOUR * recording.board.mission.diagonal
    players, gapless = (
        recording.routed(styled_lanes(), gaps.closed(price * shut)).legs()
        for shut in (choices & never, choices)
    )
    rows = []
    for leg in np.flatnonzero(long):
        least, as_flown, most = (distances(legs[leg])[-1] for legs in (scores, players, gapless))
        short = gaps.passed(scores[leg])
        if recording.lengths[leg] > _OWN_WAY * least:
            short |= gaps.passed(shortest[leg]) & gaps.plain
            if not (gaps.passed(scores[leg]) & never).any():
                least = distances(shortest[leg])[-1]
        shunned = gaps.narrowest(short & never)
        flown = gaps.narrowest(gaps.passed(recording.legs[leg]) & choices)
        outweighs = flown > ALIKE * max(shunned, 1.0) or as_flown - least > most - as_flown
        went_round = shunned < np.inf and (flown == np.inf or (as_flown > _OWN_WAY * least and outweighs))
        passed = min(flown, gaps.narrowest(gaps.passed(recording.legs[leg]) & short))
        rows.append((recording.lengths[leg], shunned, flown, passed, went_round))
    return np.array(rows, _PASSAGE)


def _confined(passages: Sequence[np.ndarray]) -> Confined | None:
    """The widths that the player goes round. Each ends halfway to the narrowest gap that speaks against it.

    A gap flown by a plan that goes round another may have been the lesser evil, so it doesn't limit `accepted`.
    """
    legs = np.concatenate(passages).view(np.recarray)
    went_round = legs.went_round
    direct = np.concatenate([np.full(len(own), not own["went_round"].any()) for own in passages])

    def evidence(width: float) -> float:
        support, against = went_round & (legs.shunned <= width), ~went_round & (legs.flown <= width)
        return float(legs.length[support].sum() - _COUNTER_WEIGHT * legs.length[against].sum())

    seen = max(np.unique(legs.shunned[went_round]).tolist(), key=evidence, default=0)
    if not seen or evidence(seen) < legs.length.max() / 2:
        return None

    def halfway(flown: np.ndarray, most: float) -> float:
        width = min((seen + flown[flown > seen].min(initial=np.inf)) / 2, most, WIDEST_CONFINED)
        return math.ceil(max(width, 1.0) * 100) / 100

    return Confined(
        avoided=halfway(legs.flown, max(ALIKE * seen, _USUALLY_CONFINED)),
        accepted=halfway(legs.flown[direct], WIDEST_CONFINED),
    )


def _room(recordings: Sequence[Recording], bare: Sequence[Plan]) -> float:
    """The closest that the player passes a threat, if that is well clear and the score would pass closer."""
    kept = usual = _MAX_ROOM
    for recording, plan in zip(recordings, bare, strict=True):
        kept = min(kept, closest_pass(recording, recording.legs))
        usual = min(usual, closest_pass(recording, plan.legs()))
    return round(kept, 2) if kept >= max(usual, 1.0) + _MIN_ROOM else 1.0


def closest_pass(recording: Recording, legs: list[np.ndarray]) -> float:
    """In radii. Coming close to reach a stop doesn't count."""
    spheres = recording.board.spheres[recording.board.forces.shot_chance.any(axis=1)]
    centres, closest = np.stack([spheres[axis] for axis in "xyz"], axis=1), math.inf
    for leg in legs:
        away = np.linalg.norm(resample(leg, 200)[:, None] - centres, axis=2) / spheres["radius"]
        passing = away.min(axis=0) < np.minimum(away[0], away[-1]) - _MIN_ROOM
        closest = min(closest, float(away[:, passing].min(initial=math.inf)))
    return closest


def _with_sides(
    recordings: Sequence[Recording], gates: Sequence[np.ndarray], style: Style
) -> tuple[Style, list[list[str | None]]]:
    """The style with the side that most flying favours, or two for a pincer; and each platform's own side."""

    def mismatch(side: str | None, pull: float) -> np.ndarray:
        lanes = styled_lanes(style.room, (side,) if side else (), pull)
        return np.concatenate(
            [r.mismatch(r.routed(lanes, its)) for r, its in zip(recordings, gates, strict=True)]
        )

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
    if style.confined and len(recordings) < _ENOUGH_RECORDINGS:
        return _TOKEN_ALLOWANCE
    paid = at_stake = 0.0
    for recording, plan in zip(recordings, bare, strict=True):
        board = recording.board
        detour = score_on(board, recording.steadied).distance - score_on(board, plan).distance
        paid += board.forces.distance_cost * detour
        gains = board.gains[board.forces.asset_weapon].max(axis=1, initial=0.0)
        at_stake += gains.sum() / 2  # about a good score
    return round(float(np.clip(2 * paid / (at_stake or 1), _MIN_ALLOWANCE, _MAX_ALLOWANCE)), 3)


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
    doubt = _SIGNIFICANCE / max(len(accident), 1)  # every kind is a chance to be wrong
    return tuple(
        sorted(kind for kind, chance in accident.items() if chance < doubt and kind not in struck_kinds)
    )
