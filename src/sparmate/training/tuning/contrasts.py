"""What one setting has gained over another, game by game, with the facts of each game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np

from sparmate.games.protocol import Observation
from sparmate.scripts.conditions import holds
from sparmate.scripts.genes import Condition, Gene, Script, opening_of, reactions_of
from sparmate.training.league.equilibrium import Floats
from sparmate.training.tuning.model import Ints
from sparmate.training.tuning.search import Group, Search

_ALIKE = 0.55  # two changes tell of each other if they differ by less than this share of their length
_KEPT = 4000  # contrasts of one verb


class Contrast(NamedTuple):
    facts: Floats  # 1 for each that held; the first always holds
    gain: float
    step: Floats  # the features of the one setting, less those of the other


class Contrasts:
    def __init__(self, search: Search, facts: Sequence[Condition]) -> None:
        self._search, self._facts = search, facts
        self._knobs = {knob.word: knob for knob in reversed(search.space.knobs)}
        self._columns: dict[str, list[Floats]] = {}
        self._new: dict[str, list[Contrast]] = defaultdict(list)

    def facts_of(self, look: Observation) -> Floats:
        return np.array([True, *(holds(fact, look) for fact in self._facts)], float)

    def settings(self, script: Script, verb: str, facts: Floats) -> tuple[list[Gene | None], Ints]:
        """The script's settings of a verb, and for each row of facts the place of the one in force."""
        genes = [next((gene for gene in opening_of(script) if gene.verb == verb), self._knobs[verb].default)]
        places = np.zeros(len(facts), int)
        for reaction in reversed(reactions_of(script)):
            own = [gene for gene in reaction.genes if gene.verb == verb]
            if own and all(condition in self._facts for condition in reaction.conditions):
                columns = [1 + self._facts.index(condition) for condition in reaction.conditions]
                places[facts[:, columns].all(axis=1)] = len(genes)
                genes.append(own[0])
        return genes, places

    def add(self, gene: Gene, script: Script, facts: Floats, gain: float) -> None:
        """A game in which the gene took the place of the script's own."""
        genes, (place,) = self.settings(script, gene.verb, facts[None])
        features = self._knobs[gene.verb].features
        self._new[gene.verb].append(Contrast(facts, gain, features(gene) - features(genes[place])))

    def add_group(self, group: Group, surprises: Floats) -> None:
        """The scripts of a group differ in several knobs. The model's view of the others is taken out."""
        space, tuner = self._search.space, self._search.tuner
        facts = np.array([self.facts_of(look or {}) for look in group.looks])
        seen = np.array([look is not None for look in group.looks])
        points = [space.point(script) for script in group.scripts]
        usual = tuple(map(mode, zip(*points, strict=True)))
        changes = list(self._changes(points, usual))
        base, *worths = tuner.worth([usual, *(space.changed(usual, {i: gene}) for i, gene in changes)])
        for (index, gene), worth in zip(changes, worths, strict=True):
            knob = space.knobs[index]
            changed, kept = ([point[index] == value for point in points] for value in (gene, usual[index]))
            gains = surprises[changed].mean(axis=0) - surprises[kept].mean(axis=0) + worth - base
            free = seen & (self.settings(group.scripts[0], knob.word, facts)[1] == 0)
            step = knob.features(gene) - knob.features(usual[index])
            self._new[knob.word] += [
                Contrast(*one, step) for one in zip(facts[free], gains[free], strict=True)
            ]

    def bearing_on(self, gene: Gene, script: Script) -> tuple[Floats, Floats]:
        """The facts and gains of the games that tried about what the gene would change in this script."""
        verb, features = gene.verb, self._knobs[gene.verb].features
        if new := self._new.pop(verb, None):
            parts = [[np.array(column) for column in zip(*new, strict=True)]]
            parts = [self._columns[verb], *parts] if verb in self._columns else parts
            self._columns[verb] = [np.concatenate(column)[-_KEPT:] for column in zip(*parts, strict=True)]
        if verb not in self._columns:
            return np.zeros((0, 1 + len(self._facts))), np.zeros(0)
        facts, gains, steps = self._columns[verb]
        genes, places = self.settings(script, verb, facts)
        wanted = np.array([features(gene) - features(own) for own in genes])[places]
        alike = ((steps - wanted) ** 2).sum(axis=1) < _ALIKE**2 * (wanted**2).sum(axis=1)
        return facts[alike], gains[alike]

    def _changes(
        self, points: Sequence[Sequence[Gene | None]], usual: Sequence[Gene | None]
    ) -> Iterator[tuple[int, Gene | None]]:
        for index, knob in enumerate(self._search.space.knobs):
            if knob is self._knobs[knob.word]:
                values = dict.fromkeys(point[index] for point in points)
                yield from ((index, gene) for gene in values if gene != usual[index])
