"""Reading and writing `opponent.json`, which designers edit."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, fields
from functools import partial
from typing import Any, cast, get_args

from sparmate.adapt.core.difficulty import TOP_LEVEL
from sparmate.adapt.core.dynamic_scripting import MAX_WEIGHT, MIN_WEIGHT
from sparmate.adapt.core.runner_rules import load_runner_rules
from sparmate.adapt.core.values import read_items
from sparmate.adapt.fields import Field
from sparmate.adapt.opponent import (
    MAX_TRUST,
    MIN_TRUST,
    USUAL_TRUST,
    Exits,
    MethodName,
    Opponent,
    Persona,
    Plan,
    RivalType,
    Tactic,
    WeakPlan,
)
from sparmate.base.errors import InputError, quote
from sparmate.base.files import check_stamp, parse_json, stamp
from sparmate.scripts.genes import MAX_GENES, MAX_REACTIONS
from sparmate.scripts.reactions import is_reaction, split_reaction

VERSION = 2  # version 1 lacks some keys, and is otherwise the same
MAX_ITEMS = 10_000  # tactics in a state, plans, and the items of any other list
MAX_TRAITS = 32
MAX_RIVALS = 200
MAX_PERSONAS = 200
MAX_VERSIONS = 100  # the weak ones of a plan
MIN_SHARE = 1e-6
MAX_COUNT = 1e15

ReadGene = Callable[[str, str], str]
"""Given a state and a line, returns the gene in its usual spelling, or raises `InputError`."""

ReadReaction = Callable[[str], str]
"""The same for a reaction, which belongs to no state."""

_KEYS = (
    "format",
    "version",
    "method",
    "maps",
    "trust",
    "start",
    "personas",
    "states",
    "plans",
    "rivals",
    "fallbacks",
    "exits",
    "runner",
    "game",
)
_RUNNER_KEYS = ("start", "period", "patience", "armies", "phases", "things")
_TACTIC_KEYS = ("name", "genes", "weight", "pin", "ban", "when", "plans")
_PLAN_KEYS = tuple(field.name for field in fields(Plan))


def format_opponent(opponent: Opponent) -> str:
    """The file's text: a line for each gene, reaction and plan. Keys at their default are left out."""

    def block(rows: list[str], depth: int, brackets: str = "{}") -> str:
        inner = ",\n".join("  " * (depth + 1) + row for row in rows)
        return f"{brackets[0]}\n{inner}\n{'  ' * depth}{brackets[1]}" if rows else brackets

    def pairs(table: Mapping[str, Any]) -> list[str]:
        return [f"{json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in table.items()]

    def tactic_block(tactic: Tactic) -> str:
        shown = _changed(tactic, Tactic(tactic.state, tactic.genes))
        if opponent.method == "paper":
            shown["weight"] = tactic.weight
        genes = block([json.dumps(gene) for gene in tactic.genes], 4, "[]")
        return block([f'"genes": {genes}', *pairs(shown)], 3)

    def plan_block(plan: Plan) -> str:
        shown = _changed(plan, Plan())
        lists = {"reactions": shown.pop("reactions", ()), "weak": list(map(asdict, shown.pop("weak", ())))}
        rows = [f'"{key}": {block(list(map(json.dumps, own)), 3, "[]")}' for key, own in lists.items() if own]
        if not rows:
            return json.dumps(shown, allow_nan=False)
        return block([*filter(None, [", ".join(pairs(shown))]), *rows], 2)

    states = [
        f"{json.dumps(state)}: {block([tactic_block(tactic) for tactic in known], 2, '[]')}"
        for state, known in opponent.states.items()
    ]
    plans = [f"{json.dumps(name)}: {plan_block(plan)}" for name, plan in opponent.plans.items()]
    tables: dict[str, Mapping[str, Any]] = {
        "fallbacks": opponent.fallbacks,
        "exits": opponent.exits,
        "runner": opponent.runner,
        "game": opponent.game,
    }
    rows = pairs(
        stamp("opponent", VERSION)
        | {key: getattr(opponent, key) for key in ("method", "maps", "trust", "start")}
    )
    if personas := {
        name: {"about": one.about, "plans": one.plans} for name, one in opponent.personas.items()
    }:
        rows.append(f'"personas": {block(pairs(personas), 1)}')
    rows.append(f'"states": {block(states, 1)}')
    if plans:
        rows.append(f'"plans": {block(plans, 1)}')
    if rivals := [json.dumps(asdict(rival), allow_nan=False) for rival in opponent.rivals]:
        rows.append(f'"rivals": {block(rivals, 1, "[]")}')
    rows += [f'"{name}": {block(pairs(table), 1)}' for name, table in tables.items() if table]
    return block(rows, 0) + "\n"


def _changed(item: Tactic | Plan, plain: Tactic | Plan) -> dict[str, Any]:
    names = [field.name for field in fields(item)]
    return {name: getattr(item, name) for name in names if getattr(item, name) != getattr(plain, name)}


def parse_opponent(
    text: str,
    read_gene: ReadGene,
    place: object = None,
    exits: Exits | None = None,
    read_reaction: ReadReaction = lambda line: str(split_reaction(line)),
) -> Opponent:
    """The opponent in a file's text, with a game's own `exits` if given. A fault names its line and key."""
    data = check_stamp(parse_json(text, place), "opponent", VERSION, place)
    top = Field(data, (), place, text).record(_KEYS, needed=["states"])

    def table(name: str) -> dict[str, Field]:
        return top[name].table() if name in top else {}

    known = top["states"].table()
    if "start" in top:  # it outlasts a tool that sorts the keys
        start = top["start"].one_of(known, "state")
        known = {start: known[start]} | known

    def by_state(name: str) -> dict[str, Field]:
        return {entry._replace(value=key).one_of(known, "state"): entry for key, entry in table(name).items()}

    stored = {
        state: {line: target.one_of(known, "state") for line, target in entry.table().items()}
        for state, entry in by_state("exits").items()
    }
    exits = stored if exits is None else exits
    rivals = tuple(map(_rival, top["rivals"].items(MAX_RIVALS))) if "rivals" in top else ()
    reader = _TacticReader(read_gene, exits, table("plans"))
    read_weak = partial(_weak_plan, reader, next(iter(known), ""), read_reaction)
    plans = {
        name: _plan(entry, read_reaction, read_weak, len(rivals)) for name, entry in table("plans").items()
    }
    method = top["method"].one_of(get_args(MethodName), "method") if "method" in top else "default"
    opponent = Opponent(
        states={state: reader.knowledge_base(state, entry) for state, entry in known.items()},
        plans=plans,
        personas=_personas(top["personas"], plans) if "personas" in top else {},
        rivals=rivals,
        exits=exits,
        fallbacks={state: reader.genes(state, entry) for state, entry in by_state("fallbacks").items()},
        method=cast(MethodName, method),
        trust=top["trust"].number(MIN_TRUST, MAX_TRUST) if "trust" in top else USUAL_TRUST,
        game={name: entry.value for name, entry in table("game").items()},
        maps=tuple(item.text() for item in top["maps"].items(MAX_ITEMS)) if "maps" in top else (),
        runner=_runner(top["runner"]) if "runner" in top else {},
    )
    if not known or all(tactic.ban for tactic in opponent.states[opponent.start]):
        raise top["states"].fault("the first state needs a tactic that is not banned")
    return opponent


def _plan(
    entry: Field, read_reaction: ReadReaction, read_weak: Callable[[Field], WeakPlan], rivals: int
) -> Plan:
    readers: dict[str, Callable[[Field], Any]] = {
        "about": Field.text,
        "strength": lambda field: field.number(0, 1),
        "on_map": lambda field: {name: chance.number(0, 1) for name, chance in field.table().items()},
        "rush": Field.flag,
        "reactions": lambda field: _reactions(field.items(MAX_REACTIONS), read_reaction),
        "weak": lambda field: tuple(map(read_weak, field.items(MAX_VERSIONS))),
        "share": lambda field: field.number(0, 1),
        "results": lambda field: _results(field, rivals),
        "blind": lambda field: field.number(0, 1),
        "traits": lambda field: tuple(field.numbers(-1, 1, MAX_TRAITS)),
    }
    return Plan(**{name: readers[name](field) for name, field in entry.record(_PLAN_KEYS).items()})


def _weak_plan(reader: "_TacticReader", start: str, read_reaction: ReadReaction, entry: Field) -> WeakPlan:
    found = entry.record(("level", "script"), needed=("level", "script"))
    items = found["script"].items(MAX_GENES + MAX_REACTIONS)
    reactions = [item for item in items if is_reaction(_uncommented(item))]
    if len(reactions) > MAX_REACTIONS:
        raise found["script"].fault(f"a script may have {MAX_REACTIONS} reactions")
    opening = reader.opening(start, [item for item in items if not is_reaction(_uncommented(item))])
    return WeakPlan(found["level"].number(1, TOP_LEVEL), (*opening, *_reactions(reactions, read_reaction)))


def _personas(entry: Field, plans: Collection[str]) -> dict[str, Persona]:
    if len(table := entry.table()) > MAX_PERSONAS:
        raise entry.fault(f"this is over the limit of {MAX_PERSONAS} personas")
    personas: dict[str, Persona] = {}
    for typed, inner in table.items():
        if not (name := typed.strip()) or name.lower() in map(str.lower, personas):
            raise inner.fault("each persona needs a name of its own; letter case doesn't tell names apart")
        found = inner.record(("about", "plans"), needed=["plans"])
        own = tuple(dict.fromkeys(item.one_of(plans, "plan") for item in found["plans"].items(MAX_ITEMS)))
        if not own:
            raise found["plans"].fault("name at least one plan, or remove this persona")
        personas[name] = Persona(own, found["about"].text() if "about" in found else "")
    return personas


def _results(entry: Field, rivals: int) -> str:
    if not re.fullmatch(f"(?:[0-9]{{{rivals}}})?", digits := entry.text().strip()):
        raise entry.fault(
            f'should have a digit for each of the {rivals} "rivals"; leave the key out if unsure'
        )
    return digits


def _rival(entry: Field) -> RivalType:
    readers: dict[str, Callable[[Field], Any]] = {
        "name": Field.text,
        "share": lambda field: field.number(MIN_SHARE, 1),
        "fields": _counts,
    }
    return RivalType(**{name: readers[name](field) for name, field in entry.record(readers).items()})


def _counts(entry: Field) -> dict[str, float]:
    return {name.strip().lower(): count.number(0, MAX_COUNT) for name, count in entry.table().items()}


def _runner(entry: Field) -> dict[str, Any]:
    found = {name: field.value for name, field in entry.record(_RUNNER_KEYS, needed=_RUNNER_KEYS).items()}
    try:
        if not all(isinstance(thing, dict) for thing in read_items(found["things"], "things")):
            raise InputError("things: each should be an object in { }")
        load_runner_rules(found)
    except InputError as error:
        raise entry.fault(error.cause) from None
    return found


def _reactions(items: list[Field], read_reaction: ReadReaction) -> tuple[str, ...]:
    lines = []
    for item in items:
        if line := _uncommented(item):
            try:
                lines.append(read_reaction(line))
            except InputError as error:
                raise item.fault(error.cause) from None
    return tuple(lines)


def _uncommented(item: Field) -> str:
    return item.text().partition("#")[0].strip()


class _TacticReader:
    def __init__(self, read_gene: ReadGene, exits: Exits, plans: Collection[str]) -> None:
        self._read_gene, self._exits, self._plans = read_gene, exits, plans

    def knowledge_base(self, state: str, entry: Field) -> tuple[Tactic, ...]:
        tactics: dict[str, Tactic] = {}
        planned: set[str] = set()
        for item in entry.items(MAX_ITEMS):
            tactic = self._tactic(state, item)
            if tactic.id in tactics:
                raise item.fault("an earlier tactic of this state has the same genes; keep one of them")
            if not tactic.ban:
                if twice := planned.intersection(tactic.plans):
                    cause = f"the plan {quote(min(twice))} already has a tactic in this state"
                    raise item.fault(f'{cause}; take it out of "plans" here, or ban the other tactic')
                planned.update(tactic.plans)
            tactics[tactic.id] = tactic
        return tuple(tactics.values())

    def genes(self, state: str, entry: Field) -> tuple[str, ...]:
        genes: list[str] = []
        for item in entry.items(MAX_ITEMS):
            if not (line := _uncommented(item)):
                continue
            if is_reaction(line) and ":" in line:
                raise item.fault('a reaction belongs to a plan; move it to that plan\'s "reactions"')
            if genes and (following := self._exits.get(state, {}).get(genes[-1])):
                cause = f"{quote(genes[-1])} leads to state {quote(following)}, so it must be the last gene"
                raise item.fault(f"{cause}; move what follows it to a tactic of that state")
            genes.append(self._gene(state, item))
        return tuple(genes)

    def opening(self, state: str, items: list[Field]) -> list[str]:
        """Genes that go on from state to state."""
        genes = []
        for item in filter(_uncommented, items):
            genes.append(self._gene(state, item))
            state = self._exits.get(state, {}).get(genes[-1], state)
        return genes

    def _gene(self, state: str, item: Field) -> str:
        line = _uncommented(item)
        try:
            return self._read_gene(state, line)
        except InputError as error:
            raise item.fault(error.cause) from None

    def _tactic(self, state: str, entry: Field) -> Tactic:
        readers: dict[str, Callable[[Field], Any]] = {
            "name": Field.text,
            "genes": lambda field: self.genes(state, field),
            "weight": lambda field: field.number(MIN_WEIGHT, MAX_WEIGHT),
            "pin": Field.flag,
            "ban": Field.flag,
            "when": _counts,
            "plans": lambda field: tuple(
                dict.fromkeys(item.one_of(self._plans, "plan") for item in field.items(MAX_ITEMS))
            ),
        }
        found = entry.record(_TACTIC_KEYS, needed=["genes"])
        tactic = Tactic(state, **{name: readers[name](field) for name, field in found.items()})
        if tactic.pin and tactic.ban:
            raise entry.fault("this tactic is both pinned and banned; keep one of the two")
        return tactic
