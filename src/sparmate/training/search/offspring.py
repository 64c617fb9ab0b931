"""How the default method makes a child: an edit to a parent's opening or to its reactions, and then a tidying."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from random import Random

from sparmate.scripts.armies import with_unit
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.doctrine import doctrine
from sparmate.scripts.edits import insert_gene, operators_for, optional_knobs, reset_knobs
from sparmate.scripts.genes import Script, opening_of, reactions_of
from sparmate.scripts.operators import Operator, Parent
from sparmate.scripts.reaction_edits import ReactionEditor
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.tidying import tidy_opening, tidy_reactions
from sparmate.training.search.genome import apply_operator, unplayed
from sparmate.training.settings import SETTINGS


class Offspring:
    """Reactions are edited once there are `sightings`. A `blind` script has none, whatever its parents have."""

    def __init__(
        self,
        rules: Rules,
        operators: Mapping[Operator, float] | None,
        donors: Sequence[Script],
        *,
        blind: bool,
    ) -> None:
        self.rules, self.blind = rules, blind
        self.sightings = Sightings([], [])
        shares = operators or operators_for(rules)
        self._operators, self._shares = list(shares), list(shares.values())
        self._donors, self._own = donors, operators is None
        # A child has either its parent's opening or its reactions, so one half is tidy already.
        self._tidy_opening = cache(partial(tidy_opening, rules))
        self._tidy_reactions = cache(partial(tidy_reactions, rules, sees=not blind))
        self._sets_knobs = self._own and bool(optional_knobs(rules))

    def finish(self, script: Script) -> Script:
        reactions, units = self._tidy_reactions(() if self.blind else reactions_of(script))
        return self._tidy_opening(opening_of(script), units) + reactions

    def founders(self, count: int, unit: str | None, rng: Random) -> list[Script]:
        """Plain build orders. Once there are sightings, most come with a commander's first reactions."""
        scripts: list[Script] = []
        for opening in build_orders(self.rules, count, rng, unit):
            drafts = doctrine(self.rules, opening, self.sightings, rng) if self.sightings else []
            scripts.append(
                self.finish((*opening, *(one for one in drafts if rng.random() < SETTINGS.doctrine)))
            )
        return scripts

    def child(self, first: Parent, second: Parent, fired: Collection[int], rng: Random) -> Script:
        """`fired` are the first parent's reactions that came true in its games."""
        opening, reactions = first.script, first.reactions
        if self.rules.armies and self._own and rng.random() < SETTINGS.new_army:
            unit = rng.choice(self.rules.verbs[ATTACK].names)
            return self.finish(with_unit(self.rules, first.whole, unit))
        if self._sets_knobs and rng.random() < SETTINGS.knob_share:
            opening = reset_knobs(self.rules, opening, rng)
        elif self.sightings and rng.random() < SETTINGS.reaction_share:
            editor = ReactionEditor(self.rules, self.sightings, first.whole, self._donors, rng)
            reactions = editor.edited(fired, SETTINGS.max_reactions)
        elif not opening:  # the engine's defaults, with nothing to edit
            opening = insert_gene(self.rules, first, second, rng)
        else:
            second = unplayed(rng.choice(self._donors)) if self._donors else second
            (operator,) = rng.choices(self._operators, self._shares)
            opening = apply_operator(operator, self.rules, first, second if second.script else first, rng)
        return self.finish((*opening, *reactions))
