"""The conformance test: plays a few matches of a game, and says how to fix what training would trip over."""

import logging
import pickle
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Literal, NamedTuple

from sparmate.base.errors import SparmateError
from sparmate.base.progress import Progress, silent
from sparmate.games.external.engine import EngineGame
from sparmate.games.load import wants_processes
from sparmate.games.looking import play_looking
from sparmate.games.protocol import Bot, Counts, Game, Match, Result, Side
from sparmate.games.result_checks import check_result, doubt_about_looks
from sparmate.games.roster import roster_faults
from sparmate.games.seats import in_turn
from sparmate.runs.processes import in_another_process
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import MAX_ORDERS, Condition, Genes, Reaction, Script, opening_of
from sparmate.scripts.rules import Rules

_PAIRS = 12  # of random scripts; each pair plays on both seats
_FEWEST_PAIRS = 2
_PATIENCE = 20.0  # seconds, after which a slow game plays no more pairs
_PROCESSES, _PROCESS_SECONDS = 5, 1.0  # a set of two has the same order in every second process
_TELLING = 12  # matches; by chance, one seat wins as many in a row once in 2,000 checks
_LOOKING = 6  # matches in which the looks are read
_SEEDS = 2**31

Status = Literal["ok", "warning", "fault"]


class Finding(NamedTuple):
    check: str
    status: Status
    message: str = ""  # for a warning or a fault: what was seen, and how to fix it


@dataclass
class Conformance:
    """What the test found. A warning is something odd that a sound game may still do."""

    game: str
    findings: list[Finding] = field(default_factory=list)
    matches: int = 0
    seconds_per_match: float = 0.0  # the engine's start aside

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == "fault"]

    @property
    def ok(self) -> bool:
        return not self.faults


class _Flaw(Exception):
    """A fault that a check found."""


class _Doubt(Exception):
    """A warning."""


def check_game(game: Game, *, seed: int = 0, progress: Progress = silent) -> Conformance:
    """Tests a game of any kind. It stops early only if no match can be played, and leaves the game open."""
    trial = _Trial(game, Random(seed))
    info = game.info
    checks: list[tuple[str, Callable[[], None]]] = [
        ("declarations", trial.declarations),
        ("a first match", trial.first_match),
        ("random scripts", trial.random_scripts),
        ("outcomes", trial.outcomes),
        ("short scripts", trial.short_scripts),
        *((f"{count} players", partial(trial.seats, count)) for count in info.seats if info.seats[-1] > 2),
        *((f"bot {name}", partial(trial.bot, name)) for name in info.bots),
        *((f"map {name}", partial(trial.map, name)) for name in info.maps[1:]),
        *([("policies", trial.policies)] if info.interactive else []),
        *([("looks", trial.looks)] if info.look_period is not None else []),
        *([("repeating a seed", trial.repeats)] if info.repeatable else []),
        *([("other processes", trial.processes)] if info.repeatable else []),
        ("two threads at once", trial.threads),
        ("pickling", trial.pickles),
    ]
    report = trial.report
    for done, (title, check) in enumerate(checks):
        progress("Checking", done, len(checks))
        report.findings.append(_finding(title, check))
        if report.faults and len(trial.played) < _FEWEST_PAIRS:
            break
    progress("Checking", len(checks), len(checks))
    return report


def _finding(title: str, check: Callable[[], None]) -> Finding:
    """Runs a check. A second try hides an engine's failure from the caller, but not from the log."""
    restarts = _Restarts(logging.WARNING)
    log = logging.getLogger("sparmate.engine")
    log.addHandler(restarts)
    try:
        check()
    except _Doubt as doubt:
        return Finding(title, "warning", str(doubt))
    except (_Flaw, SparmateError) as fault:
        return Finding(title, "fault", str(fault))
    finally:
        log.removeHandler(restarts)
    if restarts.first:
        return Finding(title, "fault", f"a match was played only at a later try: {restarts.first}")
    return Finding(title, "ok")


def _winning_seat(match: Match, result: Result) -> int | None:
    """None if the result does not tell which of several rivals won."""
    if result.winner == "a":
        return match.seat
    if not match.others:
        return 1 - match.seat
    return match.by_seat(result.ranks).index(1) if result.ranks.count(1) == 1 else None


class _Restarts(logging.Handler):
    first = ""

    def emit(self, record: logging.LogRecord) -> None:
        if not self.first and (fault := getattr(record, "fault", None)):
            self.first = f"the engine {fault}.{fault.epitaph}"


class _Recital:
    """A policy that plays a script, and notes the states that it is asked about."""

    def __init__(self, script: Script, rules: Rules) -> None:
        self.tactics = dict(rules.tactics(script))
        self.asked: list[str] = []

    def choose(self, state: str, observation: Counts) -> Genes:
        self.asked.append(state)
        return self.tactics.get(state, ())


class _Trial:
    """The checks. Each raises what it finds."""

    def __init__(self, game: Game, rng: Random) -> None:
        self.game, self.info, self.rng = game, game.info, rng
        self.report = Conformance(game.info.name)
        self.played: list[tuple[Match, Result]] = []

    def declarations(self) -> None:
        for key in ("maps", "bots", "rivals"):
            names = getattr(self.info, key)
            if isinstance(names, str) or not all(isinstance(name, str) for name in names):
                raise _Flaw(f'info.{key} must be a tuple of names; one name is written ("name",)')
        if not self.info.maps:
            raise _Flaw("info.maps is empty; leave it out if the game has no maps")
        if not isinstance(self.info.rules, Rules) or not isinstance(self.info.rules_b, Rules):
            raise _Flaw("make the rules with `phases` or `tech_tree`, from sparmate.scripts.declare")
        if min(self.info.budget, self.info.batch) < 1:
            raise _Flaw("info.budget and info.batch must be at least 1")
        if faults := [f"{'.'.join(key)}: {cause}" for key, cause in roster_faults(self.info)]:
            raise _Flaw("\n".join(faults))

    def first_match(self) -> None:
        self._play([self._match()])

    def random_scripts(self) -> None:
        start = time.monotonic()
        for pairs in range(1, _PAIRS + 1):
            match = self._match(turn=0 if self.info.seats[-1] == 2 else pairs, detail=pairs % 2 == 0)
            both = [match, match._replace(seat=(match.seat + 1) % len(match.sides))]
            self.played += zip(both, self._play(both), strict=True)
            spent = time.monotonic() - start
            self.report.seconds_per_match = spent / len(self.played)
            if spent > _PATIENCE and pairs >= _FEWEST_PAIRS:
                break

    def outcomes(self) -> None:
        count = len(self.played)
        decided = [(match, result) for match, result in self.played if result.winner]
        if not decided:
            raise _Doubt(f"all {count} matches were draws, which teach nothing; break ties by score")
        if len(decided) < _TELLING:
            return
        winners = [_winning_seat(match, result) for match, result in decided]
        if None not in winners and len(set(winners)) == 1:
            raise _Doubt("the same seat won every match; do the scripts reach the game, and is it fair?")
        sides = {result.winner for _, result in decided}
        if sides == {"a"} or (sides == {"b"} and self.info.seats[-1] == 2):  # among many, A seldom wins
            cure = "do the scripts reach the game, and are the factions balanced?"
            raise _Doubt(f"side {str(sides.pop()).upper()} won every match; {cure}")

    def short_scripts(self) -> None:
        a, b = self._script(self.info.rules), self._script(self.info.rules_b)
        try:
            self._play([self._match(a[:1], b[:1]), self._match((), ())])
        except (_Flaw, SparmateError) as fault:
            cure = "a script may leave out any gene and stop in any state, so give every choice a default"
            raise _Flaw(f"{cure}. With scripts of one gene, or none: {fault}") from None

    def seats(self, count: int) -> None:
        """Each seat in turn, among rivals that differ."""
        for seat in range(count):
            others = tuple(self._script(self.info.rules_b) for _ in range(count - 2))
            self._play([self._match()._replace(seat=seat, others=others)])

    def bot(self, name: str) -> None:
        self._play([self._match(b=Bot(name), turn=self.report.matches)])

    def map(self, name: str) -> None:
        self._play([self._match(map=name)])

    def policies(self) -> None:
        for turn in (0, 1):
            policy = _Recital(self._script(self.info.rules), self.info.rules)
            match = self._match(a=policy, turn=turn, detail=True)
            seat, result = match.seat, self._play([match])[0]
            if policy.asked[:1] != [self.info.rules.start]:
                cure = "ask on entering each state, the start state first, or declare interactive = false"
                raise _Flaw(f"a policy on seat {seat} was asked about {policy.asked or 'nothing'}; {cure}")
            if list(dict.fromkeys(step.state for step in result.a.steps)) != list(
                dict.fromkeys(policy.asked)
            ):
                raise _Flaw(f"report a step for each state that the policy was asked about: {policy.asked}")

    def looks(self) -> None:
        """Each seat must look, and play by the orders that it gets."""
        matches = [self._match(turn=turn)._replace(observe=True) for turn in range(_LOOKING)]
        results = self._play(matches)
        for match, result in zip(matches, results, strict=True):
            if not any(result.a.looks):
                cure = "look before its first move, with what it can see and any facts of the match"
                declared = " of the declared names" if self.info.observations else ""
                raise _Flaw(f"a script on seat {match.seat} was shown nothing{declared}; {cure}")
        looks = [look for result in results for look in result.a.looks]
        self._obeys(matches, results)
        if doubt := doubt_about_looks(self.info, looks):
            raise _Doubt(doubt)

    def _obeys(self, matches: list[Match], results: list[Result]) -> None:
        """A knob set by a reaction that is always true must do what it does in an opening."""
        rules = self.info.rules
        if rules.armies or not self.info.repeatable or len(rules.states) > 1:
            return
        written, reacting = [], []
        for match, result in zip(matches, results, strict=True):
            always = sorted(set.intersection(*map(set, result.a.looks)))
            if always and isinstance(match.a, tuple):
                genes = opening_of(match.a)[:MAX_ORDERS]
                true = Condition(always[0], "==", factor=1, other=always[0])
                written.append(match._replace(a=genes))
                reacting.append(match._replace(a=(Reaction((true,), genes),)))
        for before, after in zip(self._play(written), self._play(reacting), strict=True):
            if (before.winner, before.cycles, before.a.points) != (
                after.winner,
                after.cycles,
                after.a.points,
            ):
                cure = "look before a side's first move, and play by the answer, not by the script"
                raise _Doubt(f"settings from a reaction played otherwise than from an opening; {cure}")

    def repeats(self) -> None:
        sample = self._sample()
        if changed := self._change(sample, self._play([match for match, _ in sample])):
            cure = (
                "draw all chance from the seed and keep nothing between matches, or set repeatable to false"
            )
            raise _Flaw(f"the same match and seed gave another {changed}; {cure}")

    def processes(self) -> None:
        sample, start = self._sample(), time.monotonic()
        for _ in range(_PROCESSES if self.report.ok else 0):
            results = _played_elsewhere(self.game, [match for match, _ in sample])
            if results and (changed := self._change(sample, results)):
                cause = "look for the order of a set or hash table, an address, or chance that is drawn at the start"
                raise _Flaw(
                    f"the same match and seed gave another {changed} in another process; {cause}. "
                    "In Python, sort a set before you loop over it, and do not use hash() of a string"
                )
            if not results or time.monotonic() - start > _PROCESS_SECONDS:
                break

    def threads(self) -> None:
        sample = self._sample()
        pool = ThreadPoolExecutor(2)
        try:
            results = [results[0] for results in pool.map(self._play, ([match] for match, _ in sample))]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a hung engine
        if self.info.repeatable and self.report.ok and (changed := self._change(sample, results)):
            self.processes()  # a second thread has a second engine, which may be the true cause
            cure = "matches under way must share no variable, file or port"
            raise _Flaw(f"a match played beside another gave another {changed}; {cure}")

    def pickles(self) -> None:
        try:
            pickle.dumps(self.game)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise _Doubt(f"it cannot be sent to a cluster ({error}); give it a __reduce__ method") from None

    def _sample(self) -> list[tuple[Match, Result]]:
        """Matches to play again, in another order. A slow game has played few."""
        return self.played[::-1][: max(_FEWEST_PAIRS, len(self.played) // 2)]

    def _change(self, sample: list[tuple[Match, Result]], results: list[Result]) -> str | None:
        for (_, before), after in zip(sample, results, strict=True):
            for name, old, new in zip(Result._fields, before, after, strict=True):
                if old != new:
                    return f"tally of side {name.upper()}" if name in "ab" else f"{name} ({old}, then {new})"
        return None

    def _script(self, rules: Rules) -> Script:
        return random_script(rules, self.rng)

    def _match(
        self, a: Side | None = None, b: Side | None = None, map: str = "", turn: int = 0, detail: bool = False
    ) -> Match:
        a = self._script(self.info.rules) if a is None else a
        b = self._script(self.info.rules_b) if b is None else b
        match = Match(a, b, map or self.info.maps[0], turn % 2, self.rng.randrange(_SEEDS), detail)
        return in_turn(self.info, match, turn)

    def _play(self, matches: list[Match]) -> list[Result]:
        try:
            results = play_looking(self.game, matches)
        except SparmateError:
            raise
        except Exception as error:  # a user's code may raise anything
            where = traceback.extract_tb(error.__traceback__)[-1]
            raise _Flaw(f"`play` raised {error!r} at {where.filename}:{where.lineno}") from None
        self.report.matches += len(matches)
        if not isinstance(results, list) or len(results) != len(matches):
            raise _Flaw("`play` must return a list with one Result for each match, in order")
        for match, result in zip(matches, results, strict=True):
            check_result(self.info, match, result)
        return results


def _played_elsewhere(game: Game, matches: list[Match]) -> list[Result] | None:
    """None for a game that is not played in other processes, or cannot be."""
    with suppress(pickle.PicklingError, TypeError, AttributeError, SparmateError, BrokenExecutor):
        if wants_processes(game):
            return in_another_process(play_looking, game, matches)
        if isinstance(game, EngineGame):
            with pickle.loads(pickle.dumps(game)) as copy:  # which starts an engine of its own
                return play_looking(copy, matches)
    return None
