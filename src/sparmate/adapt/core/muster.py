"""The runner's watch over a force: how much of it is at home, and whether it has left.

A game may tell both, with `home.UNIT` and `my.attacks`. Without them they are worked out from `my.UNIT`.
"""

from dataclasses import dataclass

from sparmate.adapt.core.host import floor
from sparmate.adapt.core.lines import GeneData, ItemData


@dataclass
class Troop:
    """A kind of unit that some force has had."""

    name: str
    alive: float
    away: float
    guards: float  # how many stay at home when a force leaves


@dataclass
class Muster:
    troops: list[Troop]
    attacks: float  # `my.attacks` at the last look
    complete: bool  # whether the force was complete at the last look, and free to go
    most: float  # the most of it that has been at home
    stalled_for: float  # the time since that rose
    short_looks: int  # for how many looks it has been offered as it is


def new_muster() -> Muster:
    troops: list[Troop] = []
    return Muster(troops, 0.0, False, 0.0, 0.0, 0)


def restart_muster(muster: Muster) -> None:
    muster.complete = False
    muster.most = 0.0
    muster.short_looks = 0
    muster.stalled_for = 0.0


def count_in(gene: GeneData | None, name: str) -> float:
    if gene is not None:
        for item in gene.items:
            if item.name == name:
                return item.number
    return 0.0


def add_troop(muster: Muster, name: str, seen: dict[str, float]) -> None:
    for known in muster.troops:
        if known.name == name:
            return
    alive = seen.get("my." + name, 0.0)
    muster.troops.append(Troop(name, alive, max(alive - seen.get("home." + name, alive), 0.0), 0.0))


def attack_is_reported(muster: Muster, seen: dict[str, float]) -> bool:
    return seen.get("my.attacks", 0.0) > muster.attacks


def watch_troops(muster: Muster, seen: dict[str, float]) -> bool:
    """Counts who is away, and says whether a force has left since the last look."""
    told = "my.attacks" in seen
    left = attack_is_reported(muster, seen) if told else muster.complete
    went_out = False
    for troop in muster.troops:
        alive = seen.get("my." + troop.name, 0.0)
        if "home." + troop.name in seen:
            away = alive - seen.get("home." + troop.name, 0.0)
            went_out = went_out or away > troop.away
        elif left:
            away = alive - troop.guards
        else:
            away = troop.away - max(troop.alive - alive, 0.0)  # those who die are taken to be the attackers
        troop.alive = alive
        troop.away = max(away, 0.0)
    muster.attacks = seen.get("my.attacks", muster.attacks)
    return left or (went_out and not told)


def ready_count(muster: Muster, item: ItemData) -> int:
    """How many of a force's units of one kind wait at home, beside the guard."""
    for troop in muster.troops:
        if troop.name == item.name:
            return floor(max(min(troop.alive - troop.away - troop.guards, item.number), 0.0))
    return 0


def count_force(
    muster: Muster, force: GeneData | None, guard: GeneData | None, seen: dict[str, float]
) -> None:
    """Notes whether the force has grown, and whether the game will send it now."""
    if force is None:
        return
    for item in force.items:
        add_troop(muster, item.name, seen)
    for troop in muster.troops:
        troop.guards = count_in(guard, troop.name)
    ready = 0.0
    missing = 0.0
    for part in force.items:
        count = float(ready_count(muster, part))
        ready += count
        missing += part.number - count
    if ready > muster.most and muster.short_looks == 0:
        muster.most = ready
        muster.stalled_for = 0.0
    muster.complete = missing == 0.0


def force_as_it_is(muster: Muster, force: GeneData) -> GeneData:
    """The part of a force that is ready, or the whole of it if none is."""
    items: list[ItemData] = []
    text = force.verb
    for item in force.items:
        count = ready_count(muster, item)
        if count > 0:
            joint = " " if len(items) == 0 else ", "
            text += f"{joint}{item.name} {count}"
            items.append(ItemData(item.name, float(count), True))
    return GeneData(force.verb, items, text) if len(items) > 0 else force
