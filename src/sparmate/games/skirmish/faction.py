"""One side's rules in two forms: the states and genes of scripts, and the kernel's records."""

from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np

from sparmate.base.errors import InputError, quote
from sparmate.games.protocol import Counts
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.rules import BuildingKind, parse_rules
from sparmate.scripts.declare import tech_tree
from sparmate.scripts.genes import MAX_GENES, Gene, Genes, Item

_VERBS = {
    "workers": layout.WORKERS,
    "build": layout.BUILD,
    "research": layout.RESEARCH,
    "defend": layout.DEFEND,
    "attack": layout.ATTACK,
    "hold": layout.HOLD,
}
_REMEMBERED = 1 << 15  # genes whose encoding is kept


class Faction:
    """A side's checked rules. `text` is a rules file's content, and `place` names it in messages."""

    def __init__(self, text: str, place: object = None) -> None:
        self.text = text
        self.file = file = parse_rules(text, place)
        self.kinds, self.marks = list(file.kinds), file.marks
        self.plot_groups = {name: self._plot_group(name) for name in file.buildings}
        tree = tech_tree(
            units={name: file.needs(name) for name, unit in file.units.items() if not unit.harvests},
            buildings={name: file.needs(name) for name in file.buildings},
            research={name: (research.at,) for name, research in file.research.items()},
            start=file.standing,
        )
        levels = {name: len(research.levels) for name, research in file.research.items()}
        improves = {name: tuple(research.improves) for name, research in file.research.items()}
        upgrades = {name: kind.upgrades for name, kind in file.buildings.items() if kind.upgrades}
        prices = {name: unit.gold + unit.wood for name, unit in file.units.items()}
        self.rules = replace(tree, levels=levels, improves=improves, upgrades=upgrades, prices=prices)
        self.side = self._fresh_side()
        self._made_names = self.kinds + [""] * (layout.MAX_KINDS - len(self.kinds)) + list(file.research)
        self._step = lru_cache(_REMEMBERED)(self._encode_gene)

    def encode(self, script: Genes, state: str, room: int = MAX_GENES) -> tuple[bytes, str]:
        """The ORDER records of a script that begins in `state`, and the state in which it ends."""
        if len(script) > room:
            raise InputError(f"a side may have at most {MAX_GENES:,} genes in a match")
        orders = []
        for gene in script:
            order, state = self._step(state, gene)
            orders.append(order)
        return b"".join(orders), state

    def order(self, gene: Gene) -> np.ndarray:
        """The ORDER record of a legal gene."""
        order = np.zeros((), layout.ORDER)
        order["verb"] = verb = _VERBS[gene.verb]
        for name, number in gene.items:
            if verb == layout.WORKERS:
                order["what"] = number
            elif verb == layout.BUILD:
                order["what"] = self.kinds.index(name)
            elif verb == layout.RESEARCH:
                order["what"] = list(self.file.research).index(name)
            else:
                order["counts"][self.kinds.index(name)] = number
        return order

    def after_building(self, state: str, kind: int) -> str:
        return (
            state
            if kind == layout.NONE
            else self.rules.after(state, Gene("build", (Item(self.kinds[kind]),)))
        )

    def named(self, counts: np.ndarray) -> Counts:
        """Counts by kind, or a tally's `made`, under their names and without the zeros."""
        numbers = counts.tolist()
        return dict(zip(compress(self._made_names, numbers), filter(None, numbers), strict=False))

    def _plot_group(self, name: str) -> int:
        *_, root = self.file.lineage(name)
        kind = self.file.buildings[root]
        if kind.size == 4 or root in self.file.lineage(self.file.start.buildings[0]):
            return layout.HALL_PLOT
        if root in self.marks:
            return layout.TECH_PLOT
        return layout.WORKS_PLOT if kind.size == 3 else layout.TOWER_PLOT if kind.range else layout.SMALL_PLOT

    def plots_needed(self) -> np.ndarray:
        """How many plots of each group a map must have, for the start and for every state."""
        names = [
            *self.file.start.buildings,
            *(n for n in self.marks if not self.file.buildings[n].upgrades),
        ]
        return np.bincount([self.plot_groups[name] for name in names], minlength=layout.PLOT_GROUPS)

    def _encode_gene(self, state: str, gene: Gene) -> tuple[bytes, str]:
        if not self.rules.allows(state, gene):
            raise InputError(f"the gene {quote(gene)} is not legal in state {state}")
        return self.order(gene).tobytes(), self.rules.after(state, gene)

    def _mask(self, names: tuple[str, ...]) -> int:
        return sum(1 << self.kinds.index(name) for name in set(names))

    def _all_needs(self, name: str) -> tuple[str, ...]:
        found = [name]
        for known in found:
            found += [need for need in self.file.needs(known) if need not in found]
        return tuple(found[1:])

    def _fresh_side(self) -> np.ndarray:
        file, side = self.file, np.zeros(1, layout.SIDE)
        state, faction = side[0]["state"], side[0]["faction"]
        state["gold"], state["wood"], state["workers_wanted"] = (
            file.start.gold,
            file.start.wood,
            file.start.workers,
        )
        state["last_attack"] = state["running"] = side[0]["tally"]["first_attack"] = layout.NONE
        state["own"] = state["leading"] = side[0]["tally"]["fired"] = layout.NONE
        _copy({**dict(file.harvest), "cover": file.home.cover, "rest_heal": file.home.heal}, faction)
        faction["unit_kinds"], faction["all_kinds"] = len(file.units), len(self.kinds)
        faction["worker"] = [unit.harvests for unit in file.units.values()].index(True)
        faction["farm"], faction["workers"] = self.kinds.index(file.farms[0]), file.start.workers
        faction["start_count"], faction["upgrade_count"] = len(file.start.buildings), len(file.research)
        faction["start"][: len(file.start.buildings)] = [
            self.kinds.index(name) for name in file.start.buildings
        ]
        for name, record in zip(self.kinds, faction["kinds"], strict=False):
            self._fill_kind(name, record)
        for research, record in zip(file.research.values(), faction["upgrades"], strict=False):
            _copy(
                {**dict(research), "at": self.kinds.index(research.at), "levels": len(research.levels)},
                record,
            )
            record["kinds"] = self._mask(research.improves)
            for level, cost in zip(research.levels, record["costs"], strict=False):
                _copy(dict(level), cost)
        return side

    def _fill_kind(self, name: str, record: np.void) -> None:
        kind = self.file.kinds[name]
        values = {"size": 1, "base": layout.NONE, **dict(kind), "needs": self._mask(self.file.needs(name))}
        values["all_needs"] = self._mask(self._all_needs(name))
        if isinstance(kind, BuildingKind):
            values |= {"plot_group": self.plot_groups[name], "marks": name in self.marks}
            values["base"] = self.kinds.index(kind.upgrades) if kind.upgrades else layout.NONE
        else:
            values |= {"at": self.kinds.index(kind.at), "layer": layout.AIR if kind.flies else layout.GROUND}
        _copy(values, record)


def _copy(values: dict[str, Any], record: np.void) -> None:
    for field in record.dtype.names or ():
        if field in values:
            record[field] = values[field]
