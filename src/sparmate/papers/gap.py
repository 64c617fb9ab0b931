"""The experiments of Miles et al., "Learning to Play Like a Human", on Strike."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from sparmate.api.strike_learn import learn_strike_style
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath, check_writable, write_file
from sparmate.base.progress import Progress, silent
from sparmate.papers.gap_experiments import (
    INJECTED,
    MISSIONS,
    PLAIN,
    STYLED,
    TEACHER,
    WHOLE,
    Run,
    Share,
    Trial,
    prepare,
    run_trial,
    share_of,
    trials,
)
from sparmate.runs.executors import open_executor
from sparmate.runs.journal import scratch_journal
from sparmate.strike.style import Style

PUBLISHED = {Trial(PLAIN): 0.0, Trial(INJECTED): 0.64, Trial(WHOLE): 0.86}  # shares of green routes
NEAR = 0.05  # the paper ends this near the optimum in 95% of its runs
_RUNS_A_TASK = 25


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


def paper_gap(
    *,
    out: StrPath = "runs/paper-gap",
    runs: int = 50,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Gap:
    """Runs the paper's experiments, and writes `report.html` into the folder `out`. If stopped, it resumes."""
    from sparmate.papers.gap_report import gap_page

    in_range("runs", runs, 1, 10_000)
    check_writable(report := Path(out) / "report.html")
    numbers = [range(first, min(first + _RUNS_A_TASK, runs)) for first in range(0, runs, _RUNS_A_TASK)]
    jobs = {repr(job): job for job in ((trial, some) for some in numbers for trial in trials())}
    results: dict[Trial, list[Run]] = defaultdict(list)
    with open_executor(workers, cluster) as executor, scratch_journal(["paper gap", seed]) as journal:
        lesson = prepare(learn_strike_style([(MISSIONS[0], TEACHER)]), seed)
        answers = journal.map(executor, run_trial, lesson, jobs)
        for done, ((trial, _), rows) in enumerate(zip(jobs.values(), answers, strict=True), 1):
            results[trial] += [Run(*row) for row in rows]
            progress("Searching", done, len(jobs))
        outcome = Gap(report, seed, lesson.style, dict(results))
        write_file(report, gap_page(outcome))
    return outcome
