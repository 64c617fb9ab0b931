"""What the benchmarks of real engines share: a trained opponent beside untrained scripts, map by map."""

import psutil

from sparmate.api.matches import match
from sparmate.api.sparring import spar
from sparmate.base.words import interval_text
from sparmate.training.sparring.records import wilson

TEST_SEED = 100  # training uses the seeds below it


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*titles):
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def cpu_seconds():
    """This process's, and that of all its engines, running or ended."""
    own = psutil.Process()
    running = sum(sum(child.cpu_times()[:2]) for child in own.children())
    return sum(own.cpu_times()[:2]), sum(own.cpu_times()[2:4]) + running


def report_training(run):
    ours, engine = cpu_seconds()
    print(f"Trained on {run.matches:,} matches, in {(ours + engine) / 60:.1f} CPU minutes", end="")
    print(f", {ours / (ours + engine):.0%} of them in Python.", flush=True)


def games_won(game, player, bot, map, games, workers):
    """Seats alternate. An opponent meets the bot as a new player, and every game counts from the first."""
    common = {"game": game, "map": map, "games": games, "seed": TEST_SEED, "workers": workers}
    if player in game.info.scripts:
        return match(player, bot, **common).wins("a")
    return sum(spar(player, [bot], runs=1, **common).runs[0].won)


def record(won, games):
    return f"{won} of {games}, {won / games:.1%} ({interval_text(*wilson(won / games, games))})"


def compare(game, players, bots, maps, games, workers):
    """A table for each player: the games won against each bot on each map. A draw is not a win."""
    for player in players:
        head(f"`{player}`" if player in game.info.scripts else "Trained", *bots, "All, with its 95% interval")
        table = []
        for map in maps:
            table.append([games_won(game, player, bot, map, games, workers) for bot in bots])
            row(f"`{map}`", *table[-1], record(sum(table[-1]), games * len(bots)))
        row("All", *map_sums(table), record(sum(map_sums(table)), games * len(bots) * len(maps)))


def map_sums(table):
    return [sum(column) for column in zip(*table, strict=True)]
