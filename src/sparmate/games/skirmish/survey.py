"""Surveying a map for one seat: its workers' routes, its rally point, its plots and its flow fields.

Seat 1 is surveyed on the map turned half round, so on a point-symmetric map both seats get the same camp.
"""

from typing import NamedTuple

import numpy as np

from sparmate.games.skirmish import maps
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.flood import UNREACHED, flood
from sparmate.games.skirmish.maps import Map, Square

_RALLY_STEPS = 4  # from the hall towards the enemy
_BEACONS_A_SIDE = 16
PLOT_SIZES = {
    layout.HALL_PLOT: 4,
    layout.TECH_PLOT: 3,
    layout.WORKS_PLOT: 3,
    layout.SMALL_PLOT: 2,
    layout.TOWER_PLOT: 2,
}
_DRAWN_GROUPS = {maps.HALL: layout.HALL_PLOT, maps.BARRACKS: layout.WORKS_PLOT, maps.FARM: layout.SMALL_PLOT}
# How many plots each group has after each round of choosing. Early rounds get the best land.
_ROUNDS = (
    (layout.TOWER_PLOT, 4),
    (layout.WORKS_PLOT, 3),
    (layout.TECH_PLOT, 3),
    (layout.SMALL_PLOT, 8),
    (layout.TECH_PLOT, 6),
    (layout.HALL_PLOT, 2),
    (layout.WORKS_PLOT, 6),
    (layout.SMALL_PLOT, 20),
    (layout.TOWER_PLOT, 8),
    (layout.WORKS_PLOT, 8),
    (layout.TECH_PLOT, layout.MAX_MARKS),
    (layout.SMALL_PLOT, 50),
)


class Plot(NamedTuple):
    group: int
    x: int
    y: int


class Route(NamedTuple):
    tiles: list[int]  # from beside the hall to beside the source
    mine: int = layout.NONE  # its place among the map's mines


class Survey:
    """The map as a seat sees it, with a border of one tile. Arrays are indexed [y, x]."""

    def __init__(self, drawn: Map, seat: int) -> None:
        self.drawn, self.seat = drawn, seat
        letters = np.pad(drawn.letters(), 1, constant_values=maps.ROCK)
        self.letters = letters[::-1, ::-1].copy() if seat else letters
        self.rows, self.stride = self.letters.shape
        self.offsets = (layout.DY * self.stride + layout.DX).tolist()
        self.hall, self.rival_hall = drawn.all(maps.HALL)[seat], drawn.all(maps.HALL)[1 - seat]
        self.open = np.isin(self.letters, [maps.GRASS, maps.WORKER])
        self.steps, self._homeward = self._flood_from(self.hall)
        self.rival_steps, self._outward = self._flood_from(self.rival_hall)

    def corner(self, square: Square) -> tuple[int, int]:
        if self.seat:
            return self.stride - 1 - square.x - square.size, self.rows - 1 - square.y - square.size
        return square.x + 1, square.y + 1

    def beside(self, square: Square) -> np.ndarray:
        """The open tiles that touch a square."""
        (x, y), ring = self.corner(square), np.zeros_like(self.open)
        ring[y - 1 : y + square.size + 1, x - 1 : x + square.size + 1] = True
        return ring & self.open

    def distances(self, square: Square) -> tuple[int, int]:
        """The steps to a square from the own hall and from the other."""
        ring = self.beside(square)
        return self.steps[ring].min(initial=UNREACHED), self.rival_steps[ring].min(initial=UNREACHED)

    def owns(self, square: Square) -> bool:
        own, other = self.distances(square)
        return square == self.hall or own < other

    def _flood(self, land: np.ndarray, sources: np.ndarray, origin: int) -> tuple[np.ndarray, np.ndarray]:
        steps, flow = np.full(land.size, UNREACHED, np.int32), np.zeros(land.size, np.int8)
        steps[sources] = 0
        flood(land.ravel(), self.stride, origin, np.empty(land.size, np.int32), steps, flow)
        return steps.reshape(land.shape), flow

    def _flood_from(self, square: Square) -> tuple[np.ndarray, np.ndarray]:
        x, y = self.corner(square)
        return self._flood(self.open, np.flatnonzero(self.beside(square)), (y + 1) * self.stride + x + 1)

    def _trace(self, tile: int, steps: np.ndarray, flow: np.ndarray) -> list[int]:
        tiles = [tile]
        for _ in range(steps.flat[tile]):
            tiles.append(tiles[-1] + self.offsets[flow[tiles[-1]]])
        return tiles

    def _nearest(self, wanted: np.ndarray) -> list[int]:
        """The tiles within a worker's reach, nearest to the hall first."""
        tiles = np.flatnonzero(wanted & (self.steps < layout.LONGEST_ROUTE))
        x, y = self.corner(self.hall)
        aside = (tiles % self.stride - x - 1.5) ** 2 + (tiles // self.stride - y - 1.5) ** 2
        return tiles[np.lexsort((aside, self.steps.flat[tiles]))].tolist()

    def forest_routes(self) -> list[Route]:
        edge = ~_all_in_window(np.pad(self.letters != maps.FOREST, 1, constant_values=True), 3)
        ends = self._nearest(edge)[: layout.FOREST_ROUTES]
        routes = [Route(self._trace(end, self.steps, self._homeward)[::-1]) for end in ends]
        return (routes * layout.FOREST_ROUTES)[: layout.FOREST_ROUTES]

    def mine_routes(self) -> list[Route]:
        """To the mines that are no nearer to the other side, nearest first."""
        routes = []
        for number, mine in enumerate(self.drawn.all(maps.MINE)):
            own, other = self.distances(mine)
            if own <= other and (ends := self._nearest(self.beside(mine))):
                routes.append(Route(self._trace(ends[0], self.steps, self._homeward)[::-1], number))
        return sorted(routes, key=lambda route: (len(route.tiles), route.tiles[-1]))

    def road(self) -> list[int]:
        """The way from the own hall to the other."""
        door = np.where(self.beside(self.hall), self.rival_steps, UNREACHED).argmin()
        return self._trace(int(door), self.rival_steps, self._outward)

    def rally(self) -> int:
        road = self.road()
        return road[min(_RALLY_STEPS, len(road) // 4)]

    def plots(self, routes: list[Route]) -> list[Plot]:
        """The plots drawn on the map, then more by nearness. Each keeps a free lane all round."""
        drawn = [
            square for square in self.drawn.squares if square.letter in _DRAWN_GROUPS and self.owns(square)
        ]
        plots = sorted(Plot(_DRAWN_GROUPS[square.letter], *self.corner(square)) for square in drawn)
        most = dict(_ROUNDS)
        plots = [p for n, p in enumerate(plots) if sum(q.group == p.group for q in plots[:n]) < most[p.group]]
        costs = {group: self._plot_costs(group, routes) for group in PLOT_SIZES}
        for group, total in _ROUNDS:
            for _ in range(total - sum(plot.group == group for plot in plots)):
                y, x = divmod(int(costs[group].argmin()), costs[group].shape[1])
                if costs[group][y, x] >= UNREACHED:
                    break
                plots.append(Plot(group, x, y))
                end = PLOT_SIZES[group] + 1
                for other, size in PLOT_SIZES.items():
                    costs[other][max(y - size, 0) : y + end, max(x - size, 0) : x + end] = UNREACHED
        return plots

    def _plot_costs(self, group: int, routes: list[Route]) -> np.ndarray:
        """For each top left tile, how bad a place it is: towers want the front, and the rest the rear."""
        size, (rally_y, rally_x) = PLOT_SIZES[group], divmod(self.rally(), self.stride)
        free = self.steps + 2 < self.rival_steps
        free.flat[[tile for route in routes for tile in route.tiles] + self.road()] = False
        free &= self.letters != maps.WORKER
        free[max(rally_y - 2, 0) : rally_y + 3, max(rally_x - 2, 0) : rally_x + 3] = False
        fits = _all_in_window(free, size) & _all_in_window(np.pad(self.open, 1), size + 2)
        y, x = np.indices(fits.shape) + (size - 1) / 2
        from_rally = np.hypot(x - rally_x, y - rally_y)
        home, front = (steps[: fits.shape[0], : fits.shape[1]] for steps in (self.steps, self.rival_steps))
        cost = {layout.TOWER_PLOT: from_rally + home / 4, layout.WORKS_PLOT: from_rally + home}
        return np.where(fits, cost.get(group, home - front / 2), UNREACHED)

    def flows(self) -> tuple[np.ndarray, np.ndarray]:
        """Each tile's nearest beacon, and for each beacon every tile's direction towards it.

        Flows lead round what is drawn. A unit finds its own way round later buildings.
        """
        land = self.steps < UNREACHED
        spacing = max(4, -(-max(self.rows, self.stride) // (_BEACONS_A_SIDE + 1)))
        y, x = np.mgrid[: self.rows, : self.stride]
        tiles = np.flatnonzero(land)
        block = (y // spacing * self.stride + x // spacing).flat[tiles]
        off_centre = ((x % spacing - spacing // 2) ** 2 + (y % spacing - spacing // 2) ** 2).flat[tiles]
        order = np.lexsort((off_centre, block))
        beacons = tiles[order[np.diff(block[order], prepend=-1) > 0]]
        flows = np.empty((len(beacons), land.size), np.int8)
        nearest, least = np.zeros(land.shape, np.int16), np.full(land.shape, np.inf)
        for number, beacon in enumerate(beacons.tolist()):
            steps, flows[number] = self._flood(land, np.array([beacon]), beacon)
            across, down = (x[:1] - beacon % self.stride) ** 2, (y[:, :1] - beacon // self.stride) ** 2
            cost = steps + (across + down) / UNREACHED  # a straight line settles ties, and tiles off the land
            nearest[cost < least] = number
            np.minimum(least, cost, out=least)
        return nearest.ravel(), flows


def _all_in_window(mask: np.ndarray, size: int) -> np.ndarray:
    height, width = mask.shape[0] - size + 1, mask.shape[1] - size + 1
    return np.logical_and.reduce([mask[y : y + height, x : x + width] for y, x in np.ndindex(size, size)])
