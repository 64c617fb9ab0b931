"""What `paper akads` found, beside the paper's Table 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Series

SINGLE, EVOLVED = "single actions", "evolved"
PRINTED, OURS = "evolved, Eq. 2 as printed", "evolved, Sparmate's learner"
UNSEEN = 4


class Row(NamedTuple):
    """A line of Table 2."""

    tests: int
    turning_point: float | None  # the mean, over the series that have one
    without: int  # series with no turning point
    won: float  # of 100 games


# The paper's rows, in the order SBLA, LBLA, SR, KR, then its four unseen scripts from the best down.
PUBLISHED = {
    SINGLE: [Row(11, 19, 0, 72), Row(11, 24, 0, 66), Row(10, None, 10, 27), Row(10, None, 10, 10)],
    EVOLVED: [
        *(Row(11, 10, 0, 85), Row(11, 11, 0, 76), Row(21, 51, 0, 29), Row(10, None, 10, 13)),
        *(Row(10, 83, 5, 27), Row(10, 19, 0, 61), Row(10, 12, 0, 84), Row(10, 20, 0, 73)),
    ],
}


@dataclass(frozen=True)
class Akads:
    """The outcome of `paper_akads`."""

    report: Path
    seed: int
    matches: int
    rivals: list[str]  # the static four, then the unseen four
    tournament: dict[str, float]  # each script of the field and its share of wins, best first
    tactics: dict[str, int]  # the size of each knowledge base
    series: dict[str, list[list[Series]]]  # for each variant and rival

    def rows(self, variant: str) -> list[Row]:
        return [_row(runs) for runs in self.series[variant]]

    def published(self, variant: str) -> list[Row | None]:
        rows = PUBLISHED.get(variant, [])
        return [*rows, *[None] * (len(self.rivals) - len(rows))]

    def to_json(self) -> dict[str, Any]:
        table = [
            {"variant": variant, "rival": rival, **row._asdict(), "paper": paper and paper._asdict()}
            for variant in self.series
            for rival, row, paper in zip(
                self.rivals, self.rows(variant), self.published(variant), strict=True
            )
        ]
        shown = {name: getattr(self, name) for name in ("matches", "tournament", "tactics")}
        return {"report": str(self.report), **shown, "table": table}


def _row(runs: Sequence[Series]) -> Row:
    points = [point for run in runs if (point := run.turning_point)]
    return Row(
        len(runs), fmean(points) if points else None, len(runs) - len(points), 100 * record_of(runs).won
    )
