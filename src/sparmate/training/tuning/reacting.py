"""The search for reactions: which gene pays under which conditions.

The facts of a match, such as its cards or its map's size, hold from start to end. So a game in which a gene was tried
is evidence for every reaction with that gene whose conditions were facts of that match, and thousands of reactions are
weighed at once. Most such games come free, from the search for the opening. This search adds trials of its own: the
best script with one gene forced, on a game that the script itself has just played. A condition that changes during a
match has to be tried as it stands.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from sparmate.games.protocol import Result
from sparmate.scripts.genes import Condition, Gene, Reaction, Script, opening_of, reactions_of
from sparmate.scripts.sightings import Sightings
from sparmate.training.league.equilibrium import Floats
from sparmate.training.search.genome import quick_random
from sparmate.training.tuning.contrasts import Contrasts
from sparmate.training.tuning.facts import facts_in
from sparmate.training.tuning.rewards import readings_of, rewards_of
from sparmate.training.tuning.search import Search

_TRIALS = 7  # on each game, at most; the script's own match is shared among them
_GROWTH, _FEWEST_GAMES = 24, 8  # a batch is this part of the matches so far, with so many games at least
_EFFECTS = np.array([0.08, 0.16, 0.32, 0.6])  # in reward, that a useful reaction may have
_USEFUL = 0.15  # the odds, before any trial, that a gene is useful under some conditions
_SURE = 2.0  # the odds at which a reaction joins the script; a false one mostly does nothing
# The weight of a fact that names the gene, as `supply.witch` does `witch 2`; all others weigh 1.
_NAMESAKE = 0.4
_KNOWN = 4.0  # times the odds, for a verb that has a reaction already; its facts then count as namesakes
_GENES, _FEWEST_VALUES, _MOST_VALUES = 40, 4, 8  # to weigh under facts, and of them for one range
_FORCED = 160  # genes that are weighed under facts, at most
_TIMED = 24  # reactions on changing conditions that are on trial at once
_TIMED_BESIDE_FACTS = 0.05  # scales their odds where there are facts, whose trials tell more
_HOPELESS = 0.3  # of its first odds: such a one then makes room for another
# The share of matches that this search deserves: while it finds reactions, and after so many matches without one.
_SHARES, _DRY = (0.5, 0.15), (150, 600)
_MAX_REACTIONS = 12  # so that a plan stays readable


@dataclass(eq=False)
class Arm:
    """A gene on trial. `odds[i, j]` are those that it pays under facts i and j; fact 0 always holds."""

    gene: Gene
    during: tuple[Condition, ...]  # conditions that are no facts
    odds: Floats = field(init=False)
    gains: list[float] = field(default_factory=list)  # of its trials, if it has such conditions


class ReactionSearch:
    """Adds reactions to those of a search for the opening."""

    def __init__(self, search: Search, rng: Generator) -> None:
        self._search, self._rng, self._quick = search, rng, quick_random(rng)
        self.played = self._found_at = 0
        self.facts = facts_in([result.a.looks for result in search.watched], self._quick)
        search.observing = bool(self.facts)
        self._contrasts = Contrasts(search, self.facts)
        self._sightings = _sightings(search.watched, {fact.name for fact in self.facts})
        self._arms = [Arm(gene, ()) for gene in self._genes()] if self.facts else []
        self._readings = np.zeros((0, 3))

    @property
    def share(self) -> float:
        """Of the matches, what it should have now. Without facts a trial tells far less."""
        return float(np.interp(self.played - self._found_at, _DRY, _SHARES)) if self.facts else _SHARES[-1]

    @property
    def _timed_odds(self) -> float:
        return _USEFUL * _TIMED_BESIDE_FACTS if self.facts else _USEFUL

    def learn(self) -> None:
        """Weighs all games so far, and takes in the reactions that are sure enough."""
        for group, surprises in self._search.surprises() if self.facts else ():
            self._contrasts.add_group(group, surprises)
        arms = [arm for arm in self._arms if not arm.during or arm.odds.sum() > _HOPELESS * self._timed_odds]
        wanted = _TIMED - sum(bool(arm.during) for arm in arms) if self._sightings else 0
        self._arms = arms + [self._timed() for _ in range(wanted)]
        script = self._search.best()
        for arm in self._arms:
            self._weigh(arm, script)
        verbs = set()
        for arm in sorted(self._arms, key=lambda arm: -arm.odds.sum()):
            if arm.odds.sum() >= _SURE and arm.gene.verb not in verbs:
                verbs.add(arm.gene.verb)
                self._adopt(arm)

    def step(self) -> bool:
        """Plays a batch of trials. False if matches are too few, or nothing is seen that a script could react to."""
        panel, script = self._search.panel, self._search.best()
        count = max(self.played // _GROWTH // (_TRIALS + 1), _FEWEST_GAMES)
        if panel.arena.left < count * (_TRIALS + 1) or not self._arms:
            return False
        fixtures = panel.deal(count)
        own = panel.play([(script, fixture) for fixture in fixtures], range(count))
        trials = [
            (game, facts, arm)
            for game, result in enumerate(own)
            if result.a.looks
            for facts in [self._contrasts.facts_of(result.a.looks[0])]
            for arm in self._choose(script, facts)
        ]
        results = panel.play([(self._forced(script, arm, facts), fixtures[n]) for n, facts, arm in trials])
        self.played += count + len(results)
        self._readings = np.concatenate([self._readings[-2000:], readings_of([*own, *results])])
        before, after = np.split(rewards_of(self._readings)[-count - len(results) :], [count])
        for (game, facts, arm), reward in zip(trials, after, strict=True):
            if arm.during:
                arm.gains.append(reward - before[game])
            else:
                self._contrasts.add(arm.gene, script, facts, reward - before[game])
        return True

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

    def _choose(self, script: Script, facts: Floats) -> list[Arm]:
        """The genes that are likeliest to pay in a game with these facts, by lot."""
        verbs = {arm.gene.verb for arm in self._arms}
        settings = (self._contrasts.settings(script, verb, facts[None]) for verb in verbs)
        in_force = {genes[place] for genes, (place,) in settings}
        arms = [arm for arm in self._arms if arm.during or arm.gene not in in_force]
        lots = np.array([facts @ arm.odds @ facts for arm in arms]) / (1 - self._rng.random(len(arms)))
        return [arms[place] for place in np.argsort(-lots, kind="stable")[:_TRIALS]]

    def _forced(self, script: Script, arm: Arm, facts: Floats) -> Script:
        """Any fact that holds will do as the condition."""
        held = [fact for fact, true in zip(self.facts, facts[1:], strict=True) if true]
        conditions = arm.during or tuple(held[:1])
        return _with(script, Reaction(conditions, (arm.gene,))) if conditions else script

    def _weigh(self, arm: Arm, script: Script) -> None:
        """Bayes's rule. A gene's variance is a half before any trial, and little where it changes nothing."""
        if arm.during:
            facts, gains = np.ones((len(arm.gains), 1)), np.array(arm.gains)
        else:
            facts, gains = self._contrasts.bearing_on(arm.gene, script)
        count, total, squares = ((facts.T * gains**power) @ facts for power in range(3))
        variance = (squares + 1) / (count + 2)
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
        own = [one for one in reactions_of(script) if any(gene.verb == arm.gene.verb for gene in one.genes)]
        named |= np.isin(names, [condition.name for one in own for condition in one.conditions])
        weights = 1 / len(names) + _NAMESAKE * named
        weights = np.append(1, weights / weights.sum())
        prior = np.triu(np.outer(weights, weights))
        prior[1:, 1:] *= names[:, None] != names
        return _USEFUL * (_KNOWN if own else 1) * prior / prior.sum()

    def _adopt(self, arm: Arm) -> None:
        """Under its likeliest conditions. A gene that needs none joins the opening."""
        search, pair = self._search, np.unravel_index(arm.odds.argmax(), arm.odds.shape)
        if conditions := (*arm.during, *(self.facts[place - 1] for place in pair if place)):
            script = _with(search.best(), Reaction(conditions, (arm.gene,)))
            search.reactions = reactions_of(script)[:_MAX_REACTIONS]
            self._found_at = self.played
        else:
            search.tuner.adopt(arm.gene)
        if arm.during:
            self._arms.remove(arm)
        for other in self._arms:
            if other.gene.verb == arm.gene.verb:
                other.gains.clear()
                self._weigh(other, search.best())


def _sightings(results: Sequence[Result], fixed: set[str]) -> Sightings:
    """What was seen of the names that change during a match."""
    lost, won = (
        [
            [{name: value for name, value in look.items() if name not in fixed} for look in result.a.looks]
            for result in results
            if (result.winner == "a") == wanted
        ]
        for wanted in (False, True)
    )
    return Sightings(lost, won)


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
