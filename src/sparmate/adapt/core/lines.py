"""Genes and reactions as the core holds them. Python has parsed their text beforehand, in `adapt/compile.py`."""

from dataclasses import dataclass

from sparmate.adapt.core.host import Json, json_get, json_number
from sparmate.adapt.core.values import is_null, items_at, number_at, text_at


@dataclass
class ItemData:
    name: str  # "" for a bare number
    number: float  # 0 if it has none
    numbered: bool


@dataclass
class GeneData:
    verb: str
    items: list[ItemData]
    text: str  # its line in a script


@dataclass
class ConditionData:
    """`name operator factor * other + number`. Where `other` is "", the name is compared with the number alone."""

    name: str
    operator: str
    number: float
    factor: float
    other: str


@dataclass
class ReactionData:
    conditions: list[ConditionData]
    genes: list[GeneData]
    text: str


def load_gene(data: Json) -> GeneData:
    items: list[ItemData] = []
    for item in items_at(data, "items"):
        number = json_get(item, "number")
        numbered = not is_null(number)
        items.append(ItemData(text_at(item, "name"), json_number(number) if numbered else 0.0, numbered))
    return GeneData(text_at(data, "verb"), items, text_at(data, "text"))


def load_reaction(data: Json) -> ReactionData:
    conditions: list[ConditionData] = []
    for test in items_at(data, "conditions"):
        name = text_at(test, "name")
        operator = text_at(test, "operator")
        other = text_at(test, "other")
        conditions.append(
            ConditionData(name, operator, number_at(test, "number"), number_at(test, "factor"), other)
        )
    genes: list[GeneData] = []
    for gene in items_at(data, "genes"):
        genes.append(load_gene(gene))
    return ReactionData(conditions, genes, text_at(data, "text"))
