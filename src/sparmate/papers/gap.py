"""The experiments of Miles et al., "Learning to Play Like a Human", on Strike."""

from collections import defaultdict
from pathlib import Path

from sparmate.api.strike import learn_strike_style
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath, check_writable, write_file
from sparmate.base.progress import Progress, silent
from sparmate.papers.gap_experiments import (
    MISSIONS,
    TEACHER,
    Run,
    Trial,
    prepare,
    run_trial,
    trials,
)
from sparmate.papers.gap_report import gap_page
from sparmate.papers.gap_results import Gap
from sparmate.runs.executors import open_executor
from sparmate.runs.journal import scratch_journal

_RUNS_A_TASK = 25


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
