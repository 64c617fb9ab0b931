"""A player's build style: what their recorded scripts have in common, and how closely a game follows it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean, median
from typing import Annotated, Any

from pydantic import Field

from sparmate.base.errors import InputError, quote
from sparmate.base.files import StrPath, check_stamp, parse_json, read_text, stamp
from sparmate.base.models import Model, validate
from sparmate.evolution import CaseBase
from sparmate.games.protocol import GameInfo, Tally
from sparmate.scripts.genes import Script, opening_of
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import army_of, army_ordered, shares_of
from sparmate.training.search.cases import MAX_CASES, ScriptCodec, case_base
from sparmate.training.search.niches import UnitNiche

VERSION = 1
_HABIT = 0.7  # the share of recorded scripts that makes a gene a habit
_CLEAR_MAJORITY = (
    0.7  # asked of a unit that the player mostly fields, so that it stays the most in every game
)
_CLOSE_ENOUGH = 0.75  # the overlap of two armies that counts as the same army
_OUTSIDE = 0.1  # the share of its reward that a script keeps with another army altogether
_HABITS_WEIGHT = 0.15  # small, since a poor habit should give way to winning

Share = Annotated[float, Field(ge=0, le=1)]


class StyleFile(Model):
    format: str
    version: int
    words: list[str] = []  # the rest, for people to read
    army: dict[str, Share] = {}  # each unit's share
    sizes: dict[str, float] = {}  # a verb's usual number; for a force, its total
    habits: list[str] = []  # genes that the player nearly always uses
    cases: dict[str, Any]

    def text(self) -> str:
        return json.dumps(dict(self), indent=2) + "\n"


@dataclass(frozen=True)
class Style:
    """A style fitted to a game. Like a niche, it multiplies a game's reward by how well that game keeps to it."""

    rules: Rules
    file: StyleFile
    cases: Sequence[Script]

    @property
    def main_unit(self) -> str:
        return max(self.file.army, key=self.file.army.__getitem__, default="")

    def __call__(self, script: Script, tally: Tally) -> float:
        active = script[: tally.activated]
        armies = (army_of(tally.made, self.rules), army_ordered(active, self.rules))
        army = min((self._army_likeness(one) for one in armies if one), default=0) if self.file.army else 1
        weight = _HABITS_WEIGHT if self.file.army else 0.5  # without armies, habits are all there is
        return (_OUTSIDE + (1 - _OUTSIDE) * army**2) * (1 - weight + weight * self._habit_likeness(active))

    def holds(self, habits: Habits) -> bool:
        return self.file.army.get(self.main_unit, 0) <= 0.5 or habits.main_unit in ("", self.main_unit)

    def adopt(self, script: Script, rng: Random) -> Script:
        """The script with the player's main unit in its forces."""
        return UnitNiche(self.rules, self.main_unit).adopt(script, rng) if self.file.army else script

    def _army_likeness(self, army: Mapping[str, float]) -> float:
        shares, wanted = shares_of(army), self.file.army
        overlap = sum(min(share, shares.get(name, 0)) for name, share in wanted.items())
        majority = shares.get(self.main_unit, 0) / _CLEAR_MAJORITY if wanted[self.main_unit] > 0.5 else 1
        return min(1, overlap / _CLOSE_ENOUGH, majority)

    def _habit_likeness(self, script: Script) -> float:
        lines, sizes = set(map(str, script)), _sizes(script, self.rules)
        kept = [float(habit in lines) for habit in self.file.habits]
        for word, size in self.file.sizes.items():
            span = self.rules.verbs[word].usual
            kept.append(
                max(0, 1 - 2 * abs(sizes.get(word, 0) - size) / max(1, span[1] - span[0] if span else 1))
            )
        return fmean(kept or [1])


def learn_style(info: GameInfo, scripts: Sequence[tuple[str, Script]]) -> StyleFile:
    """The style of named scripts. Each script counts the same, however long it is."""
    rules, recorded = info.rules, [script for _, script in scripts]
    armies = [shares_of(army) for script in recorded if (army := army_ordered(script, rules))]
    totals = {name: fmean(army.get(name, 0) for army in armies) for one in armies for name in one}
    army = {name: round(share, 3) for name, share in sorted(totals.items(), key=lambda pair: -pair[1])}
    each = [_sizes(script, rules) for script in recorded]
    sizes = {
        word: median(values)
        for word in rules.verbs
        if len(values := [one[word] for one in each if word in one]) >= _HABIT * len(recorded)
    }
    plain = (
        [gene for gene in opening_of(script) if rules.verbs[gene.verb].legal is None] for script in recorded
    )
    used = Counter(str(gene) for genes in plain for gene in dict.fromkeys(genes))
    habits = [line for line, count in used.items() if count >= _HABIT * len(recorded)]
    return StyleFile(
        **stamp("style", VERSION),
        words=_words(army, sizes, habits),
        army=army,
        sizes=sizes,
        habits=habits,
        cases=case_base(info, scripts).to_data(),
    )


def read_style(path: StrPath) -> StyleFile:
    return validate(StyleFile, check_stamp(parse_json(read_text(path), path), "style", VERSION, path), path)


def fit_style(source: StrPath | StyleFile, info: GameInfo) -> Style:
    """A style, or its file, for this game. One from another game is refused with the reason."""
    file, place = (source, "style") if isinstance(source, StyleFile) else (read_style(source), source)
    rules = info.rules
    cases = CaseBase.from_data(file.cases, place).encode(ScriptCodec(info))[:MAX_CASES]
    units = rules.verbs[ATTACK].names if rules.armies else ()
    for name in [*(name for name in file.army if name not in units), *file.sizes.keys() - rules.verbs.keys()]:
        raise InputError(f"the style speaks of {quote(name)}, which these rules don't have", place)
    return Style(rules, file, cases)


def _sizes(script: Script, rules: Rules) -> dict[str, float]:
    """The largest number of each setting, and the middle size of each kind of force."""
    numbers: dict[str, list[float]] = {}
    for gene in opening_of(script):
        if rules.verbs[gene.verb].legal:
            numbers.setdefault(gene.verb, []).append(sum(item.number or 0 for item in gene.items))
    return {
        word: median(values) if rules.verbs[word].kind == "combat" else max(values)
        for word, values in numbers.items()
    }


def _words(army: Mapping[str, float], sizes: Mapping[str, float], habits: Sequence[str]) -> list[str]:
    known = {"workers": "Keeps up to {:g} workers.", ATTACK: "Attacks with about {:g} units."}
    known["defend"] = "Keeps a guard of about {:g}."
    words = [f"Fields {', '.join(f'{share:.0%} {name}' for name, share in army.items())}."] * bool(army)
    words += [known.get(word, f"Sets {word} to about {{:g}}.").format(size) for word, size in sizes.items()]
    return words + [f"Nearly always plays: {', '.join(habits)}."] * bool(habits)
