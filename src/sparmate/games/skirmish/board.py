"""A map made ready for the kernel, and the checks that it can be played on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sparmate.games.skirmish import maps
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.flood import UNREACHED
from sparmate.games.skirmish.maps import Map, parse_map
from sparmate.games.skirmish.survey import PLOT_SIZES, Plot, Route, Survey

_FOREST_GOAL = 3  # woodcutters spread over a square of this size, and the tiles beside it


class Board(NamedTuple):
    drawn: Map
    record: np.ndarray  # one BOARD, which every match on this map shares and none changes


@lru_cache(maxsize=32)
def make_board(text: str, place: object = None) -> Board:
    drawn = parse_map(text, place)
    surveys = Survey(drawn, 0), Survey(drawn, 1)
    _check_reach(surveys[0])
    record = np.zeros(1, layout.BOARD)
    board = record[0]
    board["stride"], board["rows"] = surveys[0].stride, surveys[0].rows
    board["tile_count"] = surveys[0].letters.size
    for survey, camp in zip(surveys, board["camps"], strict=True):
        routes = _routes(survey)
        _fill_camp(camp, survey, routes, survey.plots(routes))
        if survey.seat == 0 or not drawn.symmetric:
            beacon, flows = survey.flows()
        camp["beacon"][: beacon.size] = beacon[::-1] if survey.seat else beacon
        camp["flow"][: flows.size] = ((flows[:, ::-1] + 4) & 7 if survey.seat else flows).ravel()
    _fill_tiles(board, _land(surveys[0]))
    _check_room(drawn, board)
    return Board(drawn, record)


def _check_reach(survey: Survey) -> None:
    if survey.distances(survey.rival_hall)[0] == UNREACHED:
        raise survey.drawn.fault("cannot be reached from the other hall; open a way", survey.rival_hall)
    for square in survey.drawn.squares:
        if square.letter != maps.WORKER and min(survey.distances(square)) == UNREACHED:
            raise survey.drawn.fault("cannot be reached by anybody; open a way to it", square)


def _routes(survey: Survey) -> list[Route]:
    forest, mines = survey.forest_routes(), survey.mine_routes()
    within = f"within {layout.LONGEST_ROUTE - 1} steps"
    if not forest:
        raise survey.drawn.fault(f"has no forest (T) {within}", survey.hall)
    if not mines:
        raise survey.drawn.fault(
            f"has no mine (M) {within} that is not nearer to the other hall", survey.hall
        )
    return forest + mines


def _land(survey: Survey) -> np.ndarray:
    """The tiles that a unit can come to, once any building on them has gone."""
    return (survey.steps < UNREACHED) | np.isin(survey.letters, [maps.HALL, maps.BARRACKS, maps.FARM])


def _fill_tiles(board: np.void, land: np.ndarray) -> None:
    holders = board["tiles"]["holder"][: land.size]
    sky = np.pad(np.ones_like(land[1:-1, 1:-1]), 1)
    holders[:, layout.GROUND] = np.where(land.ravel(), layout.NOBODY, layout.WALL)
    holders[:, layout.AIR] = np.where(sky.ravel(), layout.NOBODY, layout.WALL)


def _fill_camp(camp: np.void, survey: Survey, routes: list[Route], plots: list[Plot]) -> None:
    """Stores a survey, turned back the right way up."""

    def tile(seen: int) -> int:
        return survey.letters.size - 1 - seen if survey.seat else seen

    def place(x: int, y: int, size: int, anchor: int) -> tuple[int, int, int, int]:
        cx, cy = 2 * x + size, 2 * y + size
        if survey.seat:
            cx, cy = 2 * survey.stride - cx, 2 * survey.rows - cy
        return cx, cy, size, tile(anchor)

    rally_y, rally_x = divmod(survey.rally(), survey.stride)
    camp["rally"] = place(rally_x, rally_y, 1, survey.rally())
    camp["plot_count"], camp["route_count"] = len(plots), len(routes)
    for number, (group, x, y) in enumerate(plots):
        size = PLOT_SIZES[group]
        door = min(max(rally_y, y - 1), y + size) * survey.stride + min(max(rally_x, x - 1), x + size)
        camp["plots"][number] = (*place(x, y, size, y * survey.stride + x), tile(door), group)
        camp["room"][group] += 1
    for stored, (tiles, mine) in zip(camp["routes"], routes, strict=False):
        stored["length"], stored["mine"] = len(tiles), mine
        stored["tiles"][: len(tiles)] = [tile(step) for step in tiles]
        y, x = divmod(tiles[-1], survey.stride)
        if mine == layout.NONE:
            stored["goal"] = place(x - 1, y - 1, _FOREST_GOAL, tiles[-1])
        else:
            square = survey.drawn.all(maps.MINE)[mine]
            stored["goal"] = place(*survey.corner(square), square.size, tiles[-1])
    marked = np.flatnonzero((survey.letters == maps.WORKER) & (survey.steps < survey.rival_steps))
    stands = marked[: layout.MAX_UNITS].tolist() or [routes[-1].tiles[0]]
    camp["stand_count"] = len(stands)
    camp["stands"][: len(stands)] = [tile(stand) for stand in stands]


def _check_room(drawn: Map, board: np.void) -> None:
    land = np.count_nonzero(board["tiles"]["holder"][: board["tile_count"], layout.GROUND] == layout.NOBODY)
    free = land - int((board["camps"]["plots"]["size"] ** 2).sum())
    if free <= 2 * layout.MAX_UNITS:
        cause = (
            f"stands on too little land: two full armies need {2 * layout.MAX_UNITS + 1 - free} more tiles"
        )
        raise drawn.fault(cause, drawn.all(maps.HALL)[0])
