"""An opponent as the core holds it: tables that Python has worked out before play, in `adapt/compile.py`."""

from dataclasses import dataclass

from sparmate.adapt.core.host import Json, fail, json_get, json_kind
from sparmate.adapt.core.lines import GeneData, ReactionData, load_gene, load_reaction
from sparmate.adapt.core.runner_rules import RunnerRules, load_runner_rules
from sparmate.adapt.core.values import (
    flag_at,
    items_at,
    number_at,
    numbers_at,
    text_at,
    texts_at,
    whole_at,
    wholes_at,
)

EXPORT_VERSION = 2


@dataclass
class TacticData:
    id: str
    state: str
    row: int  # its place among all tactics
    genes: list[GeneData]
    next: str  # the state that it leads to; "" if it stays
    attacks: bool
    closing: list[GeneData]  # the fallback that follows it if the script would end before any attack
    pin: bool
    needs: list[str]  # its `when`: it is played only on seeing at least `least` of each of these
    least: list[float]


@dataclass
class StateData:
    name: str
    tactics: list[TacticData]  # none is banned
    plans: list[int]  # those that have a tactic here
    fallback_id: str
    fallback: list[GeneData]


@dataclass
class PlanData:
    id: str
    states: list[str]
    chain: dict[str, int]  # for each of those, the row of its tactic
    rush: bool
    reactions: list[ReactionData]
    traits: list[float]


@dataclass
class Layout:
    """The shape of a learner's memory: named columns, each with a number for each id."""

    learner: str
    ids: list[str]
    columns: list[str]
    initial: dict[str, list[float]]


@dataclass
class OpponentData:
    title: str  # its game's name; "" if it was not trained
    words: list[str]  # its first state and its verbs, by which a game without a name is known
    start: str
    state_names: list[str]
    states: dict[str, StateData]
    tactics: list[TacticData]
    plans: list[PlanData]
    tactic_rows: dict[str, int]  # by id
    plan_rows: dict[str, int]
    priors: dict[str, list[float]]  # each plan's chance, by map; "" serves every other map
    blind_priors: dict[str, list[float]]  # the same for its opening alone
    trust: float
    layout: Layout
    rules: RunnerRules
    look_period: float  # the `time` between the looks that it was trained with; 0 makes every call a look


def load_opponent(data: Json) -> OpponentData:
    """It holds nothing about any player, and never changes."""
    if json_kind(data) != "object" or json_kind(json_get(data, "format")) != "text":
        fail("opponent: this is not the data that `sparmate export` writes")
    if text_at(data, "format") != "sparmate-export" or whole_at(data, "version") != EXPORT_VERSION:
        fail("opponent: this data is not for this run-time; export both again")
    genes: list[GeneData] = []
    for gene in items_at(data, "genes"):
        genes.append(load_gene(gene))
    states: dict[str, StateData] = {}
    names: list[str] = []
    for state in items_at(data, "states"):
        name = text_at(state, "name")
        names.append(name)
        known: list[TacticData] = []
        holders: list[int] = []
        fallback = genes_at(state, "fallback", genes)
        states[name] = StateData(name, known, holders, text_at(state, "fallback_id"), fallback)
    tactic_rows: dict[str, int] = {}
    tactics: list[TacticData] = []
    for tactic_data in items_at(data, "tactics"):
        tactic = load_tactic(tactic_data, len(tactics), genes)
        tactic_rows[tactic.id] = tactic.row
        tactics.append(tactic)
        states[tactic.state].tactics.append(tactic)
    reactions: list[ReactionData] = []
    for reaction in items_at(data, "reactions"):
        reactions.append(load_reaction(reaction))
    plan_rows: dict[str, int] = {}
    plans: list[PlanData] = []
    for plan_data in items_at(data, "plans"):
        plan = load_plan(plan_data, tactics, reactions)
        plan_rows[plan.id] = len(plans)
        for passed in plan.states:
            states[passed].plans.append(len(plans))
        plans.append(plan)
    priors: dict[str, list[float]] = {}
    blind_priors: dict[str, list[float]] = {}
    for prior in items_at(data, "priors"):
        priors[text_at(prior, "map")] = numbers_at(prior, "seeing")
        blind_priors[text_at(prior, "map")] = numbers_at(prior, "blind")
    rules = load_runner_rules(json_get(data, "runner"))
    return OpponentData(
        text_at(data, "title"),
        texts_at(data, "words"),
        text_at(data, "start"),
        names,
        states,
        tactics,
        plans,
        tactic_rows,
        plan_rows,
        priors,
        blind_priors,
        number_at(data, "trust"),
        load_layout(json_get(data, "layout")),
        rules,
        rules.period,
    )


def genes_at(data: Json, key: str, pool: list[GeneData]) -> list[GeneData]:
    genes: list[GeneData] = []
    for index in wholes_at(data, key):
        genes.append(pool[index])
    return genes


def load_tactic(data: Json, row: int, pool: list[GeneData]) -> TacticData:
    return TacticData(
        text_at(data, "id"),
        text_at(data, "state"),
        row,
        genes_at(data, "genes", pool),
        text_at(data, "next"),
        flag_at(data, "attacks"),
        genes_at(data, "closing", pool),
        flag_at(data, "pin"),
        texts_at(data, "needs"),
        numbers_at(data, "least"),
    )


def load_plan(data: Json, tactics: list[TacticData], pool: list[ReactionData]) -> PlanData:
    states: list[str] = []
    chain: dict[str, int] = {}
    for row in wholes_at(data, "tactics"):
        states.append(tactics[row].state)
        chain[tactics[row].state] = row
    reactions: list[ReactionData] = []
    for index in wholes_at(data, "reactions"):
        reactions.append(pool[index])
    return PlanData(
        text_at(data, "id"), states, chain, flag_at(data, "rush"), reactions, numbers_at(data, "traits")
    )


def load_layout(data: Json) -> Layout:
    columns = texts_at(data, "columns")
    initial: dict[str, list[float]] = {}
    for column in columns:
        initial[column] = numbers_at(json_get(data, "initial"), column)
    return Layout(text_at(data, "learner"), texts_at(data, "ids"), columns, initial)
