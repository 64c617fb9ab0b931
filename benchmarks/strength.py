"""How strong the default opponent is beside the paper's, on Skirmish rivals that its training never saw.

Run it with `python benchmarks/strength.py`. It trains four opponents and plays about 300,000 matches, which takes
some minutes; `--runs 2 --budget 10000` gives a quick look.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import Any

from sparmate.adapt.opponent import Opponent, Plan
from sparmate.api.evolving import evolve
from sparmate.api.training import train
from sparmate.games.load import load_game
from sparmate.papers.akads import written_field
from sparmate.runs.executors import Threads
from sparmate.scripts.genes import split_gene
from sparmate.training.analysis.balance import judge_balance
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.methods import Round
from sparmate.training.rivals import Rival, static_rivals
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, Series, play_series

WINNERS = 6  # of the other league
EARLY = 15
SETTLED = 50  # games before a win rate is judged
WEAK = Rival("lone soldiers", (split_gene("workers 6"), split_gene("attack soldier 1")))

Runs = list[list[Series]]  # for each rival
Figure = tuple[str, str, str]  # what, measured, target


class Bench:
    def __init__(self, runs: int, budget: int | None, seed: int, workers: int | None) -> None:
        self.runs, self.seed, self.workers = runs, seed, workers
        self.game = load_game()
        self.arena = Arena(self.game, Threads(workers))
        started = time.process_time()
        self.league = self.trained(budget=budget)
        self.train_seconds = time.process_time() - started
        self.ours, self.paper = self.league.opponent, self.trained(method="paper")
        self.written = written_field(self.game)
        self.winners = strongest(self.trained(budget=budget, seed=seed + 1))
        self.unseen = [*self.written, *self.winners]

    def trained(self, **options: Any) -> Round:
        rounds: list[Round] = []
        with tempfile.TemporaryDirectory() as folder:
            options = {"seed": self.seed, "workers": self.workers} | options
            train(out=Path(folder) / "run", on_round=rounds.append, **options)
        return rounds[-1]

    def play(self, opponent: Opponent, rivals: Iterable[Any], learner: Any = None, **terms: Any) -> Runs:
        """A rival may be a list: one player who changes script."""
        player = Agent(opponent, self.game, learner, observations=False)
        blocks = [rival if isinstance(rival, list) else [rival] for rival in rivals]
        bouts = [Bout(player, block, opponent.maps, **terms) for block in blocks]
        return play_series(self.arena, bouts, self.runs, self.seed + 100)


def strongest(league: Round) -> list[Rival]:
    """The equilibrium's scripts, then the strongest others."""
    assert league.standings
    share = dict(zip(league.standings.names, league.standings.mix, strict=True))
    names = sorted(league.opponent.plans, key=lambda name: -share[name])[:WINNERS]
    return [Rival(name, league.scripts[name]) for name in names]


def lost(runs: Runs, first: int = 1, last: int | None = None) -> float:
    """Games not won in a series, on average."""
    return fmean(series.won[first - 1 : last].count(False) for row in runs for series in row)


def ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f} ({ours:.1f} against {theirs:.1f})" if theirs else f"{ours:.1f} against none"


def losses(bench: Bench, ours: Runs) -> Iterator[Figure]:
    paper = bench.play(bench.paper.opponent, bench.unseen)
    spliced = bench.play(bench.ours, bench.unseen, "paper")
    borrowed = bench.play(bench.paper.opponent, bench.unseen, "default")
    yield "Losses, as a share of the paper's method's", ratio(lost(ours), lost(paper)), "0.33 or less"
    yield "The same, games 1 to 15", ratio(lost(ours, 1, EARLY), lost(paper, 1, EARLY)), "0.5 or less"
    yield "Both learners on the league's tactics", ratio(lost(ours), lost(spliced)), "0.5 or less"
    yield "Both learners on the paper's tactics", ratio(lost(borrowed), lost(paper)), "0.5 or less"
    small = bench.play(bench.trained(budget=1000).opponent, bench.unseen)
    what = f"Losses after 1,000 matches of training, as a share of the paper's after {bench.paper.matches:,}"
    yield what, ratio(lost(small), lost(paper)), "1 or less"
    static = static_rivals(bench.game)
    learning, frozen = (bench.play(bench.paper.opponent, static, frozen=flag) for flag in (False, True))
    what = "The paper's method against its static rivals: losses as a share of frozen"
    yield what, ratio(lost(learning), lost(frozen)), "0.6 or less"


def wins(bench: Bench, ours: Runs) -> Iterator[Figure]:
    written = ours[: len(bench.written)]
    worst = max(range(len(written)), key=lambda place: lost([written[place]]))
    yield "Won against written scripts", f"{100 - lost(written):.1f}", "90 or more"
    yield (
        f"Against the worst ({bench.written[worst].name})",
        f"{100 - lost([written[worst]]):.1f}",
        "75 or more",
    )
    yield "Against the other league's winners", f"{100 - lost(ours[len(written) :]):.1f}", ""
    changing = bench.play(bench.ours, changers(bench.written))
    yield "When the player changes script every 25 games", f"{100 - lost(changing):.1f}", "80 or more"
    states = {state for row in written for series in row for game in series.states for state in game}
    yield "States visited against written scripts", str(len(states)), "8 or more"
    assert bench.league.standings
    kinds = judge_balance(bench.league.standings, bench.game.info.rules).kinds
    yield "Kinds of strategy in the equilibrium", str(len(kinds)), "3 or more"


def changers(rivals: Sequence[Rival]) -> list[list[Rival]]:
    return [[rivals[(first + 3 * n) % len(rivals)] for n in range(4)] for first in range(0, len(rivals), 3)]


def countered(bench: Bench) -> Iterator[Figure]:
    counter = Rival("counter", evolve(bench.ours, seed=bench.seed, workers=bench.workers).script)
    learning, frozen = (
        record_of(bench.play(bench.ours, [counter], frozen=f)[0], 26).won for f in (False, True)
    )
    yield "Won against an evolved counter, games 26 to 100", f"{learning:.0%}", "60% or more"
    yield "The same, frozen", f"{frozen:.0%}", "10 points less, or 60%"


def difficulty(bench: Bench, ours: Runs) -> Iterator[Figure]:
    by_losses = sorted(range(len(bench.written)), key=lambda place: lost([ours[place]]))
    rivals = [WEAK, bench.written[by_losses[0]], bench.written[by_losses[-1]], bench.winners[0]]
    held = {aim: bench.play(bench.ours, rivals, games=200, win_rate=aim) for aim in (0.3, 0.5, 0.7)}
    for aim, runs in held.items():
        shares = ", ".join(f"{record_of(row, SETTLED + 1).won:.0%}" for row in runs)
        yield (
            f"Won with a win rate of {aim}, against four scripts from weak to strong",
            shares,
            "within 5 points",
        )
    full = bench.play(bench.ours, rivals, games=200)
    each = ", ".join(f"{distance([a]) / distance([b]):.2f}" for a, b in zip(held[0.5], full, strict=True))
    what = "At 0.5, the median distance of fitness from 0.5, as a share of full strength's: pooled (each)"
    yield what, f"{distance(held[0.5]) / distance(full):.2f} ({each})", "0.67 or less"
    turns = fmean(a != b for row in held[0.5] for series in row for a, b in pairwise(series.won[SETTLED:]))
    yield "At 0.5, games whose result differs from the last", f"{turns:.0%}", "a coin gives 50%"


def distance(runs: Runs) -> float:
    return median(abs(value - 0.5) for row in runs for series in row for value in series.fitness[SETTLED:])


def ablation(bench: Bench) -> Iterator[Figure]:
    """Takes the league's knowledge away piece by piece, against the rivals that make the learner work."""

    def without(change: Callable[[Plan], Plan]) -> Opponent:
        return replace(bench.ours, plans={name: change(plan) for name, plan in bench.ours.plans.items()})

    loose = {state: tuple(replace(t, plans=()) for t in known) for state, known in bench.ours.states.items()}
    variants = {
        "all of it": bench.ours,
        "no traits": without(lambda plan: replace(plan, traits=())),
        "no traits or strengths": without(lambda plan: Plan()),
        "no plans": replace(bench.ours, states=loose, plans={}),
    }
    for name, opponent in variants.items():
        runs = bench.play(opponent, [*bench.winners, *changers(bench.winners)])
        yield (
            f"Ablation, losses in 15 games and in 100: {name}",
            f"{lost(runs, 1, EARLY):.1f}, {lost(runs):.1f}",
            "",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10, help="series of 100 games for each rival")
    parser.add_argument("--budget", type=int, help="matches for each league; default: the game's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    bench = Bench(**vars(parser.parse_args()))
    print(f"{bench.runs} series against each of {len(bench.unseen)} unseen rivals, with observations off.")
    print("Our learners use none, so the figures are the same with them on.\n")
    print("| Figure | Measured | Target |\n|---|---|---|")
    print(f"| CPU seconds of training, {bench.league.matches:,} matches | {bench.train_seconds:.0f} | |")
    ours = bench.play(bench.ours, bench.unseen)
    parts = losses(bench, ours), wins(bench, ours), countered(bench), difficulty(bench, ours), ablation(bench)
    for part in parts:
        for figure in part:
            print("| " + " | ".join(figure) + " |", flush=True)


if __name__ == "__main__":
    main()
