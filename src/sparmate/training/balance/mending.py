"""The search for a small change of some numbers that mends a flaw, with a margin to spare."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import hypot
from typing import Literal, NamedTuple

import numpy as np

from sparmate.games.tunable import Tunable
from sparmate.runs.seeds import seed_at
from sparmate.training.balance import standards
from sparmate.training.balance.comparison import shift_of
from sparmate.training.balance.estimates import Estimate
from sparmate.training.balance.judgement import Flaw, Judgement, judge, judgement_of
from sparmate.training.balance.ladder import TOP, values_at
from sparmate.training.balance.leagues import examine, merged
from sparmate.training.balance.measuring import Measure, measure
from sparmate.training.balance.study import Pool, Study
from sparmate.training.balance.subjects import Limit, Subject
from sparmate.training.balance.versions import Version

Numbers = Mapping[str, float]

# Shares of the budget. The confirmations have what is left.
JUDGING, _LEANING, _TRIALS = 1 / 3, 0.025, 0.2
_MOST_TRIALS, _CONFIRMATIONS = 8, 3
_LEAGUES = 3  # in each trial
_LEAST_TRIAL = 50  # matches of each; with fewer, none would be left to measure anything
_CLIMB = (8, 18, 36, TOP)  # the rungs that are tried until one mends the flaw
_SPARE = 0.3  # further, while winners still use much of what dominated: a longer search may bring that back
_SWING = 20  # the rung at which a number's two directions are compared
_SIDES: tuple[Literal["faction", "seat"], ...] = ("faction", "seat")
_NEAR = 0.08  # to an even game; half of the way there counts too
_RUINED = 0.25  # a seat's edge that no other gain is worth; a smaller one is told, and can be tuned next
_CLEAR = 2.0  # standard errors, for a direction to count as known


class Trial(NamedTuple):
    numbers: Numbers
    figure: Estimate  # the flaw's
    usage: Estimate | None  # of its subject
    mends: bool


@dataclass
class Mending:
    before: Judgement
    tunable: Mapping[str, Tunable]  # the numbers that were named
    flaw: Flaw | None = None  # None: there was nothing to mend
    trials: list[Trial] = field(default_factory=list)
    confirmations: list[tuple[Numbers, Judgement]] = field(default_factory=list)
    proposal: Numbers = field(default_factory=dict)  # only one that fresh leagues have confirmed

    @property
    def after(self) -> Judgement | None:
        """Of the proposal."""
        return next((own for numbers, own in self.confirmations if numbers == self.proposal), None)


def named_by(keys: Sequence[str], subjects: Sequence[Subject]) -> list[Subject]:
    """Such as the archer, for `units.archer.gold` or `archer_cost`. The first name in a key counts."""

    def spaced(name: str) -> str:
        return f" {''.join(letter if letter.isalnum() else ' ' for letter in name.lower())} "

    named = set()
    for key in map(spaced, keys):
        places = {one: key.index(name) for one in subjects if (name := spaced(one.name)) in key}
        named |= {one for one, place in places.items() if place == min(places.values())}
    return [one for one in subjects if one in named]


def flaws_to_mend(judgement: Judgement, named: Sequence[Subject]) -> list[Flaw]:
    """The gravest of each kind, or only a dominance of what the keys name. A suspected flaw counts too."""
    figures, flaws = judgement.figures, judgement.flaws
    leading = [
        Flaw("dominant", Measure("sideline", one))
        for one in named
        if judgement.leads(one, -standards.CONFIRMED_MARGIN)
    ]
    tried = [Measure("with", one) for one in named if _is_unused(judgement, one)]
    unused = [Flaw("useless", one) for one in tried if one in figures]
    grave = [flaw for flaw in flaws if flaw.kind in ("dominant", "faction")]
    uneven = {
        kind: [Flaw(kind, Measure(kind))]
        if Measure(kind) in figures and abs(figures[Measure(kind)].value - 0.5) >= standards.LOPSIDED
        else []
        for kind in _SIDES
    }
    seats = [flaw for flaw in flaws if flaw.kind == "seat"]
    gravest: dict[str, Flaw] = {}
    for flaw in chain(grave, uneven["faction"], unused, seats, uneven["seat"]):
        gravest.setdefault(flaw.kind, flaw)
    return leading[:1] or list(gravest.values())


def _is_unused(judgement: Judgement, subject: Subject | None) -> bool:
    """Whether winners pass it over, and its best strategy loses to them or is no better for it."""
    won = judgement.figures.get(Measure("with", subject))
    gain = judgement.figures.get(Measure("gain", subject))
    return judgement.usage(subject) < standards.RARE and (
        not won
        or won.value < standards.NEARLY_WITH
        or (gain is not None and gain.value < standards.NEARLY_GAIN)
    )


class Mender:
    """`version_with` gives the rules with some numbers changed, or None if they are no legal rules."""

    def __init__(
        self,
        mending: Mending,
        flaw: Flaw,
        pools: Sequence[Pool],
        version_with: Callable[[Numbers], Version | None],
        seed: int,
        budget: int,
    ) -> None:
        self._mending, self.flaw, self._version_with = mending, flaw, version_with
        self._seed, self._budget = seed, budget
        self._first = self._latest = list(pools[:_LEAGUES])
        self._side = 1 if mending.before.figures[self.flaw.measure].value < 0.5 else -1  # towards health
        self._mended: dict[tuple[tuple[str, float], ...], bool] = {(): False}
        subject, kind = self.flaw.measure.subject, self.flaw.kind
        self._limits = [Limit(subject, "with" if kind == "useless" else "sideline")] if subject else []

    @cached_property
    def _leanings(self) -> dict[str, float]:
        return {key: self._leaning(key) for key in self._mending.tunable}

    @property
    def grip(self) -> float:
        """How clearly the numbers move this flaw, in standard errors."""
        return max(map(abs, self._leanings.values()))

    def search(self) -> tuple[dict[str, int], int] | None:
        """Each number's direction and a rung that mends the flaw, if there is one."""
        leanings = self._leanings
        clear = {key: lean for key, lean in leanings.items() if abs(lean) >= _CLEAR}
        felt = {key: lean for key, lean in leanings.items() if lean}
        directions = {key: 1 if lean > 0 else -1 for key, lean in (clear or felt or leanings).items()}
        tries = [directions] if clear else [directions, {key: -way for key, way in directions.items()}]
        for ways in tries:
            if (rung := self._lowest(ways, _CLIMB if clear else _CLIMB[1::2])) is not None:
                spare = _SPARE if self._still_leads(self._at(ways, rung)) else 0
                return ways, min(round(rung * (1 + spare)), TOP)
        return None

    def confirm(self, directions: Mapping[str, int], rung: int, matches: int) -> None:
        """Fresh leagues judge the value. If the flaw is still there, or the change went too far, another is tried."""
        mending, low, high = self._mending, 0, None
        for number in range(_CONFIRMATIONS):
            numbers = self._at(directions, rung)
            tried = [own for own, _ in mending.confirmations]
            if not numbers or numbers in tried or (version := self._version_with(numbers)) is None:
                break
            seed = seed_at(self._seed, "confirmation", number)
            share = matches // 2 if number + 1 < _CONFIRMATIONS else matches  # the first mostly decides
            # A judgement that measures nothing finds no flaw, and would confirm anything.
            if share < _LEAST_TRIAL:
                break
            judgement, _ = judge(version, seed, share, [merged(*self._latest)])
            matches -= share
            mending.confirmations.append((numbers, judgement))
            if self._remains(judgement):
                low = rung
            elif self._overshoots(judgement):
                high = rung
            else:
                mending.proposal, high = numbers, rung
                if not self._drives_out(judgement):
                    break
            rung = (low + high) // 2 if high else min(TOP, rung + max(3, rung // 3))
            while high is None and rung < TOP and self._at(directions, rung) == numbers:
                rung += 1

    def _still_leads(self, numbers: Numbers) -> bool:
        subject = self.flaw.measure.subject
        used = [
            trial.usage.value for trial in self._mending.trials if trial.numbers == numbers and trial.usage
        ]
        return self.flaw.kind == "dominant" and subject is not None and max(used, default=0) >= subject.most

    def _drives_out(self, judgement: Judgement) -> bool:
        """Such a value ends a dominance, but a smaller change would be better."""
        return (
            self.flaw.kind == "dominant" and judgement.usage(self.flaw.measure.subject) < standards.DRIVEN_OUT
        )

    def _at(self, directions: Mapping[str, int], rung: int) -> Numbers:
        """Where the rules forbid a rung's values, such as a range under the least range, the last legal ones."""
        ladder = (values_at(self._mending.tunable, directions, one) for one in range(rung, 0, -1))
        return next((numbers for numbers in ladder if self._version_with(numbers)), {})

    def _lowest(self, directions: Mapping[str, int], climb: Sequence[int]) -> int | None:
        low = 0
        for high in climb:
            if self._mends(self._at(directions, high)):
                break
            low = high
        else:  # the margin may be out of reach where the flaw's end is not; fresh leagues will tell
            farthest = self._at(directions, TOP)
            figures = [trial.figure.value for trial in self._mending.trials if trial.numbers == farthest]
            start = self._mending.before.figures[self.flaw.measure].value
            near = max(_NEAR, abs(0.5 - start) / 2)
            return TOP if figures and self._side * (0.5 - figures[0]) < near else None
        while high - low > max(1, high // 8) and len(self._mending.trials) < _MOST_TRIALS:
            middle = (low + high) // 2
            low, high = (low, middle) if self._mends(self._at(directions, middle)) else (middle, high)
        return high

    def _mends(self, numbers: Numbers) -> bool:
        """A trial: the strategies so far adapt to these values, on the same seeds as in every other trial."""
        if (key := tuple(numbers.items())) in self._mended:
            return self._mended[key]
        version = self._version_with(numbers)
        assert version
        each, findings = max(int(self._budget * _TRIALS) // (_MOST_TRIALS * _LEAGUES), _LEAST_TRIAL), []
        for number, pools in enumerate(zip(self._first, self._latest, strict=True)):
            own = seed_at(self._seed, "trial", number)
            findings += examine([version], merged(*pools), own, each, only=self._limits)[1]
        self._latest = [one.pool for one in findings]
        judgement = judgement_of(version.info, [one.sample for one in findings])
        self._mended[key] = mends = self._has_margin(judgement)
        if figure := judgement.figures.get(self.flaw.measure):
            usage = judgement.figures.get(Measure("usage", self.flaw.measure.subject))
            self._mending.trials.append(Trial(numbers, figure, usage, mends))
        return mends

    def _has_margin(self, judgement: Judgement) -> bool:
        figure, subject = judgement.figures.get(self.flaw.measure), self.flaw.measure.subject
        if figure is None:
            return False
        if self.flaw.kind == "dominant":
            return not judgement.leads(subject, -standards.MENDED_MARGIN)
        if self.flaw.kind == "useless":  # once winners use it, it can do no better than they do
            gain = judgement.figures.get(Measure("gain", subject))
            gains = gain is None or gain.value >= 0.5 + standards.LEAST_GAIN
            holds = figure.value >= standards.MENDED_WITH and gains
            return holds or judgement.usage(subject) >= standards.MENDED_USE
        return self._side * (figure.value - 0.5) >= -standards.MENDED_EDGE

    def _leaning(self, key: str) -> float:
        """In standard errors, how much better a higher value is than a lower one, for the scripts as they are."""
        studies, matches = [], int(self._budget * _LEANING) // (2 * len(self._mending.tunable))
        for direction in (-1, 1):
            version = self._version_with(self._at({key: direction}, _SWING))
            assert version
            version.arena.limit = version.arena.matches + max(matches, 20)
            study = Study(version.arena, version.maps, seed_at(self._seed, "leaning"), version.reactions)
            size = max(3, study.room(matches if self._limits else matches // 4))
            study.admit({faction: scripts[:size] for faction, scripts in merged(*self._first).items()})
            study.deepen(matches if self.flaw.kind != "seat" else 0)
            studies.append((study, version))
        if subject := self.flaw.measure.subject:
            shift = shift_of(subject, studies[0][0], studies[1][0], by_score=True)
            gain = (shift.after - shift.before) / (shift.noise + 1e-3) if shift else 0.0
            return gain if self.flaw.kind == "useless" else -gain
        if self.flaw.kind == "faction":
            change = np.nan_to_num(
                studies[1][0].results("a", by_score=True) - studies[0][0].results("a", by_score=True)
            )
            return self._side * float(change.mean() / (change.std() / change.size**0.5 + 1e-3))
        lower, higher = (
            measure(study, [], version.all_maps, 2 * study.arena.left).readings.get(self.flaw.measure)
            for study, version in studies
        )
        return (
            self._side * (higher.value - lower.value) / hypot(lower.noise, higher.noise)
            if lower and higher
            else 0.0
        )

    def _remains(self, judgement: Judgement) -> bool:
        """By the figure itself: a flaw that the leagues merely fail to prove is not mended."""
        figure, subject = judgement.figures.get(self.flaw.measure), self.flaw.measure.subject
        if self.flaw.kind == "dominant":
            return judgement.leads(subject, -standards.CONFIRMED_MARGIN)
        if self.flaw.kind == "useless":
            return _is_unused(judgement, subject)
        return figure is not None and self._side * (0.5 - figure.value) >= standards.LOPSIDED

    def _overshoots(self, judgement: Judgement) -> bool:
        figure = judgement.figures.get(self.flaw.measure)
        if self.flaw.kind in _SIDES and figure and abs(figure.value - 0.5) >= standards.LOPSIDED:
            return True
        new = judgement.flaws_since(self._mending.before)
        edges = [abs(judgement.figures[flaw.measure].value - 0.5) for flaw in new if flaw.kind == "seat"]
        return any(flaw.kind in ("dominant", "faction") for flaw in new) or max(edges, default=0) >= _RUINED
