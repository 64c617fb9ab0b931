"""All of a game's knobs, and the way between a script and a value for each."""

from itertools import accumulate, pairwise
from random import Random

import numpy as np

from sparmate.scripts.genes import Gene, Genes, Script
from sparmate.scripts.rules import Rules
from sparmate.training.league.equilibrium import Floats
from sparmate.training.tuning.knobs import knobs_of

Point = tuple[Gene | None, ...]
"""A value for each knob. None leaves it to the engine."""


class Space:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.knobs = knobs_of(rules)
        self.defaults: Point = (None,) * len(self.knobs)
        widths = [knob.width for knob in self.knobs]
        self.owners = np.repeat(np.arange(len(widths)), widths)
        self.columns = [slice(*ends) for ends in pairwise([0, *accumulate(widths)])]
        self._index = {(knob.state, knob.word): index for index, knob in enumerate(self.knobs)}
        self._in_state: dict[str, list[int]] = {state: [] for state in rules.states}
        for index, knob in enumerate(self.knobs):
            self._in_state[knob.state].append(index)

    def features(self, point: Point) -> Floats:
        return np.concatenate([knob.features(gene) for knob, gene in zip(self.knobs, point, strict=True)])

    def live(self, point: Point) -> list[int]:
        """The knobs of the states that the script passes through."""
        return [index for state in self._route(point) for index in self._in_state[state]]

    def changed(self, point: Point, changes: dict[int, Gene | None]) -> Point:
        values = [changes.get(index, gene) for index, gene in enumerate(point)]
        live = set(self.live(tuple(values)))
        return tuple(gene if index in live else None for index, gene in enumerate(values))

    def with_gene(self, point: Point, gene: Gene) -> Point:
        """With this setting in every phase that has it."""
        knobs = [index for index in self.live(point) if self.knobs[index].word == gene.verb]
        first = None if knobs and gene == self.knobs[knobs[0]].default else gene
        return self.changed(point, {index: first if index == knobs[0] else None for index in knobs})

    def draw(self, rng: Random) -> Point:
        """A script that sets every knob."""
        drawn = {index: knob.draw(rng) for index, knob in enumerate(self.knobs)}
        return self.changed(self.defaults, {i: g for i, g in drawn.items() if g != self.knobs[i].default})

    def point(self, script: Script) -> Point:
        changes: dict[int, Gene | None] = {}
        for state, genes in self.rules.tactics(script):
            for gene in genes:
                if (index := self._index.get((state, gene.verb))) is not None:
                    changes[index] = None if gene == self.knobs[index].default else gene
        return self.changed(self.defaults, changes)

    def script(self, point: Point) -> Genes:
        """Any script but the empty one goes through all its phases, so that it is whole as a plan."""
        if point == self.defaults:
            return ()
        genes: list[Gene] = []
        for state, way_on in self._route(point).items():
            settings = (point[index] for index in self._in_state[state])
            genes += [gene for gene in settings if gene and gene != way_on]
            genes += [way_on] if way_on else []
        return tuple(genes)

    def _route(self, point: Point) -> dict[str, Gene | None]:
        """Each state on the way, with the gene that leaves it."""
        route: dict[str, Gene | None] = {}
        state = self.rules.start
        while state not in route:
            exits = self.rules.exits[state]
            way_on = next(iter(exits), None)
            if way_on and len(exits) > 1:
                way_on = point[self._index[state, way_on.verb]] or way_on
            route[state] = way_on
            state = exits[way_on] if way_on else state
        return route
