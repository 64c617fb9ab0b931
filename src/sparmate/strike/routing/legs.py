"""The cache of routed legs, and the way from a tour to a plan."""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.strike.board import Board, measure
from sparmate.strike.kernel.geometry import CROSSING
from sparmate.strike.kernel.network import Network, link, score_all
from sparmate.strike.kernel.score import ASSET, NONE, TARGET, Legs, Scratch
from sparmate.strike.mission import Point, terrain_of
from sparmate.strike.plan import Plan, Sortie, Strike
from sparmate.strike.routing.router import NO_GATES, Lane, Router

_MAX_DOSE = 1.0  # a dose per unit of flight, above which the router tells no threats apart
_MAX_WEIGHT = 1e4  # the most units of flight that the router gives for one in danger
_BATCH = 12  # rows that share one painted grid
_VOXELS_AT_ONCE = 1 << 24  # in all threads' grids together: about 600 MB
_TABLES_KEPT = 6

_tables: dict[str, "LegTable"] = {}
_tables_lock = threading.Lock()


class LegTable:
    """Legs between a board's sites in each of some lanes, routed when first needed. Threads may share it.

    One search serves all legs from a site, and a leg serves both directions. A leg is always routed from the
    same end, so that it doesn't depend on what was asked before.
    """

    def __init__(self, board: Board, lanes: Sequence[Lane], gates: np.ndarray = NO_GATES) -> None:
        self.board, self.lanes, self.gates = board, tuple(lanes), gates
        homes, targets = [p.at for p in board.platforms], [target.at for target in board.targets]
        number = {at: site for site, at in enumerate(dict.fromkeys([*board.starts, *homes, *targets]))}
        self.sites: list[Point] = list(number)
        self._terrain = terrain_of(board.mission)
        self._regions = np.array([self._terrain.region(site) for site in self.sites])
        classes = [(platform.kind, platform.approach) for platform in board.platforms]
        self._classes = list(dict.fromkeys(classes))
        self._class_of = np.array([self._classes.index(key) for key in classes])
        self._weights = [danger(board, self._class_of == index) for index in range(len(self._classes))]
        self._routes = [np.zeros((1, 3))]
        self._lock = threading.Lock()
        self._insertion_cost, self._length = _Growing(np.zeros(1)), _Growing(np.zeros(1))
        self._first, self._crossings = _Growing(np.zeros(2, np.int64)), _Growing(np.zeros(0, CROSSING))
        network = Network(
            start_site=np.array([number[at] for at in board.starts], np.int64),
            home_site=np.array([number[at] for at in homes], np.int64),
            first_way=self._class_of.astype(np.int64) * len(self.lanes),
            target_site=np.array([number[at] for at in targets], np.int64),
            place_in_row=self._places(np.ones((len(number), len(number)), bool)),
            row_start=np.full((len(self._classes) * len(self.lanes), len(number)), NONE, np.int64),
            toll=self._insertion_cost.filled,
            lanes=len(self.lanes),
        )
        self._publish(network)

    @property
    def reachable(self) -> np.ndarray:
        """[platform, target]: whether terrain leaves a way."""
        network = self.arrays[0]
        return np.asarray(self._regions[network.start_site][:, None] == self._regions[network.target_site])

    def keep_neighbours(self, count: int) -> None:
        """Before any routing: joins a target to the bases and so many nearest sites, and the richest to each other."""
        network, at = self.arrays[0], np.array(self.sites)
        paired = np.zeros(network.place_in_row.shape, bool)
        for site, here in enumerate(at):
            paired[site, np.argsort(((at - here) ** 2).sum(axis=1), kind="stable")[: count + 1]] = True
        richest = network.target_site[
            np.argsort(-self.board.gains.max(axis=0, initial=0), kind="stable")[:count]
        ]
        paired[np.ix_(richest, richest)] = True
        paired[network.start_site] = paired[network.home_site] = True
        self._publish(network._replace(place_in_row=self._places(paired)))

    def keep_legs_of(self, tour: np.ndarray) -> None:
        """Before any routing: joins only the sites that the tour flies between."""
        network = self.arrays[0]
        paired = np.zeros(network.place_in_row.shape, bool)
        for platform in range(len(self.board.platforms)):
            stops = self._stops(tour, platform)
            paired[stops[:-1], stops[1:]] = True
        self._publish(network._replace(place_in_row=self._places(paired)))

    def route(self, wanted: np.ndarray | None = None, progress: Progress = silent, workers: int = 1) -> None:
        """Routes the rows marked in `wanted`, [way, site], or else all."""
        missing = (self.arrays[0].row_start == NONE) & (True if wanted is None else wanted)
        batches = [
            (way, sites[first : first + _BATCH])
            for way in np.flatnonzero(missing.any(axis=1)).tolist()
            for sites in [np.flatnonzero(missing[way]).tolist()]
            for first in range(0, len(sites), _BATCH)
        ]
        workers = min(workers, _VOXELS_AT_ONCE // math.prod(self._terrain.size))
        with ThreadPoolExecutor(workers) as pool:
            for done, _ in enumerate((map if workers == 1 else pool.map)(self._route_rows, batches)):
                progress("Routing", done + 1, len(batches))

    def score(self, tours: np.ndarray, scratch: Scratch, progress: Progress = silent) -> np.ndarray:
        """The fitness of each tour, whose legs must be paired."""
        fitness, wanted = np.empty(len(tours)), np.zeros(self.arrays[0].row_start.shape, bool)
        if not score_all(self.board.forces, *self.arrays, scratch, tours, fitness, wanted):
            self.route(wanted, progress)
            if not score_all(self.board.forces, *self.arrays, scratch, tours, fitness, wanted):
                raise ValueError("a tour flies between sites that this table doesn't join")
        return fitness

    def plan(self, tour: np.ndarray) -> Plan:
        return Plan(platforms=tuple(self.sortie(tour, n) for n in range(len(self.board.platforms))))

    def sortie(self, tour: np.ndarray, platform: int) -> Sortie:
        legs, wanted = np.empty(len(tour), np.int64), np.zeros(self.arrays[0].row_start.shape, bool)
        if not link(self.board.forces, self.arrays[0], tour, legs, wanted):
            self.route(wanted)
            link(self.board.forces, self.arrays[0], tour, legs, wanted)
        board = self.board
        route, strikes = [board.starts[platform]], []
        for slot in board.slots(platform):
            route += self._routes[legs[slot]][1:].tolist()
            if tour[slot, TARGET] != NONE:
                asset, target = board.assets[tour[slot, ASSET]][1], board.targets[tour[slot, TARGET]]
                strikes.append(Strike(asset=asset, target=target.name, waypoint=len(route) - 1))
        return Sortie(name=board.platforms[platform].name, route=tuple(route), strikes=tuple(strikes))

    def approaches(self) -> Iterator[list[np.ndarray]]:
        """For each base, the routes in the first lane to the targets in its reach. They are not cached."""
        starts = zip(self._class_of.tolist(), self.board.starts, strict=True)
        for (group, start), reach in dict(zip(starts, self.reachable, strict=True)).items():
            goals = [target.at for target in compress(self.board.targets, reach)]
            yield self._router(group * len(self.lanes)).routes(start, goals)

    def tolls(self, platform: int, routes: Sequence[np.ndarray]) -> np.ndarray:
        """About what each route's length and danger cost the platform, in fitness."""
        return self._tolls(self._class_of[platform], measure(self.board.spheres, routes))

    def _tolls(self, group: int, legs: Legs) -> np.ndarray:
        crossings, weights = legs.crossings, self._weights[group]
        risk = np.cumsum([0, *(-crossings["change"] * crossings["time"] * weights[crossings["threat"]])])
        return np.asarray(
            self.board.forces.distance_cost * legs.length + np.diff(risk[legs.first_crossing]) / 2
        )

    def _stops(self, tour: np.ndarray, platform: int) -> list[int]:
        network, targets = self.arrays[0], tour[self.board.slots(platform), TARGET]
        visited = network.target_site[targets[targets != NONE]]
        return [network.start_site[platform], *visited, network.home_site[platform]]

    def _places(self, paired: np.ndarray) -> np.ndarray:
        later = np.triu((paired | paired.T) & (self._regions[:, None] == self._regions), 1)
        outward = np.where(later, 2 * np.cumsum(later, axis=1, dtype=np.int32) - 2, NONE)
        return np.ascontiguousarray(np.where(later.T, outward.T + 1, outward), np.int32)

    def _router(self, way: int) -> Router:
        group, lane = divmod(way, len(self.lanes))
        spheres, approach = self.board.spheres.copy(), self._classes[group][1]
        weights, cost = self._weights[group], self.board.forces.distance_cost
        if weights.any():
            spheres["weight"] = weights / max(cost, weights.max() / _MAX_WEIGHT)
        strikeable = self.board.forces.target_threat
        spheres["weight"][strikeable[strikeable != NONE]] *= self.lanes[lane].survivors
        chosen = self.lanes[lane] if approach is None else replace(self.lanes[lane], side=approach, pull=1.0)
        return Router(self._terrain, spheres, chosen, self.gates)

    def _route_rows(self, batch: tuple[int, list[int]]) -> None:
        way, sites = batch
        router = self._router(way)
        for site in sites:
            if self.arrays[0].row_start[way, site] == NONE:  # another search may have been quicker
                self._route_row(router, way, site)

    def _route_row(self, router: Router, way: int, site: int) -> None:
        network = self.arrays[0]
        later = [goal for goal in np.flatnonzero(network.place_in_row[site] != NONE).tolist() if goal > site]
        if not later:
            return
        outward = router.routes(self.sites[site], [self.sites[goal] for goal in later])
        routes = [route for there in outward for route in (there, there[::-1])]
        legs = measure(self.board.spheres, routes)
        toll = self._tolls(way // len(self.lanes), legs)
        with self._lock:
            if network.row_start[way, site] != NONE:  # readers rely on a row never moving
                return
            start = len(self._routes)
            self._routes += routes
            self._insertion_cost.extend(toll)
            self._length.extend(legs.length)
            self._first.extend(legs.first_crossing[1:] + len(self._crossings.filled))
            self._crossings.extend(legs.crossings)
            self._publish(network)
            network.row_start[way, site] = start

    def _publish(self, network: Network) -> None:
        """One assignment, so that a reader never sees half of an update."""
        legs = Legs(self._length.filled, self._first.filled, self._crossings.filled)
        self.arrays = network._replace(toll=self._insertion_cost.filled), legs


def shared_table(
    board: Board, lanes: Sequence[Lane], gates: np.ndarray = NO_GATES, neighbours: int | None = None
) -> LegTable:
    """A table that later plans use again, as long as what Blue knows is the same."""
    mission = board.mission
    seen = (mission.size, mission.distance_cost, mission.effectiveness, mission.terrain, board.situation)
    key = repr((seen, board.platforms, board.targets, board.threats, lanes, gates.tolist(), neighbours))
    with _tables_lock:
        table = _tables.pop(key, None)
        if table is None:
            table = LegTable(board, lanes, gates)
            if neighbours is not None:
                table.keep_neighbours(neighbours)
        _tables[key] = table
        if len(_tables) > _TABLES_KEPT:
            del _tables[next(iter(_tables))]
    return table


def forget_legs() -> None:
    """Empties the cache of `shared_table`."""
    with _tables_lock:
        _tables.clear()


def route_tour(board: Board, tour: np.ndarray, lanes: Sequence[Lane], gates: np.ndarray = NO_GATES) -> Plan:
    """The plan of one tour, routing no other legs."""
    table = LegTable(board, lanes, gates)
    table.keep_legs_of(tour)
    return table.plan(tour)


def danger(board: Board, platforms: np.ndarray) -> np.ndarray:
    """Per threat, the fitness that a unit of flight in it costs such platforms while they are fully armed."""
    forces = board.forces
    best = board.gains.max(axis=1, initial=0.0)
    payload = np.bincount(forces.asset_platform, best[forces.asset_weapon], len(board.platforms))
    stake = ((forces.platform_value + payload) * forces.platform_alive)[platforms].mean()
    return np.asarray(stake * np.minimum(forces.dose_rate[:, forces.platform_kind[platforms][0]], _MAX_DOSE))


class _Growing:
    """An array that is only added to. Views of it stay valid."""

    def __init__(self, values: np.ndarray) -> None:
        self._room = self.filled = values

    def extend(self, values: np.ndarray) -> None:
        size, needed = len(self.filled), len(self.filled) + len(values)
        if needed > len(self._room):
            self._room = np.concatenate([self.filled, np.empty(needed, values.dtype)])
        self._room[size:needed] = values
        self.filled = self._room[:needed]
