"""A faction as it faces another: the names that it is shown, and its whole scripts in the kernel's form."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sparmate.base.errors import InputError, quote
from sparmate.games.protocol import Observation
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts.genes import (
    HOLD,
    MAX_CONDITIONS,
    MAX_ORDERS,
    MAX_REACTIONS,
    Reaction,
    Script,
    opening_of,
    reactions_of,
)
from sparmate.scripts.rules import Bounds
from sparmate.scripts.text import parse_script

MY, THEIR = 0, 1
_WORTHS = {
    "army": layout.ARMY_WORTH,
    "home": layout.HOME_WORTH,
    "attacking": layout.ATTACKING_WORTH,
    "intruders": layout.INTRUDING_WORTH,
    "air": layout.AIR_WORTH,
    "antiair": layout.ANTIAIR_WORTH,
}
_ACCEPTS = {
    "<": layout.LESS,
    "<=": layout.LESS | layout.EQUAL,
    "==": layout.EQUAL,
    "!=": layout.LESS | layout.GREATER,
    ">=": layout.GREATER | layout.EQUAL,
    ">": layout.GREATER,
}
_REMEMBERED = 1 << 12  # scripts, and reactions, whose encoding is kept


class Shown(NamedTuple):
    """Where an observed name stands in the kernel's views."""

    whose: int
    what: int
    bounds: Bounds = Bounds()


class Encoded(NamedTuple):
    """A script's ORDER and REACTION records."""

    orders: bytes
    reactions: bytes


class Player:
    """One side of a game of Skirmish. Its `rules` are the faction's, with all that it can observe."""

    def __init__(self, faction: Faction, rival: Faction) -> None:
        self.faction, self.shown = faction, _shown(faction, rival)
        observed = {name: at.bounds for name, at in self.shown.items()}
        rules = faction.rules
        antiair = [name for name in rules.verbs["attack"].names if faction.file.units[name].hits_air]
        quickest = tuple(
            sorted(antiair, key=lambda name: len(rules.way_to(rules.start, "attack", name) or ()))
        )
        hit_by = {name: quickest for name, unit in rival.file.units.items() if unit.flies}
        self.rules = replace(faction.rules, observed=observed, hit_by=hit_by)
        self.side = faction.side.copy()
        self.side["scale"] = _worth_scale(faction, rival)
        self._places = tuple(np.array([at[:2] for at in self.shown.values()]).T)
        self.encode = lru_cache(_REMEMBERED)(self._encode)
        self._reaction = lru_cache(_REMEMBERED)(self._encode_reaction)

    def can_run(self, text: str) -> bool:
        try:
            parse_script(text, self.rules)
        except InputError:
            return False
        return True

    def observations(self, views: np.ndarray, seat: int) -> list[Observation]:
        """What this side is shown at each look, when it has this seat. A look has the two seats' views."""
        whose, index = self._places
        return [dict(zip(self.shown, look, strict=True)) for look in views[:, whose ^ seat, index].tolist()]

    def encode_reactions(self, reactions: tuple[Reaction, ...], room: int = MAX_REACTIONS) -> bytes:
        if len(reactions) > room:
            raise InputError(f"a side may have at most {MAX_REACTIONS} reactions in a match")
        return b"".join(map(self._reaction, reactions))

    def _encode(self, script: Script) -> Encoded:
        orders, _ = self.faction.encode(opening_of(script), self.rules.start)
        return Encoded(orders, self.encode_reactions(reactions_of(script)))

    def _encode_reaction(self, reaction: Reaction) -> bytes:
        if len(reaction.conditions) > MAX_CONDITIONS or len(reaction.genes) > MAX_ORDERS:
            raise InputError(f"a reaction may have {MAX_CONDITIONS} conditions and {MAX_ORDERS} genes")
        record = np.zeros((), layout.REACTION)
        record["condition_count"], record["order_count"] = len(reaction.conditions), len(reaction.genes)
        for number, (name, operator, offset, factor, other) in enumerate(reaction.conditions):
            left, right = self.shown.get(name), self.shown.get(other or name)
            if left and right:  # otherwise the record accepts nothing, as a missing name should
                terms = factor if other else 0, offset
                record["conditions"][number] = (*left[:2], *right[:2], _ACCEPTS[operator], *terms)
        for number, gene in enumerate(reaction.genes):
            if gene != HOLD and not any(self.rules.allows(state, gene) for state in self.rules.states):
                raise InputError(f"the gene {quote(gene)} is not legal in a reaction")
            record["orders"][number] = self.faction.order(gene)
        return record.tobytes()


@lru_cache(maxsize=16)
def players(a: Faction, b: Faction) -> tuple[Player, Player]:
    first = Player(a, b)
    return first, first if a is b else Player(b, a)


def _worth_scale(*factions: Faction) -> int:
    """The points that count as a worth of 1: those of the least fighter of either side."""
    units = [unit for faction in factions for unit in faction.file.units.values()]
    return min((unit.points for unit in units if unit.points and not unit.harvests), default=1)


def _shown(own: Faction, rival: Faction) -> dict[str, Shown]:
    """The rival's gold, wood and research are not on the screen. A kind's own name wins over any other."""
    shown = {
        "time": Shown(MY, layout.TIME, Bounds(0, layout.END_CYCLE / layout.SECOND)),
        "map.distance": Shown(MY, layout.DISTANCE, Bounds(0, layout.LONGEST_SIDE)),
        "my.gold": Shown(MY, layout.GOLD),
        "my.wood": Shown(MY, layout.WOOD),
    }
    for whose, owner, faction, first in ((MY, "my", own, layout.HAVE), (THEIR, "their", rival, layout.SEEN)):
        shown |= {f"{owner}.{name}": Shown(whose, index) for name, index in _WORTHS.items()}
        shown[f"{owner}.attacks"] = Shown(whose, layout.ATTACKS)
        marks = faction.file.marks
        for index, name in enumerate(faction.kinds):
            most = (
                layout.MAX_UNITS if name in faction.file.units else 1 if name in marks else layout.MAX_PLOTS
            )
            shown[f"{owner}.{name}"] = Shown(whose, first + index, Bounds(0, most))
    for index, (name, levels) in enumerate(own.rules.levels.items()):
        shown[f"my.{name}"] = Shown(MY, layout.LEVELS + index, Bounds(0, levels))
    return shown
