"""Strike in the studio: scoring drawn plans, learning styles from them, and flying missions."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from sparmate import strike
from sparmate.api.strike import learn_strike_style, score_plan
from sparmate.api.strike_plan import fly_mission
from sparmate.base.errors import InputError
from sparmate.base.files import write_file
from sparmate.base.models import Model
from sparmate.strike.mission import BUILT_IN, Mission, load_mission
from sparmate.strike.plan import load_plan
from sparmate.strike.style.model import load_style
from sparmate.studio.workspace import Workspace

_PACKAGED = Path(strike.__file__).with_name("missions")
_PLAIN_WEAPON, _PLAIN_CHANCE, _PLAIN_RELOAD = "pop-up", 0.1, 5.0  # for a mission with no threat to copy


class Popup(Model):
    """A threat that Red places. It shows itself at the time `appears`, or else when Blue enters it."""

    at: tuple[float, float]
    appears: float | None = None


class Teacher:
    def __init__(self, workspace: Workspace, workers: int | None = None) -> None:
        self._workspace, self._workers = workspace, workers

    def missions(self) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN, *self._workspace.missions.names()]))

    def plans(self) -> list[tuple[str, str]]:
        return [
            (mission, name) for mission in self.missions() for name in self._workspace.plans(mission).names()
        ]

    def mission(self, name: str) -> Mission:
        shelf = self._workspace.missions
        if name in BUILT_IN and name not in shelf.names():
            return load_mission(_PACKAGED / f"{name}.toml")  # a bare name could mean a file outside
        return load_mission(shelf.find(name))

    def describe(self, name: str) -> dict[str, Any]:
        """A mission, with each weapon's chance against each site that can be struck."""
        mission = self.mission(name)
        weapons = {weapon for platform in mission.platforms for weapon in platform.assets}
        sites = [
            site.model_dump() | {"chances": {weapon: mission.chance(weapon, site.kind) for weapon in weapons}}
            for site in mission.strikeable
            if not site.popup
        ]
        return mission.model_dump() | {"sites": sites}

    def score(self, mission: str, plan: dict[str, Any]) -> dict[str, Any]:
        """A plan that is being drawn is often not legal, so a fault is an answer here."""
        loaded = self.mission(mission)
        try:
            score = score_plan(loaded, plan)
        except InputError as error:
            return {"fault": error.cause.partition(": ")[2] or error.cause}
        return score.to_json() | {"alive": score.alive}

    def read_plan(self, mission: str, name: str) -> dict[str, Any]:
        loaded = self.mission(mission)
        return load_plan(self._workspace.plans(mission).find(name), loaded).to_json()

    def save_plan(self, mission: str, plan: dict[str, Any]) -> str:
        checked, shelf = load_plan(plan, self.mission(mission)), self._workspace.plans(mission)
        name = shelf.next_name("plan")
        write_file(shelf.path(name), json.dumps(checked.to_json()) + "\n")
        return name

    def learn(self, plans: Sequence[tuple[str, str]]) -> str:
        style = learn_strike_style(
            (self.mission(mission), self.read_plan(mission, name)) for mission, name in plans
        )
        name = self._workspace.styles.next_name("style")
        style.save(self._workspace.styles.path(name))
        return name

    def fly(self, mission: str, style: str | None, popups: Sequence[Popup] = ()) -> dict[str, Any]:
        """A planner's flight, with the plan that it held before and after each pop-up."""
        loaded = _with_popups(self.mission(mission), popups)
        taught = None if style is None else load_style(self._workspace.styles.find(style))
        flight = fly_mission(loaded, style=taught, workers=self._workers)
        first = score_plan(loaded, flight.first_plan)
        stages: list[dict[str, Any]] = [{"time": 0, "popups": (), "plan": flight.first_plan.to_json()}]
        stages += [
            {"time": one.time, "popups": one.popups, "plan": one.plan.to_json()} for one in flight.replans
        ]
        return flight.score.to_json() | {
            "mission": loaded.model_dump(),
            "alive": flight.score.alive,
            "stages": stages,
            "planned_fitness": flight.planned_fitness,
            "without_replanning": (first.with_popups or first).fitness,
            "words": taught.words if taught else [],
        }


def _with_popups(mission: Mission, popups: Sequence[Popup]) -> Mission:
    """The mission with Red's pop-ups, which are armed like its first threat."""
    if not popups:
        return mission
    effectiveness = dict(mission.effectiveness)
    if mission.threats:
        arms = mission.threats[0].model_dump(include={"radius", "weapon", "reload"})
    else:
        arms = {"radius": max(mission.size) / 10, "weapon": _PLAIN_WEAPON, "reload": _PLAIN_RELOAD}
        effectiveness[_PLAIN_WEAPON] = {platform.kind: _PLAIN_CHANCE for platform in mission.platforms}
    groups = mission.platforms, mission.targets, mission.threats
    taken = {site.name.lower() for group in groups for site in group}
    names = (name for number in count(1) if (name := f"pop-up {number}") not in taken)
    placed = [
        arms | {"name": name, "at": (*popup.at, 0.0), "popup": True, "appears": popup.appears}
        for popup, name in zip(popups, names, strict=False)
    ]
    return mission.changed(threats=[*mission.threats, *placed], effectiveness=effectiveness)
