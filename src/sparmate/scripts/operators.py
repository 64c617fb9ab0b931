"""The four genetic operators of AKADS. Each makes a legal child from legal parents."""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from sparmate.scripts.drawing import random_script, retuned, staying_gene
from sparmate.scripts.genes import Genes, Reaction, Script, opening_of, reactions_of
from sparmate.scripts.rules import Rules

REPLACE_CHANCE = 0.25
BIAS_CHANCE = 0.5


class Parent(NamedTuple):
    """An opening, how many of its genes were activated when it played, and the reactions that go with it."""

    script: Genes
    activated: int
    reactions: tuple[Reaction, ...] = ()

    @property
    def whole(self) -> Script:
        return (*self.script, *self.reactions)

    @property
    def active(self) -> Genes:
        return self.script[: self.activated]

    def plays_like(self, script: Script) -> bool:
        """Whether a child equals this parent in its reactions and in all activated genes."""
        child = opening_of(script)
        if reactions_of(script) != self.reactions:
            return False
        if self.activated >= len(self.script):  # genes added after the last would be activated too
            return child == self.script
        return child[: self.activated] == self.active


Operator = Callable[[Rules, Parent, Parent, Random], Genes]
"""Makes the opening of a child of two parents. A mutation uses only the first."""


def state_crossover(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Cuts both parents at the states that both activated, and takes each stretch from either one.

    Each parent gives at least one stretch. Parents that share only the start state give the first one back.
    """
    starts = [_state_starts(rules, parent.active) for parent in (first, second)]
    shared = [state for state in starts[0] if state in starts[1]]
    if len(shared) < 2:
        return first.script
    donors = rng.randrange(1, 2 ** len(shared) - 1)
    child: Genes = ()
    for index, state in enumerate(shared):
        donor = donors >> index & 1
        end = starts[donor][shared[index + 1]] if index + 1 < len(shared) else None
        child += (first, second)[donor].script[starts[donor][state] : end]
    return child


def gene_replace(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Replaces each activated economy, research or combat gene with a chance of 25%."""
    child, state = list(first.script), rules.start
    for index, gene in enumerate(first.active):
        fixed = rules.verbs[gene.verb].kind == "build" or gene in rules.exits[state]
        if not fixed and rng.random() < REPLACE_CHANCE:
            child[index] = staying_gene(rules, state, rng, builds=False) or gene
        state = rules.after(state, gene)
    return tuple(child)


def gene_biased(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Changes the parameters of each activated economy or combat gene with a chance of 50%."""
    child, state = list(first.script), rules.start
    for index, gene in enumerate(first.active):
        if rules.verbs[gene.verb].kind in ("economy", "combat") and rng.random() < BIAS_CHANCE:
            child[index] = retuned(rules, state, gene, rng)
        state = rules.after(state, gene)
    return tuple(child)


def randomisation(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """A new random script."""
    return random_script(rules, rng)


PAPER_OPERATORS: Mapping[Operator, float] = {
    state_crossover: 0.3,
    gene_replace: 0.3,
    gene_biased: 0.3,
    randomisation: 0.1,
}


def _state_starts(rules: Rules, script: Genes) -> dict[str, int]:
    starts, index = {}, 0
    for state, genes in rules.tactics(script):
        starts[state] = index
        index += len(genes)
    return starts
