"""What `paper gap` found, beside the paper's figures."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from sparmate.papers.gap_experiments import (
    INJECTED,
    MISSIONS,
    PLAIN,
    STYLED,
    WHOLE,
    Run,
    Share,
    Trial,
    share_of,
)
from sparmate.strike.style.model import Style

PUBLISHED = {Trial(PLAIN): 0.0, Trial(INJECTED): 0.64, Trial(WHOLE): 0.86}  # shares of green routes
NEAR = 0.05  # the paper ends this near the optimum in 95% of its runs


@dataclass(frozen=True)
class Gap:
    """The outcome of `paper_gap`."""

    report: Path
    seed: int
    style: Style
    runs: dict[Trial, list[Run]]

    def green(self, trial: Trial) -> Share:
        return share_of([run.green for run in self.runs[trial]])

    def fitness(self, trial: Trial) -> float:
        return fmean(run.fitness for run in self.runs[trial])

    @property
    def best_string(self) -> float:
        """The best fitness that any run of the paper's player reached on `corridor`."""
        own = (runs for t, runs in self.runs.items() if t.mission == MISSIONS[0] and t.variant != STYLED)
        return max(run.fitness for runs in own for run in runs)

    def near_best(self, trial: Trial) -> Share:
        least = (1 - NEAR) * self.best_string
        return share_of([run.fitness >= least for run in self.runs[trial]])

    def to_json(self) -> dict[str, Any]:
        table = [
            trial._asdict()
            | {
                "green": self.green(trial)._asdict(),
                "paper": PUBLISHED.get(trial),
                "fitness": self.fitness(trial),
            }
            for trial in self.runs
        ]
        return {
            "report": str(self.report),
            "within_5_percent": self.near_best(Trial(PLAIN))._asdict(),
            "figure_8_gap": self.style.matches[0].fitness_gap,
            "table": table,
        }
