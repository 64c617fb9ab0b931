from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from sparmate.base.words import interval_text
from sparmate.cli import options
from sparmate.cli.akads import command as akads
from sparmate.cli.output import print_json, print_table, progress_bar

command = App(name="paper", help="Run a paper's experiments again, and write a report.")
command.command(akads, name="akads")


@command.command
def gap(
    *,
    out: Annotated[Path, Parameter(help="The folder for report.html.")] = Path("runs/paper-gap"),
    runs: Annotated[int, Parameter(help="Runs of each setting.")] = 50,
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Runs the case-injection experiments of Miles et al. on Strike, and writes a report."""
    from sparmate.papers.gap import paper_gap
    from sparmate.papers.gap_experiments import MISSIONS, VARIANTS, Trial
    from sparmate.papers.gap_results import PUBLISHED

    with progress_bar() as progress:
        outcome = paper_gap(out=out, runs=runs, progress=progress, **vars(work))
    if json:
        print_json(outcome.to_json())
        return
    rows = [
        [variant, f"{PUBLISHED[Trial(variant)]:.0%}" if Trial(variant) in PUBLISHED else "-"]
        + [_with_interval(*outcome.green(Trial(variant, mission))) for mission in MISSIONS]
        for variant in VARIANTS
    ]
    print_table(["Green routes", "The paper", *MISSIONS], rows)
    print(f"Report: {outcome.report}")


def _with_interval(share: float, low: float, high: float) -> str:
    return f"{share:.0%} ({interval_text(low, high)})"
