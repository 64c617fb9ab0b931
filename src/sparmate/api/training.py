"""The main job: training an opponent."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from sparmate.adapt.opponent import MethodName
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.games.identity import game_identity
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.games.protocol import Game
from sparmate.games.seats import seating_note
from sparmate.runs.folder import FAILED, MATCHES, OPPONENT, REPORT, RunFolder, open_run
from sparmate.runs.record import new_record
from sparmate.runs.seeds import LARGEST_SEED
from sparmate.scripts.operators import Operator
from sparmate.scripts.text import format_script
from sparmate.training.analysis.findings import (
    MAX_MATCHES,
    Findings,
    evolved_counter,
    learning_curves,
    winning_scripts,
)
from sparmate.training.balance.one_run import describe_dominant, lasting_dominant
from sparmate.training.keeping.succession import damaged_outputs, inherited_scripts, search_digest, succeed
from sparmate.training.keeping.writer import OpponentWriter
from sparmate.training.matches.arena import LARGEST_BUDGET as LARGEST_BUDGET
from sparmate.training.matches.arena import Arena, check_budget, open_workers
from sparmate.training.matches.log import logging_matches
from sparmate.training.matches.stored import side_id
from sparmate.training.methods import METHODS, Round, check_method, default_rivals
from sparmate.training.rivals import Rival, RivalRef, load_rivals, reactive_rivals, static_rivals
from sparmate.training.search.breeding import Breeding, CasesRef, StyleRef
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
    comparison: dict[str, Any] | None = None  # with the engine's defaults and the user's scripts
    seating: str = ""  # with more than two seats, what share of wins is an equal's
    set_aside: int = 0  # matches in which the game failed; they are in the folder's failed/
    earlier: Path | None = None  # where the folder's last run is kept, if this call had to start a new one

    @property
    def opponent(self) -> Path:
        return self.folder / OPPONENT

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    def to_json(self) -> dict[str, Any]:
        paths = {name: getattr(self, name) for name in ("folder", "opponent", "report", "earlier")}
        return asdict(self) | {name: path and str(path) for name, path in paths.items()}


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
    reactions: bool = True,
    operators: Mapping[Operator, float] | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
    on_round: Callable[[Round], None] | None = None,
) -> Training:
    """Trains an opponent, and writes it with its report, scripts and matches into the folder `out`.

    Called again, it resumes; with a larger `budget` of matches, it goes on. If the game has changed, the old run
    is set aside and a new one starts from its scripts. The opponent keeps to `style`,
    and the run starts from `cases`, such as a past run's folder. Without `reactions` its scripts are blind.
    `operators` replace the method's own, each with
    its share. `on_round` hears of each opponent that is written on the way.
    """
    started = time.monotonic()
    in_range("seed", seed, 0, LARGEST_SEED)
    check_method(method)
    check_budget(budget, SMALLEST_BUDGET)
    with open_game(game, rival_game) as played, open_workers(played, workers, cluster) as executor:
        maps = use_maps(played, map or played.info.training_maps)
        given = load_rivals(played, against)
        in_range("the number of rivals", len(given), 0, MAX_RIVALS)
        rivals = given or default_rivals(played, method, own_maps=not map)
        reactive = [rival for rival in reactive_rivals(played) if rival not in given]
        tested = [*given, *reactive] if given else [*reactive, *static_rivals(played, own_maps=not map)]
        breeding = Breeding.of(played.info, operators, cases, style, reactions)
        job = _Job(played, maps, given, rivals, tested, method, seed, breeding)
        wanted = new_record(
            settings=job.settings(),
            origin=_origin(played, game, rival_game),
            game=game_identity(played),
            search=search_digest(breeding),
        )
        with open_run(out, played.info.name + "-paper" * (method == "paper"), wanted) as folder:
            earlier = succeed(folder, wanted, budget, lambda: Arena(played, executor, folder.journal))
            if (way := _way_to(played, folder.path)) != folder.record.game_file and folder.record.version > 1:
                folder.note(game_file=way)
            if (
                budget := _budget_to_spend(folder, budget or folder.record.budget or played.info.budget)
            ) is None:
                reused = None
            else:
                arena = Arena(played, executor, folder.journal, _Estimate(progress, lambda: arena.reused))
                arena.limit = arena.total = budget
                arena.failures.folder = folder.path / FAILED
                job.run(arena, folder, on_round)
                reused = arena.reused
    summary = folder.record.summary or {}
    reused = summary["matches"] if reused is None else reused
    seconds = time.monotonic() - started
    return Training(
        folder.path,
        method,
        matches_reused=reused,
        seconds=seconds,
        earlier=earlier,
        seating=seating_note(played.info),
        **summary,
    )


def _origin(played: Game, game: GameRef, rival_game: StrPath | None) -> str:
    """Two rules files make two games, where one file that was edited makes two versions of a game."""
    given = [game, rival_game] if not hasattr(played, "path") else []
    files = [Path(one).name for one in given if isinstance(one, str | os.PathLike) and Path(one).is_file()]
    return " ".join([played.info.name, *files])


def _way_to(game: Game, folder: Path) -> str | None:
    if path := getattr(game, "path", None):
        with suppress(ValueError):  # on Windows, no way leads to another drive
            path = os.path.relpath(path, folder.resolve())
    return path and Path(path).as_posix()


def _budget_to_spend(folder: RunFolder, asked: int) -> int | None:
    """None if there is nothing to do. A run never goes back to a budget that would train it less."""
    record = folder.record
    if record.summary and asked <= record.budget:
        if not (damaged := damaged_outputs(folder)):
            log.info("This run has spent its budget of %s; a larger one goes on.", f"{record.budget:,}")
            return None
        log.warning("Missing or damaged, and written again from the journal: %s.", ", ".join(damaged[:5]))
        folder.spared = set(record.files) - set(damaged)
        return record.budget
    least = min(record.budget, record.trained + min(record.trained // (_CURVE_SHARE - 1), MAX_MATCHES))
    if asked < least:
        log.warning("The opponent here is further on than that, so the budget is %s.", f"{least:,}")
    folder.note(budget=max(asked, least), summary=None)
    return max(asked, least)


@dataclass(frozen=True)
class _Job:
    game: Game
    maps: Sequence[str]
    given: Sequence[Rival]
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
            "rivals": [[side_id(rival.side), rival.map] for rival in self.given],
            **self.breeding.settings(),
        }

    def run(self, arena: Arena, folder: RunFolder, on_round: Callable[[Round], None] | None) -> None:
        with logging_matches(arena, folder.path / MATCHES, [*self.rivals, *self.tested]):
            earlier, last = self._train(arena, folder, on_round)
            arena.task = "Sparring"
            counter = evolved_counter(arena, last.opponent, self.seed) if last.standings else []
            tested = self.tested or _leaders(last)
            members = last.standings.scripts if last.standings else ()
            met = [*(self.rivals or _leaders(last)), *(one for one in tested if one.side in members)]
            curves = learning_curves(arena, last.opponent, [*counter, *tested], met, self.seed)
        rules, standings = self.game.info.rules, last.standings
        dominant = None
        if standings and earlier.standings and not self.breeding.style:
            answers = winning_scripts(tested, curves, self.maps, self.game.info.even_share)
            dominant = lasting_dominant(standings, earlier.standings, answers, self.game.info)
        findings = Findings(
            info=self.game.info,
            seed=self.seed,
            matches=arena.matches,
            opponent=last.opponent,
            curves=curves,
            standings=standings,
            dominant=dominant,
            styled=self.breeding.style is not None,
            comparison=last.comparison,
        )
        _write_report(findings, folder.path / REPORT)
        texts = {_script_file(name): format_script(one, rules, name) for name, one in last.scripts.items()}
        folder.finish(
            texts, trained=last.matches, summary=_summary(findings) | {"set_aside": arena.failures.count}
        )

    def _train(
        self, arena: Arena, folder: RunFolder, on_round: Callable[[Round], None] | None
    ) -> tuple[Round, Round]:
        """Gives the third round from the end, and the last, whose opponent has its designer's edits.

        While a resumed run catches up with its journal, the better opponent that it had reached stays.
        """
        arena.task, recent = "Training", deque[Round](maxlen=3)
        writer = OpponentWriter(folder, self.game.info)
        cases = [*self.breeding.cases, *inherited_scripts(folder.record, self.game.info)]
        breeding = replace(self.breeding, cases=cases)
        with arena.reserving(min(arena.limit // _CURVE_SHARE, MAX_MATCHES)):
            for last in METHODS[self.method](arena, self.rivals, self.maps, self.seed, breeding):
                if recent and last.standings and last.standings is recent[-1].standings:
                    recent.pop()  # a closing step has improved that round's opponent
                recent.append(last)
                if last.matches > folder.record.trained:
                    writer.write(last.opponent, last.scripts, last.matches)
                if on_round:
                    on_round(last)
        return recent[0], last._replace(opponent=writer.write(last.opponent, last.scripts, last.matches))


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


def _script_file(name: str) -> str:
    stem = "".join(letter if letter.isalnum() else "-" for letter in name)[:100]
    return f"scripts/{stem}.txt"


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
                "kind": curve.kind,
                "trained_on": curve.trained_on,
                "won": record.won,
                "interval": [record.low, record.high],
                "won_frozen": record_of(curve.frozen).won,
            }
        )
    standings, dominant = findings.standings, findings.dominant
    return {
        "matches": findings.matches,
        "tactics": len(findings.opponent.tactics),
        "states": sum(map(bool, findings.opponent.states.values())),
        "rivals": rivals,
        "comparison": findings.comparison and findings.comparison.to_json(),
        "warning": describe_dominant(dominant, standings) if dominant and standings else None,
    }
