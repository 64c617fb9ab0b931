"""Strike missions as the pages see them: the built-in ones and the workspace's, their files, and Red's pop-ups."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from sparmate import strike
from sparmate.base.errors import InputError
from sparmate.base.files import MEGABYTE, read_text
from sparmate.base.models import Model, parse_toml
from sparmate.strike.mission import BUILT_IN, Mission, load_mission, parse_mission
from sparmate.studio.fields import faults_of
from sparmate.studio.workspace import Ref, Workspace

_PACKAGED = Path(strike.__file__).with_name("missions")
_PLAIN_WEAPON, _PLAIN_CHANCE, _PLAIN_RELOAD = "pop-up", 0.1, 5.0  # for a mission with no threat to copy


class Popup(Model):
    """A threat that Red places. It shows itself at the time `appears`, or else when Blue enters it."""

    at: tuple[float, float]
    appears: float | None = None


def mission_file(workspace: Workspace, mission: Ref) -> Path:
    if mission.name in BUILT_IN and not mission.version:
        workspace.missions.check(mission)
        return _PACKAGED / f"{mission.name}.toml"  # a bare name could mean a file outside
    return workspace.missions.find(mission)


def open_mission(workspace: Workspace, mission: Ref) -> Mission:
    return load_mission(mission_file(workspace, mission))


def mission_text(workspace: Workspace, mission: Ref) -> str:
    return read_text(mission_file(workspace, mission), MEGABYTE)


def check_mission(text: str) -> dict[str, Any]:
    """The faults of a mission's text, or else the mission."""
    try:
        return {"faults": [], "mission": described(parse_mission(parse_toml(text), None, text))}
    except InputError as error:
        return {"faults": faults_of(error)}


def described(mission: Mission) -> dict[str, Any]:
    """A mission, with each weapon's chance against each site that can be struck."""
    weapons = {weapon for platform in mission.platforms for weapon in platform.assets}
    sites = [
        site.model_dump() | {"chances": {weapon: mission.chance(weapon, site.kind) for weapon in weapons}}
        for site in mission.strikeable
        if not site.popup
    ]
    return mission.model_dump() | {"sites": sites}


def with_popups(mission: Mission, popups: Sequence[Popup]) -> Mission:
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
