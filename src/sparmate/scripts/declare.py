"""The two ways to declare rules: a tech tree, whose states follow from what needs what, or named phases."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, StrictInt, StringConstraints

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.models import Model, fold_keys
from sparmate.scripts.genes import NAME, Gene, Item
from sparmate.scripts.rules import ATTACK, Rules, Span, Verb

MAX_STATES = 4096
MAX_NAMES = 500  # in any one table or list
LARGEST_NUMBER = 10**9
PHASE = "phase"

Needs = Mapping[str, Sequence[str]]
Choices = Mapping[str, Sequence[str]]
Numbers = Mapping[str, tuple[int, int]]

T = TypeVar("T")
Name = Annotated[str, StringConstraints(to_lower=True)]
ByName = Annotated[dict[str, T], BeforeValidator(fold_keys)]
Range = tuple[StrictInt, StrictInt]


class RuleFault(InputError):
    """A fault in declared rules. With `key`, the reader of a file can name the line."""

    def __init__(self, key: Sequence[str | int], cause: str) -> None:
        super().__init__(cause, ".".join(map(str, key)) or None)
        self.args = (key, cause)
        self.key = tuple(key)


class Phase(Model):
    """A stretch of a game in which a script makes some choices and sets some numbers."""

    name: Name
    choices: ByName[list[Name]] = {}
    numbers: ByName[Range] = {}
    next: list[Name] | None = None  # the phases that may follow; by default the one listed next


class RulesTable(Model):
    """The `[rules]` table of a game file: `phases`, or the arguments of `tech_tree`."""

    phases: tuple[Phase, ...] = ()
    units: ByName[list[Name]] = {}
    buildings: ByName[list[Name]] = {}
    research: ByName[list[Name]] = {}
    start: tuple[Name, ...] = ()
    marks: tuple[Name, ...] = ()
    repeatable: tuple[Name, ...] = ()
    choices: ByName[list[Name]] = {}
    numbers: ByName[Range] = {}
    usual_workers: Range = (4, 30)
    usual_force: Range = (1, 14)
    most: StrictInt = 200

    def build(self) -> Rules:
        """Raises `RuleFault` with a key inside this table."""
        if not self.phases:
            return tech_tree(**self.model_dump(exclude={"phases"}))
        if others := sorted(self.model_fields_set - {"phases"}):
            raise RuleFault([others[0]], "this belongs to a tech tree; rules with phases have nothing else")
        return phases(self.phases)


def phases(listed: Sequence[Phase]) -> Rules:
    """Rules whose states are phases. The gene `phase NAME` moves on to a later one."""
    names = [phase.name for phase in listed]
    _check_names(["phases"], names)
    verbs = {PHASE: Verb("build", tuple(names[1:]))} if names[1:] else {}
    options, exits = {}, {}
    reached = {names[0]}
    for index, phase in enumerate(listed):
        key: list[str | int] = ["phases", index]
        if phase.name not in reached:
            raise RuleFault([*key, "name"], f'no earlier phase lists {quote(phase.name)} in its "next"')
        later = names[index + 1 :]
        following = later[:1] if phase.next is None else phase.next
        _check_known([*key, "next"], following, later, "later phase")
        reached.update(following)
        settings = _settings(key, phase.choices, phase.numbers, taken=[PHASE])
        for word, verb in settings.items():
            known = verbs.get(word, verb)
            if known.legal != verb.legal:
                raise RuleFault(key, f"{quote(word)} has another range in an earlier phase; rename one")
            verbs[word] = verb._replace(names=tuple(dict.fromkeys(known.names + verb.names)))
        options[phase.name] = {word: verb.names for word, verb in settings.items()}
        if following:
            options[phase.name][PHASE] = tuple(following)
        exits[phase.name] = {Gene(PHASE, (Item(name),)): name for name in following}
    if not verbs.keys() - {PHASE}:
        raise RuleFault(["phases"], "no phase has choices or numbers, so a script has nothing to decide")
    return Rules(tuple(names), verbs, options, exits)


def tech_tree(
    *,
    units: Needs,
    buildings: Needs,
    research: Needs | None = None,
    start: Collection[str] = (),
    marks: Collection[str] = (),
    repeatable: Collection[str] = (),
    choices: Choices | None = None,
    numbers: Numbers | None = None,
    usual_workers: tuple[int, int] = (4, 30),
    usual_force: tuple[int, int] = (1, 14),
    most: int = 200,
) -> Rules:
    """Rules whose states are the sets of marking buildings that a script has put up.

    `units` (those that can join a force), `buildings` and `research` give the buildings that each name needs.
    A building marks states if something needs it, unless it stands at the `start`; so does each building or
    research in `marks`. A mark is ordered once, unless it is `repeatable`. States are numbered from "1", by
    counting in binary with the first mark listed as the lowest bit. `choices` and `numbers` are the game's own
    genes, legal in every state. Counts run from 1 to `most`, and evolution draws from the usual ranges.
    """
    research = research or {}
    _check_tree({"units": units, "buildings": buildings, "research": research}, start, marks, repeatable)
    count = _span(["most"], (1, most))
    force = Verb("combat", tuple(units), count, _usual("usual_force", usual_force, count))
    verbs = {
        "workers": Verb("economy", (), count, _usual("usual_workers", usual_workers, count)),
        "build": Verb("build", tuple(buildings)),
        "research": Verb("research", tuple(research)),
        "defend": force,
        ATTACK: force,
    }
    settings = {"workers": verbs["workers"], **_settings([], choices or {}, numbers or {}, taken=verbs)}
    needs = {"build": buildings, "research": research, "defend": units, ATTACK: units}
    needed = {need for table in needs.values() for wanted in table.values() for need in wanted}
    marking = [("build", name) for name in buildings if name in marks or name in needed - set(start)]
    marking += [("research", name) for name in research if name in marks and name not in buildings]
    bits = {mark: 1 << index for index, mark in enumerate(marking)}

    def legal(word: str, mask: int) -> tuple[str, ...]:
        return tuple(
            name
            for name, wanted in needs[word].items()
            if all(need in start or mask & bits["build", need] for need in wanted)
            and (name in repeatable or not mask & bits.get((word, name), 0))
        )

    menus: dict[int, dict[str, tuple[str, ...]]] = {}
    leads: dict[int, dict[Gene, int]] = {}
    waiting = {0}
    while waiting:
        mask = waiting.pop()
        menus[mask] = {word: verb.names for word, verb in settings.items()}
        menus[mask] |= {word: names for word in needs if (names := legal(word, mask))}
        leads[mask] = {
            Gene(word, (Item(name),)): mask | bit
            for (word, name), bit in bits.items()
            if not mask & bit and name in menus[mask].get(word, ())
        }
        waiting.update(following for following in leads[mask].values() if following not in menus)
        if len(menus) + len(waiting) > MAX_STATES:
            raise RuleFault(["buildings"], f"these needs make over {MAX_STATES:,} states, which is the limit")

    states = {mask: str(number) for number, mask in enumerate(sorted(menus), 1)}
    return Rules(
        states=tuple(states.values()),
        verbs={word: verb for word, verb in verbs.items() if verb.names or verb.legal} | settings,
        options={state: menus[mask] for mask, state in states.items()},
        exits={
            state: {gene: states[to] for gene, to in leads[mask].items()} for mask, state in states.items()
        },
        labels={
            state: ", ".join(name for (_, name), bit in bits.items() if mask & bit) or "start"
            for mask, state in states.items()
        },
        needs={
            word: {name: tuple(wanted) for name, wanted in table.items()} for word, table in needs.items()
        },
        standing=tuple(start),
    )


def _check_tree(
    tables: Mapping[str, Needs], start: Collection[str], marks: Collection[str], repeatable: Collection[str]
) -> None:
    buildings = tables["buildings"]
    if not tables["units"]:
        raise RuleFault(["units"], "rules need phases, or at least one unit that can fight")
    for title, table in tables.items():
        _check_names([title], table)
        for name, wanted in table.items():
            _check_known([title, name], wanted, [*buildings, *start], "building")
    _check_known(["marks"], marks, [*buildings, *tables["research"]], "building or research")
    _check_known(["repeatable"], repeatable, [*buildings, *tables["research"]], "building or research")
    try:
        TopologicalSorter({name: wanted for name, wanted in buildings.items() if name not in start}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        raise RuleFault(["buildings", circle[0]], f"can never be built: {' needs '.join(circle)}") from None


def _settings(
    key: list[str | int], choices: Choices, numbers: Numbers, taken: Iterable[str]
) -> dict[str, Verb]:
    _check_names([*key, "choices"], choices, taken)
    _check_names([*key, "numbers"], numbers, [*taken, *choices])
    verbs = {}
    for word, names in choices.items():
        _check_names([*key, "choices", word], names)
        if not names:
            raise RuleFault([*key, "choices", word], "list at least one name to choose")
        verbs[word] = Verb("economy", tuple(names))
    for word, ends in numbers.items():
        span = _span([*key, "numbers", word], ends)
        verbs[word] = Verb("economy", (), span, span)
    return verbs


def _span(key: list[str | int], ends: tuple[int, int]) -> Span:
    if not -LARGEST_NUMBER <= ends[0] <= ends[1] <= LARGEST_NUMBER:
        raise RuleFault(key, f"a range is [low, high], within ±{LARGEST_NUMBER:,}, not {list(ends)}")
    return Span(*ends)


def _usual(title: str, ends: tuple[int, int], legal: Span) -> Span:
    return Span(*(min(max(end, legal.low), legal.high) for end in _span([title], ends)))


def _check_names(key: list[str | int], names: Collection[str], taken: Iterable[str] = ()) -> None:
    if len(names) > MAX_NAMES:
        raise RuleFault(key, f"{len(names):,} names are over the limit of {MAX_NAMES}")
    seen = set(taken)
    for name in names:
        if not re.fullmatch(NAME, name) or name != name.lower():
            form = "a lower-case letter, then letters, digits, - or _"
            raise RuleFault(key, f"{quote(name)} cannot stand in a script; a name is {form}")
        if name in seen:
            raise RuleFault(key, f"the name {quote(name)} is taken; choose another")
        seen.add(name)


def _check_known(key: list[str | int], names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise RuleFault(key, f"{quote(name)} is no {what}; {suggest(name, known)}")
