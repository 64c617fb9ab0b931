"""A side's rules file: what it may hold, and the checks that it makes a playable game."""

import re
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from sparmate.base.errors import InputError, InputErrors, quote, suggest
from sparmate.base.models import Key, Model, fold_keys, key_fault, parse_toml, validate
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts.genes import NAME

Faults = Iterator[tuple[Key, str]]


def _check_name(name: str) -> str:
    if not re.fullmatch(NAME, name) or len(name) > 40:
        raise ValueError(f"{quote(name)} is no name; use one word of up to 40 letters, digits and hyphens")
    return name


Name = Annotated[str, StringConstraints(to_lower=True), AfterValidator(_check_name)]
Names = Annotated[tuple[Name, ...], Field(max_length=layout.MAX_PLOTS)]
Price = Annotated[int, Field(strict=True, ge=0, le=100_000)]
Stock = Annotated[int, Field(strict=True, ge=0, le=10_000_000)]
Time = Annotated[int, Field(strict=True, ge=1, le=layout.END_CYCLE)]
Delay = Annotated[int, Field(strict=True, ge=1, le=2000)]
Strength = Annotated[int, Field(strict=True, ge=0, le=10_000)]
Reach = Annotated[int, Field(strict=True, ge=0, le=32)]
Count = Annotated[int, Field(strict=True, ge=0, le=layout.MAX_UNITS)]


class Cost(Model):
    gold: Price = 0
    wood: Price = 0
    time: Time


class Kind(Cost):
    needs: Names = ()
    hp: Annotated[int, Field(strict=True, ge=1, le=100_000)]
    points: Price
    basic: Strength = 0
    pierce: Strength = 0
    demolition: Strength = 0
    min_range: Reach = 0
    reload: Delay = 25
    splash: bool = False
    hits_air: bool = False
    heal: Strength = 0


class UnitKind(Kind):
    at: Name
    armor: Strength = 0
    range: Annotated[int, Field(strict=True, ge=1, le=32)] = 1
    pace: Delay = 16
    flies: bool = False
    harvests: bool = False


class BuildingKind(Kind):
    upgrades: Name | None = None
    armor: Strength = 20
    range: Reach = 0  # a building with a range shoots
    size: Annotated[int, Field(strict=True, ge=2, le=4)] = 3
    food: Count = 0
    gold_bonus: Strength = 0
    wood_bonus: Strength = 0


class Research(Model):
    at: Name
    improves: Names
    pierce: Strength = 0
    armor: Strength = 0
    range: Annotated[int, Field(strict=True, ge=0, le=8)] = 0
    heal: Strength = 0
    levels: Annotated[tuple[Cost, ...], Field(min_length=1, max_length=layout.MAX_LEVELS)]


class Start(Model):
    gold: Stock
    wood: Stock
    workers: Count
    buildings: Annotated[Names, Field(min_length=1)]


class Harvest(Model):
    load: Annotated[int, Field(strict=True, ge=1, le=10_000)]
    gold_time: Time
    wood_time: Time
    unload_time: Time
    mine_gold: Stock


class Home(Model):
    cover: Annotated[int, Field(strict=True, ge=0, le=90)] = 0
    heal: Strength = 0


_Folded = BeforeValidator(fold_keys)
_MAX_BUILDINGS = layout.MAX_KINDS - layout.MAX_UNIT_KINDS


class RulesFile(Model):
    """One side's rules. Roles come from what a kind can do, never from its name."""

    engine: Annotated[Literal["skirmish"], BeforeValidator(lambda name: str(name).strip().lower())]
    start: Start
    harvest: Harvest
    home: Home = Home()
    units: Annotated[dict[Name, UnitKind], _Folded, Field(min_length=2, max_length=layout.MAX_UNIT_KINDS)]
    buildings: Annotated[dict[Name, BuildingKind], _Folded, Field(max_length=_MAX_BUILDINGS)]
    research: Annotated[dict[Name, Research], _Folded, Field(max_length=layout.MAX_RESEARCH, default={})]

    @property
    def kinds(self) -> dict[str, UnitKind | BuildingKind]:
        return {**self.units, **self.buildings}

    def needs(self, name: str) -> tuple[str, ...]:
        """All the buildings that a unit or building needs, with the one that it comes from."""
        kind = self.kinds[name]
        source = kind.at if isinstance(kind, UnitKind) else kind.upgrades
        return tuple(dict.fromkeys((*kind.needs, source))) if source else kind.needs

    def lineage(self, name: str | None) -> Iterator[str]:
        """A building, and all that it was upgraded from."""
        while name:
            yield name
            name = self.buildings[name].upgrades

    @property
    def standing(self) -> list[str]:
        """The buildings that a side counts as having at the start."""
        return list(dict.fromkeys(base for name in self.start.buildings for base in self.lineage(name)))

    @property
    def marks(self) -> list[str]:
        """The buildings that mark states."""
        needed = {need for name in self.kinds for need in self.needs(name)}
        needed |= {research.at for research in self.research.values()}
        return [name for name in self.buildings if name in needed - set(self.standing)]

    @property
    def farms(self) -> list[str]:
        """The buildings that the engine could put up for food, best first."""
        free = {
            name: kind
            for name, kind in self.buildings.items()
            if kind.food
            and not kind.upgrades
            and name not in self.marks
            and {*kind.needs} <= {*self.standing}
        }
        return sorted(free, key=lambda name: (free[name].gold + free[name].wood) / free[name].food)


def parse_rules(text: str, place: object = None) -> RulesFile:
    if "engine" not in map(str.lower, data := parse_toml(text, place)):
        cause = 'these rules lack the line engine = "skirmish"; add it above the first table'
        raise InputError(cause, place, 1)
    rules = validate(RulesFile, data, place, text)
    for check in (_check_names, _check_cycles, _check_roles):  # each relies on the ones before
        if faults := [key_fault(key, cause, place, text) for key, cause in check(rules)]:
            raise InputErrors(faults)
    return rules


def _unknown(key: Key, names: Iterable[str | None], known: Iterable[str], what: str = "building") -> Faults:
    for name in names:
        if name and name not in known:
            yield key, f"unknown {what} {quote(name)}; {suggest(name, known)}"


def _check_names(rules: RulesFile) -> Faults:
    yield from _unknown(("start", "buildings"), rules.start.buildings, rules.buildings)
    for name, unit in rules.units.items():
        yield from _unknown(("units", name, "at"), [unit.at], rules.buildings)
        yield from _unknown(("units", name, "needs"), unit.needs, rules.buildings)
    for name, building in rules.buildings.items():
        yield from _unknown(("buildings", name, "upgrades"), [building.upgrades], rules.buildings)
        yield from _unknown(("buildings", name, "needs"), building.needs, rules.buildings)
        if name in rules.units:
            yield ("buildings", name), "a unit has this name too; rename one"
    for name, research in rules.research.items():
        yield from _unknown(("research", name, "at"), [research.at], rules.buildings)
        yield from _unknown(
            ("research", name, "improves"), research.improves, rules.kinds, "unit or building"
        )
        if name in rules.kinds:
            yield ("research", name), "a unit or building has this name too; rename one"


def _check_cycles(rules: RulesFile) -> Faults:
    try:
        TopologicalSorter({name: rules.needs(name) for name in rules.buildings}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield ("buildings", circle[0], "needs"), f"the needs go round in a circle: {' needs '.join(circle)}"


def _check_roles(rules: RulesFile) -> Faults:
    workers = [name for name, unit in rules.units.items() if unit.harvests]
    if len(workers) != 1:
        yield ("units", *workers[1:2]), f"exactly one unit must have harvests = true, not {len(workers)}"
    elif rules.units[workers[0]].flies:
        yield ("units", workers[0], "flies"), "the unit that harvests cannot fly"
    if not rules.farms:
        yield (
            ("buildings",),
            "one building must give food, need nothing that is missing at the start, and mark no state",
        )
    if len(marks := rules.marks) > layout.MAX_MARKS:
        yield (
            ("buildings", marks[-1]),
            f"{len(marks)} buildings mark states; the limit is {layout.MAX_MARKS}",
        )
    for name, kind in rules.kinds.items():
        if kind.min_range > kind.range:
            table = "units" if name in rules.units else "buildings"
            yield (table, name, "min_range"), f"must not be over the range of {kind.range}"
    for name, building in rules.buildings.items():
        if building.upgrades and building.size != (size := rules.buildings[building.upgrades].size):
            yield (
                ("buildings", name, "size"),
                f"must be {size}, like the {building.upgrades} that it upgrades",
            )
        elif name in marks and not building.upgrades and building.size > 3:
            yield (
                ("buildings", name, "size"),
                "a building that something needs is of size 2 or 3, or an upgrade",
            )
    makers = {unit.at for unit in rules.units.values()} | {one.at for one in rules.research.values()}
    for name, building in rules.buildings.items():
        rivals = [other for other, kind in rules.buildings.items() if kind.upgrades == name]
        if len(rivals) > 1:
            yield ("buildings", rivals[1], "upgrades"), f"{rivals[0]} upgrades {name} already; only one may"
        if building.range and makers & set(rules.lineage(name)):
            yield ("buildings", name, "range"), "a building that trains or researches cannot shoot too"
