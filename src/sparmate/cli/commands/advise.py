"""`sparmate advise`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar


def command(
    script: str,
    /,
    *,
    against: Annotated[list[str], Parameter(consume_multiple=True)],
    changes: int = 3,
    style: options.Style = None,
    reactions: options.Reactions = True,
    out: Path | None = None,
    budget: int | None = None,
    venue: options.Venue = options.Venue(),
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Proposes the few one-line changes that help a script most, in its own style.

    Parameters
    ----------
    script
        A script's file, or a built-in script.
    against
        Scripts or bots, each perhaps with @MAP.
    changes
        The most changes to propose.
    out
        A file to write the changed script to.
    budget
        The most matches to play. Default: a tenth of the game's for training.
    """
    from sparmate.api.advising import advise

    with progress_bar() as progress:
        advice = advise(
            script,
            against,
            changes=changes,
            style=style,
            reactions=reactions,
            out=out,
            budget=budget,
            progress=progress,
            **vars(venue),
            **vars(work),
        )
    if json:
        print_json(advice.to_json())
        return
    rows = [["as it is", "", f"{advice.before:.0%}", "", f"{advice.fitness:.2f}"]]
    rows += [
        [one.text, str(one.line), f"{one.win_rate:.0%}", f"{one.gain * 100:+.0f}", f"{one.fitness:.2f}"]
        for one in advice.changes
    ]
    print_table(["Change", "Line", "Won", "Gain", "Fitness"], rows)
    if advice.changes:
        print(f"Each change comes on top of those above it, and is measured on {advice.games} fresh games.")
    else:
        print(
            "It wins every game."
            if advice.before == 1
            else "No single change in this style helped. Try evolve."
        )
