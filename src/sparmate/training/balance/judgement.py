"""What several leagues say of one version of the rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from sparmate.games.protocol import GameInfo
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script
from sparmate.training.balance import standards
from sparmate.training.balance.estimates import Estimate, Reading, estimate_of
from sparmate.training.balance.leagues import Finding, examine, fresh_pool, league_count, merged
from sparmate.training.balance.measuring import Measure, Sample
from sparmate.training.balance.study import Pool
from sparmate.training.balance.subjects import Limit, Subject, subjects_of
from sparmate.training.balance.versions import Version

_LEAGUE_SHARE = 0.4  # of the matches, for the leagues in which nobody has a limit
_PLAYOFF = 0.45  # of the matches, for the flaws that the independent leagues leave in doubt
_PLAYOFF_LEAGUES = 3
_DOUBT = 0.15  # in use and in games won: from so near the line of a dominance, the play-off decides
_MUCH = 0.15  # of what winners use, which a dominance must exceed beyond doubt
_UNTRIED = 0.1  # among winners; under this, the play-off searches for a strategy with it

FlawKind = Literal["dominant", "faction", "seat", "useless"]


class Flaw(NamedTuple):
    kind: FlawKind
    measure: Measure  # the figure that shows it


@dataclass(frozen=True)
class Judgement:
    info: GameInfo
    figures: Mapping[Measure, Estimate]
    lengths: Sequence[int]
    examples: Mapping[Subject, Script]  # the best script with each subject
    leagues: int
    searched: Counter[Limit]  # the matches that went into each
    of_use: Collection[Subject | None]  # one of the leagues found a strategy with it that holds its own

    @property
    def flaws(self) -> list[Flaw]:
        """The gravest first."""
        asked = [measure for measure, figure in self.figures.items() if figure.leagues >= standards.WITNESSES]
        leaders = sorted(
            (one for one in asked if one.kind == "sideline"), key=lambda one: self.figures[one].value
        )
        tried = [one for kind in ("gain", "with") for one in asked if one.kind == kind]
        useless = {one.subject: Flaw("useless", one) for one in tried if self._useless(one)}
        return [
            *(Flaw("dominant", one) for one in leaders if self._dominates(one)),
            *(
                Flaw("faction", one)
                for one in self._lopsided([one for one in asked if one.kind == "faction"])
            ),
            *(Flaw("seat", one) for one in self._lopsided([one for one in asked if one.kind == "seat"])),
            *useless.values(),
        ]

    @property
    def suspects(self) -> list[Subject]:
        """What is at the line of a dominance, or past it but not beyond noise."""
        named = {flaw.measure.subject for flaw in self.flaws}
        asked = [one.subject for one in self.shown if one.kind == "sideline" and one.subject not in named]
        return [one for one in asked if one and self.leads(one, -standards.CONFIRMED_MARGIN)]

    @property
    def neglected(self) -> list[Subject]:
        """What winners seldom use, though it was not shown to be useless."""
        named = {flaw.measure.subject for flaw in self.flaws}
        used = {one.subject: figure for one, figure in self.shown.items() if one.kind == "usage"}
        return [
            one for one, figure in used.items() if one and one not in named and figure.value < standards.RARE
        ]

    @property
    def shown(self) -> dict[Measure, Estimate]:
        """The figures worth printing: those that enough leagues measured, and none twice."""
        by_map = {(one._replace(map=None), figure) for one, figure in self.figures.items() if one.map}
        return {
            one: figure
            for one, figure in self.figures.items()
            if figure.leagues >= standards.WITNESSES and (one, figure) not in by_map
        }

    def flaws_since(self, before: "Judgement") -> list[Flaw]:
        """One that the older rules came close to is not new: a little noise would raise the alarm."""
        new = []
        for flaw in self.flaws:
            was, now = before.figures.get(flaw.measure), self.figures[flaw.measure]
            side = 1 if now.value > 0.5 else -1
            worse = was is None or side * (now.value - was.value) >= standards.LEAST_CHANGE
            grown = self.usage(flaw.measure.subject) - before.usage(flaw.measure.subject)
            turned = was is not None and side * (was.value - 0.5) < 0  # the edge has gone to the other side
            if (turned or flaw not in before.flaws) and (worse or grown >= standards.LEAST_CHANGE):
                new.append(flaw)
        return new

    def usage(self, subject: Subject | None) -> float:
        figure = self.figures.get(Measure("usage", subject))
        return figure.value if figure else 0.0

    def leads(self, subject: Subject | None, margin: float = 0.0) -> bool:
        """Whether its figures are past the line of a dominance by a margin. A negative one asks if they are near."""
        held = self.figures.get(Measure("sideline", subject))
        return held is not None and is_dominant(subject, self.usage(subject) - margin, held.value + margin)

    def _dominates(self, measure: Measure) -> bool:
        subject, held = measure.subject, self.figures[measure]
        used = self.figures.get(measure._replace(kind="usage"))
        if not (subject and used and is_dominant(subject, used.value, held.value)):
            return False
        crowding = subject.kind == "unit" and used.is_above(standards.FIELDED[1])
        return crowding or (used.is_above(_MUCH) and held.is_below(0.5))

    def _useless(self, measure: Measure) -> bool:
        subject, won = measure.subject, self.figures[measure]
        if not subject or self.searched[Limit(subject, "with")] < standards.LEAST_SEARCH[subject.kind]:
            return False
        if self.usage(subject) >= standards.RARE:
            return False
        if measure.kind == "gain":
            return won.is_below(0.5 + standards.LEAST_GAIN)
        return subject not in self.of_use and won.value < standards.OUTCLASSED and won.is_below(0.5)

    def _lopsided(self, measures: Sequence[Measure]) -> list[Measure]:
        """Where single maps show it, they are named in place of all maps together."""
        found = [
            one
            for one in measures
            if abs(self.figures[one].value - 0.5) >= standards.LOPSIDED
            and self.figures[one].differs_from(0.5, 1 if one.map is None and not one.seat else len(measures))
        ]
        return [one for one in found if one.map is not None] or found


def is_dominant(subject: Subject | None, usage: float, held: float) -> bool:
    """`held` is the share won by a player who keeps the subject to a sideline, against one who knows that."""
    if subject is None or usage < subject.most:
        return False
    if subject.kind != "unit":
        return held < standards.HELD_DOWN
    return held < float(np.interp(usage, standards.FIELDED, standards.HELD_AT))


def judge(
    version: Version, seed: int, matches: int, known: Sequence[Pool] = ()
) -> tuple[Judgement, list[Pool]]:
    """From leagues that share nothing, and a play-off for what they leave in doubt. Also gives each league's scripts.

    One league may miss a strategy, or the answer to one, that another has found. So each league of the play-off begins
    with the best scripts so far, and with those that are `known` from elsewhere.
    """
    count, last = league_count(matches), version.arena.matches + matches
    each, first = int(matches * (1 - _PLAYOFF)) // count, []
    for number in range(count):
        own, end = seed_at(seed, "league", number), version.arena.matches + each
        pool = fresh_pool(version, own, int(each * _LEAGUE_SHARE))
        first += examine([version], pool, own, end - version.arena.matches)[1]
    pools, samples = [one.pool for one in first], [one.sample for one in first]
    judgement = judgement_of(version.info, samples)
    if not (doubts := _doubts(judgement)) and not judgement.info.rival_rules:
        return judgement, pools
    each, later = (last - version.arena.matches) // _PLAYOFF_LEAGUES, list[Finding]()
    for number in range(_PLAYOFF_LEAGUES):
        pool = merged(*(one.pool for one in later[-1:]), *pools[number:], *pools[:number], *known)
        later += examine([version], pool, seed_at(seed, "play-off", number), each, only=doubts)[1]
        arisen = [
            one for one in _doubts(judgement_of(version.info, [later[-1].sample])) if one.way == "sideline"
        ]
        doubts = list(dict.fromkeys([*arisen, *doubts]))
    pools[:_PLAYOFF_LEAGUES] = [one.pool for one in later]
    return joined(version.info, samples, [one.sample for one in later]), pools


def joined(info: GameInfo, independent: Sequence[Sample], play_off: Sequence[Sample]) -> Judgement:
    """Where both see the same dominance, all leagues count. Where they differ on one, the play-off knows better.

    Without any, the play-off only answers what it was asked, and the shares keep their independent intervals.
    """
    first, later, both = (
        judgement_of(info, one) for one in (independent, play_off, [*independent, *play_off])
    )
    was, now = ({one for one in subjects_of(info) if own.leads(one)} for own in (first, later))
    if now and now == was:
        return both
    figures = {
        measure: figure
        for measure, figure in later.figures.items()
        if was != now
        or (measure.kind in ("with", "gain", "sideline") and figure.leagues >= standards.WITNESSES)
    }
    edges = {
        measure: figure for measure, figure in both.figures.items() if measure.kind in ("faction", "seat")
    }
    retried = {measure.subject for measure in figures if measure.kind == "with"}
    return replace(
        both,
        figures={**first.figures, **figures, **edges},
        lengths=(first if was == now else later).lengths,
        of_use={*first.of_use} - retried | {*later.of_use},
    )


def _doubts(judgement: Judgement) -> list[Limit]:
    """The clearest cases come first, since the matches may not reach all."""
    subjects = sorted(subjects_of(judgement.info), key=judgement.usage)
    return [
        *(Limit(one, "sideline") for one in subjects[::-1] if judgement.leads(one, -_DOUBT)),
        *(Limit(one, "with") for one in subjects if judgement.usage(one) < _UNTRIED),
    ]


def judgement_of(info: GameInfo, samples: Sequence[Sample]) -> Judgement:
    readings: dict[Measure, list[Reading]] = defaultdict(list)
    examples: dict[Subject, tuple[float, Script]] = {}
    for sample in samples:
        for measure, reading in sample.readings.items():
            readings[measure].append(reading)
        for subject, example in sample.examples.items():
            examples[subject] = max(examples.get(subject, example), example, key=lambda one: one[0])
    longest = info.end_cycle or inf
    of_use = {
        measure.subject
        for measure, own in readings.items()
        if measure.kind == "with" and any(reading.value >= 0.5 for reading in own)
    }
    return Judgement(
        info,
        {
            one: estimate_of(own, (0.0, longest if one.kind == "length" else 1.0))
            for one, own in readings.items()
        },
        [length for sample in samples for length in sample.lengths],
        {subject: script for subject, (_, script) in examples.items()},
        len(samples),
        sum((Counter(sample.searched) for sample in samples), Counter()),
        of_use,
    )
