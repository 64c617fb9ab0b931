"""The scorer: one pass over all platforms' crossings and strikes, in the order of time.

A dose is minus the logarithm of a chance of survival, so doses add up. Each threat keeps the dose that a
platform of each kind would have taken had it always been inside; a platform pays the growth during its stay.
"""

import math
from typing import NamedTuple

import numpy as np

from sparmate.base.jit import inner, kernel

# A tour is a table with a row, or slot, for each asset in the order flown, and one for each landing.
ASSET, TARGET, LANE = 0, 1, 2
COLUMNS = 3
NONE = -1
DAMAGE_RED, DAMAGE_BLUE, DISTANCE = 0, 1, 2
_FATAL = 800.0  # exp(-800) is 0, and unlike infinity it can be subtracted again


class Forces(NamedTuple):
    """Both sides, as they are when the tour begins."""

    first_slot: np.ndarray  # per platform, and one past the last
    platform_kind: np.ndarray
    platform_value: np.ndarray
    platform_alive: np.ndarray
    asset_platform: np.ndarray
    asset_weapon: np.ndarray
    strike_chance: np.ndarray  # [weapon, target]
    target_value: np.ndarray
    target_alive: np.ndarray
    target_threat: np.ndarray  # the threat that a target is, or NONE
    shot_chance: np.ndarray  # [threat, platform kind]
    dose_rate: np.ndarray  # [threat, platform kind], per unit flown alone
    reload: np.ndarray
    wakes: np.ndarray  # the time from which a threat fires
    distance_cost: float


class Legs(NamedTuple):
    """Flights between stops. Leg 0 goes nowhere."""

    length: np.ndarray
    first_crossing: np.ndarray  # per leg, and one past the last
    crossings: np.ndarray


class Scratch(NamedTuple):
    """The scorer's memory, which holds the details of the last tour."""

    totals: np.ndarray  # DAMAGE_RED, DAMAGE_BLUE, DISTANCE
    leg: np.ndarray  # per slot; the caller fills it
    platform_dose: np.ndarray
    target_alive: np.ndarray
    threat_dose: np.ndarray
    dose_rate: np.ndarray
    settled: np.ndarray  # per threat, the time up to which its dose is counted
    inside: np.ndarray  # per threat, the number of platforms
    slot: np.ndarray  # per platform, from here on
    crossing: np.ndarray
    leg_began: np.ndarray
    due: np.ndarray  # the time of its next event
    queue: np.ndarray  # a heap of platforms, by `due`


@inner(_nrt=False, forceinline=True)
def _reset(forces: Forces, scratch: Scratch) -> None:
    for target in range(len(scratch.target_alive)):
        scratch.target_alive[target] = forces.target_alive[target]
    for threat in range(len(scratch.inside)):
        scratch.inside[threat], scratch.settled[threat] = 0, forces.wakes[threat]
        for kind in range(scratch.dose_rate.shape[1]):
            scratch.threat_dose[threat, kind], scratch.dose_rate[threat, kind] = (
                0.0,
                forces.dose_rate[threat, kind],
            )
    for platform in range(len(scratch.slot)):
        scratch.slot[platform], scratch.queue[platform] = forces.first_slot[platform], platform
        scratch.platform_dose[platform] = scratch.leg_began[platform] = scratch.due[platform] = 0.0
        scratch.crossing[platform] = NONE


@inner(_nrt=False, forceinline=True)
def _settle(scratch: Scratch, threat: int, now: float) -> None:
    if now > scratch.settled[threat]:
        if scratch.inside[threat] > 0:
            share = (now - scratch.settled[threat]) / scratch.inside[threat]
            for kind in range(scratch.dose_rate.shape[1]):
                scratch.threat_dose[threat, kind] += min(share * scratch.dose_rate[threat, kind], _FATAL)
        scratch.settled[threat] = now


@inner(_nrt=False, forceinline=True)
def _strike(forces: Forces, scratch: Scratch, platform: int, asset: int, target: int, now: float) -> None:
    dose = scratch.platform_dose[platform]
    alive = forces.platform_alive[platform] * (math.exp(-dose) if dose > 0.0 else 1.0)
    scratch.target_alive[target] *= 1.0 - alive * forces.strike_chance[forces.asset_weapon[asset], target]
    threat = forces.target_threat[target]
    if threat != NONE:
        _settle(scratch, threat, now)
        for kind in range(scratch.dose_rate.shape[1]):
            chance = scratch.target_alive[target] * forces.shot_chance[threat, kind]
            scratch.dose_rate[threat, kind] = -math.log1p(-chance) / forces.reload[threat]


@inner(_nrt=False, forceinline=True)
def _advance(forces: Forces, legs: Legs, tour: np.ndarray, scratch: Scratch, platform: int) -> float:
    """Flies on until an event that concerns others is not yet due. Returns its time; infinity after landing."""
    now, began, at = scratch.due[platform], scratch.leg_began[platform], scratch.crossing[platform]
    alone, kind = len(scratch.slot) == 1, forces.platform_kind[platform]
    for slot in range(scratch.slot[platform], forces.first_slot[platform + 1]):
        leg, target = scratch.leg[slot], tour[slot, TARGET]
        for index in range(legs.first_crossing[leg] if at == NONE else at, legs.first_crossing[leg + 1]):
            crossing = legs.crossings[index]
            if began + crossing.time > now and not alone:
                scratch.slot[platform], scratch.crossing[platform], scratch.leg_began[platform] = (
                    slot,
                    index,
                    began,
                )
                return began + crossing.time
            _settle(scratch, crossing.threat, began + crossing.time)
            scratch.inside[crossing.threat] += crossing.change
            scratch.platform_dose[platform] -= crossing.change * scratch.threat_dose[crossing.threat, kind]
        arrives = began + legs.length[leg]
        if target != NONE:
            if arrives > now and not alone and forces.target_threat[target] != NONE:
                scratch.slot[platform], scratch.leg_began[platform] = slot, began
                scratch.crossing[platform] = legs.first_crossing[leg + 1]
                return arrives
            _strike(forces, scratch, platform, tour[slot, ASSET], target, arrives)
        began, at = arrives, NONE
    scratch.leg_began[platform] = began
    return np.inf


@inner(_nrt=False, forceinline=True)
def _sift(scratch: Scratch) -> None:
    platform, place, child = scratch.queue[0], 0, 1
    while child < len(scratch.queue):
        if child + 1 < len(scratch.queue):
            child += scratch.due[scratch.queue[child + 1]] < scratch.due[scratch.queue[child]]
        if scratch.due[scratch.queue[child]] >= scratch.due[platform]:
            break
        scratch.queue[place] = scratch.queue[child]
        place, child = child, 2 * child + 1
    scratch.queue[place] = platform


@kernel
def score(forces: Forces, legs: Legs, tour: np.ndarray, scratch: Scratch) -> float:
    """The fitness of a tour whose legs are in `scratch.leg`."""
    _reset(forces, scratch)
    while scratch.due[scratch.queue[0]] < np.inf:
        scratch.due[scratch.queue[0]] = _advance(forces, legs, tour, scratch, scratch.queue[0])
        _sift(scratch)
    red = blue = flown = 0.0
    for target in range(len(scratch.target_alive)):
        red += forces.target_value[target] * (forces.target_alive[target] - scratch.target_alive[target])
    for platform in range(len(scratch.slot)):
        flown += scratch.leg_began[platform]
        if scratch.platform_dose[platform] > 0.0:
            at_stake = forces.platform_value[platform] * forces.platform_alive[platform]
            blue -= at_stake * math.expm1(-scratch.platform_dose[platform])
    scratch.totals[DAMAGE_RED], scratch.totals[DAMAGE_BLUE], scratch.totals[DISTANCE] = red, blue, flown
    return red - blue - forces.distance_cost * flown
