"""The orders that are open to a live player, what has become of those given, and which can be taken back."""

from typing import Any

from sparmate.base.errors import InputError
from sparmate.games.skirmish.kernel.layout import MAX_UNITS
from sparmate.games.skirmish.ledger import CANCEL, subject_of
from sparmate.games.skirmish.rules import Cost
from sparmate.games.skirmish.running import RunningMatch
from sparmate.scripts.genes import Gene, split_gene
from sparmate.scripts.text import parse_script


def checked_order(running: RunningMatch, line: str) -> Gene:
    """The gene that side A may order now, or the reason why it may not."""
    if line.startswith(f"{CANCEL} "):
        return _Menu(running).checked_cancel(split_gene(line))
    gene, *more = parse_script(line, running.factions[0].rules, state=running.planned_state("a"))
    if more or not isinstance(gene, Gene):
        raise InputError("an order is one gene")
    if gene.verb == "build" and not running.ledger("a").has_room(gene.items[0].name):
        raise InputError(f"there is no room in your base for another {gene.items[0].name}")
    return gene


def order_menu(running: RunningMatch) -> dict[str, Any]:
    """Side A's choices. Each has its price, whether it is `open`, what it still `needs`, and a short `note`."""
    menu, file = _Menu(running), running.factions[0].file
    workers = [gene.items[0].number for gene in running.script("a") if gene.verb == "workers"]
    return {
        "workers": workers[-1] if workers else file.start.workers,
        "limits": {verb: menu.rules.verbs[verb].legal or (1, MAX_UNITS) for verb in ("workers", "attack")},
        "waiting": [{"name": subject_of(gene), "order": str(gene)} for gene in menu.waiting],
        "units": [menu.entry("attack", name, file.units[name]) for name in menu.names("attack")],
        "build": [menu.building(name, file.buildings[name]) for name in menu.names("build")],
        "research": [menu.research(name, file.research[name].levels) for name in menu.names("research")],
    }


class _Menu:
    def __init__(self, running: RunningMatch) -> None:
        self.file, self.rules = running.factions[0].file, running.factions[0].rules
        self.status, self.state, self.ledger = (
            running.status("a"),
            running.planned_state("a"),
            running.ledger("a"),
        )
        self.waiting = self.ledger.revocable()
        self.subjects = [subject_of(gene) for gene in self.waiting]

    def names(self, verb: str) -> tuple[str, ...]:
        return self.rules.verbs[verb].names if verb in self.rules.verbs else ()

    def entry(self, verb: str, name: str, cost: Cost, note: str = "") -> dict[str, Any]:
        way = self.rules.way_to(self.state, verb, name)
        needs = [gene.items[0].name for gene in way or ()]
        price = {"gold": cost.gold, "wood": cost.wood}
        return {"name": name, **price, "open": way == (), "needs": needs, "note": note}

    def building(self, name: str, cost: Cost) -> dict[str, Any]:
        entry = self.entry("build", name, cost)
        full = entry["open"] and not self.ledger.has_room(name)
        if self.status["coming"].get(name):
            note = "building"
        elif name in self.subjects:
            note = "waiting"  # for gold, wood or another building
        else:
            note = "no room" if full else "" if entry["open"] or entry["needs"] else "built"
        return entry | {"note": note, "full": full, "open": entry["open"] and not full}

    def research(self, name: str, levels: tuple[Cost, ...]) -> dict[str, Any]:
        ordered, done = self.ledger.levels_ordered(name), self.status["research"][name]
        note = "ordered" if ordered > done else "done" if done == len(levels) else ""
        entry = self.entry("research", name, levels[min(ordered, len(levels) - 1)], note)
        return entry | {"open": entry["open"] and ordered < len(levels)}

    def checked_cancel(self, gene: Gene) -> Gene:
        name = ", ".join(map(str, gene.items))
        if name not in self.subjects:
            raise InputError(f"no order for {name} is waiting; what is paid for cannot be taken back")
        file = self.file
        for other in self.waiting if name in file.marks else ():
            for item in other.items:
                needs = file.needs(item.name) if item.name in file.kinds else [file.research[item.name].at]
                if name in needs:
                    raise InputError(f'"{other}" needs the {name}; take that back first')
        return gene
