"""`sparmate paper akads`."""

from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar


def command(
    *,
    out: Path = Path("runs/paper-akads"),
    games: int = 100,
    runs: int = 10,
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Runs Table 2 of the AKADS paper on Skirmish, and writes a report.

    Parameters
    ----------
    out
        The folder for report.html.
    games
        Games in a series.
    runs
        Series against each rival, which the paper calls tests.
    """
    from sparmate.papers.akads import paper_akads

    with progress_bar() as progress:
        outcome = paper_akads(out=out, games=games, runs=runs, progress=progress, **vars(work))
    if json:
        print_json(outcome.to_json())
        return
    for variant in outcome.series:
        rows = [
            [
                rival,
                row.tests,
                f"{row.turning_point:.0f}" if row.turning_point else "-",
                row.without,
                f"{row.won:.0f}",
                paper.won if paper else "-",
            ]
            for rival, row, paper in zip(
                outcome.rivals, outcome.rows(variant), outcome.published(variant), strict=True
            )
        ]
        print_table([variant, "Tests", "Turning point", "None", "Won of 100", "Paper"], rows)
        print()
    print(f"The paper played Wargus, so the games differ. Report: {outcome.report}")
