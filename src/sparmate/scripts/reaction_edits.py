"""The default method's operators on reactions: they add, drop, reorder and retune them, and name no game."""

from collections.abc import Collection, Sequence
from random import Random

from sparmate.scripts.doctrine import doctrine, growth
from sparmate.scripts.drawing import random_force, random_gene, retuned
from sparmate.scripts.genes import (
    HOLD,
    Condition,
    Gene,
    Genes,
    Reaction,
    Script,
    genes_of,
    opening_of,
    reactions_of,
)
from sparmate.scripts.rules import ATTACK, DEFEND, Rules
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.tidying import is_answer

_GRAFT = 0.2  # of edits
_MAX_CONDITIONS, _MAX_GENES = 2, 3  # of an evolved reaction, which a designer must be able to read


class ReactionEditor:
    """Edits the reactions of one script. `donors` are other scripts, whose genes and reactions have proved useful."""

    def __init__(
        self, rules: Rules, sightings: Sightings, script: Script, donors: Sequence[Script], rng: Random
    ) -> None:
        self._rules, self._sightings, self._donors, self._rng = rules, sightings, donors, rng
        self._script = script

    def edited(self, fired: Collection[int], most: int) -> tuple[Reaction, ...]:
        """After one edit. Only a reaction that has `fired` is changed, since games say nothing of the others."""
        rng, reactions = self._rng, list(reactions_of(self._script))
        if self._donors and self._rules.armies and rng.random() < _GRAFT:
            return self._grafted(reactions, rng.choice(self._donors))[:most]
        if not fired or rng.random() < 0.75 * (1 - len(reactions) / (most + 2)):
            if len(reactions) >= most:
                del reactions[rng.randrange(len(reactions))]
            reactions.insert(rng.randint(0, len(reactions)), self.new())
            return tuple(reactions)
        at = rng.choice(sorted(fired))
        reaction, draw = reactions.pop(at), rng.random()
        if draw < 0.08:
            reactions.insert(rng.randint(0, len(reactions)), reaction)
        elif draw > 0.14:
            reactions.insert(at, self.varied(reaction))
        return tuple(reactions)

    def _grafted(self, own: Sequence[Reaction], donor: Script) -> tuple[Reaction, ...]:
        """Switches to a donor's plan where things went badly. Its parts pay only together, so they come at once."""
        rng, rules = self._rng, self._rules
        conditions = tuple(dict.fromkeys(self._sightings.draw(rng) for _ in range(rng.choice((1, 1, 2)))))
        forces = [gene for gene in opening_of(donor) if gene.verb == ATTACK][-1:]
        genes = (*growth(rules, donor), *(forces if rng.random() < 0.6 else ()))
        known = {(gene.verb, gene.items[0].name) for gene in genes_of(self._script) if gene.items}
        lent = [
            one
            for one in reactions_of(donor)
            if not is_answer(rules, one)
            and any(gene == HOLD or (gene.verb, gene.items[0].name) not in known for gene in one.genes)
            and rng.random() < 0.6
        ]
        switch = [Reaction(conditions, genes)] if genes and (not lent or rng.random() < 0.7) else []
        return (*switch, *lent[:2], *own)

    def varied(self, reaction: Reaction) -> Reaction:
        edits = [self._retune_condition, self._retune_gene, self._change_conditions, self._change_genes]
        for edit in self._rng.choices(edits, (2, 2, 3, 3), k=self._rng.choice((1, 1, 2))):
            reaction = edit(reaction)
        return reaction

    def new(self) -> Reaction:
        """One that is borrowed, or drawn for what was seen."""
        rng, draw = self._rng, self._rng.random()
        lent = reactions_of(rng.choice(self._donors)) if self._donors else ()
        if lent and draw < 0.3:
            return rng.choice(lent)
        if draw > 0.7 and (drafts := doctrine(self._rules, self._script, self._sightings, rng)):
            return rng.choice(drafts)
        conditions = rng.choice(lent).conditions if lent and draw < 0.4 else (self._sightings.draw(rng),)
        reaction = Reaction(conditions, self._joined((), rng.choice((1, 1, 2))))
        return self._change_conditions(reaction) if rng.random() < 0.25 else reaction

    def _retune_condition(self, reaction: Reaction) -> Reaction:
        conditions = list(reaction.conditions)
        at = self._rng.randrange(len(conditions))
        conditions[at] = self._sightings.retuned(conditions[at], self._rng)
        return reaction._replace(conditions=tuple(conditions))

    def _change_conditions(self, reaction: Reaction) -> Reaction:
        """Adds, replaces or drops one."""
        rng, conditions = self._rng, list[Condition](reaction.conditions)
        if len(conditions) >= _MAX_CONDITIONS or rng.random() < 0.25:
            del conditions[rng.randrange(len(conditions))]
        if not conditions or len(reaction.conditions) == 1 or rng.random() < 0.5:
            conditions.append(self._sightings.draw(rng))
        return reaction._replace(conditions=tuple(dict.fromkeys(conditions)))

    def _retune_gene(self, reaction: Reaction) -> Reaction:
        genes = list(reaction.genes)
        at = self._rng.randrange(len(genes))
        if genes[at] != HOLD and self._rules.verbs[genes[at].verb].kind in ("economy", "combat"):
            genes[at] = retuned(self._rules, None, genes[at], self._rng)
        return reaction._replace(genes=tuple(genes))

    def _change_genes(self, reaction: Reaction) -> Reaction:
        """Adds, replaces or drops one."""
        rng, genes = self._rng, list(reaction.genes)
        if len(genes) >= _MAX_GENES or rng.random() < 0.5:
            del genes[rng.randrange(len(genes))]
        more = not genes or len(genes) == len(reaction.genes) or rng.random() < 0.5
        return reaction._replace(genes=self._joined(tuple(genes), 1 if more else 0))

    def _joined(self, genes: Genes, count: int) -> Genes:
        """With so many new genes. One takes the place of any other with its verb."""
        by_verb = {gene.verb: gene for gene in (*genes, *(self._gene() for _ in range(count)))}
        return tuple(by_verb.values())

    def _gene(self) -> Gene:
        rng, rules, draw = self._rng, self._rules, self._rng.random()
        if rules.armies and draw < 0.6:
            return HOLD if draw < 0.1 else self._force(rng.choice((ATTACK, DEFEND)))
        lent = genes_of(rng.choice(self._donors)) if self._donors and rng.random() < 0.5 else ()
        if lent := tuple(gene for gene in lent if gene == HOLD or rules.may_react(gene.verb)):
            return rng.choice(lent)
        return random_gene(rules, None, rng.choice(list(filter(rules.may_react, rules.verbs))), rng)

    def _force(self, word: str) -> Gene:
        """Mostly of a unit that the script or a donor fields, since any other needs new buildings."""
        rng, rules = self._rng, self._rules
        source = rng.choice(self._donors) if self._donors and rng.random() < 0.25 else self._script
        fielded = [
            name for gene in genes_of(source) if gene.verb in (ATTACK, DEFEND) for name, _ in gene.items
        ]
        unit = rng.choice(fielded if fielded and rng.random() < 0.85 else rules.verbs[word].names)
        return random_force(rules, word, unit, 0, 2, rng)
