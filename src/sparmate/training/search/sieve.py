"""The search for a script that nearly always beats some rivals, where luck decides much of any one game.

A race needs a child to repeat its parent's games, but in an engine such as microRTS any change makes another game. So
no single script is judged here. A whole generation plays, a loser drops out, and the next generation is drawn around
the mean of those that lasted (the cross-entropy method). Each game so says a little about every number.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from statistics import fmean, pstdev

from numpy.random import Generator

from sparmate.games.protocol import GameInfo, Match, Result
from sparmate.scripts.edits import optional_knobs
from sparmate.scripts.genes import Gene, Item, Script, opening_of, reactions_of
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random, unplayed
from sparmate.training.search.offspring import Offspring
from sparmate.training.search.racing import Batches, shaped_reward, sightings_of
from sparmate.training.search.steps import is_count, number_at, steps_of
from sparmate.training.settings import SETTINGS

Slot = tuple[str, str, int]
"""Where a number stands in an opening: its verb, its unit if any, and how many such came before."""


@dataclass(eq=False)
class Fixture:
    """A rival on its map, met from one seat."""

    rival: Rival
    seat: int
    lost: float = 0.5  # the share of the latest games
    cycles: float = 0.0  # their length; 0 before the first, and where the game doesn't say
    due: float = 0.0

    @property
    def worth(self) -> float:
        """Games that are always won sift nothing, and those that are always lost little."""
        return SETTINGS.easy_rival + self.lost * (SETTINGS.hopeless_rival - self.lost)

    def note(self, results: Sequence[Result]) -> None:
        self.lost = (self.lost + fmean(result.winner != "a" for result in results)) / 2
        self.cycles = fmean(result.cycles for result in results)


class Sieve:
    """Each rival must have its own map. `start` are the best scripts so far."""

    def __init__(
        self,
        info: GameInfo,
        rivals: Sequence[Rival],
        start: Sequence[Script],
        breeding: Breeding,
        rng: Generator,
    ) -> None:
        self.generations = 0
        self._info, self._rules, self._breeding = info, info.rules, breeding
        self._rng = quick_random(rng)
        blind = not breeding.reactions or info.look_period is None
        self._offspring = Offspring(info.rules, breeding.operators, [*start, *breeding.cases], blind=blind)
        self._start = start
        self._parents: list[Script] = []  # the best first
        self._widths: dict[Slot, float] = {}  # in steps
        self._fixtures = [Fixture(rival, seat) for rival in rivals for seat in range(2)]
        self._rng.shuffle(self._fixtures)

    def centre(self) -> Script:
        """The parents' commonest script but for its numbers, with the mean of each."""
        shapes = Counter(map(_shape_of, self._parents))
        script = max(self._parents, key=lambda one: shapes[_shape_of(one)])
        means = self._means(script)
        return self._offspring.finish(self._moved(script, lambda slot, _: means[slot]))

    def generation(self) -> Batches:
        """Plays until few are left, who become the parents."""
        left = self._children() if self._parents else self._founders()
        leads, dropped = dict.fromkeys(left, 0.0), list[Script]()
        while len(left) > SETTINGS.sieve_parents or not dropped:
            self._rng.shuffle(left)
            count = max(1, len(left) // SETTINGS.sieve_group)
            groups = [(self._next_fixture(), left[place::count]) for place in range(count)]
            watched = not dropped and not self._offspring.blind
            results = yield [match for group in groups for match in self._matches(*group, watched)]
            if watched:
                self._offspring.sightings = sightings_of([one for one in results if one.a.looks])
            played, beaten = iter(results), set[Script]()
            for fixture, scripts in groups:
                own = list(islice(played, len(scripts)))
                fixture.note(own)
                rewards = list(map(self._reward, scripts, own))
                for script, reward, result in zip(scripts, rewards, own, strict=True):
                    leads[script] += reward - fmean(rewards)
                    if result.winner != "a" and any(other.winner == "a" for other in own):
                        beaten.add(script)
            left.sort(key=lambda script: (script in beaten, -leads[script]))
            kept = min(len(left) - len(beaten), int(len(left) * SETTINGS.sieve_survivors))
            left, dropped = left[:kept], left[kept:] + dropped
        self._learn([*left, *dropped][: SETTINGS.sieve_parents])
        self.generations += 1

    def _next_fixture(self) -> Fixture:
        """They take turns by their worth, and those with short games come more often."""
        usual = fmean([one.cycles for one in self._fixtures if one.cycles] or [1])
        weights = [one.worth / sqrt(one.cycles or usual) for one in self._fixtures]
        for fixture, weight in zip(self._fixtures, weights, strict=True):
            fixture.due += weight / sum(weights)
        fixture = max(self._fixtures, key=lambda one: one.due)
        fixture.due -= 1
        return fixture

    def _matches(self, fixture: Fixture, scripts: Sequence[Script], watched: bool) -> list[Match]:
        """One seed for the group, so that its scripts differ by their merit as far as the game allows."""
        seed = self._rng.getrandbits(31)
        matches = [fixture.rival.match(one, (), fixture.seat, seed)._replace(focus="a") for one in scripts]
        return [matches[0]._replace(observe=watched), *matches[1:]]

    def _reward(self, script: Script, result: Result) -> float:
        """A draw counts as a loss, or the search would settle for the stalemates that a hard map offers."""
        decided = result._replace(winner=result.winner or "b")
        return shaped_reward(script, decided, self._breeding.shaping, self._info)

    def _founders(self) -> list[Script]:
        """Some of the starting scripts, and many plain build orders. Their numbers are spread widely."""
        rules, rng = self._rules, self._rng

        def near(slot: Slot, own: float) -> float:
            return rng.gauss(own, self._widest(slot))

        def anywhere(slot: Slot, own: float) -> float:
            keeps = is_count(rules, slot[0]) or rng.random() < SETTINGS.sieve_defaults
            return near(slot, own) if keeps else rng.random() / SETTINGS.knob_step

        count = min(SETTINGS.sieve_founders, max(self._info.budget // SETTINGS.matches_per_founder, 4))
        plain = self._offspring.founders(count, self._breeding.unit, rng)
        known = map(self._edited, rng.choices(self._start or plain, k=SETTINGS.sieve_scripts // 2))
        return self._distinct(
            [*(self._moved(one, near) for one in known), *(self._moved(one, anywhere) for one in plain)]
        )

    def _children(self) -> list[Script]:
        parents = self._rng.choices(self._parents, k=SETTINGS.sieve_scripts)
        return self._distinct([self._edited(self._scattered(parent)) for parent in parents])

    def _scattered(self, parent: Script) -> Script:
        """Its numbers go halfway to the mean, and scatter as widely again as the parents' do."""
        means = self._means(parent)
        return self._moved(
            parent,
            lambda slot, own: self._rng.gauss((means[slot] + own) / 2, self._widths[slot] * sqrt(0.75)),
        )

    def _means(self, script: Script) -> dict[Slot, float]:
        """Over the parents with the same forces, since what suits a rush may ruin a siege."""
        kin = [one for one in self._parents if self._forces(one) == self._forces(script)]
        return {slot: fmean(own) for slot, own in self._by_slot(kin).items()}

    def _forces(self, script: Script) -> set[tuple[str, str]]:
        genes = [gene for gene in opening_of(script) if self._rules.verbs[gene.verb].kind == "combat"]
        return {(gene.verb, item.name) for gene in genes for item in gene.items}

    def _distinct(self, scripts: Sequence[Script]) -> list[Script]:
        return list(dict.fromkeys(map(self._offspring.finish, scripts)))

    def _edited(self, script: Script) -> Script:
        if self._rng.random() >= SETTINGS.sieve_edits:
            return script
        parent = unplayed(script)
        return self._offspring.child(parent, parent, range(len(parent.reactions)), self._rng)

    def _learn(self, parents: list[Script]) -> None:
        self._parents = parents
        for slot, own in self._by_slot(parents).items():
            before = self._widths.get(slot, self._widest(slot))
            weight = SETTINGS.sieve_rate * sqrt(len(own) / len(parents))
            self._widths[slot] = max(before + weight * (pstdev(own) - before), SETTINGS.narrowest)

    def _by_slot(self, scripts: Sequence[Script]) -> dict[Slot, list[float]]:
        found = defaultdict[Slot, list[float]](list)
        for script in scripts:
            for _, numbers in self._numbers(script):
                for slot, steps in numbers:
                    found[slot].append(steps)
        return found

    def _widest(self, slot: Slot) -> float:
        return SETTINGS.widest_count if is_count(self._rules, slot[0]) else SETTINGS.widest_knob

    def _moved(self, script: Script, move: Callable[[Slot, float], float]) -> Script:
        """`move` is given each number of the opening in steps, and gives the new one."""
        genes = []
        for gene, numbers in self._numbers(script):
            items = [
                Item(slot[1], number_at(self._rules, gene.verb, move(slot, own))) for slot, own in numbers
            ]
            genes.append(Gene(gene.verb, tuple(items)) if items else gene)
        return (*genes, *reactions_of(script))

    def _numbers(self, script: Script) -> Iterator[tuple[Gene, list[tuple[Slot, float]]]]:
        """The opening's genes with their numbers. A knob that it leaves to the engine gets a gene too."""
        rules, opening, before = self._rules, opening_of(script), Counter[tuple[str, str]]()
        unset = [word for word in optional_knobs(rules) if all(gene.verb != word for gene in opening)]
        defaults = [
            Gene(word, (Item("", default),))
            for word in unset
            if rules.verbs[word].legal and isinstance(default := rules.verbs[word].default, int | float)
        ]
        for gene in (*defaults, *opening):
            numbers = []
            for name, number in gene.items if rules.verbs[gene.verb].legal else ():
                slot = (gene.verb, name, before[gene.verb, name])
                numbers.append((slot, steps_of(rules, gene.verb, number or 0)))
                before[gene.verb, name] += 1
            yield gene, numbers


def _shape_of(script: Script) -> object:
    """Its genes with a name, in order, and its reactions."""
    named = [(gene.verb, item.name) for gene in opening_of(script) for item in gene.items if item.name]
    return tuple(named), reactions_of(script)
