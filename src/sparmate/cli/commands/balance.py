"""`sparmate balance`."""

from pathlib import Path
from typing import TYPE_CHECKING

from sparmate.base.errors import SparmateError
from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar

if TYPE_CHECKING:
    from sparmate.training.balance.judgement import Judgement


def command(
    rules: options.GameName = "skirmish",
    *,
    versus: str | None = None,
    tune: options.Many = None,
    check: bool = False,
    budget: int | None = None,
    out: Path | None = None,
    rival_game: options.RivalGame = None,
    versus_rival_game: str | None = None,
    map: options.Many = None,
    reactions: options.Reactions = True,
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Judges a game's balance, says what a change did, or searches for better numbers. Run again, it resumes.

    Parameters
    ----------
    versus
        The older rules or game file to compare with, or the folder of a run that was trained on them.
    tune
        The numbers to search, such as units.archer.gold.
    check
        Exit with status 1 on a dominant strategy or a lopsided faction; with --versus, only on a new one.
    budget
        The most matches to play. Default: from the game's own.
    out
        The folder for the report. Default: runs/GAME-balance.
    versus_rival_game
        The older rules of the rival's faction. Default: the same as --rival-game.
    map
        Maps, by name or file. Default: strategies are searched on the game's first, and tried on all.
    """
    from sparmate.api.balancing import balance

    with progress_bar() as progress:
        found = balance(
            rules,
            versus=versus,
            tune=tune or (),
            budget=budget,
            out=out,
            rival_game=rival_game,
            versus_rival_game=versus_rival_game,
            map=map,
            reactions=reactions,
            progress=progress,
            **vars(work),
        )
    if json:
        print_json(found.to_json())
    else:
        if not (found.comparison or found.mending):
            _print_figures(found.judgement)
        print(*found.summary, sep="\n")
        print(f"From {found.matches:,} matches in {found.seconds:.0f} s.")
        if found.rules:
            print(f"Rules:  {found.rules}")
        print(f"Report: {found.report}")
    if check and found.alarms:
        raise SparmateError("The check failed. " + " ".join(found.alarms))


def _print_figures(judgement: "Judgement") -> None:
    from sparmate.training.balance.words import interval_words, measure_words, value_words

    info, shown, rows = judgement.info, judgement.shown, []
    for kind in ("spend", "usage", "without", "with", "gain", "faction", "seat", "length", "timeouts"):
        for measure, figure in shown.items():
            told_by_spend = kind == "usage" and measure._replace(kind="spend") in shown
            if measure.kind == kind and not told_by_spend:
                value = value_words(measure, figure.value, info)
                rows.append([measure_words(measure, info), value, interval_words(measure, figure, info)])
    print_table(["At strong play", "", "95% interval"], rows)
    print()
