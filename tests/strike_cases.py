"""Small missions and plans for Strike's tests."""

from sparmate.strike.mission import parse_mission

EFFECTIVENESS = {"rocket": {"depot": 0.8, "bunker": 0.3, "battery": 0.5}, "flak": {"glider": 0.1}}


def platform(name="blue", at=(0, 10, 0), assets=("rocket",), **keys):
    return {"name": name, "kind": "glider", "at": at, "value": 300, "assets": assets, **keys}


def target(name="depot", at=(40, 10, 0), kind="depot", value=100, **keys):
    return {"name": name, "kind": kind, "at": at, "value": value, **keys}


def threat(name="flak", at=(20, 10, 0), radius=5, **keys):
    return {"name": name, "at": at, "radius": radius, "weapon": "flak", "reload": 5, **keys}


def mission(**keys):
    usual = {"size": (48, 32, 2), "distance_cost": 0.25, "effectiveness": EFFECTIVENESS}
    return parse_mission(usual | {"platforms": [platform()], "targets": [target()]} | keys)


def sortie(route, *strikes, name="blue"):
    """`strikes` are (asset, target, waypoint)."""
    keys = ("asset", "target", "waypoint")
    return {"name": name, "route": route, "strikes": [dict(zip(keys, each, strict=True)) for each in strikes]}


def plan(*sorties):
    return {"platforms": list(sorties)}


THERE_AND_BACK = [(0, 10, 0), (40, 10, 0), (0, 10, 0)]
STRAIGHT = plan(sortie(THERE_AND_BACK, (0, "depot", 1)))
