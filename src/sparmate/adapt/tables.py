"""The default learner's tables: the rivals that it knows, each plan's start, and the kinds that plans fall into."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import exp
from statistics import median
from typing import Any, NamedTuple

from sparmate.adapt.core.plans import FIRST_BAND
from sparmate.adapt.core.player_model import tilted
from sparmate.adapt.core.values import clamp
from sparmate.adapt.opponent import INITIAL_WEIGHT, Opponent, Plan, RivalType, Tactic
from sparmate.base.words import plural
from sparmate.scripts.genes import Gene

Data = dict[str, Any]

MAX_KINDS = 64
_TROOPS = ("attack", "defend")
_FEW_VALUES = 4  # a setting with more is only high or low
_SURE = 0.95  # no chance in a table is nearer to 1 or 0 than this
_LEAST_ODDS = 1e-6
_MAP_NOISE = 0.02  # a plan that is so much weaker on a map gets 1/e of the first games there

# Besides training's rivals, players who are simply weaker or stronger: a plan's odds against each, and its share.
_SKILLS = ((40.0, 0.1), (5.0, 0.05), (0.2, 0.03), (0.025, 0.02))


class Entry(NamedTuple):
    """A plan as the learner has it."""

    name: str
    plan: Plan
    chain: Sequence[Tactic]


def rivals_data(opponent: Opponent, entries: Sequence[Entry]) -> tuple[list[str], list[Data]]:
    """The names by which rivals are told apart, and each rival with every plan's chance against it."""
    plans = [entry.plan for entry in entries]
    usual = [clamp(plan.strength, 1 - _SURE, _SURE) for plan in plans]
    if opponent.rivals:
        types = list(opponent.rivals)
        table = [[_result(plan, place) for plan in plans] for place in range(len(types))]
    else:
        table = _from_traits(plans)
        types = [RivalType() for _ in table]
    total = sum(one.share for one in types)
    shares = [(1 - sum(share for _, share in _SKILLS)) * one.share / total for one in types]
    signs = list(dict.fromkeys(name for one in types for name in one.fields))
    fields = [_shares([one.fields.get(name, 0.0) for name in signs]) for one in types]
    average = _shares([sum(row[place] for row in fields) for place in range(len(signs))])
    rivals: list[Data] = [
        {"name": one.name, "share": share, "fields": own if any(own) else average, "results": results}
        for one, share, own, results in zip(types, shares, fields, table, strict=True)
    ]
    for odds, share in _SKILLS:
        results = [clamp(tilted(chance, odds), 0.02, 0.98) for chance in usual]
        rivals.append({"name": "", "share": share, "fields": average, "results": results})
    # Whole thousandths keep an export short, and every language reads them alike.
    return signs, [
        rival | {"results": [round(1000 * chance) for chance in rival["results"]]} for rival in rivals
    ]


def _shares(amounts: list[float]) -> list[float]:
    total = sum(amounts)
    return [round(amount / total, 3) if total else 0.0 for amount in amounts]


def _result(plan: Plan, place: int) -> float:
    """A digit is the tenth that the chance lies in. A plan that training never met has its strength."""
    return (int(plan.results[place]) + 0.5) / 10 if plan.results else clamp(plan.strength, 1 - _SURE, _SURE)


def _from_traits(plans: Sequence[Plan]) -> list[list[float]]:
    """Rivals against which plans vary together as their traits say. The signs are those of a Hadamard matrix."""
    if not any(plan.traits for plan in plans):
        return [[clamp(plan.strength, 1 - _SURE, _SURE) for plan in plans]]

    count = 1 << (max(len(plan.traits) for plan in plans) - 1).bit_length()

    def chance(plan: Plan, rival: int, side: int) -> float:
        lean = sum(trait * (-1) ** (rival & place).bit_count() for place, trait in enumerate(plan.traits))
        return clamp(plan.strength + side * lean, 1 - _SURE, _SURE)

    return [[chance(plan, rival, side) for plan in plans] for rival in range(count) for side in (1, -1)]


def priors_data(entries: Sequence[Entry], rivals: Sequence[Data], map_name: str, blind: bool) -> Data:
    """Each plan's chance against a new player, and the odds that tilt the table to agree with that."""
    chances = [_prior(entry, map_name, blind) for entry in entries]
    means = [
        sum(rival["share"] * rival["results"][row] for rival in rivals) / 1000 for row in range(len(entries))
    ]
    odds = [
        max(chance, _LEAST_ODDS) / max(1 - chance, _LEAST_ODDS) * (1 - mean) / mean
        for chance, mean in zip(chances, means, strict=True)
    ]
    reacting = any(entry.plan.blind is not None for entry in entries)
    plans = _as_on([entry.plan for entry in entries], map_name)
    offsets = [0.0] * len(entries) if blind and reacting else _offsets(plans)
    return {"chances": chances, "odds": [float(f"{one:.6g}") for one in odds], "offsets": offsets}


def _prior(entry: Entry, map_name: str, blind: bool) -> float:
    plan = entry.plan
    chance = plan.on_map.get(map_name, plan.strength)
    if blind and plan.blind is not None:
        chance = clamp(chance + plan.blind - plan.strength, 0.0, 1.0)
    for tactic in entry.chain:
        chance = tilted(chance, tactic.weight / INITIAL_WEIGHT)
    return chance


def _as_on(plans: Sequence[Plan], map_name: str) -> Sequence[Plan]:
    """The shares of first games are for all maps together. On one that is known, they go to what suits it."""
    if not any(map_name in plan.on_map for plan in plans):
        return plans
    strengths = [plan.on_map.get(map_name, plan.strength) for plan in plans]
    return [
        replace(plan, strength=own, share=None if plan.share is None else exp(own / _MAP_NOISE))
        for plan, own in zip(plans, strengths, strict=True)
    ]


def _offsets(plans: Sequence[Plan]) -> list[float]:
    """Added to the strengths, these make `draw_plan` give each plan its share of first games.

    A designer's plan has none, so it competes by its strength, and a weight moves the shares.
    """
    if not (most := max((plan.share or 0 for plan in plans), default=0)):
        return [0.0] * len(plans)
    level = max(plan.strength for plan in plans if plan.share)
    return [
        0.0
        if plan.share is None
        else round(level - FIRST_BAND * (1 - (plan.share / most) ** 0.5) - plan.strength, 6)
        for plan in plans
    ]


def kinds_of(
    entries: Sequence[Entry], genes: Sequence[Sequence[Gene]], *, armies: bool
) -> tuple[dict[str, str], list[list[str]]]:
    """Each kind's words, and each plan's kinds. They follow from the genes alone, so they outlast retraining."""
    values: dict[str, set[float]] = {}
    for gene in (gene for own in genes for gene in own if _is_number(gene)):
        values.setdefault(gene.verb, set()).add(gene.items[0].number or 0)
    middles = {verb: median(numbers) for verb, numbers in values.items() if len(numbers) > _FEW_VALUES}
    found = [
        (_troop_kinds(own, entry.plan) if armies else {}) or _setting_kinds(own, middles)
        for entry, own in zip(entries, genes, strict=True)
    ]
    counts = Counter(kind for own in found for kind in own)
    kept = [kind for kind, _ in counts.most_common(MAX_KINDS)]
    words = {"all": ""} | {kind: words for own in found for kind, words in own.items() if kind in kept}
    return words, [["all", *(kind for kind in own if kind in words)] for own in found]


def _is_number(gene: Gene) -> bool:
    return len(gene.items) == 1 and not gene.items[0].name


def _troop_kinds(genes: Sequence[Gene], plan: Plan) -> dict[str, str]:
    """The units that a plan fields, and the main one of its last attack, which repeats."""
    kinds = {
        f"with {item.name}": plural(item.name)
        for gene in genes
        if gene.verb in _TROOPS
        for item in gene.items
    }
    if attacks := [gene for gene in genes if gene.verb == "attack" and gene.items]:
        main = max(attacks[-1].items, key=lambda item: item.number or 0).name
        kinds[f"mostly {main}"] = plural(main)
    return kinds | ({"rush": "an early attack"} if kinds and plan.rush else {})


def _setting_kinds(genes: Sequence[Gene], middles: dict[str, float]) -> dict[str, str]:
    kinds = {}
    for gene in genes:
        if _is_number(gene) and gene.verb in middles:
            kind = f"{'high' if (gene.items[0].number or 0) > middles[gene.verb] else 'low'} {gene.verb}"
        else:
            kind = str(gene._replace(items=gene.items[:1]))  # of an order, its first name
        kinds[kind] = f'"{kind}"'
    return kinds
