"""What has become of a live player's orders, and taking back those that are not yet paid for."""

from typing import Any

from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts.genes import Gene, Item

CANCEL = "cancel"
"""A live order only: `cancel mill`, `cancel weapons`, `cancel attack` or `cancel defend`."""

_FORCES = {"defend": (layout.DEFEND, "guard"), "attack": (layout.ATTACK, "force")}


def subject_of(gene: Gene) -> str:
    """The word by which an order is cancelled."""
    return gene.verb if gene.items[0].number else gene.items[0].name


class Ledger:
    """A view of a side's kernel record and its `genes`. Orders that the kernel has yet to start count too."""

    def __init__(self, faction: Faction, side: Any, genes: list[Gene], room: Any) -> None:
        self._faction, self._side, self._state = faction, side, side["state"]
        self._genes, self._room = genes, room

    def revocable(self) -> list[Gene]:
        """The guard and the attack that stand, and each purchase that is not paid for. The latest is last."""
        file = self._faction.file
        owed = {name: self._buildings_owed(name) for name in file.buildings}
        owed |= {name: self._levels_owed(name) for name in file.research}
        places = [place for verb in _FORCES if (place := self._standing(verb)) != layout.NONE]
        for place, gene in reversed(list(enumerate(self._genes))):
            if gene.verb in ("build", "research") and owed[subject_of(gene)] > 0:
                owed[subject_of(gene)] -= 1
                places.append(place)
        return [self._genes[place] for place in sorted(places)]

    def levels_ordered(self, name: str) -> int:
        ordered = self._state["ordered"][list(self._faction.file.research).index(name)]
        return min(int(ordered) + self._queued("research", name), self._faction.rules.levels[name])

    def has_room(self, name: str) -> bool:
        """Whether one more of a building could stand beside all that is ordered."""
        faction, base = self._faction, self._faction.file.buildings[name].upgrades
        group = faction.plot_groups[name]
        alike = [one for one, kind in faction.file.buildings.items() if kind.upgrades == base]
        used = sum(self._buildings_wanted(one) for one in alike if faction.plot_groups[one] == group)
        return bool(used < (self._buildings_wanted(base) if base else self._room[group]))

    def planned_state(self) -> str:
        """The state that the buildings which are still wanted lead to."""
        state = self._faction.rules.start
        for gene in self._genes:
            if gene.verb == "build" and self._buildings_wanted(subject_of(gene)):
                state = self._faction.rules.after(state, gene)
        return state

    def cancel(self, subject: str) -> None:
        """Takes back the latest purchase of this name, or ends the guard or the attacks. It may be too late."""
        if subject not in map(subject_of, self.revocable()):
            return
        queued = [place for place in self._queue() if subject_of(self._genes[place]) == subject]
        if subject in _FORCES:
            for place in reversed(queued):
                self._unqueue(place)
            self._dismiss(subject)
        elif queued:
            self._unqueue(queued[-1])
        elif subject in self._faction.file.research:
            self._state["ordered"][list(self._faction.file.research).index(subject)] -= 1
        else:
            self._state["wanted"][self._faction.kinds.index(subject)] -= 1

    def _queue(self) -> range:
        return range(int(self._side["tally"]["activated"]), len(self._genes))

    def _queued(self, verb: str, name: str) -> int:
        return self._genes[self._queue().start :].count(Gene(verb, (Item(name),)))

    def _begun(self, name: str) -> int:
        kind = self._faction.kinds.index(name)
        return int(self._state["have"][kind] + self._state["coming"][kind])

    def _buildings_wanted(self, name: str) -> int:
        wanted = int(self._state["wanted"][self._faction.kinds.index(name)])
        return max(wanted, self._begun(name)) + self._queued("build", name)

    def _buildings_owed(self, name: str) -> int:
        """A razed building that marks a state is put up again, whatever the player says."""
        razed = name in self._faction.marks and self._side["tally"]["made"][self._faction.kinds.index(name)]
        return 0 if razed else self._buildings_wanted(name) - self._begun(name)

    def _levels_owed(self, name: str) -> int:
        index = list(self._faction.file.research).index(name)
        begun = self._side["tally"]["made"][layout.MAX_KINDS + index] + self._state["studying"][index]
        return self.levels_ordered(name) - int(begun)

    def _standing(self, verb: str) -> int:
        queued = [place for place in self._queue() if self._genes[place].verb == verb]
        started = self._state["last_attack"] if verb == "attack" else self._state["own"][layout.DEFEND]
        return queued[-1] if queued else int(started)

    def _unqueue(self, place: int) -> None:
        orders, count = self._side["orders"], len(self._genes)
        orders[place : count - 1] = orders[place + 1 : count].copy()
        del self._genes[place]
        self._side["order_count"] = count - 1

    def _dismiss(self, verb: str) -> None:
        number, counts = _FORCES[verb]
        self._state["own"][number], self._state[counts][:] = layout.NONE, 0
        if verb == "attack":
            self._state["last_attack"], self._state["waiting"] = layout.NONE, 0
