"""A designer's part of an opponent, and how it is carried into the next one that training makes.

A run remembers a word for each tactic, plan and persona that it wrote. Whatever else is in the file is the designer's:
a pin, a ban, a name, a weight or a `when`, and any tactic, plan or persona that was added or rewritten.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from sparmate.adapt.opponent import Opponent, Persona, Plan, Tactic
from sparmate.runs.journal import digest


class Edits(NamedTuple):
    source: Opponent  # the file that holds them
    tactics: list[Tactic]
    anchors: dict[str, list[str]]  # a tactic's id -> the plans that it was in when the edit was first seen
    plans: list[str]  # those that stay: the designer's own, the anchors' and the personas'
    own: set[str]  # those of them that the designer added or rewrote
    personas: dict[str, Persona]


def words_of(opponent: Opponent) -> set[str]:
    tactics = map(tactic_word, all_tactics(opponent))
    personas = (persona_word(name, persona) for name, persona in opponent.personas.items())
    return {*tactics, *personas, *(plan_word(name, plan) for name, plan in opponent.plans.items())}


def tactic_word(tactic: Tactic) -> str:
    when = sorted((name, float(least)) for name, least in tactic.when.items())
    return digest([tactic.id, tactic.name, float(tactic.weight), tactic.pin, tactic.ban, when])[:10]


def plan_word(name: str, plan: Plan) -> str:
    """Its strengths are no part of it, since training measures them again."""
    weak = [[float(version.level), version.script] for version in plan.weak]
    return digest([name, plan.reactions, *weak])[:10]


def persona_word(name: str, persona: Persona) -> str:
    return digest(["persona", name, persona.about, persona.plans])[:10]


def unmarked(tactic: Tactic) -> Tactic:
    return replace(tactic, pin=False, ban=False)


def all_tactics(opponent: Opponent) -> Iterator[Tactic]:
    """Banned ones too."""
    return (tactic for known in opponent.states.values() for tactic in known)


def find_edits(present: Opponent, made: Collection[str], anchors: Mapping[str, Sequence[str]]) -> Edits:
    tactics = [tactic for tactic in all_tactics(present) if tactic_word(tactic) not in made]
    anchored = {
        tactic.id: [name for name in anchors.get(tactic.id, tactic.plans) if name in tactic.plans]
        for tactic in tactics
        if not tactic.ban
    }
    own = {name for name, plan in present.plans.items() if plan_word(name, plan) not in made}
    personas = {name: one for name, one in present.personas.items() if persona_word(name, one) not in made}
    kept = own.union(*anchored.values(), *(persona.plans for persona in personas.values()))
    return Edits(present, tactics, anchored, [name for name in present.plans if name in kept], own, personas)


def with_edits(trained: Opponent, edits: Edits) -> Opponent:
    """A plan that stays brings all its tactics, and keeps its name. One of that name that differs gets a number."""
    source, plans, renamed = edits.source, dict(trained.plans), {}
    for name in edits.plans:
        if name in plans and _content(trained, name) != _content(source, name):
            renamed[name] = next(
                new for n in count(2) if (new := f"{name}-{n}") not in {*plans, *edits.plans}
            )
            plans[renamed[name]] = plans.pop(name)
        # Results and shares compare plans within one table of results, and this plan is not in the new one.
        plans.setdefault(name, replace(source.plans[name], share=None, results="", traits=()))
        if name in edits.own or not plans[name].weak:
            plans[name] = replace(plans[name], weak=source.plans[name].weak)
    taken = {name.lower() for name in edits.personas}
    personas = edits.personas | {
        name: replace(persona, plans=tuple(renamed.get(plan, plan) for plan in persona.plans))
        for name, persona in trained.personas.items()
        if name.lower() not in taken
    }
    states = {
        state: {one.id: replace(one, plans=tuple(renamed.get(n, n) for n in one.plans)) for one in known}
        for state, known in trained.states.items()
    }
    edited = {tactic.id for tactic in edits.tactics}
    for tactic in all_tactics(source):
        staying = [name for name in tactic.plans if name in edits.plans]
        if (staying or tactic.id in edited) and tactic.state in states:
            known = states[tactic.state].get(tactic.id)
            names = dict.fromkeys([*(known.plans if known else ()), *staying])
            states[tactic.state][tactic.id] = replace(tactic, plans=tuple(names))
    tactics = {state: tuple(known.values()) for state, known in states.items()}
    return replace(trained, plans=plans, personas=personas, states=tactics)


def _content(opponent: Opponent, name: str) -> tuple[set[str], tuple[str, ...]]:
    tactics = {tactic.id for tactic in all_tactics(opponent) if name in tactic.plans}
    return tactics, opponent.plans[name].reactions
