"""What a side may do: which states exist, which genes are legal in each, and where a gene leads."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sparmate.scripts.genes import Gene, Genes, Script, opening_of

Kind = Literal["economy", "build", "research", "combat"]
"""The paper's four kinds of gene. A game's own choices and numbers count as economy genes."""

ATTACK = "attack"


class Span(NamedTuple):
    """A range of whole numbers, ends included."""

    low: int
    high: int


class Bounds(NamedTuple):
    """The values that an observed name can have, ends included."""

    low: float = 0.0
    high: float = math.inf


class Verb(NamedTuple):
    """The form of the genes that start with one word. A combat gene takes several items, any other one."""

    kind: Kind
    names: tuple[str, ...] = ()  # all that it takes in any state; none if it takes a bare number
    legal: Span | None = None  # the numbers that it takes, if any
    usual: Span | None = None  # the part of them that evolution draws from


@dataclass(frozen=True)
class Rules:
    """One side's rules, as plain data. `sparmate.scripts.declare` makes them from a tech tree or phases."""

    states: tuple[str, ...]  # the first is the start
    verbs: Mapping[str, Verb]
    options: Mapping[str, Mapping[str, tuple[str, ...]]]  # state -> legal verb -> its legal names
    exits: Mapping[str, Mapping[Gene, str]]  # state -> gene that leaves it -> the next state
    labels: Mapping[str, str] = field(default_factory=dict)  # state -> its meaning, such as "mill, smithy"
    needs: Mapping[str, Mapping[str, tuple[str, ...]]] = field(
        default_factory=dict
    )  # verb -> name -> buildings
    standing: tuple[str, ...] = ()  # the buildings that a side starts with
    levels: Mapping[str, int] = field(default_factory=dict)  # research -> its last level, where that is known
    observed: Mapping[str, Bounds] = field(default_factory=dict)  # all that a side is shown; empty: any names

    @property
    def start(self) -> str:
        return self.states[0]

    def after(self, state: str, gene: Gene) -> str:
        return self.exits[state].get(gene, state)

    def allows(self, state: str, gene: Gene) -> bool:
        names = self.options[state].get(gene.verb)
        if names is None:
            return False
        verb = self.verbs[gene.verb]
        distinct = len({item.name for item in gene.items})
        if not 0 < len(gene.items) == distinct or (distinct > 1 and verb.kind != "combat"):
            return False
        return all(
            name in (names or ("",))
            and (number is None) == (verb.legal is None)
            and (number is None or verb.legal is None or verb.legal.low <= number <= verb.legal.high)
            for name, number in gene.items
        )

    def may_react(self, gene: Gene) -> bool:
        """Whether a gene of a known verb may stand in a reaction: any but a change of phase."""
        return self.verbs[gene.verb].kind != "build" or gene.verb in self.needs

    def way_to(self, state: str, verb: str, name: str) -> Genes | None:
        """The fewest genes after which `verb name` is legal, or None if it can never be from here."""
        ways: dict[str, Genes] = {state: ()}
        queue = [state]
        for here in queue:
            if verb in self.options[here] and name in (self.options[here][verb] or ("",)):
                return ways[here]
            for gene, following in self.exits[here].items():
                if following not in ways:
                    ways[following] = (*ways[here], gene)
                    queue.append(following)
        return None

    def tactics(self, script: Script, state: str | None = None) -> Iterator[tuple[str, Genes]]:
        """Cuts an opening at its changes of state. The gene that leaves a state is that state's last."""
        script = opening_of(script)
        state, first = state or self.start, 0
        for index, gene in enumerate(script):
            if following := self.exits[state].get(gene):
                yield state, script[first : index + 1]
                state, first = following, index + 1
        if first < len(script):
            yield state, script[first:]
