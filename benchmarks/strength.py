"""How strong the default opponent is on Skirmish, against rivals that neither training nor tuning saw.

Run it with `python benchmarks/strength.py --seeds 201 202 203`. Each seed takes about four minutes on two cores.
`--runs FOLDER` keeps the trained opponents, so that a second call only measures. `--one-blind` saves a third of
the time: the first seed's blind league is then the rival for all seeds.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from players import SEEN, UNSEEN, WithPlayers

from sparmate import Result, evolve, parse_script, train
from sparmate.adapt.opponent import Opponent
from sparmate.games.protocol import Bot
from sparmate.papers.akads import written_field
from sparmate.runs.executors import Threads
from sparmate.runs.record import read_record
from sparmate.runtime import read_opponent
from sparmate.training.league.mining import paper_opponent
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.rivals import Rival, reactive_rivals
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, Series, play_series

SERIES, GAMES, EARLY = 4, 40, 10
STRONGEST = 12  # of the blind league's plans
COUNTER_BUDGET = 20_000
ANTIAIR = ("archer", "mage", "flyer", "tower")

Figure = tuple[str, str]
Runs = list[list[Series]]  # for each rival


class Bench:
    def __init__(
        self, seed: int, blind_seed: int, folder: Path, budget: int | None, workers: int | None
    ) -> None:
        self.seed, self.folder, self.workers = seed, folder, workers
        self.game = WithPlayers()
        self.arena = Arena(self.game, Threads(workers))
        self.ours = self.trained("default", seed, budget=budget)[0]
        self.blind = self.trained("blind", blind_seed, budget=budget, reactions=False)[0]
        self.measured = {"": self.ours} | ({", `--no-reactions`": self.blind} if blind_seed == seed else {})
        self.paper, self.paper_matches = self.trained("paper", seed, method="paper")
        self.small = self.trained("small", seed, budget=self.paper_matches)[0]
        self.unseen = [Rival(player.__name__, Bot(player.__name__)) for player in UNSEEN]
        self.written = written_field(self.game)

    def trained(self, name: str, seed: int, **options: Any) -> tuple[Opponent, int]:
        """The opponent, and the matches that made it."""
        folder = self.folder / f"{name}-{seed}"
        if not (folder / "report.html").exists():
            train(out=folder, seed=seed, workers=self.workers, **options)
        return read_opponent(folder), read_record(folder / "run.json").trained

    def play(self, opponent: Opponent, rivals: Sequence[Rival], looks: bool = True, **terms: Any) -> Runs:
        agent = Agent(opponent, self.game, observations=looks)
        bouts = [Bout(agent, [rival], opponent.maps, **{"games": GAMES} | terms) for rival in rivals]
        return play_series(self.arena, bouts, SERIES, self.seed + 1000)

    def script(self, lines: Sequence[str]) -> Any:
        return parse_script("\n".join(lines), self.game.info.rules)


def won(runs: Runs, last: int | None = None) -> str:
    record = record_of([series for row in runs for series in row], 1, last)
    return f"{record.won:.1%} ({record.interval})"


def worst(runs: Runs, rivals: Sequence[Rival]) -> str:
    share, name = min((record_of(row).won, rival.name) for row, rival in zip(runs, rivals, strict=True))
    return f"{share:.1%} ({name})"


def against_players(bench: Bench) -> Iterator[Figure]:
    for name, opponent in bench.measured.items():
        runs = bench.play(opponent, bench.unseen)
        yield f"Unseen players{name}", won(runs)
        yield f"The worst of them{name}", worst(runs, bench.unseen)
        yield f"Games 1 to {EARLY}{name}", won(runs, EARLY)
    yield (
        "The paper's method",
        f"{won(bench.play(bench.paper, bench.unseen))}, after {bench.paper_matches:,} matches",
    )
    yield "Ours after as many matches", won(bench.play(bench.small, bench.unseen))
    samples = [
        bench.script([bench.game.info.scripts[name]]) for name in ("balanced", "soldier-rush", "knight-rush")
    ]
    untrained = [
        bench.play(paper_opponent(bench.game, bench.ours.maps, [one]), bench.unseen, games=10)
        for one in samples
    ]
    yield (
        "The best untrained sample script",
        won(max(untrained, key=lambda runs: sum(sum(s.won) for row in runs for s in row))),
    )
    seen = [*reactive_rivals(bench.game), *(Rival(one.__name__, Bot(one.__name__)) for one in SEEN)]
    yield "Reactive rivals that tuning saw", won(bench.play(bench.ours, seen))


def without_memory(bench: Bench) -> Iterator[Figure]:
    names = sorted(bench.blind.plans, key=lambda name: -bench.blind.plans[name].strength)[:STRONGEST]
    strongest = [Rival(name, bench.script(bench.blind.script(name))) for name in names]
    yield (
        "Frozen, against a blind league's twelve best",
        won(bench.play(bench.ours, strongest, frozen=True, games=20)),
    )
    for name, opponent in bench.measured.items():
        found = evolve(opponent, budget=COUNTER_BUDGET, seed=bench.seed, workers=bench.workers)
        counter = [Rival("counter", found.script)]
        yield (
            f"Frozen, against its evolved counter{name}",
            won(bench.play(opponent, counter, frozen=True, games=100)),
        )
        yield f"Learning, against that counter{name}", won(bench.play(opponent, counter))


def against_scripts(bench: Bench) -> Iterator[Figure]:
    yield "Written scripts", won(bench.play(bench.ours, bench.written, games=100))
    yield (
        "Written scripts, through `choose` alone",
        won(bench.play(bench.ours, bench.written, looks=False, games=100)),
    )
    results: list[Result] = []
    bench.arena.watch = lambda _, played: results.extend(played)
    flying = [rival for rival in bench.written if "flyer" in str(rival.side)] + [
        Rival("airman", Bot("airman"))
    ]
    for level in ("hard", "normal"):
        bench.play(bench.ours, flying, level=level)
    bench.arena.watch = None
    met = [result for result in results if result.b.made.get("flyer")]
    answered = sum(any(result.a.made.get(name) for name in ANTIAIR) for result in met)
    yield "Flyers answered, at `hard` and `normal`", f"{answered} of {len(met)}"
    lines = [len(bench.ours.script(name)) for name in bench.ours.plans]
    yield "Lines of a plan: median, and most", f"{median(lines):g}, {max(lines)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[201, 202, 203])
    parser.add_argument("--budget", type=int, help="matches for each league; default: the game's")
    parser.add_argument("--runs", type=Path, help="a folder for the trained opponents")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--one-blind", action="store_true")
    given = parser.parse_args()
    table: dict[str, dict[int, str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in given.seeds:
            blind_seed = given.seeds[0] if given.one_blind else seed
            bench = Bench(seed, blind_seed, given.runs or Path(scratch), given.budget, given.workers)
            for part in (against_players, without_memory, against_scripts):
                for what, figure in part(bench):
                    print(f"seed {seed}: {what}: {figure}", flush=True)
                    table.setdefault(what, {})[seed] = figure
    print(f"\n| Games won | {' | '.join(f'Seed {seed}' for seed in given.seeds)} |")
    print("|---" * (1 + len(given.seeds)) + "|")
    for what, figures in table.items():
        print(f"| {what} | {' | '.join(figures.get(seed, '') for seed in given.seeds)} |")


if __name__ == "__main__":
    main()
