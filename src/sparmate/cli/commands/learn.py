"""`sparmate learn`."""

from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json, progress_bar


def command(
    *scripts: str,
    out: Path,
    game: options.GameName = "skirmish",
    seed: options.Seed = 0,
    workers: options.UnusedWorkers = None,
    json: options.Json = False,
) -> None:
    """Learns a player's build style from their recorded scripts, for train --style and evolve --style.

    Parameters
    ----------
    scripts
        The player's games, a script each.
    out
        The style file to write.
    seed
        Learning draws no random numbers, so this changes nothing.
    """
    from sparmate.api.learning import learn

    with progress_bar():
        style = learn(scripts, out=out, game=game)
    if json:
        print_json({"style": str(out), **style.model_dump(include={"words", "army", "sizes", "habits"})})
    else:
        print(*style.words, f"Style: {out}", sep="\n")
