"""`sparmate spar`."""

from pathlib import Path
from typing import Any, Literal, cast

from sparmate.cli import options
from sparmate.cli.output import print_json, print_table, progress_bar


def command(
    opponent: Path,
    /,
    *,
    against: options.Many = None,
    thinker: Literal["answers", "answers-losses", "switches", "mixes"] | None = None,
    games: int = 100,
    runs: int = 10,
    frozen: bool = False,
    win_rate: float | None = None,
    level: str = "hard",
    persona: str | None = None,
    method: Literal["default", "paper"] | None = None,
    no_observations: bool = False,
    game: str | None = None,
    map: options.Many = None,
    work: options.ClusterWork = options.ClusterWork(),
    json: options.Json = False,
) -> None:
    """Plays series of games in which an opponent learns. Its file is not changed.

    Parameters
    ----------
    opponent
        An opponent.json, or the folder that holds one.
    against
        Scripts or bots, each perhaps with @MAP. Several play a block of games each, as one player who changes.
    thinker
        A player who picks a script for each game, from those of --against, which may then hold a run's folder.
        Without them it knows the game's scripts and the opponent's best. answers plays the best answer to the
        opponent's last game, answers-losses does so after a loss, switches takes any other after a loss,
        and mixes takes any each time.
    games
        Games in a series.
    runs
        Independent series, each from the opponent's initial weights.
    frozen
        Keep no memory between games.
    win_rate
        The share of games that the opponent aims to win, from 0 to 1.
    level
        easy aims to win 0.3 and does not rush, normal aims at 0.5, and hard is full strength.
        A number from 1 to 10 is a fixed strength, which does not follow the player.
    persona
        One of the opponent's personas, to which it keeps.
    method
        The learner. Default: the opponent's.
    no_observations
        Let the opponent see nothing of its rival.
    game
        A game's name or file. Default: the opponent's.
    map
        Maps, by name or file. Default: the opponent's.
    """
    from sparmate.api.sparring import spar
    from sparmate.training.sparring.records import record_of

    with progress_bar() as progress:
        outcome = spar(
            opponent,
            against or (),
            thinker=thinker,
            games=games,
            runs=runs,
            frozen=frozen,
            win_rate=win_rate,
            level=int(level) if level.isdecimal() else cast(Any, level.lower()),
            persona=persona,
            method=method,
            observations=not no_observations,
            game=game,
            map=map,
            progress=progress,
            **vars(work),
        )
    if json:
        print_json(outcome.to_json())
        return
    rows = []
    for name, first, last in outcome.stretches():
        part = record_of(outcome.runs, first, last)
        rows.append([name, f"{first}-{last}", f"{part.won:.0%}", part.interval, f"{part.fitness:.2f}"])
    print_table(["Rival", "Games", "Won", "95% interval", "Fitness"], rows)
    if frozen:
        return
    points = [point for run in outcome.runs if (point := run.turning_point)]
    mean = f", at game {sum(points) / len(points):.0f} on average" if points else ""
    print(f"The {outcome.learner} learner reached a turning point in {len(points)} of {runs} series{mean}.")
    if outcome.learner == "default":
        print(f"To its rival in the first series: {outcome.runs[0].belief}")
