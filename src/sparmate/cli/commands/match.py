"""`sparmate match`."""

from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar

_LISTED = 20  # games


def command(
    a: str,
    b: str,
    /,
    *,
    games: int = 1,
    replay: Path | None = None,
    venue: options.Venue = options.Venue(),
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Plays two scripts against each other.

    Parameters
    ----------
    a
        A script's file, a built-in script or one of the game's bots.
    b
        Its rival, perhaps with @MAP.
    games
        How many games to play. Seats alternate.
    replay
        An HTML file to write the first game to, with its viewer.
    """
    from sparmate.api.matches import match

    with progress_bar() as progress:
        played = match(a, b, games=games, replay=replay, progress=progress, **vars(venue), **vars(work))
    if json:
        print_json(played.to_json())
        return
    names = {"a": f"A ({played.names[0]})", "b": f"B ({played.names[1]})", None: "draw"}
    rows = [
        [number, one.map, one.seat, names[result.winner], f"{result.cycles:,}" + " (cap)" * result.timed_out]
        for number, (one, result) in enumerate(played.games[:_LISTED], 1)
    ]
    print_table(["Game", "Map", "A's seat", "Winner", "Cycles"], rows)
    draws = f", with {played.wins(None):,} drawn" if played.wins(None) else ""
    print(
        f"{names['a']} won {played.wins('a'):,} of {games:,} and {names['b']} won {played.wins('b'):,}{draws}."
    )
