"""The main job: training an opponent."""

import logging
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sparmate.adapt.opponent import MethodName
from sparmate.adapt.opponent_file import format_opponent
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.games.protocol import Game
from sparmate.runs.executors import open_executor
from sparmate.runs.folder import RunFolder, open_run
from sparmate.runs.journal import digest
from sparmate.runs.seeds import LARGEST_SEED
from sparmate.scripts.operators import Operator
from sparmate.scripts.text import format_script
from sparmate.training.analysis.balance import confirmed, describe_dominant, judge_balance
from sparmate.training.analysis.findings import MAX_MATCHES, Findings, learning_curves, winning_scripts
from sparmate.training.matches.arena import LARGEST_BUDGET as LARGEST_BUDGET
from sparmate.training.matches.arena import Arena, check_budget, game_identity, side_id
from sparmate.training.matches.log import logging_matches
from sparmate.training.methods import METHODS, Round, check_method, default_rivals
from sparmate.training.rivals import Rival, RivalRef, load_rivals, static_rivals
from sparmate.training.search.breeding import Breeding, CasesRef, StyleRef
from sparmate.training.search.cases import CASES_FILE, case_base
from sparmate.training.sparring.records import record_of

SMALLEST_BUDGET = 10
MAX_RIVALS = 200
_CURVE_SHARE = 15  # one match in so many goes to the report's learning curves
_ESTIMATE_AFTER = 2.0  # seconds

log = logging.getLogger("sparmate")


@dataclass(frozen=True)
class Training:
    """The outcome of `train`."""

    folder: Path
    method: MethodName
    matches: int
    matches_reused: int
    seconds: float
    tactics: int
    states: int  # that have tactics
    rivals: list[dict[str, Any]]  # for each: its name, and the share of games won learning and frozen
    warning: str | None  # if one strategy dominates

    @property
    def opponent(self) -> Path:
        return self.folder / "opponent.json"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {name: str(getattr(self, name)) for name in ("folder", "opponent", "report")}


def train(
    against: Sequence[RivalRef] | StrPath = (),
    *,
    out: StrPath | None = None,
    budget: int | None = None,
    game: GameRef = DEFAULT_GAME,
    rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    method: MethodName = "default",
    style: StyleRef | None = None,
    cases: CasesRef | None = None,
    operators: Mapping[Operator, float] | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
    on_round: Callable[[Round], None] | None = None,
) -> Training:
    """Trains an opponent, and writes it with its report, scripts and matches into the folder `out`.

    Called again, it resumes; with a larger `budget` of matches, it goes on. The opponent keeps to `style`,
    and the run starts from `cases`, such as a past run's folder. `operators` replace the method's own, each with
    its share. `on_round` hears of each opponent that is written on the way.
    """
    started = time.monotonic()
    in_range("seed", seed, 0, LARGEST_SEED)
    check_method(method)
    check_budget(budget, SMALLEST_BUDGET)
    with open_game(game, rival_game) as played, open_executor(workers, cluster) as executor:
        maps = use_maps(played, map)
        given = load_rivals(played, against)
        in_range("the number of rivals", len(given), 0, MAX_RIVALS)
        rivals = given or default_rivals(played, method, own_maps=not map)
        tested = given or static_rivals(played, own_maps=not map)
        job = _Job(
            played, maps, rivals, tested, method, seed, Breeding.of(played.info, operators, cases, style)
        )
        name = played.info.name + "-paper" * (method == "paper")
        with open_run(out, name, job.settings()) as folder:
            budget = budget or folder.budget or played.info.budget
            if (summary := folder.summary) is None or budget > folder.budget:
                folder.note(budget=budget)
                arena = Arena(played, executor, folder.journal, _Estimate(progress, lambda: arena.reused))
                arena.limit = arena.total = budget
                summary = job.run(arena, folder, on_round)
                folder.note(budget=budget, summary=summary)
                reused = arena.reused
            else:
                reused = summary["matches"]
                log.info("This run has spent its budget of %s; a larger one goes on.", f"{folder.budget:,}")
    return Training(folder.path, method, matches_reused=reused, seconds=time.monotonic() - started, **summary)


@dataclass(frozen=True)
class _Job:
    game: Game
    maps: Sequence[str]
    rivals: Sequence[Rival]  # to train against
    tested: Sequence[Rival]  # for the learning curves
    method: MethodName
    seed: int
    breeding: Breeding

    def settings(self) -> dict[str, Any]:
        """All that a run must share with the one in a folder, to go on from it."""
        return {
            "game": self.game.info.name,
            "method": self.method,
            "seed": self.seed,
            "maps": self.maps,
            "rivals": [[side_id(rival.side), rival.map] for rival in self.rivals],
            "rules or map files": digest(game_identity(self.game)),
            **self.breeding.settings(),
        }

    def run(
        self, arena: Arena, folder: RunFolder, on_round: Callable[[Round], None] | None
    ) -> dict[str, Any]:
        with logging_matches(arena, folder.path / "matches.csv", [*self.rivals, *self.tested]):
            earlier, last = self._train(arena, folder, on_round)
            arena.task = "Sparring"
            tested = self.tested or _leaders(last)
            curves = learning_curves(arena, last.opponent, tested, self.rivals or _leaders(last), self.seed)
        rules, standings = self.game.info.rules, last.standings
        texts = {_file_stem(name): format_script(one, rules, name) for name, one in last.scripts.items()}
        folder.write_scripts(texts)
        folder.write(CASES_FILE, case_base(self.game.info, last.scripts.items()).text())
        balance = None
        if standings and earlier.standings and not self.breeding.style:
            answers = winning_scripts(tested, curves, self.maps)
            balance = confirmed(judge_balance(standings, rules), standings, earlier.standings, answers, rules)
        findings = Findings(
            info=self.game.info,
            seed=self.seed,
            matches=arena.matches,
            opponent=last.opponent,
            curves=curves,
            standings=standings,
            balance=balance,
        )
        _write_report(findings, folder.path / "report.html")
        return _summary(findings)

    def _train(
        self, arena: Arena, folder: RunFolder, on_round: Callable[[Round], None] | None
    ) -> tuple[Round, Round]:
        """Gives the third round from the end, and the last.

        While a resumed run catches up with its journal, the better opponent that it had reached stays.
        """
        arena.task, file, recent = "Training", "opponent.json", deque[Round](maxlen=3)
        with arena.reserving(min(arena.limit // _CURVE_SHARE, MAX_MATCHES)):
            for last in METHODS[self.method](arena, self.rivals, self.maps, self.seed, self.breeding):
                recent.append(last)
                if arena.matches > arena.reused or not (folder.path / file).exists():
                    folder.write(file, format_opponent(last.opponent))
                if on_round:
                    on_round(last)
        folder.write(file, format_opponent(last.opponent))
        return recent[0], last


class _Estimate:
    """Passes progress on, and says once how long the run will take. Compiling and reused matches don't count."""

    def __init__(self, progress: Progress, reused: Callable[[], int]) -> None:
        self._progress, self._reused = progress, reused
        self._first: tuple[float, int] | None = None
        self._said = False

    def __call__(self, task: str, done: int, total: int) -> None:
        self._progress(task, done, total)
        if self._said or not (played := done - self._reused()):
            return
        since, before = self._first = self._first or (time.monotonic(), played)
        if (spent := time.monotonic() - since) >= _ESTIMATE_AFTER and played - before >= 4:
            self._said = True
            seconds = max(2, spent / (played - before) * (total - done))
            left = f"{seconds:.0f} seconds" if seconds < 100 else f"{seconds / 60:,.0f} minutes"
            log.info("At this pace the budget of %s matches takes about %s more.", f"{total:,}", left)


def _leaders(last: Round) -> list[Rival]:
    """Stand-ins for a game that has no rivals of its own: the heads of the league's mix."""
    if (standings := last.standings) is None:
        return []
    order = sorted(range(len(standings.rivals)), key=lambda column: -standings.rival_mix[column])
    return [standings.rivals[column] for column in order[:4]]


def _file_stem(name: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in name)[:100]


def _write_report(findings: Findings, path: Path) -> None:
    """matplotlib is slow to load, and a finished run needs none."""
    from sparmate.reports.training import write_report

    write_report(findings, path)


def _summary(findings: Findings) -> dict[str, Any]:
    rivals = []
    for curve in findings.curves:
        record = record_of(curve.learning)
        rivals.append(
            {
                "name": curve.rival,
                "trained_on": curve.trained_on,
                "won": record.won,
                "interval": [record.low, record.high],
                "won_frozen": record_of(curve.frozen).won,
            }
        )
    standings, dominant = findings.standings, findings.balance and findings.balance.dominant
    return {
        "matches": findings.matches,
        "tactics": len(findings.opponent.tactics),
        "states": sum(map(bool, findings.opponent.states.values())),
        "rivals": rivals,
        "warning": describe_dominant(dominant, standings) if dominant and standings else None,
    }
