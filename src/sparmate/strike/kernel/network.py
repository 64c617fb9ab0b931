"""Looking up the cached legs of a tour."""

from typing import NamedTuple

import numpy as np

from sparmate.base.jit import inner, kernel
from sparmate.strike.kernel.score import LANE, NONE, TARGET, Forces, Legs, Scratch, score


class Network(NamedTuple):
    """Where to find each leg. A way is a lane for one class of platform.

    A row holds the legs of one way between a site and the later sites that it is paired with.
    """

    start_site: np.ndarray  # per platform
    home_site: np.ndarray
    first_way: np.ndarray
    target_site: np.ndarray
    place_in_row: np.ndarray  # [from site, to site], or NONE
    row_start: np.ndarray  # [way, site], or NONE until it is routed
    toll: np.ndarray  # per leg: about what its length and danger cost in fitness
    lanes: int  # that the search may choose from


@inner(_nrt=False, forceinline=True)
def find_leg(network: Network, way: int, origin: int, goal: int) -> int:
    if origin == goal:
        return 0
    place, row = network.place_in_row[origin, goal], network.row_start[way, min(origin, goal)]
    # Another thread may have added a row since these arrays were taken.
    return NONE if place == NONE or row == NONE or row >= len(network.toll) else row + place


@kernel
def link(forces: Forces, network: Network, tour: np.ndarray, legs: np.ndarray, wanted: np.ndarray) -> bool:
    """Writes each slot's leg. If some are missing it returns False, and marks their rows in `wanted`, if any."""
    whole = True
    for platform in range(len(network.start_site)):
        site, landing = network.start_site[platform], forces.first_slot[platform + 1] - 1
        for slot in range(forces.first_slot[platform], landing + 1):
            goal, way = site, network.first_way[platform] + tour[slot, LANE]
            if slot == landing:
                goal = network.home_site[platform]
            elif tour[slot, TARGET] != NONE:
                goal = network.target_site[tour[slot, TARGET]]
            legs[slot] = find_leg(network, way, site, goal)
            if legs[slot] == NONE:
                whole = False
                if len(wanted):
                    wanted[way, min(site, goal)] = True
            site = goal
    return whole


@kernel
def score_all(
    forces: Forces,
    network: Network,
    legs: Legs,
    scratch: Scratch,
    tours: np.ndarray,
    fitness: np.ndarray,
    wanted: np.ndarray,
) -> bool:
    """Scores every tour. Returns False if some lack legs."""
    whole = True
    for index in range(len(tours)):
        if link(forces, network, tours[index], scratch.leg, wanted):
            fitness[index] = score(forces, legs, tours[index], scratch)
        else:
            whole = False
    return whole
