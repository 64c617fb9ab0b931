"""What the runner knows of a game. `adapt/runner_data.py` has worked it out from the rules."""

from dataclasses import dataclass

from sparmate.adapt.core.host import Json
from sparmate.adapt.core.values import flag_at, items_at, number_at, text_at, texts_at, whole_at


@dataclass
class Thing:
    """A building, a research or a unit."""

    verb: str  # build, research or attack
    name: str
    needs: list[str]  # with what those need in turn, each after its own needs
    levels: int  # of a research; 0 if the game does not say
    becomes: str  # the building that it can be upgraded to, or ""
    standing: bool  # whether a side starts with it


@dataclass
class RunnerRules:
    start: str
    period: float  # the time between looks; 0 makes every call a look
    patience: float  # the time without progress after which a gene is given up
    armies: bool  # without them, every gene is a setting
    phases: list[str]
    things: list[Thing]
    thing_places: dict[str, int]  # "verb name" -> its place among the things
    needed: list[str]  # the buildings that a side starts with, or that something needs


def load_runner_rules(data: Json) -> RunnerRules:
    things: list[Thing] = []
    places: dict[str, int] = {}
    needed: list[str] = []
    for item in items_at(data, "things"):
        thing = Thing(
            text_at(item, "verb"),
            text_at(item, "name"),
            texts_at(item, "needs"),
            whole_at(item, "levels"),
            text_at(item, "becomes"),
            flag_at(item, "standing"),
        )
        places[thing.verb + " " + thing.name] = len(things)
        things.append(thing)
        for name in thing.needs:
            if name not in needed:
                needed.append(name)
        if thing.standing:
            needed.append(thing.name)
    return RunnerRules(
        text_at(data, "start"),
        number_at(data, "period"),
        number_at(data, "patience"),
        flag_at(data, "armies"),
        texts_at(data, "phases"),
        things,
        places,
        needed,
    )


def find_thing(rules: RunnerRules, verb: str, name: str) -> Thing:
    """One that the rules do not list needs nothing."""
    place = rules.thing_places.get(verb + " " + name, -1)
    if place < 0:
        no_needs: list[str] = []
        return Thing(verb, name, no_needs, 0, "", False)
    return rules.things[place]
