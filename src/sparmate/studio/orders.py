"""The orders that are open to a live player, and what has become of those given."""

from collections import Counter
from typing import Any

from sparmate.games.skirmish.kernel.layout import MAX_UNITS
from sparmate.games.skirmish.rules import Cost
from sparmate.games.skirmish.running import RunningMatch
from sparmate.scripts.genes import Gene, Item


def order_menu(running: RunningMatch) -> dict[str, Any]:
    """Side A's choices. Each has its price, whether it is `open`, what it still `needs`, and a short `note`."""
    menu, file = _Menu(running), running.factions[0].file
    last = {gene.verb: gene for gene in running.script("a")}
    return {
        "workers": last["workers"].items[0].number if "workers" in last else file.start.workers,
        "limits": {verb: menu.rules.verbs[verb].legal or (1, MAX_UNITS) for verb in ("workers", "attack")},
        "standing": {
            verb: str(last[verb]).partition(" ")[2] for verb in ("defend", "attack") if verb in last
        },
        "units": [menu.entry("attack", name, file.units[name]) for name in menu.names("attack")],
        "build": [menu.building(name, file.buildings[name]) for name in menu.names("build")],
        "research": [menu.research(name, file.research[name].levels) for name in menu.names("research")],
    }


class _Menu:
    def __init__(self, running: RunningMatch) -> None:
        self.rules, self.state = running.factions[0].rules, running.planned_state("a")
        self.status, self.made = running.status("a"), running.result().a.made
        self.ordered = Counter(running.script("a"))

    def names(self, verb: str) -> tuple[str, ...]:
        return self.rules.verbs[verb].names if verb in self.rules.verbs else ()

    def entry(self, verb: str, name: str, cost: Cost, note: str = "") -> dict[str, Any]:
        way = self.rules.way_to(self.state, verb, name)
        needs = [gene.items[0].name for gene in way or ()]
        price = {"gold": cost.gold, "wood": cost.wood}
        return {"name": name, **price, "open": way == (), "needs": needs, "note": note}

    def building(self, name: str, cost: Cost) -> dict[str, Any]:
        standing, made = self.status["counts"].get(name, 0), self.made.get(name, 0)
        if self.status["coming"].get(name):
            note = "building"
        elif self.ordered[Gene("build", (Item(name),))] > made:
            note = "waiting"  # for gold, wood or another building
        else:
            note = f"have {standing}" if standing else "built" if made else ""
        return self.entry("build", name, cost, note)

    def research(self, name: str, levels: tuple[Cost, ...]) -> dict[str, Any]:
        ordered, done = self.ordered[Gene("research", (Item(name),))], self.status["research"][name]
        note = "ordered" if min(ordered, len(levels)) > done else f"level {done}" if done else ""
        entry = self.entry("research", name, levels[min(ordered, len(levels) - 1)], note)
        return entry | {"open": entry["open"] and ordered < len(levels)}
