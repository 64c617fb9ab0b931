"""What a side may do: which states exist, which genes are legal in each, and where a gene leads."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from sparmate.scripts.genes import Gene, Genes, Script, Value, opening_of

Kind = Literal["economy", "build", "research", "combat"]
"""The paper's four kinds of gene. A game's own choices and numbers count as economy genes."""

Knob = Literal["whole", "decimal", "numbers", "choice", "flag", "order"]
"""What an economy gene sets: a whole number or a decimal from a range, one of some numbers or of some names,
true or false, or all of its names in order of priority."""

ATTACK, DEFEND, WORKERS = "attack", "defend", "workers"
PHASE = "phase"

Named = Mapping[str, tuple[str, ...]]

_STEPS = 1000  # at least so many decimals in a range: finer than matches can tell apart, and short to read


class Span(NamedTuple):
    """A range of numbers, ends included. They are ints, but for a decimal knob."""

    low: float
    high: float


class Bounds(NamedTuple):
    """The values that an observed name can have, ends included."""

    low: float = 0.0
    high: float = math.inf


class Verb(NamedTuple):
    """The form of the genes that start with one word. Only a force and an order take several items."""

    kind: Kind
    names: tuple[str, ...] = ()  # all that it takes in any state; none if it takes a bare number
    legal: Span | None = None  # the numbers that it takes, if any
    usual: Span | None = None  # the part of them that evolution draws from
    knob: Knob | None = None  # for an economy gene
    log: bool = False  # whether ratios matter, and not differences
    values: tuple[float, ...] = ()  # of a "numbers" knob, rising
    default: Value | None = None  # what the engine uses where no gene sets it, if the game says

    @property
    def several(self) -> bool:
        return self.kind == "combat" or self.knob == "order"

    def takes(self, number: float | None) -> bool:
        """Whether an item of this verb may have this number."""
        if number is None or self.legal is None:
            return number is None and self.legal is None
        if self.values:
            return number in self.values
        return self.legal.low <= number <= self.legal.high and (self.knob == "decimal" or number % 1 == 0)

    def typed(self, number: float) -> float:
        """A legal number as an int or a float, whichever the game declared."""
        if self.values:
            return self.values[self.values.index(number)]
        return float(number) if self.knob == "decimal" else int(number)

    def number_at(self, position: float) -> float:
        """The legal number at a position from 0 to 1 of the usual range, on the verb's scale."""
        assert self.usual
        low, high = self.usual
        position = min(max(position, 0.0), 1.0)
        if self.values:
            return self.values[round(position * (len(self.values) - 1))]
        if position in (0, 1) or low == high:
            return high if position else low
        number = low * (high / low) ** position if self.log else low + (high - low) * position
        if self.knob != "decimal":
            return round(number)
        width = min(high - low, 10 * number) if self.log else high - low
        return min(max(round(float(number), -math.floor(math.log10(width / _STEPS))) + 0.0, low), high)

    def position_of(self, number: float) -> float:
        """The reverse of `number_at`."""
        assert self.usual
        low, high = self.usual
        if low == high:
            return 0.5
        if self.values:
            return self.values.index(number) / (len(self.values) - 1)
        return math.log(number / low) / math.log(high / low) if self.log else (number - low) / (high - low)


@dataclass(frozen=True)
class Rules:
    """One side's rules, as plain data. `sparmate.scripts.declare` makes them from a tech tree or phases."""

    states: tuple[str, ...]  # the first is the start; a tree with too many to list has only that here
    verbs: Mapping[str, Verb]
    options: Mapping[str, Mapping[str, tuple[str, ...]]]  # state -> legal verb -> its legal names
    exits: Mapping[str, Mapping[Gene, str]]  # state -> gene that leaves it -> the next state
    labels: Mapping[str, str] = field(default_factory=dict)  # state -> its meaning, such as "mill, smithy"
    returns: Named = field(default_factory=dict)  # phase -> the earlier ones that the game may go back to
    needs: Mapping[str, Named] = field(default_factory=dict)  # verb -> name -> the buildings that it needs
    standing: tuple[str, ...] = ()  # the buildings that a side starts with
    levels: Mapping[str, int] = field(default_factory=dict)  # research -> its last level, where that is known
    improves: Named = field(default_factory=dict)  # research -> the units that gain from it, if known
    hit_by: Named = field(default_factory=dict)  # a rival's flyer, say -> what can hit it, the quickest first
    upgrades: Mapping[str, str] = field(default_factory=dict)  # building -> the one that it is made from
    prices: Mapping[str, float] = field(default_factory=dict)  # unit -> its cost, where that is known
    observed: Mapping[str, Bounds] = field(default_factory=dict)  # all that a side is shown; empty: any names

    @property
    def start(self) -> str:
        return self.states[0]

    @cached_property
    def armies(self) -> bool:
        """Whether scripts send forces. A game with phases may have a knob that is called "attack"."""
        return ATTACK in self.verbs and self.verbs[ATTACK].kind == "combat"

    @property
    def lists_states(self) -> bool:
        """Whether `states` holds them all. `options`, `exits` and `labels` answer for every state either way."""
        return len(self.states) > 1 or not self.exits[self.start]

    @cached_property
    def signs(self) -> Named:
        """For each unit in `hit_by`, what shows that the rival has it, or soon will: a building that serves no
        other, or the unit itself."""
        needs, signs = self.needs.get(ATTACK, {}), {}
        for unit in self.hit_by:
            own = [
                name for name in needs.get(unit, ()) if sum(name in other for other in needs.values()) == 1
            ]
            signs[unit] = (
                *(f"their.{name}" for name in own if f"their.{name}" in self.observed),
                f"their.{unit}",
            )
        return signs

    def states_of(self, scripts: Iterable[Script]) -> tuple[str, ...]:
        """The listed states, and any others that these scripts reach."""
        if self.lists_states:
            return self.states
        reached = {self.start}
        for script in scripts:
            reached.update(accumulate(opening_of(script), self.after, initial=self.start))
        return tuple(sorted(reached, key=int))

    def after(self, state: str, gene: Gene) -> str:
        return self.exits[state].get(gene, state)

    def allows(self, state: str, gene: Gene) -> bool:
        names = self.options[state].get(gene.verb)
        if names is None:
            return False
        verb = self.verbs[gene.verb]
        if len(gene.items) == 1 and verb.knob != "order":  # as most are
            return gene.items[0].name in (names or ("",)) and verb.takes(gene.items[0].number)
        distinct = len({item.name for item in gene.items})
        if not 0 < len(gene.items) == distinct or (distinct > 1 and not verb.several):
            return False
        if verb.knob == "order" and distinct < len(names):
            return False
        return all(name in (names or ("",)) and verb.takes(number) for name, number in gene.items)

    def settings(self, genes: Iterable[Gene]) -> dict[str, Value]:
        """The value of each knob that these genes set, the last one winning, or that has a stated default."""
        found = {word: verb.default for word, verb in self.verbs.items() if verb.default is not None}
        knobs = (gene for gene in genes if gene.verb in self.verbs and self.verbs[gene.verb].knob)
        return found | {gene.verb: self.value_of(gene) for gene in knobs}

    def value_of(self, gene: Gene) -> Value:
        """A knob's value, of the type that the game declared."""
        verb, (name, number) = self.verbs[gene.verb], gene.items[0]
        if number is not None:
            return verb.typed(number)
        return name if verb.knob == "choice" else gene.value

    def may_react(self, word: str) -> bool:
        """Whether a known verb may stand in a reaction: any but a change of phase."""
        return self.verbs[word].kind != "build" or word in self.needs

    def way_to(self, state: str, verb: str, name: str) -> Genes | None:
        """The fewest genes after which `verb name` is legal, or None if it can never be from here."""
        ways: dict[str, Genes] = {state: ()}
        wanted = self._buildings_for(verb, name)
        queue = [state]
        for here in queue:
            if verb in self.options[here] and name in (self.options[here][verb] or ("",)):
                return ways[here]
            steps = list(self.exits[here].items())
            if self.needs:  # in a tree, each needed building is a step nearer, and nothing else is
                steps = [
                    step for step in steps if step[0].verb == "build" and step[0].items[0].name in wanted
                ][:1]
            for gene, following in steps:
                if following not in ways:
                    ways[following] = (*ways[here], gene)
                    queue.append(following)
        return None

    def _buildings_for(self, verb: str, name: str) -> set[str]:
        """What a name needs, and what those need, less what stands from the start."""
        found: set[str] = set()
        waiting = list(self.needs.get(verb, {}).get(name, ()))
        while waiting:
            if (need := waiting.pop()) not in found and need not in self.standing:
                found.add(need)
                waiting += self.needs["build"][need]
        return found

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
