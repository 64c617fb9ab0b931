"""`sparmate check`."""

from dataclasses import asdict
from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json, progress_bar


def command(
    file: Path,
    /,
    *,
    game: str | None = None,
    mission: str | None = None,
    seed: options.Seed = 0,
    workers: options.UnusedWorkers = None,
    json: options.Json = False,
) -> None:
    """Validates any of Sparmate's files. A game file takes the conformance test.

    Parameters
    ----------
    file
        A script, map, rules file, game file, opponent, profile, style, mission, plan or replay.
        A match that was set aside is played again.
    game
        The game of a script, map or opponent. Default: the opponent's, or skirmish.
    mission
        The mission of a plan.
    """
    from sparmate.api.checking import check

    with progress_bar() as progress:
        checked = check(file, game=game, mission=mission, seed=seed, progress=progress)
    if json:
        print_json({"ok": True, "file": str(file), **asdict(checked)})
        return
    print(f"{file}: OK, {checked.summary}")
    for warning in checked.warnings:
        print(f"Warning: {warning}")
