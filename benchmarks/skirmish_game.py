"""Whether Skirmish is a good game: fair seats, Wargus's pace, games that end, and no script that beats all.

`--data` holds `scripts/*.txt` and `wargus-pace.csv`. Without that folder the built-in scripts play.
`--counters` also evolves a counter to each script, which takes a minute or two.
"""

import argparse
import csv
from itertools import combinations
from pathlib import Path
from statistics import fmean, median

from scipy.stats import spearmanr
from skirmish_speed import head, row

from sparmate.api.evolving import evolve
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import MAPS, Skirmish
from sparmate.scripts.text import parse_script, read_script

DATA = Path(__file__).parents[2] / "shared" / "data"
GAMES = 20  # for each pair of scripts
MIRRORS = 200  # for each script


def series(game, a, b, map, count):
    return game.play([Match(a, b, map, seed % 2, seed) for seed in range(count)])


def pace(game, scripts, path):
    with path.open() as file:
        wargus = {line["script"]: int(line["first_attack_cycle"]) for line in csv.DictReader(file)}
    ours = {n: median(r.a.first_attack for r in series(game, scripts[n], (), "open", 5)) for n in wargus}
    correlation = spearmanr(list(ours.values()), list(wargus.values())).statistic
    ratio = median(ours[name] / wargus[name] for name in wargus)
    summary = f"rank correlation {correlation:.2f}, median ratio {ratio:.2f}"
    head(f"First attacks on `open` against an idle rival: {summary}.", "Script", "Skirmish", "Wargus")
    for name in sorted(wargus, key=wargus.get):
        row(name, f"{ours[name]:,}", f"{wargus[name]:,}")


def maps(game, scripts):
    method = f"Each script plays itself {MIRRORS} times, and each other script {GAMES} times."
    head(method, "Map", "Seat 0 wins a decided mirror", "End before the cap", "With mirrors")
    tables = {}
    for map in MAPS:
        mirrors = [
            result
            for n, one in enumerate(scripts.values())
            for result in game.play([Match(one, one, map, 0, n * MIRRORS + k) for k in range(MIRRORS)])
        ]
        tables[map] = {
            (a, b): series(game, scripts[a], scripts[b], map, GAMES) for a, b in combinations(scripts, 2)
        }
        ended = fmean(not r.timed_out for results in tables[map].values() for r in results)
        overall = ended + (fmean(not r.timed_out for r in mirrors) - ended) / len(scripts)
        row(
            f"`{map}`",
            f"{fmean(r.winner == 'a' for r in mirrors if r.winner):.1%}",
            f"{ended:.0%}",
            f"{overall:.0%}",
        )
    return tables[MAPS[0]]


def who_beats_whom(game, scripts, table, counters):
    wins = {(a, b): sum(r.winner == "a" for r in results) for (a, b), results in table.items()}
    wins |= {(b, a): sum(r.winner == "b" for r in results) for (a, b), results in table.items()}
    extra = ["An evolved counter wins"] if counters else []
    head(f"Games of {GAMES} that the row wins on `{MAPS[0]}`.", "Script", *range(1, len(scripts) + 1), *extra)
    for number, (name, script) in enumerate(scripts.items(), 1):
        counter = [f"{evolve([script], game=game, workers=1).win_rate:.0%}"] if counters else []
        row(f"{number} {name}", *(wins.get((name, other), "") for other in scripts), *counter)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--rules", type=Path, help="a rules file, in place of the packaged one")
    parser.add_argument("--counters", action="store_true")
    options = parser.parse_args()
    game = Skirmish.from_files(options.rules)
    scripts = {
        path.stem: read_script(path, game.info.rules) for path in sorted(options.data.glob("scripts/*.txt"))
    }
    if scripts:
        pace(game, scripts, options.data / "wargus-pace.csv")
    else:
        scripts = {name: parse_script(text, game.info.rules) for name, text in game.info.scripts.items()}
    who_beats_whom(game, scripts, maps(game, scripts), options.counters)


if __name__ == "__main__":
    main()
