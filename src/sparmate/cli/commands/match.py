"""`sparmate match`."""

from itertools import compress
from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar

_LISTED = 20  # games


def command(
    a: str,
    b: str,
    /,
    *others: str,
    games: int = 1,
    players: int | None = None,
    replay: Path | None = None,
    game: options.OpponentsGame = None,
    rival_game: options.RivalGame = None,
    map: options.Maps = None,
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Plays two scripts, bots or opponents against each other.

    Parameters
    ----------
    a
        A script's file, a built-in script, one of the game's bots, or an opponent or its run's folder.
    b
        Its rival, perhaps with @MAP.
    others
        In a game for more than two, the other sides. Without any, B fills every other seat.
    games
        How many games to play. A takes each seat in turn.
    players
        The number of seats, in a game for a range of players. By default, each number in turn.
    replay
        An HTML file to write the first game to, with its viewer.
    """
    from sparmate.api.matches import match, ranks_of

    with progress_bar() as progress:
        played = match(
            a,
            b,
            *others,
            games=games,
            players=players,
            replay=replay,
            progress=progress,
            game=game,
            rival_game=rival_game,
            map=map,
            **vars(work),
        )
    if json:
        print_json(played.to_json())
        return
    several = any(one.others for one, _ in played.games)
    rivals = f"the others ({', '.join(played.names[1:])})" if several else f"B ({played.names[1]})"
    names = {"a": f"A ({played.names[0]})", "b": rivals, None: "draw"}
    rows = [
        [number, one.map, one.seat, names[result.winner], f"{result.cycles:,}" + " (cap)" * result.timed_out]
        for number, (one, result) in enumerate(played.games[:_LISTED], 1)
    ]
    head = ["Game", "Map", "A's seat", "Winner", "Cycles"]
    if several:
        head.append("Ranks by seat")
        for row, (one, result) in zip(rows, played.games, strict=False):
            ranks = one.by_seat(ranks_of(one, result))
            if result.winner == "b":
                row[3] = ", ".join(dict.fromkeys(compress(played.seated(one), [rank == 1 for rank in ranks])))
            row.append(" ".join(str(rank) for rank in ranks))
    print_table(head, rows)
    draws = f", with {played.wins(None):,} drawn" if played.wins(None) else ""
    ours = f"{names['a']} won {played.wins('a'):,} of {len(played.games):,}"
    print(f"{ours} and {names['b']} won {played.wins('b'):,}{draws}.")
    places = [ranks_of(one, result) for one, result in played.games] if others else []
    winners = [ranks.index(1) for ranks in places if ranks.count(1) == 1]
    for index, name in enumerate(played.names[1:] if others else (), 1):
        print(f"  {name} won {winners.count(index):,}.")
