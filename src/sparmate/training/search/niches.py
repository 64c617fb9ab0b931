"""Niches keep a league diverse: a search in one is rewarded only for a certain unit, or time of attack."""

from dataclasses import dataclass
from random import Random

from sparmate.games.protocol import Tally
from sparmate.scripts.armies import with_unit
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Gene, Item, Script, opening_of, reactions_of
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import army_of, army_ordered, shares_of

_OUTSIDE = 0.2  # the share of its reward that a script keeps when wholly outside the niche
_MAIN_SHARE = 0.4


@dataclass(frozen=True)
class UnitNiche:
    """Armies that are built around one kind."""

    rules: Rules
    unit: str

    def __call__(self, script: Script, tally: Tally) -> float:
        army = (
            army_of(tally.made, self.rules)
            if tally.made
            else army_ordered(script[: tally.activated], self.rules)
        )
        share = shares_of(army).get(self.unit, 0)
        return _OUTSIDE + (1 - _OUTSIDE) * min(1, share / _MAIN_SHARE)

    def holds(self, habits: Habits) -> bool:
        return self.unit in habits.main_units

    def adopt(self, script: Script, rng: Random) -> Script:
        return with_unit(self.rules, script, self.unit)


@dataclass(frozen=True)
class TimeNiche:
    """A first attack before some cycle, or after it."""

    cycle: float
    early: bool

    def __call__(self, script: Script, tally: Tally) -> float:
        if tally.first_attack is None:
            return _OUTSIDE
        ratio = (tally.first_attack + 1) / (self.cycle + 1)
        return max(_OUTSIDE, min(1, 1 / ratio if self.early else ratio))

    def holds(self, habits: Habits) -> bool:
        return habits.first_attack is not None and (habits.first_attack <= self.cycle) == self.early

    def adopt(self, script: Script, rng: Random) -> Script:
        return script


@dataclass(frozen=True)
class ChoiceNiche:
    """One of a game's own choices, such as a deck."""

    rules: Rules
    gene: Gene

    def __call__(self, script: Script, tally: Tally) -> float:
        return 1 if self.gene in script else _OUTSIDE

    def holds(self, habits: Habits) -> bool:
        return False

    def adopt(self, script: Script, rng: Random) -> Script:
        genes = (self.gene if gene.verb == self.gene.verb else gene for gene in opening_of(script))
        return (*repair(self.rules, genes), *reactions_of(script))


Niche = UnitNiche | TimeNiche | ChoiceNiche


def niches_of(rules: Rules, habits: list[Habits]) -> list[Niche]:
    """A niche for each unit, and for early and late attacks. A game without armies has one for each choice."""
    if not rules.armies:
        choices = [(word, verb.names) for word, verb in rules.verbs.items() if verb.kind == "economy"]
        return [ChoiceNiche(rules, Gene(word, (Item(name),))) for word, names in choices for name in names]
    niches: list[Niche] = [UnitNiche(rules, unit) for unit in rules.verbs[ATTACK].names]
    if times := sorted(one.first_attack for one in habits if one.first_attack is not None):
        middle = times[len(times) // 2]
        niches += [TimeNiche(middle / 2, early=True), TimeNiche(middle * 1.5, early=False)]
    return niches
