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
    row: int  # its place among all tactics; -1 for a weak plan's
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
    name: str
    states: list[str]
    chain: dict[str, int]  # for each of those, the row of its tactic
    rush: bool
    reactions: list[ReactionData]
    kinds: list[int]  # their rows in the memory, which come after those of the plans
    results: list[float]  # its chance against each rival


@dataclass
class WeakPlanData:
    """A version of a plan for play below full strength. The learner has no row for it."""

    id: str
    name: str  # of its plan
    level: float
    rush: bool
    chain: dict[str, TacticData]  # by state
    reactions: list[ReactionData]


@dataclass
class PersonaData:
    name: str
    about: str
    plans: list[bool]  # for each plan, whether it is this persona's
    weak: list[WeakPlanData]


@dataclass
class RivalData:
    """A kind of player that training met."""

    name: str  # "" for one that is merely weak or strong
    fields: list[float]  # each sign's share of what it fields
    results: list[float]  # each plan's chance against it


@dataclass
class Priors:
    """For each plan, on one map."""

    chances: list[float]  # against a new player
    odds: list[float]  # by which its results in the table are tilted
    offsets: list[float]  # added to the chances, they give the shares of a first game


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
    priors: dict[str, Priors]  # by map; "" serves every other map
    blind_priors: dict[str, Priors]  # the same for the openings alone
    rivals: list[RivalData]
    shares: list[float]  # how likely a new player is to be like each rival
    means: list[float]  # each plan's chance against rivals in those shares
    signs: list[str]  # the things by which it tells players apart, such as kinds of unit
    sign_places: dict[str, int]
    sign_words: list[str]
    kind_words: list[str]  # for each kind of plan
    kind_share: float  # 1 over the number of kinds that a plan usually has
    weak_plans: dict[str, WeakPlanData]  # by id
    personas: list[PersonaData]
    anyone: PersonaData  # for a game that asks for no persona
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
    priors: dict[str, Priors] = {}
    blind_priors: dict[str, Priors] = {}
    for prior in items_at(data, "priors"):
        priors[text_at(prior, "map")] = load_priors(json_get(prior, "seeing"))
        blind_priors[text_at(prior, "map")] = load_priors(json_get(prior, "blind"))
    rivals: list[RivalData] = []
    shares: list[float] = []
    for rival in items_at(data, "rivals"):
        rivals.append(load_rival(rival))
        shares.append(number_at(rival, "share"))
    means = [0.0] * len(plans)
    for row in range(len(plans)):
        for place in range(len(rivals)):
            plans[row].results.append(rivals[place].results[row])
            means[row] += shares[place] * rivals[place].results[row]
    signs = texts_at(data, "signs")
    sign_places: dict[str, int] = {}
    for place in range(len(signs)):
        sign_places[signs[place]] = place
    weak: list[WeakPlanData] = []
    weak_plans: dict[str, WeakPlanData] = {}
    for weak_data in items_at(data, "weak"):
        version = load_weak_plan(weak_data, genes, reactions)
        weak.append(version)
        weak_plans[version.id] = version
    personas: list[PersonaData] = []
    for persona in items_at(data, "personas"):
        personas.append(load_persona(persona, len(plans), weak))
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
        rivals,
        shares,
        means,
        signs,
        sign_places,
        texts_at(data, "sign_words"),
        texts_at(data, "kind_words"),
        number_at(data, "kind_share"),
        weak_plans,
        personas,
        PersonaData("", "", [True] * len(plans), weak),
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


def reactions_at(data: Json, pool: list[ReactionData]) -> list[ReactionData]:
    reactions: list[ReactionData] = []
    for index in wholes_at(data, "reactions"):
        reactions.append(pool[index])
    return reactions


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
    results: list[float] = []
    return PlanData(
        text_at(data, "id"),
        text_at(data, "name"),
        states,
        chain,
        flag_at(data, "rush"),
        reactions_at(data, pool),
        wholes_at(data, "kinds"),
        results,
    )


def load_weak_plan(data: Json, genes: list[GeneData], pool: list[ReactionData]) -> WeakPlanData:
    chain: dict[str, TacticData] = {}
    for tactic in items_at(data, "tactics"):
        chain[text_at(tactic, "state")] = load_tactic(tactic, -1, genes)
    return WeakPlanData(
        text_at(data, "id"),
        text_at(data, "name"),
        number_at(data, "level"),
        flag_at(data, "rush"),
        chain,
        reactions_at(data, pool),
    )


def load_persona(data: Json, plans: int, pool: list[WeakPlanData]) -> PersonaData:
    own = [False] * plans
    for row in wholes_at(data, "plans"):
        own[row] = True
    weak: list[WeakPlanData] = []
    for index in wholes_at(data, "weak"):
        weak.append(pool[index])
    return PersonaData(text_at(data, "name"), text_at(data, "about"), own, weak)


def load_rival(data: Json) -> RivalData:
    results: list[float] = []
    for thousandths in numbers_at(data, "results"):
        results.append(thousandths / 1000.0)
    return RivalData(text_at(data, "name"), numbers_at(data, "fields"), results)


def load_priors(data: Json) -> Priors:
    return Priors(numbers_at(data, "chances"), numbers_at(data, "odds"), numbers_at(data, "offsets"))


def load_layout(data: Json) -> Layout:
    columns = texts_at(data, "columns")
    initial: dict[str, list[float]] = {}
    for column in columns:
        initial[column] = numbers_at(json_get(data, "initial"), column)
    return Layout(text_at(data, "learner"), texts_at(data, "ids"), columns, initial)
