"""The runner for one script, as a game in Python uses it. The same runner is inside every shipped opponent."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from sparmate.adapt.compile import gene_data, reaction_data
from sparmate.adapt.core.lines import GeneData, ReactionData, load_gene, load_reaction
from sparmate.adapt.core.opening import new_runner
from sparmate.adapt.core.runner import begin_look, end_look, give_tactic, wanted_state
from sparmate.adapt.core.runner_rules import load_runner_rules
from sparmate.adapt.runner_data import runner_data
from sparmate.base.errors import InputError, quote
from sparmate.games.protocol import Counts, GameInfo, Observation
from sparmate.scripts.genes import Gene, Genes, Reaction, Script, fold, opening_of, reactions_of, split_gene
from sparmate.scripts.rules import Rules

MAX_SAMPLES = 12  # looks that a tally keeps
_REMEMBERED = 1 << 14  # genes, reactions and names whose translation is kept


class ScriptRunner:
    """One side of one match. `rules` are that side's, by default A's. With `observe`, it keeps some `looks`."""

    def __init__(
        self, script: Script, info: GameInfo, rules: Rules | None = None, observe: bool = False
    ) -> None:
        self.script, self._info, self._rules, self._observe = script, info, rules or info.rules, observe
        self._runner = new_runner(
            load_runner_rules(runner_data(self._rules, info.look_period, info.patience))
        )
        self._tactics = self._rules.tactics(script)
        self._reactions = [_reaction_data(reaction) for reaction in reactions_of(script)]
        own = (gene for line in script for gene in (line.genes if isinstance(line, Reaction) else (line,)))
        self._genes = {_gene_data(gene).text: gene for gene in own}
        self._samples: list[Observation] = []
        self._look_count, self._sample_step = 0, 1

    def look(self, observation: Mapping[str, Any]) -> Genes:
        """The genes that are in force."""
        runner, seen = self._runner, as_numbers(observation)
        begin_look(runner, seen)
        while state := wanted_state(runner, seen):
            genes = self._tactic(state, seen)
            following = self._rules.after(state, genes[-1]) if genes else state
            give_tactic(runner, list(map(_gene_data, genes)), "" if following == state else following)
        orders = end_look(runner, self._reactions, seen)
        if self._observe and runner.due:
            self._keep_sample(seen)
        return tuple([self._genes.get(order.text) or split_gene(order.text) for order in orders])

    @property
    def activated(self) -> int:
        """How many genes of the opening have started."""
        return self._runner.activated

    @property
    def states(self) -> list[str]:
        """Those that the opening has entered."""
        return [stage.state for stage in self._runner.stages]

    @property
    def fired(self) -> tuple[tuple[int, int], ...]:
        """Each reaction that has come true, with the first cycle. In a game with no clock, the `time` or the look."""
        cycles = self._info.cycles_per_second or 1
        return tuple(
            (index, round(time * cycles)) for index, time in enumerate(self._runner.fired) if time >= 0
        )

    @property
    def looks(self) -> tuple[Observation, ...]:
        """The first look, and some spread evenly over the rest."""
        return tuple(self._samples)

    def _tactic(self, state: str, seen: Observation) -> Genes:
        return next(self._tactics, (state, ()))[1]

    def _keep_sample(self, seen: Observation) -> None:
        """The match's length is not known, so a full sample drops every second look."""
        if self._look_count == len(self._samples) * self._sample_step:
            if len(self._samples) == MAX_SAMPLES:
                self._samples, self._sample_step = self._samples[::2], 2 * self._sample_step
            self._samples.append(seen)
        self._look_count += 1


class PolicyRunner(ScriptRunner):
    """Asks `choose` for each tactic, and shows it the rival's units and buildings: `their.NAME` as NAME."""

    def __init__(
        self, choose: Callable[[str, Counts], Script], info: GameInfo, rules: Rules, observe: bool
    ) -> None:
        super().__init__((), info, rules, observe)
        self._choose = choose

    def _tactic(self, state: str, seen: Observation) -> Genes:
        names = sorted({name for things in self._info.rules_b.needs.values() for name in things})
        counts = {name: int(count) for name in names if (count := seen.get(f"their.{name}"))}
        chosen = self._choose(state, counts)
        self._reactions += map(_reaction_data, reactions_of(chosen))
        return opening_of(chosen)


def as_numbers(observation: Mapping[str, Any]) -> dict[str, float]:
    """Names in lower case. A flag is 0 or 1, `"phase": "late"` is `phase.late` at 1, and None is left out."""
    seen = {}
    for name, value in observation.items():
        if isinstance(value, str):
            seen[_folded(f"{name}.{value}")] = 1.0
        elif isinstance(value, _NUMBERS) and math.isfinite(value):
            seen[_folded(str(name))] = float(value)
        elif value is not None:
            raise InputError(
                f"the observation {quote(name)} should be a number, a flag or a word, not {quote(value)}"
            )
    return seen


_NUMBERS = (int, float, Real, np.bool_)  # the plain types first, since an abstract one is slow to check
_folded = lru_cache(_REMEMBERED)(fold)


@lru_cache(_REMEMBERED)
def _gene_data(gene: Gene) -> GeneData:
    return load_gene(gene_data(gene))


@lru_cache(_REMEMBERED)
def _reaction_data(reaction: Reaction) -> ReactionData:
    return load_reaction(reaction_data(reaction))
