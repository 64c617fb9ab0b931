"""`sparmate evolve`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sparmate.cli import options
from sparmate.cli.output import print_json, progress_bar


def command(
    *,
    against: Annotated[list[str], Parameter(consume_multiple=True)],
    out: Path | None = None,
    budget: int | None = None,
    game: str | None = None,
    rival_game: options.RivalGame = None,
    map: options.Many = None,
    search: options.Search = options.Search(),
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Evolves one script that beats a rival.

    Parameters
    ----------
    against
        Scripts or bots, each perhaps with @MAP; or an opponent.json, which plays frozen.
    out
        The file to write the script to. Without it, the script is only shown.
    budget
        The most matches to play. Default: a fifth of the game's for training.
    map
        Maps, by name or file. Default: the opponent's, or the game's.
    game
        A game's name or file. Default: the opponent's, or skirmish.
    """
    from sparmate.api.evolving import evolve

    with progress_bar() as progress:
        counter = evolve(
            against,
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
        print_json(counter.to_json())
    else:
        print(
            f"{counter.text}# Found in {counter.matches:,} matches"
            + (f", and written to {out}." if out else ".")
        )
