"""`sparmate train`."""

from pathlib import Path
from typing import Any

from sparmate.base.words import interval_text, numbered
from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar


def command(
    *,
    against: options.Many = None,
    budget: int | None = None,
    out: Path | None = None,
    game: options.GameName = "skirmish",
    rival_game: options.RivalGame = None,
    map: options.Many = None,
    search: options.Search = options.Search(),
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Trains an opponent that learns, and writes a report. Run again, it resumes.

    Parameters
    ----------
    against
        Scripts or bots to train against, each perhaps with @MAP. None are needed.
    budget
        The most matches to play. A larger budget continues a run. Default: the run's, or else the game's.
    out
        The run's folder. Default: one under runs/ that fits.
    map
        Maps, by name or file. Default: the game's.
    """
    from sparmate.api.training import train

    with progress_bar() as progress:
        run = train(
            against or (),
            out=out,
            budget=budget,
            game=game,
            rival_game=rival_game,
            map=map,
            progress=progress,
            **vars(search),
            **vars(work),
        )
    if json:
        print_json(run.to_json())
        return
    rows = [
        [
            rival["name"],
            rival.get("kind", ""),
            "yes" if rival["trained_on"] else "no",
            f"{rival['won']:.0%}",
            interval_text(*rival["interval"]),
            f"{rival['won_frozen']:.0%}",
        ]
        for rival in run.rivals
    ]
    if rows:
        print_table(["Rival", "Kind", "Trained on", "Won", "95% interval", "Won, frozen"], rows)
    if run.comparison:
        _print_comparison(run.comparison)
    if run.seating:
        print(run.seating)
    reused = f" ({run.matches_reused:,} from the journal)" if run.matches_reused else ""
    size = f"{numbered(run.tactics, 'tactic')} in {numbered(run.states, 'state')}"
    print(f"{size}, from {run.matches:,} matches{reused} in {run.seconds:.0f} s.")
    if run.set_aside:
        print(
            f"Matches set aside, since the game failed in them: {run.set_aside:,}, in {run.folder / 'failed'}."
        )
    if run.method == "paper":
        print(
            "The paper's method, with Eq. 2 mended: a state's fitness is the share of the score gained in it."
        )
    if run.warning:
        print(run.warning)
    print(f"Opponent: {run.opponent}\nReport:   {run.report}")


def _print_comparison(comparison: dict[str, Any]) -> None:
    rows = [
        [side.get("name", "trained"), f"{side['won']:.0%}", interval_text(*side["interval"])]
        for side in (comparison, *comparison["baselines"])
    ]
    if comparison["games"]:
        print()
        print_table([f"On the same {comparison['games']:,} games", "Won", "95% interval"], rows)
    print(comparison["summary"])
