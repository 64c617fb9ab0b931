"""What a player may use or do without, and how a search is kept to much or little of it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan
from random import Random
from typing import Literal

from sparmate.base.words import plural
from sparmate.games.protocol import GameInfo, Tally
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Gene, Genes, Item, Reaction, Script, genes_of, opening_of, reactions_of
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.balance.standards import MOST, SIDELINE
from sparmate.training.matches.outcomes import Faction, army_of, army_ordered, rules_of, shares_of

_RESEARCH = "research"
_SIBLINGS = 3  # numbers with one range from 0 are amounts of things, such as the cards of a deck
_MOST_CHOICES = 12  # of one knob; a longer list is searched, but not judged name by name
_OUTSIDE = 0.2  # the share of its reward that a script keeps when it is far from a limit
_OPENER = 0.7  # the chance that a script keeps its first force when it takes up another unit
_FORCE = 8  # of that unit, where the script has no later attack
_TRACE = 0.03  # such as the archers that any script trains against a flyer
_REAL_USE = {"unit": 0.3, "upgrade": 0.35, "choice": 0.5, "amount": 0.5}


@dataclass(frozen=True)
class Subject:
    """A unit, an upgrade, one name of a choice, or an amount."""

    faction: Faction
    kind: Literal["unit", "upgrade", "choice", "amount"]
    name: str
    verb: str = ""  # of a choice
    first: bool = field(default=False, compare=False)  # a unit that takes no more buildings than any other

    @property
    def most(self) -> float:
        """The least that winners use of it, if it dominates."""
        return MOST["first unit" if self.first else self.kind]

    @property
    def sideline(self) -> float:
        """The most that a player uses who does not rely on it."""
        return SIDELINE["first unit" if self.first else self.kind]

    @property
    def label(self) -> str:
        return f"{self.verb} {self.name}".strip()

    def words(self, info: GameInfo) -> str:
        """As a sentence has it."""
        name = plural(self.name) if self.kind == "unit" else self.label
        return f"{name} of faction {self.faction.upper()}" if info.rival_rules else name

    def usage(self, rules: Rules, script: Script, made: Mapping[str, float]) -> float:
        """From 0 to 1, or NaN where a script leaves it to an engine whose default is unknown.

        For a unit it is its share of the army, by heads or by price, whichever is more.
        """
        if self.kind == "unit":
            army = army_in(rules, script, made)
            return max(shares_of(army).get(self.name, 0), spending(rules, army).get(self.name, 0))
        if self.kind == "upgrade":
            ordered = Gene(_RESEARCH, (Item(self.name),)) in genes_of(script)
            return min(made.get(self.name, 0), 1) if made else float(ordered)
        word = self.verb or self.name
        verb = rules.verbs[word]
        values = [gene.value for gene in opening_of(script) if gene.verb == word]
        if not values:
            if verb.default is None:
                return nan
            values = [verb.default]
        if self.kind == "choice":
            return len([value for value in values if str(value).lower() == self.name]) / len(values)
        assert isinstance(values[-1], int | float)
        return verb.position_of(values[-1])


def subjects_of(info: GameInfo) -> list[Subject]:
    factions: list[Faction] = ["a", "b"] if info.rival_rules else ["a"]
    return [one for faction in factions for one in _subjects(rules_of(info, faction), faction)]


def spending(rules: Rules, army: Mapping[str, float]) -> dict[str, float]:
    """Each unit's share of what was spent on the army. Where prices are unknown, all units cost the same."""
    return shares_of({name: count * max(rules.prices.get(name, 1), 1) for name, count in army.items()})


@dataclass(frozen=True)
class Limit:
    """A player who does `without` a subject, keeps it to a `sideline`, or plays `with` it."""

    subject: Subject
    way: Literal["without", "sideline", "with"]

    def miss(self, usage: float) -> float:
        """0 within the limit, and up to 1 outside it."""
        if usage != usage:
            return 1.0
        if self.way == "with":
            return max(0.0, 1 - usage / _REAL_USE[self.subject.kind])
        return min(1.0, 4 * max(0.0, usage - (self.subject.sideline if self.way == "sideline" else _TRACE)))

    def adopt(self, rules: Rules, script: Script, rng: Random) -> Script:
        """The script, changed so that it may well keep the limit."""
        subject, wanted = self.subject, self.way == "with"
        if subject.kind == "unit":
            others = [name for name in rules.verbs[ATTACK].names if name != subject.name]
            unit, replaced = (subject.name, None) if wanted else (_near(rules, others, rng), subject.name)
            return _fielding(rules, script, unit, replaced, self.way != "without" and rng.random() < _OPENER)
        if subject.kind == "upgrade":
            name = subject.name
            return _researching(rules, script, name, rng) if wanted else without_upgrade(rules, script, name)
        verb = rules.verbs[word := subject.verb or subject.name]
        if subject.kind == "choice":
            item = Item(rng.choice([name for name in verb.names if (name == subject.name) == wanted]))
        else:
            item = Item("", verb.number_at(rng.uniform(0.6, 1) if wanted else 0))
        return _setting(rules, script, Gene(word, (item,)))


@dataclass(frozen=True)
class Keeping:
    """Shapes a search's rewards, so that it keeps to a limit."""

    rules: Rules
    limit: Limit

    def __call__(self, script: Script, tally: Tally) -> float:
        return 1 - (1 - _OUTSIDE) * self.limit.miss(self.limit.subject.usage(self.rules, script, tally.made))


def _subjects(rules: Rules, faction: Faction) -> list[Subject]:
    found = []
    if rules.armies:
        units = rules.verbs[ATTACK].names
        steps = {name: len(way) for name in units if (way := rules.way_to(rules.start, ATTACK, name))}
        fewest = min(steps.get(name, 0) for name in units)
        found += [
            Subject(faction, "unit", name, first=steps.get(name, 0) == fewest)
            for name in units
            if len(units) > 1
        ]
        found += [Subject(faction, "upgrade", name) for name in rules.needs.get(_RESEARCH, ())]
    ranges = Counter(verb.legal for verb in rules.verbs.values() if verb.knob in ("whole", "decimal"))
    for word, verb in rules.verbs.items():
        if verb.knob in ("choice", "flag") and 1 < len(verb.names) <= _MOST_CHOICES:
            found += [Subject(faction, "choice", name, word) for name in verb.names]
        elif verb.knob and verb.legal and verb.legal.low == 0 and ranges[verb.legal] >= _SIBLINGS:
            found.append(Subject(faction, "amount", word))
    return found


def army_in(rules: Rules, script: Script, made: Mapping[str, float]) -> dict[str, float]:
    """What a side fielded or, where the game doesn't say, what its script orders."""
    army = army_of(made, rules) if made else army_ordered(script, rules)
    return {name: count for name, count in army.items() if count}


def _near(rules: Rules, units: list[str], rng: Random) -> str:
    """Units that take few buildings are the likeliest."""
    ways = [rules.way_to(rules.start, ATTACK, unit) for unit in units]
    return rng.choices(units, [1e-9 if way is None else 1 / (1 + len(way)) ** 2 for way in ways])[0]


def _fielding(rules: Rules, script: Script, unit: str, replaced: str | None, opener: bool) -> Script:
    """With `unit` in place of `replaced`, or of every unit. With `opener`, the first force and the guards stay."""

    def changed(gene: Gene) -> Gene:
        if gene.verb not in rules.verbs or rules.verbs[gene.verb].kind != "combat":
            return gene
        if opener and gene.verb != ATTACK:
            return gene
        counts = {unit if replaced in (None, name) else name: number for name, number in reversed(gene.items)}
        return Gene(gene.verb, tuple(Item(*item) for item in counts.items()))

    opening = opening_of(script)
    forces = [at for at, gene in enumerate(opening) if rules.verbs[gene.verb].kind == "combat"]
    kept = forces[0] + 1 if forces and opener else 0
    genes = [*opening[:kept], *map(changed, opening[kept:])]
    if not any(gene.verb == ATTACK for gene in genes[kept:]):
        genes.append(Gene(ATTACK, (Item(unit, _FORCE),)))
    reactions = [Reaction(one.conditions, tuple(map(changed, one.genes))) for one in reactions_of(script)]
    return (*repair(rules, genes, provide=True), *reactions)


def _researching(rules: Rules, script: Script, name: str, rng: Random) -> Script:
    if units := [unit for unit in rules.improves.get(name, ()) if unit in rules.verbs[ATTACK].names]:
        fielded = army_ordered(script, rules)
        if not any(unit in fielded for unit in units):
            script = _fielding(rules, script, rng.choice(units), None, rng.random() < _OPENER)
    opening = opening_of(script)
    at = rng.randint(len(opening) // 2, len(opening))
    genes = (*opening[:at], Gene(_RESEARCH, (Item(name),)), *opening[at:])
    return (*repair(rules, genes, provide=True), *reactions_of(script))


def without_upgrade(rules: Rules, script: Script, name: str) -> Script:
    """And without the buildings that nothing else in its opening needs, since they are part of the price."""

    def kept(genes: Genes, verb: str, name: str) -> Genes:
        return tuple(gene for gene in genes if gene != Gene(verb, (Item(name),)))

    opening = kept(opening_of(script), _RESEARCH, name)
    for step in reversed(rules.way_to(rules.start, _RESEARCH, name) or ()):
        if repair(rules, shorter := kept(opening, step.verb, step.items[0].name)) == shorter:
            opening = shorter
    reactions = [Reaction(one.conditions, kept(one.genes, _RESEARCH, name)) for one in reactions_of(script)]
    return (*opening, *(one for one in reactions if one.genes))


def _setting(rules: Rules, script: Script, gene: Gene) -> Script:
    """With this gene in every phase that takes it, and in no reaction another value."""
    tactics = list(rules.tactics(script)) or [(rules.start, ())]
    genes: list[Gene] = []
    for state, own in tactics:
        genes += [gene] if rules.allows(state, gene) else []
        genes += [one for one in own if one.verb != gene.verb]
    genes += [] if gene in genes else [gene]
    reactions = [one for one in reactions_of(script) if all(own.verb != gene.verb for own in one.genes)]
    return (*repair(rules, genes, provide=True), *reactions)
