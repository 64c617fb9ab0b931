"""The local search's random changes to a tour. They are guided by estimates, and score nothing."""

from typing import NamedTuple

import numpy as np

from sparmate.base.jit import inner
from sparmate.strike.kernel.geometry import Int
from sparmate.strike.kernel.network import Network, find_leg
from sparmate.strike.kernel.score import ASSET, COLUMNS, LANE, NONE, TARGET, Forces

_SAMPLE = 6  # slots that a tournament for a near one looks at
_STRETCH = 10  # slots that are freed in a row: filling in a long sortie anew takes long, and seldom helps


class Draft(NamedTuple):
    """A tour that is being changed, and the memory for doing so."""

    tour: np.ndarray
    target_at: np.ndarray  # [target, axis]
    standing: np.ndarray  # per target, the value that the tour leaves if no platform is lost
    loose: np.ndarray  # per asset, whether it waits for a new target
    random: np.ndarray  # the generator's one word


@inner(_nrt=False)
def uniform(state: np.ndarray) -> float:
    """SplitMix64, from 0 up to 1."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    word = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(word >> np.uint64(11)) / 2.0**53


@inner(_nrt=False)
def _between(state: np.ndarray, low: int, high: int) -> int:
    return low + int(uniform(state) * (high - low))


@inner(_nrt=False)
def _any_slot(draft: Draft) -> int:
    """A slot that holds an asset."""
    while True:
        slot = int(uniform(draft.random) * len(draft.tour))
        if draft.tour[slot, ASSET] != NONE:
            return slot


@inner(_nrt=False)
def _apart(draft: Draft, one: int, other: int) -> float:
    """The squared distance between two slots' targets."""
    a, b, at = draft.tour[one, TARGET], draft.tour[other, TARGET], draft.target_at
    return np.inf if a == NONE or b == NONE else (at[a, 0] - at[b, 0]) ** 2 + (at[a, 1] - at[b, 1]) ** 2


@inner(_nrt=False)
def _near_slot(draft: Draft, slot: int) -> int:
    best = _any_slot(draft)
    for _ in range(int(uniform(draft.random) * max(_SAMPLE, len(draft.tour) // _SAMPLE))):
        other = _any_slot(draft)
        if other != slot and _apart(draft, slot, other) < _apart(draft, slot, best):
            best = other
    return best


@inner(_nrt=False)
def _reverse(tour: np.ndarray, low: int, high: int) -> None:
    for step in range((high - low) // 2):
        for column in range(COLUMNS):
            a, b = low + step, high - 1 - step
            tour[a, column], tour[b, column] = tour[b, column], tour[a, column]


@inner(_nrt=False)
def _rotate(tour: np.ndarray, low: int, middle: int, high: int) -> None:
    _reverse(tour, low, middle)
    _reverse(tour, middle, high)
    _reverse(tour, low, high)


@inner(_nrt=False, forceinline=True)
def _insertion_cost(network: Network, way: int, origin: int, goal: int) -> float:
    leg = find_leg(network, way, origin, goal)
    return 1e300 if leg == NONE else network.toll[leg]


@inner(_nrt=False)
def _cheapest_gap(
    forces: Forces, network: Network, draft: Draft, platform: int, target: int
) -> tuple[float, int]:
    """The least extra toll of a visit to the target, and the slot before which it goes."""
    way, site, new = network.first_way[platform], network.start_site[platform], network.target_site[target]
    landing, least, gap = forces.first_slot[platform + 1] - 1, np.inf, NONE
    there = _insertion_cost(network, way, site, new)
    for slot in range(forces.first_slot[platform], landing + 1):
        if slot == landing or draft.tour[slot, TARGET] != NONE:
            goal = (
                network.home_site[platform]
                if slot == landing
                else network.target_site[draft.tour[slot, TARGET]]
            )
            onward = _insertion_cost(network, way, new, goal)
            extra = there + onward - min(_insertion_cost(network, way, site, goal), 1e290)
            if extra < least:
                least, gap = extra, slot
            site, there = goal, onward
    return max(least, 0.0), gap


@inner(_nrt=False)
def _aim(forces: Forces, network: Network, draft: Draft, asset: int, platform: int, target: int) -> None:
    """Gives the asset a target, or none, and puts the strike where it lengthens the route least."""
    tour, slot = draft.tour, forces.first_slot[platform]
    while tour[slot, ASSET] != asset:
        slot += 1
    tour[slot, TARGET] = NONE
    if target != NONE:
        gap = _cheapest_gap(forces, network, draft, platform, target)[1]
        tour[slot, TARGET], tour[slot, LANE] = target, tour[gap, LANE]
        if gap > slot:
            _rotate(tour, slot, slot + 1, gap)
        else:
            _rotate(tour, gap, slot, slot + 1)


@inner(_nrt=False)
def _choose(
    forces: Forces, network: Network, draft: Draft, asset: int, platform: int, thrift: float, noise: float
) -> int:
    """The target whose gain most exceeds its toll, roughly; NONE if none does."""
    best, most = NONE, 0.0
    for target in range(len(draft.standing)):
        gain = draft.standing[target] * forces.strike_chance[forces.asset_weapon[asset], target]
        if gain > most:
            gain *= 1.0 - noise * uniform(draft.random)
            if gain > most:
                gain -= thrift * _cheapest_gap(forces, network, draft, platform, target)[0]
                if gain > most:
                    best, most = target, gain
    return best


@inner(_nrt=False)
def refill(forces: Forces, network: Network, draft: Draft) -> None:
    """Finds targets for the loose assets, one after another.

    Tolls count only in part, by a random thrift, since later strikes share the way that the first one opens.
    """
    tour, assets = draft.tour, len(draft.loose)
    for target in range(len(draft.standing)):
        draft.standing[target] = forces.target_value[target] * forces.target_alive[target]
    for slot in range(len(tour)):
        asset, target = tour[slot, ASSET], tour[slot, TARGET]
        if target != NONE and draft.loose[asset]:
            tour[slot, TARGET] = NONE
        elif target != NONE:
            draft.standing[target] *= 1.0 - forces.strike_chance[forces.asset_weapon[asset], target]
    thrift, noise = min(0.05 + 1.5 * uniform(draft.random), 1.0), uniform(draft.random) ** 2
    first, stride = int(uniform(draft.random) * assets), 1 if uniform(draft.random) < 0.5 else assets - 1
    for turn in range(assets):
        asset = (first + turn * stride) % assets
        if draft.loose[asset]:
            draft.loose[asset], platform = False, forces.asset_platform[asset]
            target = _choose(forces, network, draft, asset, platform, thrift, noise)
            _aim(forces, network, draft, asset, platform, target)
            if target != NONE:
                draft.standing[target] *= 1.0 - forces.strike_chance[forces.asset_weapon[asset], target]


@inner(_nrt=False)
def _loosen(draft: Draft, slot: int, low: int, high: int) -> None:
    """Frees a stretch of a platform's assets, or those aimed near one target, or a few at random."""
    tour, kind = draft.tour, uniform(draft.random)
    if kind < 0.25:
        first = max(min(slot, high - _STRETCH), low)
        for other in range(first, min(first + _STRETCH, high)):
            draft.loose[tour[other, ASSET]] = True
    if 0.15 < kind < 0.7 and tour[slot, TARGET] != NONE:
        reach = _apart(draft, slot, _near_slot(draft, slot))
        for _ in range(len(tour) // (2 * _SAMPLE)):
            reach = min(reach, _apart(draft, slot, _any_slot(draft)) or reach)
        for other in range(len(tour)):
            if tour[other, TARGET] != NONE and _apart(draft, slot, other) <= reach:
                draft.loose[tour[other, ASSET]] = True
    draft.loose[tour[slot, ASSET]] = True
    while uniform(draft.random) < 0.5:
        other = _between(draft.random, low, high) if uniform(draft.random) < 0.5 else _near_slot(draft, slot)
        draft.loose[tour[other, ASSET]] = True


@inner(_nrt=False)
def _swap(forces: Forces, network: Network, draft: Draft, slot: int, other: int) -> None:
    """Two assets trade targets."""
    tour = draft.tour
    asset, target = Int(tour[slot, ASSET]), Int(tour[slot, TARGET])
    other_asset, other_target = Int(tour[other, ASSET]), Int(tour[other, TARGET])
    if forces.asset_platform[asset] == forces.asset_platform[other_asset]:
        tour[slot, ASSET], tour[other, ASSET] = other_asset, asset
    else:
        _aim(forces, network, draft, asset, forces.asset_platform[asset], other_target)
        _aim(forces, network, draft, other_asset, forces.asset_platform[other_asset], target)


@inner(_nrt=False)
def _trade_routes(forces: Forces, tour: np.ndarray, one: int, other: int, copy: bool) -> None:
    """Two platforms trade their stops, or the first flies as the other's wingman."""
    a, b = forces.first_slot[one], forces.first_slot[other]
    for step in range(min(forces.first_slot[one + 1] - a, forces.first_slot[other + 1] - b) - 1):
        for column in (TARGET, LANE):
            old, tour[a + step, column] = tour[a + step, column], tour[b + step, column]
            if not copy:
                tour[b + step, column] = old


@inner(_nrt=False)
def _reaim_visit(draft: Draft, slot: int, low: int, high: int, target: int) -> None:
    """All of a platform's strikes on one target go to another, or are called off."""
    old = draft.tour[slot, TARGET]
    for other in range(low, high):
        if draft.tour[other, TARGET] == old:
            draft.tour[other, TARGET] = target


@inner(_nrt=False)
def _reorder(draft: Draft, low: int, high: int) -> None:
    a, b = _between(draft.random, low, high), _between(draft.random, low, high)
    a, b = min(a, b), max(a, b) + 1
    if uniform(draft.random) < 0.5:
        _reverse(draft.tour, a, b)
    else:
        _rotate(draft.tour, a, _between(draft.random, a + 1, b), b)


@inner(_nrt=False)
def _change_lane(network: Network, draft: Draft, low: int, high: int) -> None:
    """For one leg, or for all from there to the landing."""
    lane, first = int(uniform(draft.random) * network.lanes), _between(draft.random, low, high + 1)
    for slot in range(first, first + 1 if uniform(draft.random) < 0.7 else high + 1):
        draft.tour[slot, LANE] = lane


# The moves' chances, added up in the order of `change`.
_REFILL, _SWAP_OWN, _SWAP_NEAR, _REORDER, _LANE, _REAIM, _VISIT, _TRADE = (
    0.3,
    0.42,
    0.54,
    0.7,
    0.8,
    0.9,
    0.95,
    0.985,
)


@inner(_nrt=False)
def change(forces: Forces, network: Network, draft: Draft) -> None:
    """Makes one random move. The tour must have an asset, and the mission a target."""
    tour, slot, move = draft.tour, _any_slot(draft), uniform(draft.random)
    asset = Int(tour[slot, ASSET])
    platform, target = (
        forces.asset_platform[asset],
        _between(draft.random, Int(NONE), len(draft.standing)),
    )
    low, high = forces.first_slot[platform], forces.first_slot[platform + 1] - 1
    if move < _REFILL:
        _loosen(draft, slot, low, high)
        refill(forces, network, draft)
    elif move < _SWAP_OWN:
        _swap(forces, network, draft, slot, _between(draft.random, low, high))
    elif move < _SWAP_NEAR:
        _swap(forces, network, draft, slot, _near_slot(draft, slot))
    elif move < _REORDER:
        _reorder(draft, low, high)
    elif move < _LANE:
        _change_lane(network, draft, low, high)
    elif move < _REAIM:
        _aim(forces, network, draft, asset, platform, target)
    elif move < _VISIT:
        _reaim_visit(draft, slot, low, high, target if uniform(draft.random) < 0.7 else Int(NONE))
    elif move < _TRADE:
        other = forces.asset_platform[tour[_any_slot(draft), ASSET]]
        _trade_routes(forces, tour, platform, other, uniform(draft.random) < 0.3)
    else:
        for grounded in range(low, high):
            tour[grounded, TARGET] = NONE
