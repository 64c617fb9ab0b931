"""Local search: a short run of simulated annealing on one tour."""

import math

import numpy as np

from sparmate.base.jit import inner, kernel
from sparmate.strike.kernel.moves import Draft, change, refill, uniform
from sparmate.strike.kernel.network import Network, link
from sparmate.strike.kernel.score import ASSET, COLUMNS, LANE, NONE, TARGET, Forces, Legs, Scratch, score

_TRIES = 8  # for a move that changes the plan and has all its legs
_SECOND_MOVE = 0.15  # some gains need two changes at once, such as a new order with a new lane


@inner(_nrt=False)
def _copy(source: np.ndarray, into: np.ndarray) -> None:
    for slot in range(len(source)):
        for column in range(COLUMNS):
            into[slot, column] = source[slot, column]


@inner(_nrt=False)
def _differ(forces: Forces, one: np.ndarray, other: np.ndarray) -> bool:
    for slot in range(len(one)):
        if one[slot, TARGET] != other[slot, TARGET] or one[slot, LANE] != other[slot, LANE]:
            return True
        if (
            one[slot, TARGET] != NONE
            and forces.asset_weapon[one[slot, ASSET]] != forces.asset_weapon[other[slot, ASSET]]
        ):
            return True
    return False


@inner(_nrt=False)
def _propose(
    forces: Forces, network: Network, scratch: Scratch, draft: Draft, current: np.ndarray, nothing: np.ndarray
) -> bool:
    for _ in range(_TRIES):
        _copy(current, draft.tour)
        for _ in range(2 if uniform(draft.random) < _SECOND_MOVE else 1):
            change(forces, network, draft)
        if _differ(forces, current, draft.tour) and link(forces, network, draft.tour, scratch.leg, nothing):
            return True
    return False


@kernel
def anneal(
    forces: Forces,
    network: Network,
    legs: Legs,
    scratch: Scratch,
    draft: Draft,
    current: np.ndarray,
    best: np.ndarray,
    nothing: np.ndarray,
    evaluations: int,
    temperature: float,
) -> float:
    """Improves the tour `best` in place, with at most so many scorings, and returns its fitness.

    The draft's loose assets get targets first. `temperature` is a loss that is often accepted at the start; it falls
    to 0. `current` is spare room for a tour, and `nothing` an empty table of wanted rows.
    """
    _copy(best, draft.tour)
    refill(forces, network, draft)
    if not link(forces, network, draft.tour, scratch.leg, nothing):
        return -np.inf
    fitness = record = score(forces, legs, draft.tour, scratch)
    _copy(draft.tour, current)
    _copy(draft.tour, best)
    for done in range(1, evaluations if len(draft.loose) else 0):
        if _propose(forces, network, scratch, draft, current, nothing):
            tried = score(forces, legs, draft.tour, scratch)
            if tried >= fitness + temperature * (1.0 - done / evaluations) ** 2 * math.log(
                1.0 - uniform(draft.random)
            ):
                fitness = tried
                _copy(draft.tour, current)
                if fitness > record:
                    record = fitness
                    _copy(current, best)
    return record
