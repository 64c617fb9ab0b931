"""Levels, aims and personas of a trained opponent, against rivals from beginners to strong scripts.

    python benchmarks/levels.py runs/skirmish --other runs/another
    python benchmarks/levels.py runs/dominion

Every game counts, from each series' first. The rivals written here are model-written, and no tuning saw them.
"""

import argparse
from pathlib import Path
from statistics import fmean, median

import sparmate
from sparmate import Match, parse_script
from sparmate.runtime import read_opponent
from sparmate.training.matches.arena import open_arena
from sparmate.training.matches.opponents import Agent, open_opponent
from sparmate.training.matches.outcomes import army_of, shares_of
from sparmate.training.rivals import Rival, load_rivals
from sparmate.training.sparring.series import Bout, play_series

FIELD = Path(sparmate.__file__).parent / "papers" / "akads_data" / "field"
BEGINNERS = {
    "skirmish": [
        "attack soldier 2",
        "workers 7; build farm; build farm; attack soldier 4",
        "workers 6; build mill; defend archer 2; attack archer 3",
        "workers 9; build mill; build tower; build tower; attack soldier 5",
        "workers 8; build smithy; build mill; attack soldier 2, catapult 1",
        "workers 12; defend soldier 1; build keep; build smithy; build stables; attack knight 3",
    ],
    "dominion": [
        "village 4; festival 2; cellar 2",
        "province-money 5; duchy-at 8; estate-at 5",
        "moat 3; workshop 2; market 2",
    ],
}
STRONG_IN_DOMINION = ["witch 2", "witch 1; militia 1; laboratory 2"]
FLYERS = [
    "workers 22; defend soldier 8; build mill; build smithy; build keep; build stables; build castle; build aviary; "
    f"attack flyer {count}"
    for count in (1, 4)
]
IDLE = "defend soldier 3; build mill; build tower"
AIMS = {
    "easy": (0.3, {"level": "easy"}),
    "normal": (0.5, {"level": "normal"}),
    "0.7": (0.7, {"win_rate": 0.7}),
}
EARLY, LONG = 10, 100  # games
OTHERS = 6  # of another league's best plans
TWENTY_MINUTES = 20 * 60 * 30  # cycles


def written(game, texts):
    return [Rival(text, parse_script(text.replace(";", "\n"), game.info.rules_b)) for text in texts]


def rivals_of(game, other):
    """By sort, from the weakest."""
    sorts = {"beginners": written(game, BEGINNERS[game.info.name])}
    if game.info.name == "dominion":
        return sorts | {
            "bots": load_rivals(game, game.info.bots),
            "strong": written(game, STRONG_IN_DOMINION),
        }
    sorts["written"] = load_rivals(game, sorted(FIELD.glob("*.txt")))
    if other:
        league = read_opponent(other)
        best = sorted(league.chains, key=lambda name: -league.plans[name].strength)[:OTHERS]
        sorts["another league"] = [
            Rival(name, parse_script("\n".join(league.script(name)), game.info.rules_b)) for name in best
        ]
    return sorts


def column(table, key, games=None):
    return [value for row in table for series in row for value in getattr(series, key)[:games]]


def print_table(head, rows):
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


class Bench:
    def __init__(self, arena, opponent, seed):
        self.arena, self.opponent, self.seed = arena, opponent, seed
        self.agent = Agent(opponent, arena.game)

    def play(self, rivals, games, runs, **options):
        """A row of series for each rival. Each has seeds of its own."""
        bouts = [Bout(self.agent, [rival], self.opponent.maps, games, **options) for rival in rivals]
        return [
            play_series(self.arena, [bout], runs, self.seed + 1000 * n)[0] for n, bout in enumerate(bouts)
        ]

    def results(self, *arguments, **options):
        seen = []
        self.arena.watch = lambda matches, results: seen.extend(results)
        self.play(*arguments, **options)
        self.arena.watch = None
        return seen

    def levels(self, sorts, runs):
        rows, last = [], None
        for level in range(1, 11):
            tables = [self.play(rivals, 2 * EARLY, runs, level=level) for rivals in sorts.values()]
            won = fmean(column([row for table in tables for row in table], "won"))
            step = "" if last is None else f"{100 * (won - last):+.0f}"
            rows.append(
                [level, *(f"{fmean(column(table, 'won')):.0%}" for table in tables), f"{won:.0%}", step]
            )
            last = won
        print_table(["Level", *(name.capitalize() for name in sorts), "All", "Step"], rows)

    def aims(self, rivals, runs):
        def spread(table, games=None):
            shares = [fmean(column([row], "won", games)) for row in table]
            return f"{fmean(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"

        def distance(table):
            return median(abs(fitness - 0.5) for fitness in column(table, "fitness"))

        full, rows = self.play(rivals, 2 * EARLY, 1), []
        for name, (aim, options) in AIMS.items():
            early, long = self.play(rivals, EARLY, 4 * runs, **options), self.play(rivals, LONG, 1, **options)
            held = sum(abs(fmean(row[0].won) - aim) < 0.0301 for row in long)
            rows.append(
                [
                    name,
                    spread(early),
                    spread(long),
                    f"{held} of {len(long)}",
                    f"{distance(long) / distance(full):.2f}",
                ]
            )
            if self.arena.game.info.rules.armies:
                games = zip(column(long, "won"), column(long, "first_attack"), strict=True)
                meek = fmean(attack is None for won, attack in games if not won)
                rows[-1] += [f"{meek:.1%}", f"{fmean(column(long, 'timed_out')):.1%}"]
        head = ["Aim", "Won in games 1 to 10", "In 100 games", "Within 3 points", "Margin"]
        print_table([*head, "Losses without an attack", "At the time limit"][: len(rows[0])], rows)

    def gentleness(self):
        game = self.arena.game
        (idle,), games = written(game, [IDLE]), []
        for persona in self.opponent.personas:
            for number in range(10):
                side = self.agent.side(self.agent.runtime.begin(level=1, persona=persona, seed=number))
                match = game.start(
                    Match(side, idle.side, self.opponent.maps[0], number % 2, self.seed + number)
                )
                match.advance(TWENTY_MINUTES)
                games.append(match.counts("b").get("hall", 0) > 0)
        print(
            f"At level 1, an idle player's hall stands after 20 minutes in {sum(games)} of {len(games)} games."
        )
        results = self.results(written(game, FLYERS), 30, 4, level="normal")
        met = [result.a.made for result in results if result.b.made.get("flyer")]
        answered = sum(bool(made.keys() & game.info.rules.hit_by["flyer"]) for made in met)
        print(
            f"At normal, it trains a unit that hits flyers in {answered} of the {len(met)} games with flyers.\n"
        )

    def personas(self, rivals):
        info, rows = self.arena.game.info, []
        for name in self.opponent.personas:
            rows.append([name])
            for level in (5, 10):
                results = self.results(rivals, EARLY, 1, level=level, persona=name)
                cell = [f"{fmean(result.winner == 'a' for result in results):.0%} won"]
                if info.rules.armies:
                    armies = [shares_of(army_of(result.a.made, info.rules)) for result in results]
                    shares = {
                        unit: fmean(army.get(unit, 0) for army in armies) for one in armies for unit in one
                    }
                    cell += [f"{unit} {share:.0%}" for unit, share in sorted(shares.items()) if share >= 0.15]
                    first = median(result.a.first_attack or result.cycles for result in results)
                    cell.append(f"attacks at {first / info.cycles_per_second:.0f} s")
                rows[-1].append(", ".join(cell))
        print_table(["Persona", "Level 5", "Level 10"], rows)

    def sizes(self):
        profile = self.agent.runtime.profile()
        for options in ({}, {"level": "normal"}):
            for number in range(500):
                game = self.agent.runtime.begin(profile, **options)
                game.choose(self.opponent.start)
                game.finish("won" if number % 3 else "lost", (number, 7))
        print(f"A profile after 1,000 games, half of them at normal: {len(game.save()) / 1000:.1f} KB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path, help="the folder of a run of Skirmish or Dominion")
    parser.add_argument("--other", type=Path, help="a run of Skirmish with another seed, for strong rivals")
    parser.add_argument("--runs", type=int, default=2, help="series for each rival and level")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    with open_opponent(given.run) as (opponent, game), open_arena(game, None, given.workers) as arena:
        bench, sorts = Bench(arena, opponent, given.seed), rivals_of(game, given.other)
        rivals = [rival for own in sorts.values() for rival in own]
        bench.levels(sorts, given.runs)
        bench.aims(rivals, given.runs)
        bench.personas(rivals)
        if game.info.rules.armies:
            bench.gentleness()
        bench.sizes()
    print(f"The opponent's file: {(given.run / 'opponent.json').stat().st_size / 1000:.0f} KB.")


if __name__ == "__main__":
    main()
