"""A mission at one moment, as Blue knows it, in the arrays that compiled code works on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sparmate.base.errors import InputError
from sparmate.strike.kernel.geometry import CROSSING, SPHERE, trace
from sparmate.strike.kernel.score import ASSET, COLUMNS, LANE, NONE, TARGET, Forces, Legs, Scratch
from sparmate.strike.mission import Mission, Point
from sparmate.strike.plan import Plan

MAX_CROSSINGS = 10_000_000


@dataclass(frozen=True)
class Situation:
    """What has happened so far, by name. The default is the time before take-off."""

    revealed: Mapping[str, float] = field(default_factory=dict)  # pop-ups, and from when on each fires
    alive: Mapping[str, float] = field(default_factory=dict)
    positions: Mapping[str, Point] = field(default_factory=dict)
    spent: Collection[tuple[str, int]] = frozenset()  # platform and asset


class Board:
    """Numbers the platforms, the assets that are left, and the targets and threats that are known.

    Targets of the kinds in `skips` are left out.
    """

    def __init__(
        self, mission: Mission, situation: Situation | None = None, skips: Collection[str] = ()
    ) -> None:
        self.mission = mission
        self.situation = now = situation or Situation()
        self.platforms = mission.platforms
        known = (target for target in mission.strikeable if not target.popup or target.name in now.revealed)
        self.targets = [target for target in known if target.kind not in skips]
        self.threats = [t for t in mission.threats if not t.popup or t.name in now.revealed]
        self.starts = [now.positions.get(platform.name, platform.at) for platform in self.platforms]
        self.assets = [
            (number, asset)
            for number, platform in enumerate(self.platforms)
            for asset in range(len(platform.assets))
            if (platform.name, asset) not in now.spent
        ]
        self.asset_platform = _indices(number for number, _ in self.assets)
        self.asset_number = {key: number for number, key in enumerate(self.assets)}
        self.target_number = {target.name: number for number, target in enumerate(self.targets)}
        self.spheres = np.array([(*threat.at, threat.radius, 0.0) for threat in self.threats], SPHERE)
        self.forces = forces = self._forces()
        self.gains = forces.strike_chance * forces.target_value * forces.target_alive  # [weapon, target]

    @property
    def asset_slots(self) -> np.ndarray:
        """Where each asset stands in an idle tour."""
        return np.arange(len(self.assets)) + self.asset_platform

    def slots(self, platform: int) -> range:
        """The platform's rows in a tour. The last one is its landing."""
        return range(*self.forces.first_slot[platform : platform + 2])

    def idle_tour(self) -> np.ndarray:
        """The tour in which nothing is struck."""
        tour = np.full((self.forces.first_slot[-1], COLUMNS), NONE, np.int32)
        tour[self.asset_slots, ASSET] = np.arange(len(self.assets))
        tour[:, LANE] = 0
        return tour

    def tour_of(
        self, stops: Sequence[Sequence[tuple[int, int]]], lanes: Sequence[int] | int = 0
    ) -> np.ndarray:
        """The tour in which each platform makes these strikes, as numbers of asset and target, in its lane."""
        tour = self.idle_tour()
        tour[:, LANE] = np.repeat(np.broadcast_to(lanes, len(stops)), np.diff(self.forces.first_slot))
        for platform, strikes in enumerate(stops):
            self.assign(tour, platform, strikes)
        return tour

    def assign(self, tour: np.ndarray, platform: int, strikes: Sequence[tuple[int, int]]) -> None:
        """Makes these the platform's strikes in the tour."""
        slots, used = self.slots(platform)[:-1], {asset for asset, _ in strikes}
        unused = [(asset, NONE) for asset in sorted(tour[slots, ASSET].tolist()) if asset not in used]
        tour[slots, ASSET : TARGET + 1] = np.reshape([*strikes, *unused], (-1, 2))

    def stops_of(self, plan: Plan) -> list[list[tuple[int, int]]]:
        """Each platform's strikes in a plan from `load_plan`, as numbers of asset and target."""
        return [
            [(self.asset_number[platform, s.asset], self.target_number[s.target]) for s in sortie.strikes]
            for platform, sortie in enumerate(plan.platforms)
        ]

    def scratch(self) -> Scratch:
        platforms, threats, doses = len(self.platforms), len(self.threats), self.forces.dose_rate.shape
        return Scratch(
            totals=np.zeros(3),
            leg=np.zeros(self.forces.first_slot[-1], np.int64),
            platform_dose=np.zeros(platforms),
            target_alive=np.zeros(len(self.targets)),
            threat_dose=np.zeros(doses),
            dose_rate=np.zeros(doses),
            settled=np.zeros(threats),
            inside=np.zeros(threats, np.int64),
            slot=np.zeros(platforms, np.int64),
            crossing=np.zeros(platforms, np.int64),
            leg_began=np.zeros(platforms),
            due=np.zeros(platforms),
            queue=np.zeros(platforms, np.int64),
        )

    def _forces(self) -> Forces:
        mission, alive = self.mission, self.situation.alive
        kinds = _numbered(platform.kind for platform in self.platforms)
        carried = [self.platforms[number].assets[asset] for number, asset in self.assets]
        weapons, threats = _numbered(carried), _numbered(threat.name for threat in self.threats)
        strike = np.array([mission.chance(w, t.kind) for w in weapons for t in self.targets], float)
        shot = np.array([mission.chance(t.weapon, kind) for t in self.threats for kind in kinds], float)
        shot = shot.reshape(len(threats), len(kinds))
        reload = np.array([threat.reload for threat in self.threats], float)
        manned = np.array([alive.get(name, 1.0) for name in threats], float)
        with np.errstate(divide="ignore"):
            dose_rate = -np.log1p(-manned[:, None] * shot) / reload[:, None]
        slots = np.bincount(self.asset_platform, minlength=len(self.platforms)) + 1
        return Forces(
            first_slot=_indices([0, *np.cumsum(slots)]),
            platform_kind=_indices(kinds[platform.kind] for platform in self.platforms),
            platform_value=np.array([platform.value for platform in self.platforms], float),
            platform_alive=np.array([alive.get(platform.name, 1.0) for platform in self.platforms], float),
            asset_platform=self.asset_platform,
            asset_weapon=_indices(weapons[weapon] for weapon in carried),
            strike_chance=strike.reshape(len(weapons), len(self.targets)),
            target_value=np.array([target.value for target in self.targets], float),
            target_alive=np.array([alive.get(target.name, 1.0) for target in self.targets], float),
            target_threat=_indices(threats.get(target.name, NONE) for target in self.targets),
            shot_chance=shot,
            dose_rate=dose_rate,
            reload=reload,
            wakes=np.array([self.situation.revealed.get(name, 0.0) for name in threats], float),
            distance_cost=float(mission.distance_cost),
        )


def measure(spheres: np.ndarray, routes: Sequence[np.ndarray]) -> Legs:
    """The routes as legs: their lengths, and when they enter and leave each sphere."""
    points, starts = np.concatenate(routes), _indices([0, *np.cumsum([len(route) for route in routes])])
    lengths, first = np.empty(len(routes)), np.zeros(len(routes) + 1, np.int64)
    crossings = np.empty(8 * len(routes), CROSSING)
    while (count := trace(spheres, points, starts, lengths, first[1:], crossings)) > len(crossings):
        if count > MAX_CROSSINGS:
            raise InputError(
                f"the routes enter or leave threats {count:,} times; the limit is {MAX_CROSSINGS:,}"
            )
        crossings = np.empty(count, CROSSING)
    leg = np.repeat(np.arange(len(routes)), np.diff(first))
    return Legs(lengths, first, crossings[np.lexsort((crossings["time"][:count], leg))])


def _indices(values: Iterable[int]) -> np.ndarray:
    return np.fromiter(values, np.int64)


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}
