"""How the default learner fares against players who think, hide a weakness, or meet it again after a patch.

Run it with `python benchmarks/learner.py [RUN OTHER_RUN]`. Without two folders, it first trains the default opponent
with seeds 100 and 101. Each plays the other's scripts, which neither its training nor any tuning saw.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any

from sparmate import runtime, spar, train
from sparmate.adapt.opponent import Opponent, Plan, Tactic
from sparmate.training.matches.opponents import draw
from sparmate.training.sparring.records import record_of

SEED = 100
RIVALS = 24  # of the other run's scripts, spread from its strongest to its weakest

Row = list[str]


def print_table(head: Row, rows: Iterator[Row]) -> None:
    print(f"| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def thinkers(run: Path, other: Path, runs: int, workers: int | None) -> Iterator[Row]:
    """Real matches. The untrained baseline is the same opponent with no memory."""
    for thinker in ("answers", "answers-losses", "switches", "mixes"):
        cells = []
        for frozen in (False, True):
            terms: dict[str, Any] = {"frozen": frozen, "runs": runs, "seed": SEED, "workers": workers}
            record = record_of(spar(run, [other], thinker=thinker, **terms).runs)
            cells.append(f"{record.won:.0%} ({record.interval})")
        yield [run.name, thinker, *cells]


def steady(run: Path, other: Path, workers: int | None) -> Row:
    """Real matches against players who keep to one script."""
    scripts = runtime.read_opponent(other)
    names = sorted(scripts.chains, key=lambda name: -scripts.plans[name].strength)
    files = [other / "scripts" / f"{name}.txt" for name in names[:: max(len(names) // RIVALS, 1)]]
    cells = []
    for options in ({}, {"observations": False}, {"frozen": True}):
        terms: dict[str, Any] = {"games": 50, "runs": 1, "workers": workers} | options
        series = [spar(run, [file], seed=SEED + n, **terms).runs[0] for n, file in enumerate(files)]
        cells.append(f"{record_of(series, 1, 10).won:.0%}, {record_of(series).won:.0%}")
        if not options:
            tried = [sum(games > 0 for key, games in played(one.profile)) for one in series]
    return [run.name, *cells, f"{median(tried):g}"]


def played(profile: runtime.Profile) -> Iterator[tuple[str, float]]:
    rows = zip(profile.ids, profile.memory["games"], strict=True)
    return ((key, games) for key, games in rows if not key.startswith("kind: "))


def series(
    opponent: runtime.Runtime,
    wins: Callable[[str], bool],
    games: int,
    saved: str | None = None,
    seed: int = 0,
) -> tuple[list[bool], str | None]:
    """Against a player whose result follows from the opponent's script alone."""
    won = []
    for _ in range(games):
        game = opponent.begin(saved, seed=seed)
        game.expect_reactions()
        won.append(wins("\n".join(str(gene) for _, choice in draw(game) for gene in choice.genes)))
        game.finish("won" if won[-1] else "lost")
        saved = game.save()
    return won, saved


def needles() -> Iterator[Row]:
    """A player who loses only to 2 plans of 27."""
    beliefs = {
        "nothing": lambda dice: [0.5] * 27,
        "strengths at random": lambda dice: [dice.uniform(0.1, 0.9) for _ in range(27)],
        "that those two are by far the weakest": lambda dice: [0.05] * 2 + [0.95] * 25,
    }
    tactics = tuple(Tactic("1", (f"plan p{n}",), plans=(str(n),)) for n in range(27))
    for name, strengths in beliefs.items():
        cells = []
        for trust in (0.3, 20):
            wins = []
            for seed in range(SEED, SEED + 10):
                plans = {str(n): Plan(strength=one) for n, one in enumerate(strengths(Random(seed)))}
                opponent = runtime.load(Opponent(states={"1": tactics}, plans=plans, trust=trust))
                wins.append(sum(series(opponent, {"plan p0", "plan p1"}.__contains__, 100, seed=seed)[0]))
            cells.append(f"{fmean(wins):.0f} ({min(wins)})")
        yield [name, *cells]


def patch_day(before: Path, after: Path) -> Iterator[Row]:
    """A player who loses only to attacks with one kind of unit."""
    old, new = runtime.load(before), runtime.load(after)
    for unit in ("flyer", "mage", "catapult"):

        def attacks(script: str, unit: str = unit) -> bool:
            return any(line.startswith("attack") and unit in line for line in script.splitlines())

        holders = [
            sum(attacks("\n".join(one.script(name))) for name in one.chains)
            for one in (old.opponent, new.opponent)
        ]
        kept, fresh = [], []
        for seed in range(SEED, SEED + 20):
            saved = series(old, attacks, 40, seed=seed)[1]
            kept += series(new, attacks, 2, saved)[0]
            fresh += series(new, attacks, 2, seed=seed)[0]
        counts = " and ".join(map(str, holders))
        yield [f"{before.name} to {after.name}", unit, counts, f"{fmean(kept):.0%}", f"{fmean(fresh):.0%}"]


def cost(run: Path) -> Row:
    """Results are random, so that every plan is tried and the profile is as large as it gets."""
    known, dice = runtime.read_opponent(run), Random(SEED)
    opponent = runtime.load(known)
    profile, signs, largest = opponent.profile(), opponent.data.signs, 0
    began = time.process_time()
    for _ in range(2000):
        game = opponent.begin(profile)
        game.choose(known.start)
        seen = {name: dice.randint(1, 30) for name in dice.sample(signs, min(len(signs), 3))}
        game.finish(dice.choice(["won", "lost"]), (dice.uniform(1, 9), dice.uniform(1, 9)), seen)
    milliseconds = (time.process_time() - began) / 2
    for _ in range(50):
        game = opponent.begin(profile)
        game.look({"time": 0} | {f"my.{thing['name']}": 9 for thing in known.runner["things"]})
        largest = max(largest, len(game.save()))
        game.finish("lost")
    sizes = (len(game.save()), largest, (run / "opponent.json").stat().st_size)
    return [run.name, str(len(known.plans)), f"{milliseconds:.2f}", *(f"{size / 1000:.1f}" for size in sizes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = given.folders or [Path(scratch, f"seed-{seed}") for seed in (SEED, SEED + 1)]
        for seed, folder in enumerate(() if given.folders else folders, SEED):
            train(out=folder, seed=seed, workers=given.workers)
        pairs = [(folders[0], folders[1]), (folders[1], folders[0])]
        print_table(
            ["Opponent", "Player", "Won", "With no memory"],
            (row for pair in pairs for row in thinkers(*pair, given.runs, given.workers)),
        )
        print_table(
            [
                "Opponent",
                "Won in 10 games, and in 50",
                "With no observations",
                "With no memory",
                "Plans played",
            ],
            (steady(*pair, given.workers) for pair in pairs),
        )
        print_table(["Training believed", "Wins with trust 0.3", "With trust 20"], needles())
        print_table(
            ["Patch", "Unit", "Plans that have it", "Met, with the profile", "Met, as a new player"],
            (row for pair in pairs for row in patch_day(*pair)),
        )
        print_table(
            [
                "Opponent",
                "Plans",
                "A choice and its update, ms",
                "Profile, KB",
                "In mid-game, KB",
                "Opponent, KB",
            ],
            map(cost, folders),
        )


if __name__ == "__main__":
    main()
