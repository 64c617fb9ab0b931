"""What a change of the rules did. The same scripts play both versions on the same seeds, and adapt to each."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import hypot, inf
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

import numpy as np

from sparmate.games.protocol import Match
from sparmate.runs.seeds import seed_at, seeds_at
from sparmate.scripts.genes import Script
from sparmate.training.balance import standards
from sparmate.training.balance.estimates import Estimate, Reading, estimate_of
from sparmate.training.balance.judgement import Flaw, Judgement, judgement_of
from sparmate.training.balance.leagues import examine
from sparmate.training.balance.measuring import Measure
from sparmate.training.balance.study import OTHER, Pool, Study
from sparmate.training.balance.subjects import Limit, Subject
from sparmate.training.balance.versions import Version
from sparmate.training.matches.outcomes import seated, seen_by

MOST_EXHIBITS = 6
EXHIBIT_GAMES = 6  # in which one is looked for that ends differently under the two versions


class Difference(NamedTuple):
    measure: Measure
    before: float
    after: float
    change: Estimate


class Exhibit(NamedTuple):
    """A match that shows why a strategy rose or fell."""

    script: Script
    rival: Script
    match: Match


class Shift(NamedTuple):
    """How the scripts with a subject fare against all the others, under two versions."""

    before: float
    after: float
    noise: float  # the standard error of the difference, if the rules played alike
    pair: tuple[Script, Script]  # one of them, and the rival against which it gained or lost the most


@dataclass(frozen=True)
class Comparison:
    before: Judgement
    after: Judgement
    differences: Sequence[Difference]  # beyond noise
    exhibits: dict[Subject, Exhibit]
    # The numbers that differ, old and new.
    edits: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def new_flaws(self) -> list[Flaw]:
        """A dominance that the old version was close to is new only if it is clearly past the line."""
        return [
            flaw
            for flaw in self.after.flaws_since(self.before)
            if flaw.kind != "dominant"
            or not self.before.leads(flaw.measure.subject, -standards.MENDED_MARGIN)
            or self.after.leads(flaw.measure.subject, standards.MENDED_MARGIN)
        ]


def compare(
    old: Version, new: Version, pools: Sequence[Pool], seed: int, matches: int, first: Sequence[Subject]
) -> tuple[Comparison, list[Pool]]:
    """Each pool starts a league of its own. Also gives their scripts, as they have adapted to the new version."""
    each = (matches - min(2 * MOST_EXHIBITS * EXHIBIT_GAMES, matches // 10)) // (2 * len(pools))
    samples, adapted, pairs = [], [], {}
    paired: dict[Measure, list[tuple[float, float, float]]] = defaultdict(list)
    for number, pool in enumerate(pools):
        own = seed_at(seed, "comparison", number)
        studies, (before, after) = examine([old, new], pool, own, each, first=first)
        samples.append((before.sample, after.sample))
        adapted.append(after.pool)
        for measure, was in before.sample.readings.items():
            if _is_compared(measure) and (now := after.sample.readings.get(measure)):
                paired[measure].append((was.value, now.value, max(was.noise, now.noise)))
        for subject in studies[1].subjects:
            if shift := shift_of(subject, *studies):
                paired[Measure("strength", subject)].append(shift[:3])
                pairs[subject] = shift.pair
    differences = _beyond_noise(paired, first)
    shifted = [one.measure.subject for one in differences if one.measure.kind == "strength"]
    shown = [one for one in shifted if one][: min(MOST_EXHIBITS, matches // (20 * EXHIBIT_GAMES))]
    comparison = Comparison(
        judgement_of(old.info, [one for one, _ in samples]),
        judgement_of(new.info, [one for _, one in samples]),
        differences,
        {subject: _exhibit(old, new, subject, *pairs[subject], seed) for subject in shown},
    )
    return comparison, adapted


def shift_of(subject: Subject, old: Study, new: Study, *, by_score: bool = False) -> Shift | None:
    """Only scripts that both versions have count. `by_score` also tells a narrow loss from a rout."""
    if subject not in old.subjects or old.factions != new.factions:
        return None
    own, theirs = subject.faction, OTHER[subject.faction]
    limit = Limit(subject, "with")
    using = {
        one
        for study in (old, new)
        for one, kept in zip(study.scripts(own), study.within(limit), strict=True)
        if kept
    }
    rows = [one for one in new.scripts(own) if one in using and one in old.scripts(own)]
    columns = [one for one in new.scripts(theirs) if one in old.scripts(theirs) and one not in using]
    if not (rows and columns):
        return None

    def places(study: Study) -> Any:
        ours, rivals = study.scripts(own), study.scripts(theirs)
        return np.ix_([ours.index(one) for one in rows], [rivals.index(one) for one in columns])

    before, after = (study.results(own, by_score=by_score)[places(study)] for study in (old, new))
    change = after - before
    if not (known := ~np.isnan(change)).any():
        return None
    row, column = np.unravel_index(np.nanargmax(change * np.sign(change[known].mean())), change.shape)
    # The changes themselves bound the noise, and so do the numbers of games. Which bound is closer depends on the game.
    variances = sum(0.25 / study.games(own)[places(study)][known] for study in (old, new))
    noise = float(np.sqrt(min((change[known] ** 2).sum(), np.sum(variances))) / known.sum())
    return Shift(float(before[known].mean()), float(after[known].mean()), noise, (rows[row], columns[column]))


def _is_compared(measure: Measure) -> bool:
    """Each figure that is asked about costs the others some certainty, so those that say the same are left out."""
    if measure.kind == "usage":
        return measure.subject is not None and measure.subject.kind != "unit"
    return measure.kind in ("spend", "faction", "seat") or (
        measure.kind in ("length", "timeouts") and not measure.map
    )


def _beyond_noise(
    paired: dict[Measure, list[tuple[float, float, float]]], first: Sequence[Subject]
) -> list[Difference]:
    """Three groups share the doubt: the strengths of what has changed, the other strengths, and all other figures.

    A strength is that of the same scripts, so under equal rules only the luck of matches could move it. That luck
    is known, which makes for a sharper test than the spread of a few leagues.
    """
    groups = {
        one: "other" if one.kind != "strength" else "changed" if one.subject in first else "same"
        for one in paired
    }
    sizes = Counter(groups.values())
    found = []
    for measure, readings in paired.items():
        before, after = fmean(one[0] for one in readings), fmean(one[1] for one in readings)
        change = estimate_of([Reading(now - was, noise) for was, now, noise in readings], (-inf, inf))
        least = (
            before * standards.LEAST_CHANGE_OF_LENGTH if measure.kind == "length" else standards.LEAST_CHANGE
        )
        if groups[measure] == "changed":
            least = standards.LEAST_CHANGE_OF_EDITED
        if len(readings) < standards.WITNESSES or abs(change.value) < least:
            continue
        questions = len(sizes) * sizes[groups[measure]]
        if measure.kind == "strength":
            luck = NormalDist(0, hypot(*(one[2] for one in readings)) / len(readings))
            doubt = 2 * luck.cdf(-abs(change.value)) * questions
            sure = doubt < 1 - standards.CONFIDENCE and change.differs_from(0)
        else:
            sure = change.differs_from(0, questions)
        if sure:
            found.append(Difference(measure, before, after, change))
    return sorted(
        found, key=lambda one: (one.measure.kind != "strength", one.measure.kind, -abs(one.change.value))
    )


def _exhibit(
    old: Version, new: Version, subject: Subject, script: Script, rival: Script, seed: int
) -> Exhibit:
    seeds = seeds_at(seed, "exhibit", count=EXHIBIT_GAMES)
    map = next((one for one in new.maps if one in old.maps), None)
    winners, matches = [], []
    for version in (old, new):
        own = version.maps[0] if map is None else map
        matches = [
            seated(Match(script, rival, own, n % 2, one), subject.faction) for n, one in enumerate(seeds)
        ]
        with version.spending(len(matches)):
            winners.append(
                [seen_by(result, subject.faction).winner for result in version.arena.play(matches)]
            )
    turned = (match for match, was, now in zip(matches, *winners, strict=True) if was != now)
    return Exhibit(script, rival, next(turned, matches[0]))
