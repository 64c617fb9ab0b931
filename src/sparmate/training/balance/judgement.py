"""What several leagues say of one version of the rules."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from sparmate.games.protocol import GameInfo
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script
from sparmate.training.balance import standards
from sparmate.training.balance.estimates import Estimate, Reading, estimate_of
from sparmate.training.balance.leagues import examine, fresh_pool, league_count
from sparmate.training.balance.measuring import Measure, Sample
from sparmate.training.balance.study import Pool
from sparmate.training.balance.subjects import Limit, Subject
from sparmate.training.balance.versions import Version

_LEAGUE_SHARE = 0.4  # of the matches, for the leagues in which nobody has a limit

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
    unproven: Collection[Subject | None]  # too little searched for, or of use in one of the leagues

    @property
    def flaws(self) -> list[Flaw]:
        """The gravest first."""
        asked = [measure for measure, figure in self.figures.items() if figure.leagues >= standards.WITNESSES]
        leaders = sorted(
            (one for one in asked if one.kind == "sideline"), key=lambda one: self.figures[one].value
        )
        return [
            *(Flaw("dominant", one) for one in leaders if self._dominates(one)),
            *(
                Flaw("faction", one)
                for one in self._lopsided([one for one in asked if one.kind == "faction"])
            ),
            *(Flaw("seat", one) for one in self._lopsided([one for one in asked if one.kind == "seat"])),
            *(Flaw("useless", one) for one in asked if one.kind == "with" and self._useless(one)),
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

    def usage(self, subject: Subject | None) -> float:
        figure = self.figures.get(Measure("usage", subject))
        return figure.value if figure else 0.0

    def _dominates(self, measure: Measure) -> bool:
        subject, held = measure.subject, self.figures[measure]
        used = self.figures.get(measure._replace(kind="usage"))
        if not (subject and used and is_dominant(subject, used.value, held.value)):
            return False
        crowding = subject.kind == "unit" and used.is_above(standards.MOST["unit"])
        return crowding or (used.is_above(standards.SIDELINE) and held.is_below(0.5))

    def _useless(self, measure: Measure) -> bool:
        won = self.figures[measure]
        rare = self.usage(measure.subject) < standards.RARE and measure.subject not in self.unproven
        return rare and won.value < standards.OUTCLASSED and won.is_below(0.5)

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
    if subject is None or (excess := usage - standards.MOST[subject.kind]) < 0:
        return False
    return held < standards.HELD_DOWN + (standards.SLOPE * excess if subject.kind == "unit" else 0)


def judge(
    version: Version, seed: int, matches: int, first: Sequence[Subject] = ()
) -> tuple[Judgement, list[Pool]]:
    """From leagues that share nothing. Also gives each league's scripts."""
    count = league_count(matches)
    findings = []
    for number in range(count):
        own, end = seed_at(seed, "league", number), version.arena.matches + matches // count
        pool = fresh_pool(version, own, int(matches // count * _LEAGUE_SHARE))
        findings += examine([version], pool, own, end - version.arena.matches, first=first)[1]
    return judgement_of(version.info, [one.sample for one in findings]), [one.pool for one in findings]


def judgement_of(info: GameInfo, samples: Sequence[Sample]) -> Judgement:
    readings: dict[Measure, list[Reading]] = defaultdict(list)
    examples: dict[Subject, tuple[float, Script]] = {}
    for sample in samples:
        for measure, reading in sample.readings.items():
            readings[measure].append(reading)
        for subject, example in sample.examples.items():
            examples[subject] = max(examples.get(subject, example), example, key=lambda one: one[0])
    longest = info.end_cycle or inf
    unproven = {
        subject
        for (kind, subject, *_), own in readings.items()
        if kind == "with"
        and subject
        and (
            sum(sample.searched.get(Limit(subject, "with"), 0) for sample in samples)
            < standards.LEAST_SEARCH[subject.kind]
            or any(reading.value >= 0.5 for reading in own)
        )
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
        unproven,
    )
