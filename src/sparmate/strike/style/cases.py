"""What a plan means apart from its mission, so that a search on another mission can start from it."""

from collections import defaultdict
from itertools import chain, cycle, repeat
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from filelock import FileLock
from pydantic import Field

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath
from sparmate.base.models import Model, validate
from sparmate.evolution import CaseBase
from sparmate.strike.board import Board
from sparmate.strike.kernel.score import ASSET, LANE, NONE, TARGET
from sparmate.strike.mission import MAX_ASSETS, MAX_PLATFORMS, Name, Number, Side, Word
from sparmate.strike.plan import Index
from sparmate.strike.routing.router import MAX_RC

DOMAIN = "strike"


class CaseSortie(Model):
    """`strikes` are in the order flown, each as asset, its weapon, target and its kind.

    `lanes` are the default planner's: one for the leg to each strike, and one for the way home.
    """

    name: Name
    strikes: Annotated[tuple[tuple[Index, Word, Name, Word], ...], Field(max_length=MAX_ASSETS)]
    side: Side | None = None
    lanes: Annotated[tuple[Annotated[Index, Field(le=255)], ...], Field(max_length=MAX_ASSETS + 1)] = ()


class PlanCase(Model):
    """A chromosome in words: allocation, order, rc and compass bias."""

    rc: Annotated[Number, Field(ge=0, le=MAX_RC)]
    platforms: Annotated[tuple[CaseSortie, ...], Field(max_length=MAX_PLATFORMS)]


def describe(
    board: Board, tour: np.ndarray, rc: float, sides: list[str | None] | None = None, lanes: bool = False
) -> dict[str, Any]:
    """The JSON data of a tour's `PlanCase`."""
    platforms: list[dict[str, Any]] = [{"name": platform.name, "strikes": []} for platform in board.platforms]
    for asset, target in tour[tour[:, TARGET] != NONE][:, [ASSET, TARGET]].tolist():
        (number, index), site = board.assets[asset], board.targets[target]
        platforms[number]["strikes"].append(
            [index, board.platforms[number].assets[index], site.name, site.kind]
        )
    for entry, side in zip(platforms, sides or (), strict=False):
        entry |= {"side": side} if side else {}
    for number, entry in enumerate(platforms if lanes else ()):
        rows = tour[board.slots(number)]
        entry["lanes"] = rows[(rows[:, TARGET] != NONE) | (rows[:, ASSET] == NONE), LANE].tolist()
    return {"rc": round(rc, 4), "platforms": platforms}


def adapt(board: Board, meaning: Any, reachable: np.ndarray) -> tuple[np.ndarray, float]:
    """The tour on this board that is closest to a case, and the case's rc.

    Platforms and targets go by name. Where a name is unknown, the platform in the same place or a target of
    the same kind stands in. A strike whose asset is spent, or that has no stand-in, is left out.
    """
    case = validate(PlanCase, meaning)
    by_name = {sortie.name: sortie for sortie in case.platforms}
    names = {platform.name for platform in board.platforms}
    strangers = iter(sortie for sortie in case.platforms if sortie.name not in names)
    targets, tour = _targets_for(board, case), board.idle_tour()
    for number, platform in enumerate(board.platforms):
        if sortie := by_name.get(platform.name) or next(strangers, None):
            in_reach = {name: target for name, target in targets.items() if reachable[number, target]}
            tour[board.slots(number)] = _rows(board, number, sortie, in_reach)
    return tour, case.rc


def _rows(
    board: Board, platform: int, sortie: CaseSortie, targets: dict[str, int]
) -> list[tuple[int, int, int]]:
    """A platform's part of a tour: the strikes that it can make, its other assets, and the landing."""
    carried, numbers, rows = board.platforms[platform].assets, board.asset_number, []
    free = {index: weapon for index, weapon in enumerate(carried) if (platform, index) in numbers}
    for (index, weapon, name, _), lane in zip(sortie.strikes, chain(sortie.lanes, repeat(0)), strict=False):
        if carried[index : index + 1] != (weapon,):
            index = next((other for other in free if free[other] == weapon), NONE)
        if index in free and name in targets:
            rows.append((numbers[platform, index], targets[name], lane))
            del free[index]
    home = sortie.lanes[-1] if sortie.lanes else 0
    return [*rows, *((numbers[platform, index], NONE, home) for index in free), (NONE, NONE, home)]


def _targets_for(board: Board, case: PlanCase) -> dict[str, int]:
    kinds = {name: kind for sortie in case.platforms for _, _, name, kind in sortie.strikes}
    found = {t.name: number for number, t in enumerate(board.targets) if kinds.get(t.name) == t.kind}
    spare = defaultdict(list)
    for number, target in sorted(enumerate(board.targets), key=lambda entry: entry[1].name in found):
        spare[target.kind].append(number)
    turns = {kind: cycle(numbers) for kind, numbers in spare.items()}
    return found | {
        name: next(turns[kind]) for name, kind in kinds.items() if name not in found and kind in turns
    }


def check_cases(cases: CaseBase, place: object = None) -> CaseBase:
    """The case base, if it is for Strike and every case is well formed."""
    if cases.domain != DOMAIN:
        raise InputError(f'these cases are for "{cases.domain}", and mean nothing in Strike', place)
    for number, case in enumerate(cases):
        try:
            validate(PlanCase, case.meaning)
        except InputError as error:
            raise InputError(f"cases[{number}].meaning: {error.cause}", place) from None
    return cases


def load_cases(source: CaseBase | StrPath) -> CaseBase:
    return check_cases(source) if isinstance(source, CaseBase) else check_cases(CaseBase.load(source), source)


def add_to_file(cases: CaseBase, path: StrPath) -> None:
    """Adds cases to a file, and keeps those that another command has added meanwhile."""
    file = Path(path).resolve()
    with FileLock(file.with_name(f".{file.name}.lock")):
        stored = load_cases(path) if file.exists() else CaseBase(DOMAIN)
        for case in cases:
            stored.add(case.meaning, source=case.source, fitness=case.fitness)
        stored.save(path)
