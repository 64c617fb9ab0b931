"""The search for reactions: which gene pays under which conditions.

A trial is the best script with one gene forced, on a game that the script itself has just played. The facts of a match,
such as its cards or its map's size, hold from start to end. So one trial is evidence for every reaction with that gene
whose conditions were facts of that match, and thousands of reactions are weighed at once. A condition that changes
during a match has to be tried as it stands.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sparmate.games.protocol import Observation, Result
from sparmate.scripts.conditions import holds
from sparmate.scripts.genes import Condition, Gene, Reaction, Script, opening_of, reactions_of
from sparmate.scripts.sightings import Sightings
from sparmate.training.league.equilibrium import Floats
from sparmate.training.search.genome import quick_random
from sparmate.training.tuning.facts import facts_in
from sparmate.training.tuning.rewards import readings_of, rewards_of
from sparmate.training.tuning.search import Search

_FIRST_GAMES = 48  # whose looks show what the facts are
_TRIALS = 7  # on each game, at most; the script's own match is shared among them
_GROWTH = 24  # a batch is this part of the matches so far
_EFFECTS = np.array([0.08, 0.16, 0.32, 0.6])  # in reward, that a useful reaction may have
_USEFUL = 0.15  # the odds, before any trial, that a gene is useful under some conditions
_SURE = 2.0  # the odds at which a reaction joins the script; a false one mostly does nothing
# The weight of a fact that names the gene, as `supply.witch` does `witch 2`; all others weigh 1.
_NAMESAKE = 0.4
_GENES, _FEWEST_VALUES, _MOST_VALUES = 40, 4, 8  # to weigh under facts, and of them for one range
_FORCED = 160  # genes that are weighed under facts, at most
_TIMED = 24  # reactions on changing conditions that are on trial at once
_TIMED_BESIDE_FACTS = 0.2  # scales their odds where there are facts, whose trials tell more
_HOPELESS = 0.3  # of its first odds: such a one then makes room for another
_MAX_REACTIONS = 12  # so that a plan stays readable


class Trial(NamedTuple):
    facts: Floats  # 1 for each that held
    gain: float  # over the script itself
    replaced: Gene | None  # the script's own gene under those facts


@dataclass(eq=False)
class Arm:
    """A gene on trial. `odds[i, j]` are those that it pays under facts i and j; fact 0 always holds."""

    gene: Gene
    during: tuple[Condition, ...]  # conditions that are no facts
    odds: Floats = field(init=False)
    trials: list[Trial] = field(default_factory=list)


class ReactionSearch:
    """Adds reactions to those of a search for the opening."""

    def __init__(self, search: Search, rng: Generator) -> None:
        self.facts: list[Condition] = []
        self.played = 0
        self._search, self._rng, self._quick = search, rng, quick_random(rng)
        self._sightings = Sightings([], [])
        self._arms: list[Arm] = []
        self._readings = np.zeros((0, 3))

    @property
    def _timed_odds(self) -> float:
        return _USEFUL * _TIMED_BESIDE_FACTS if self.facts else _USEFUL

    def step(self) -> bool:
        """Plays a batch of trials. False if matches are too few, or nothing is seen that a script could react to."""
        panel, script = self._search.panel, self._search.best()
        count = max(self.played // _GROWTH // (_TRIALS + 1), 12) if self.played else _FIRST_GAMES
        if panel.arena.left < count * (_TRIALS + 1) or (self.played and not self._arms):
            return False
        fixtures = panel.deal(count)
        own = panel.play([(script, fixture) for fixture in fixtures], observe=True)
        self._see(own, script)
        self.played += count
        lead = max((float(arm.odds.sum()) for arm in self._arms), default=0) / 2 + 1e-9
        trials = [
            (game, facts, arm)
            for game, result in enumerate(own)
            if result.a.looks
            for facts in [self._facts_of(result.a.looks[0])]
            for arm in self._choose(script, facts, lead)
        ]
        results = panel.play([(self._forced(script, arm, facts), fixtures[n]) for n, facts, arm in trials])
        self.played += len(results)
        self._readings = np.concatenate([self._readings[-2000:], readings_of([*own, *results])])
        before, after = np.split(rewards_of(self._readings)[-count - len(results) :], [count])
        for (game, facts, arm), reward in zip(trials, after, strict=True):
            arm.trials.append(
                Trial(facts, reward - before[game], self._gene_in(script, arm.gene.verb, facts))
            )
        for arm in dict.fromkeys(arm for _, _, arm in trials):
            self._weigh(arm, script)
        self._adopt(script)
        return True

    def _see(self, results: Sequence[Result], script: Script) -> None:
        """Finds the facts in the first games, and keeps up the number of reactions on other conditions."""
        if not self.played:
            self.facts = facts_in([result.a.looks for result in results], self._quick)
            self._arms = [Arm(gene, ()) for gene in self._genes()] if self.facts else []
            fixed = {fact.name for fact in self.facts}
            won, lost = (
                [
                    [
                        {name: value for name, value in look.items() if name not in fixed}
                        for look in result.a.looks
                    ]
                    for result in results
                    if (result.winner == "a") == wanted
                ]
                for wanted in (True, False)
            )
            self._sightings = Sightings(lost, won)
        self._arms = [
            arm for arm in self._arms if not arm.during or arm.odds.sum() > _HOPELESS * self._timed_odds
        ]
        wanted = _TIMED - sum(bool(arm.during) for arm in self._arms) if self._sightings else 0
        self._arms += [self._timed() for _ in range(wanted)]
        for arm in self._arms:
            if not arm.trials:
                self._weigh(arm, script)

    def _genes(self) -> list[Gene]:
        knobs = [knob for knob in self._search.space.knobs if self._search.space.rules.may_react(knob.word)]
        count = min(max(_GENES // len(knobs), _FEWEST_VALUES), _MOST_VALUES)
        genes = list(dict.fromkeys(gene for knob in knobs for gene in knob.landmarks(count, self._quick)))
        return self._quick.sample(genes, min(len(genes), _FORCED))

    def _timed(self) -> Arm:
        """A new reaction, or a neighbour of one that the script has."""
        rng = self._quick
        timed = [one for one in self._search.reactions if one.conditions[0].name in self._sightings.names]
        if timed and rng.random() < 0.3:
            (condition, *others), (gene, *_) = rng.choice(timed)
            return Arm(gene, (self._sightings.retuned(condition, rng), *others))
        return Arm(rng.choice(self._genes()), (self._sightings.draw(rng),))

    def _facts_of(self, look: Observation) -> Floats:
        return np.array([True, *(holds(fact, look) for fact in self.facts)], float)

    def _gene_in(self, script: Script, verb: str, facts: Floats) -> Gene | None:
        """The script's setting of a verb under these facts."""
        true = {fact for fact, held in zip(self.facts, facts[1:], strict=True) if held}
        reacting = [
            gene for one in reactions_of(script) if true.issuperset(one.conditions) for gene in one.genes
        ]
        return next((gene for gene in (*reacting, *opening_of(script)) if gene.verb == verb), None)

    def _choose(self, script: Script, facts: Floats, lead: float) -> list[Arm]:
        """The genes that are likeliest to pay in a game with these facts, by lot. Fewer, the clearer the `lead`."""
        arms = [a for a in self._arms if a.during or a.gene != self._gene_in(script, a.gene.verb, facts)]
        odds = np.array([facts @ arm.odds @ facts for arm in arms])
        lots = odds / lead / (1 - self._rng.random(len(arms)))
        return [arms[place] for place in np.argsort(-lots, kind="stable")[:_TRIALS] if lots[place] > 1]

    def _forced(self, script: Script, arm: Arm, facts: Floats) -> Script:
        """Any fact that holds will do as the condition."""
        held = [fact for fact, true in zip(self.facts, facts[1:], strict=True) if true]
        conditions = arm.during or tuple(held[:1])
        return _with(script, Reaction(conditions, (arm.gene,))) if conditions else script

    def _weigh(self, arm: Arm, script: Script) -> None:
        """Bayes's rule, on the trials in which the gene replaced about what it would replace now."""
        verb, size = arm.gene.verb, len(self.facts) + 1
        alike = self._search.space.alike
        trials = [one for one in arm.trials if alike(one.replaced, self._gene_in(script, verb, one.facts))]
        facts = np.array([one.facts for one in trials]).reshape(-1, size)
        gains = np.array([one.gain for one in trials])
        count, total, squares = ((facts.T * gains**power) @ facts for power in range(3))
        variance = (squares + 1) / (
            count + 2
        )  # a half before any trial; little where the gene changes nothing
        effects = _EFFECTS[:, None, None]
        evidence = np.exp(np.minimum((effects * total - count * effects**2 / 2) / variance, 30)).mean(axis=0)
        arm.odds = self._prior(arm, script) * evidence

    def _prior(self, arm: Arm, script: Script) -> Floats:
        """No fact, one fact and two facts are about equally likely. Two facts on one name would seldom be of use."""
        if arm.during:
            return np.pad([[self._timed_odds]], (0, len(self.facts)))
        rivals = [gene for gene in opening_of(script) if gene.verb == arm.gene.verb]
        words = _words(" ".join(map(str, [arm.gene, *rivals])))
        names = np.array([fact.name for fact in self.facts])
        named = np.array([bool(words & _words(name.rpartition(".")[2])) for name in names])
        weights = 1 / len(names) + _NAMESAKE * named
        weights = np.append(1, weights / weights.sum())
        prior = np.triu(np.outer(weights, weights))
        prior[1:, 1:] *= names[:, None] != names
        return _USEFUL * prior / prior.sum()

    def _adopt(self, script: Script) -> None:
        """Takes in the likeliest reaction, if it is sure enough. A gene that needs no condition joins the opening."""
        arm = max(self._arms, key=lambda arm: arm.odds.sum(), default=None)
        if arm is None or arm.odds.sum() < _SURE:
            return
        search, pair = self._search, np.unravel_index(arm.odds.argmax(), arm.odds.shape)
        if conditions := (*arm.during, *(self.facts[place - 1] for place in pair if place)):
            search.reactions = reactions_of(_with(script, Reaction(conditions, (arm.gene,))))[:_MAX_REACTIONS]
        else:
            search.tuner.adopt(arm.gene)
        if arm.during:
            self._arms.remove(arm)
        arm.trials.clear()
        script = search.best()
        for other in self._arms:
            if other.gene.verb == arm.gene.verb:
                other.trials = [] if other.during else other.trials
                self._weigh(other, script)


def _with(script: Script, reaction: Reaction) -> Script:
    """With the reaction before all others, and without those that it leaves nothing to do."""
    conditions, verbs = set(reaction.conditions), {gene.verb for gene in reaction.genes}
    kept = [
        one
        for one in reactions_of(script)
        if not (conditions <= set(one.conditions) and verbs >= {gene.verb for gene in one.genes})
    ]
    return (*opening_of(script), reaction, *kept)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text))
