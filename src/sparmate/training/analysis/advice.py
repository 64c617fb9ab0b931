"""Advice: the few single edits to a script that help it most, found by successive halving."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from sparmate.runs.seeds import generator_at, seeds_at
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import (
    MAX_REACTIONS,
    Gene,
    Item,
    Reaction,
    Script,
    opening_of,
    reactions_of,
    setting,
)
from sparmate.scripts.reaction_edits import ReactionEditor
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import army_ordered, fitness_of, reward_of
from sparmate.training.rivals import Rival
from sparmate.training.search.counters import try_out_all
from sparmate.training.search.genome import quick_random
from sparmate.training.search.racing import sightings_of
from sparmate.training.search.style import Style
from sparmate.training.settings import SETTINGS

_HEATS = 4  # each keeps a third of the edits, for twice the games
_SMALLEST_GAIN = 0.02  # in reward, on fresh seeds
_STYLE_SLIP = 0.1  # how much less like the player an edit may make the script
_MAX_TEST_GAMES = 200
_NEW_REACTIONS, _VARIATIONS = 80, 10  # drawn for a script, and for each reaction that it has


class Edit(NamedTuple):
    """One line added before place `at`, or the line there changed or removed."""

    at: int
    old: Gene | Reaction | None
    new: Gene | Reaction | None

    def applied(self, script: Script) -> Script:
        return script[: self.at] + ((self.new,) if self.new else ()) + script[self.at + bool(self.old) :]


class Standing(NamedTuple):
    """How a script did on fresh seeds."""

    win_rate: float
    fitness: float  # Eq. 1
    reward: float
    likeness: float  # to the style
    activated: int
    games: int


class Adviser:
    def __init__(
        self,
        arena: Arena,
        rivals: Sequence[Rival],
        maps: Sequence[str],
        style: Style,
        seed: int,
        reactions: bool,
    ):
        self._reactions = reactions and arena.game.info.look_period is not None
        self._arena, self._rivals, self._maps, self._style, self._seed = arena, rivals, maps, style, seed
        self._games = min(_MAX_TEST_GAMES, max(2, arena.left // 40 * 2))

    def measure(self, script: Script) -> Standing:
        """Every script is measured on the same seeds, which took no part in finding it."""
        return self._standings([script], seeds_at(self._seed, "fresh", count=self._games))[0]

    def improve(self, script: Script, now: Standing, most: int) -> Iterator[tuple[Edit, Standing]]:
        """Up to `most` edits, each on top of the last. It stops at the first that doesn't help on fresh seeds."""
        floor = now.likeness - _STYLE_SLIP
        for step in range(most):
            matches = self._arena.left // (most - step) - self._games
            if now.win_rate == 1 or not (edit := self._best_edit(script, now, floor, step, matches)):
                return
            after = self.measure(edit.applied(script))
            if after.reward < now.reward + _SMALLEST_GAIN or after.win_rate < now.win_rate:
                return
            script, now = edit.applied(script), after
            yield edit, after

    def _best_edit(self, script: Script, now: Standing, floor: float, step: int, matches: int) -> Edit | None:
        tried = [*edits_of(self._style.rules, script, now.activated), *self._reaction_edits(script, step)]
        edits = list({edit.applied(script): edit for edit in tried}.values())
        games = 2 * len(self._rivals)
        affordable = int(matches / (games * sum((2 / 3) ** heat for heat in range(_HEATS))))
        order = generator_at(self._seed, "edits", step).permutation(len(edits))[: max(0, affordable)]
        edits = [edits[place] for place in sorted(order)]
        for heat in range(_HEATS):
            if len(edits) * games > self._arena.left - self._games:
                break
            seeds = seeds_at(self._seed, "advice", step, heat, count=games)
            found = zip(edits, self._standings([edit.applied(script) for edit in edits], seeds), strict=True)
            ranked = sorted((pair for pair in found if pair[1].likeness >= floor), key=lambda p: -p[1].reward)
            edits, games = [edit for edit, _ in ranked[: -(-len(ranked) // 3)]], 2 * games
        return edits[0] if edits else None

    def _reaction_edits(self, script: Script, step: int) -> Iterator[Edit]:
        """Their thresholds come from what the script saw in a few games."""
        games = 2 * SETTINGS.observed_games
        if not self._reactions or self._arena.left < self._games + 4 * games:
            return
        seeds = seeds_at(self._seed, "looks", step, count=games)
        (results,) = try_out_all(self._arena, [script], self._rivals, self._maps, seeds, observe=True)
        if not (sightings := sightings_of(results)):
            return
        rng = quick_random(generator_at(self._seed, "reactions", step))
        editor, first = ReactionEditor(self._style.rules, sightings, script, (), rng), len(opening_of(script))
        if len(script) - first < MAX_REACTIONS:
            yield from (Edit(first, None, editor.new()) for _ in range(_NEW_REACTIONS))
        for at, reaction in enumerate(reactions_of(script), first):
            variations = {editor.varied(reaction): None for _ in range(_VARIATIONS)}
            yield from (Edit(at, reaction, new) for new in (None, *variations) if new != reaction)

    def _standings(self, scripts: Sequence[Script], seeds: Sequence[int]) -> list[Standing]:
        end_cycle = self._arena.game.info.end_cycle
        played = try_out_all(self._arena, scripts, self._rivals, self._maps, seeds)
        return [
            Standing(
                fmean(result.winner == "a" for result in results),
                fmean(map(fitness_of, results)),
                fmean(reward_of(result, end_cycle) for result in results),
                fmean(self._style(script, result.a) for result in results),
                max(result.a.activated or len(opening_of(script)) for result in results),
                len(results),
            )
            for script, results in zip(scripts, played, strict=True)
        ]


def edits_of(rules: Rules, script: Script, activated: int) -> Iterator[Edit]:
    """The legal single edits among the genes that run. Forces are made only of units that the script has."""
    script = opening_of(script)
    units, state = list(army_ordered(script, rules)), rules.start
    for at in range(min(activated, len(script)) + 1):
        old = script[at] if at < min(activated, len(script)) else None
        edits = [Edit(at, None, gene) for gene in _new_genes(rules, state, units)]
        if old:
            edits += [Edit(at, old, gene) for gene in (None, *_variations(rules, state, old))]
            state = rules.after(state, old)
        for edit in edits:
            if (
                (child := opening_of(edit.applied(script)))
                and child != script
                and repair(rules, child) == child
            ):
                yield edit


def _new_genes(rules: Rules, state: str, units: Sequence[str]) -> Iterator[Gene]:
    for word, names in rules.options[state].items():
        verb = rules.verbs[word]
        if verb.kind == "combat":
            names = tuple(name for name in names if name in units or (name == names[0] and not units))
            if not names:
                continue
        if verb.knob == "order":
            yield from (Gene(word, tuple(map(Item, names[at:] + names[:at]))) for at in range(len(names)))
            continue
        positions = (0.5,) if word == ATTACK else (0.25, 0.5, 0.75)
        numbers = [verb.number_at(position) for position in positions] if verb.usual else [None]
        yield from (Gene(word, (Item(name, number),)) for name in names or ("",) for number in numbers)


def _variations(rules: Rules, state: str, gene: Gene) -> Iterator[Gene]:
    verb = rules.verbs[gene.verb]
    if verb.knob == "order":  # each name moved to the front
        items = gene.items
        yield from (
            Gene(gene.verb, (items[at], *items[:at], *items[at + 1 :])) for at in range(1, len(items))
        )
        return
    if verb.knob in ("decimal", "numbers"):
        here = verb.position_of(gene.items[0].number or 0)
        yield from (
            setting(gene.verb, verb.number_at(here + step)) for step in (-0.4, -0.2, -0.1, 0.1, 0.2, 0.4)
        )
        return
    if verb.legal is None:
        yield from (Gene(gene.verb, (Item(name),)) for name in rules.options[state][gene.verb])
        return
    for index, (name, number) in enumerate(gene.items):
        now = number or 0
        for other in sorted(
            {now // 2, now - 2, now - 1, now + 1, now + 2, now + 4, now * 3 // 2, 2 * now, 3 * now}
        ):
            changed = Item(name, min(max(other, verb.legal.low), verb.legal.high))
            yield Gene(gene.verb, (*gene.items[:index], changed, *gene.items[index + 1 :]))
