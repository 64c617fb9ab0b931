"""Judging a game's balance, comparing two versions of its rules, and tuning their numbers."""

import json
import logging
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from sparmate.api.balance_result import REPORT, SUMMARY, Balance, claim_folder
from sparmate.api.retuning import Retuning
from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath, listed, stamp, write_file
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.games.protocol import Game
from sparmate.runs.folder import OPPONENT
from sparmate.runs.seeds import LARGEST_SEED, seed_at
from sparmate.training.balance.comparison import compare
from sparmate.training.balance.earlier import find_pools, place_of, read_pools, store_pools, trained_pools
from sparmate.training.balance.judgement import judge
from sparmate.training.balance.leagues import fresh_pool
from sparmate.training.balance.mending import JUDGING, Mender, Mending, Numbers, flaws_to_mend, named_by
from sparmate.training.balance.study import Pool
from sparmate.training.balance.subjects import subjects_of
from sparmate.training.balance.versions import Arenas, Version
from sparmate.training.matches.arena import check_budget
from sparmate.training.matches.opponents import open_opponent

SMALLEST_BUDGET = 200
SMALLEST_TUNING_BUDGET = 2000

_USUAL_MOST = 100_000  # matches of a judgement by default, at most
_COMPARING = 16_000  # matches by default, at most; a comparison should be quick enough to follow every edit
_TUNING = 3  # times a judgement's matches, by default
_COLD_LEAGUES = 5  # of a comparison that has no earlier run; they take as many matches again
_MOST_MAPS = 8  # that are measured without being named

log = logging.getLogger("sparmate")


def balance(
    rules: GameRef = DEFAULT_GAME,
    *,
    versus: GameRef | None = None,
    tune: Sequence[str] | str = (),
    budget: int | None = None,
    out: StrPath | None = None,
    rival_game: StrPath | None = None,
    versus_rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    reactions: bool = True,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Balance:
    """Judges rules at strong play, and writes a report into the folder `out`. Called again after a stop, it resumes.

    With `versus`, older rules or the folder of a run that was trained on them, it says what the change did.
    With `tune`, keys such as "units.archer.gold", it searches those numbers for a change that mends a flaw.
    `budget` is the most matches to play.
    """
    started, keys = time.monotonic(), [str(key) for key in listed(tune)]
    in_range("seed", seed, 0, LARGEST_SEED)
    check_budget(budget, SMALLEST_TUNING_BUDGET if keys else SMALLEST_BUDGET)
    if keys and versus is not None:
        raise InputError("give --versus or --tune, not both; compare the tuned rules afterwards")
    if versus_rival_game is not None and versus is None:
        raise InputError("--versus-rival-game is the older rules' rival faction, so it needs --versus")
    with ExitStack() as stack:
        game = stack.enter_context(open_game(rules, rival_game))
        retuning = Retuning(game)
        tunable = retuning.named(keys)
        trained = _run_folder(versus)
        if trained:
            old = stack.enter_context(open_opponent(trained / OPPONENT))[1]
        elif versus is not None:
            old = stack.enter_context(open_game(versus, versus_rival_game or rival_game))
        arenas = Arenas(stack, ["balance", seed], workers, cluster, progress)
        job = _Job(arenas, listed(map), reactions, seed, budget)
        version = job.version(game)
        job.folder = claim_folder(out, game.info.name, stack)
        if versus is not None:
            result = job.compare(job.version(old), version, trained)
        elif keys:
            result = job.tune(version, retuning, list(tunable))
        else:
            result = job.judge(version)
        arenas.report_failures()
        result = replace(result, matches=arenas.matches, thin=job.thin)
        _write(result, game, seed)
    return replace(result, matches_reused=arenas.reused, seconds=time.monotonic() - started)


@dataclass
class _Job:
    arenas: Arenas
    maps: Sequence[StrPath]
    reactions: bool
    seed: int
    budget: int | None
    folder: Path = field(init=False)
    thin: bool = False

    def version(self, game: Game, numbers: Numbers | None = None) -> Version:
        maps = use_maps(game, self.maps or game.info.training_maps)
        measured = maps if self.maps else [*dict.fromkeys([*maps, *game.info.maps[:_MOST_MAPS]])]
        return Version(self.arenas.open(game, numbers), maps, measured, self.reactions)

    def judge(self, version: Version) -> Balance:
        judgement, pools = judge(version, self.seed, self._budget(_usual_budget(version)))
        store_pools(place_of(version.arena.game, self.folder), pools)
        return Balance(self.folder, judgement)

    def compare(self, old: Version, new: Version, trained: Path | None) -> Balance:
        games = old.arena.game, new.arena.game
        found = (trained, trained_pools(trained, old.info)) if trained else None
        for game in games:
            found = found or find_pools(game, _neighbours(self.folder))
        self.arenas.task = "Comparing"
        # With the same budget, a first comparison and a later one that finds its scripts give the same answer.
        matches = self._budget(2 * min(_usual_budget(new), _COMPARING)) // 2
        if found:
            self.arenas.total = matches
            log.info("Starting from the scripts in %s.", found[0])
        else:
            log.info("No earlier run of these rules is at hand, so strategies are searched for first.")
        pools = found[1] if found else self._cold_pools(old, matches)
        was, now = map(Retuning, games)
        edits = now.changed_from(was)
        first = named_by([*edits, *now.added_to(was)], subjects_of(new.info))
        comparison, adapted = compare(old, new, pools, self.seed, matches, first)
        old_place, place = (place_of(game, self.folder) for game in games)
        if place != old_place and not place.exists():
            store_pools(place, adapted)
        return Balance(self.folder, comparison.after, comparison=replace(comparison, edits=edits))

    def tune(self, version: Version, retuning: Retuning, keys: Sequence[str]) -> Balance:
        budget, named = (
            self._budget(_TUNING * _usual_budget(version)),
            named_by(keys, subjects_of(version.info)),
        )
        judgement, pools = judge(version, self.seed, int(budget * JUDGING))
        store_pools(place_of(version.arena.game, self.folder), pools)
        mending = Mending(judgement, retuning.named(keys))
        if not (flaws := flaws_to_mend(judgement, named)):
            return Balance(self.folder, judgement, mending=mending)
        versions: dict[str, Version | None] = {"{}": version}

        def version_with(numbers: Numbers) -> Version | None:
            if (key := json.dumps(numbers)) not in versions:
                changed = retuning.game_with(numbers)
                versions[key] = changed and replace(version, arena=self.arenas.open(*changed))
            return versions[key]

        self.arenas.task = "Trying values"
        menders = [Mender(mending, flaw, pools, version_with, self.seed, budget) for flaw in flaws]
        mender = max(menders, key=lambda one: one.grip)
        mending.flaw = mender.flaw
        if found := mender.search():
            self.arenas.task = "Confirming"
            mender.confirm(*found, budget - self.arenas.matches)
        written = retuning.write(mending.proposal, self.folder) if mending.proposal else None
        return Balance(self.folder, judgement, mending=mending, rules=written)

    def _budget(self, default: int) -> int:
        self.arenas.total = self.budget or default
        self.thin = 5 * self.arenas.total < default
        return self.arenas.total

    def _cold_pools(self, version: Version, matches: int) -> list[Pool]:
        seeds = [seed_at(self.seed, "league", number) for number in range(_COLD_LEAGUES)]
        place = place_of(version.arena.game, self.folder)
        store_pools(place, [fresh_pool(version, seed, matches // _COLD_LEAGUES) for seed in seeds])
        return read_pools(place, version.info)


def _usual_budget(version: Version) -> int:
    """Several leagues must each play well, so a game with a small budget for training gets more here."""
    return max(min(4 * version.info.budget, _USUAL_MOST), SMALLEST_TUNING_BUDGET // _TUNING + 1)


def _run_folder(given: GameRef | None) -> Path | None:
    is_path = isinstance(given, str | os.PathLike)
    return Path(str(given)) if is_path and Path(str(given), OPPONENT).is_file() else None


def _neighbours(folder: Path) -> list[Path]:
    """Where an earlier run may be: the folder itself, those beside it, and those under runs/."""
    beside = [one for parent in (folder.parent, Path("runs")) for one in sorted(parent.glob("*/"))]
    return list(dict.fromkeys([folder, *beside]))


def _write(result: Balance, game: Game, seed: int) -> None:
    """matplotlib is slow to load, so it waits until the work is done."""
    from sparmate.reports.balance import write_balance_report

    write_balance_report(
        result.folder / REPORT,
        game,
        result.judgement,
        result.comparison,
        result.mending,
        seed,
        result.matches,
        result.thin,
    )
    write_file(result.folder / SUMMARY, json.dumps(stamp("balance", 1) | result.findings(), indent=1) + "\n")
