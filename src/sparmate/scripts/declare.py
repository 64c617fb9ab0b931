"""The two ways to declare rules: a tech tree, whose states follow from what needs what, or named phases."""

from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import StrictInt

from sparmate.base.errors import quote
from sparmate.base.models import validate
from sparmate.scripts.genes import Gene, Item
from sparmate.scripts.knobs import Knobs, declared_span
from sparmate.scripts.names import ByName, Name, RuleFault, check_known, check_names
from sparmate.scripts.rules import ATTACK, PHASE, Rules, Span, Verb
from sparmate.scripts.tree import Tree

Needs = Mapping[str, Sequence[str]]
Range = tuple[StrictInt, StrictInt]


class Phase(Knobs):
    """A stretch of a game in which a script makes some choices and sets some numbers."""

    name: Name
    next: list[Name] | None = (
        None  # the phases that may follow, earlier ones too; by default the one listed next
    )


class RulesTable(Knobs):
    """The `[rules]` table of a game file: `phases`, or the arguments of `tech_tree`."""

    phases: tuple[Phase, ...] = ()
    units: ByName[list[Name]] = {}
    buildings: ByName[list[Name]] = {}
    research: ByName[list[Name]] = {}
    start: tuple[Name, ...] = ()
    marks: tuple[Name, ...] = ()
    repeatable: tuple[Name, ...] = ()
    usual_workers: Range = (4, 30)
    usual_force: Range = (1, 14)
    most: StrictInt = 200

    def build(self) -> Rules:
        """Raises `RuleFault` with a key inside this table."""
        if not self.phases:
            return _tree_rules(self)
        if others := sorted(self.model_fields_set - {"phases"}):
            raise RuleFault([others[0]], "this belongs to a tech tree; rules with phases have nothing else")
        return phases(self.phases)


def phases(listed: Sequence[Phase]) -> Rules:
    """Rules whose states are phases. The gene `phase NAME` moves on to a later one; going back is the game's doing."""
    if not (names := [phase.name for phase in listed]):
        raise RuleFault(["phases"], "list at least one phase")
    check_names(["phases"], names)
    verbs = {PHASE: Verb("build", tuple(names[1:]))} if names[1:] else {}
    options, exits, returns = {}, {}, {}
    reached = {names[0]}
    for index, phase in enumerate(listed):
        key: list[str | int] = ["phases", index]
        if phase.name not in reached:
            raise RuleFault([*key, "name"], f'no earlier phase lists {quote(phase.name)} in its "next"')
        later = names[index + 1 :]
        listed_next = later[:1] if phase.next is None else phase.next
        check_known([*key, "next"], listed_next, names, "phase")
        following = [name for name in listed_next if name in later]
        if earlier := tuple(name for name in listed_next if name not in later):
            returns[phase.name] = earlier
        reached.update(following)
        settings = phase.verbs(key, taken=[PHASE])
        for word, verb in settings.items():
            verbs[word] = _merged(key, word, verbs.get(word, verb), verb)
        options[phase.name] = {word: verb.names for word, verb in settings.items()}
        if following:
            options[phase.name][PHASE] = tuple(following)
        exits[phase.name] = {Gene(PHASE, (Item(name),)): name for name in following}
    if not verbs.keys() - {PHASE}:
        raise RuleFault(
            ["phases"], "no phase has choices, numbers or orders, so a script has nothing to decide"
        )
    return Rules(tuple(names), verbs, options, exits, returns=returns)


def _merged(key: list[str | int], word: str, known: Verb, verb: Verb) -> Verb:
    """One verb for a knob that several phases have. A later phase need not repeat its scale and default."""
    other_order = verb.knob == "order" and set(known.names) != set(verb.names)
    if (known.knob, known.legal, known.values) != (verb.knob, verb.legal, verb.values) or other_order:
        raise RuleFault(key, f"{quote(word)} has another range in an earlier phase; rename one")
    default = known.default if verb.default is None else verb.default
    if known.default not in (None, default):
        raise RuleFault([*key, "defaults", word], "an earlier phase gives it another default; keep one")
    names = tuple(dict.fromkeys(known.names + verb.names))
    return verb._replace(names=names, log=known.log or verb.log, default=default)


def tech_tree(*, units: Needs, buildings: Needs, **more: Any) -> Rules:
    """Rules whose states are the sets of marking buildings that a script has put up.

    `units` (those that can join a force), `buildings` and `research` give the buildings that each name needs.
    A building marks states if something needs it, unless it stands at the `start`; so does each building or
    research in `marks`. A mark is ordered once, unless it is `repeatable`. States are numbered from "1", by
    counting in binary with the first mark listed as the lowest bit. The other arguments are those of
    `RulesTable`: knobs, which are legal in every state, `most`, and the usual ranges that evolution draws from.
    """
    given = {"units": units, "buildings": buildings, **more}
    return validate(RulesTable, {key: value for key, value in given.items() if value is not None}).build()


def _tree_rules(table: RulesTable) -> Rules:
    units, buildings, research = table.units, table.buildings, table.research
    start, marks, repeatable = table.start, table.marks, table.repeatable
    _check_tree({"units": units, "buildings": buildings, "research": research}, start, marks, repeatable)
    count = declared_span(["most"], (1, table.most))
    force = Verb("combat", tuple(units), count, _usual("usual_force", table.usual_force, count))
    verbs = {
        "workers": Verb("economy", (), count, _usual("usual_workers", table.usual_workers, count), "whole"),
        "build": Verb("build", tuple(buildings)),
        "research": Verb("research", tuple(research)),
        "defend": force,
        ATTACK: force,
    }
    settings = {"workers": verbs["workers"], **table.verbs([], taken=verbs)}
    tables = {"build": buildings, "research": research, "defend": units, ATTACK: units}
    needs = {word: {name: tuple(wanted) for name, wanted in table.items()} for word, table in tables.items()}
    tree = Tree(needs, {word: verb.names for word, verb in settings.items()}, start, marks, repeatable)
    return Rules(
        states=tree.states,
        verbs={word: verb for word, verb in verbs.items() if verb.names or verb.legal} | settings,
        options=tree.table(tree.options),
        exits=tree.table(tree.exits),
        labels=tree.table(tree.label),
        needs=needs,
        standing=tuple(start),
    )


def _check_tree(
    tables: Mapping[str, Needs], start: Collection[str], marks: Collection[str], repeatable: Collection[str]
) -> None:
    buildings = tables["buildings"]
    if not tables["units"]:
        raise RuleFault(["units"], "rules need phases, or at least one unit that can fight")
    for title, table in tables.items():
        check_names([title], table)
        for name, wanted in table.items():
            check_known([title, name], wanted, [*buildings, *start], "building")
    check_known(["marks"], marks, [*buildings, *tables["research"]], "building or research")
    check_known(["repeatable"], repeatable, [*buildings, *tables["research"]], "building or research")
    try:
        TopologicalSorter({name: wanted for name, wanted in buildings.items() if name not in start}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        raise RuleFault(["buildings", circle[0]], f"can never be built: {' needs '.join(circle)}") from None


def _usual(title: str, ends: tuple[int, int], legal: Span) -> Span:
    return Span(*(min(max(end, legal.low), legal.high) for end in declared_span([title], ends)))
