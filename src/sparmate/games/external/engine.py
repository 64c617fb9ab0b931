"""A game played by long-lived engine processes that speak the JSON-lines protocol."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from sparmate.base.errors import quote
from sparmate.games.external.messages import VERSION, Choose, Codec, seated
from sparmate.games.external.process import Fault, Late, Process, Supervisor, clock, to_json
from sparmate.games.looking import Runners
from sparmate.games.protocol import Counts, GameInfo, Match, MatchError, Policy, Result, Step
from sparmate.scripts.genes import Script

TIME_LIMIT = 60.0
START_LIMIT = 15.0

_READY = f'{{"sparmate": "ready", "protocol": {VERSION}}}'
_FLUSH = (
    "answered only once its input was closed, so it seems that its output is never flushed; end each "
    "message with a line end, and flush (Python: print(..., flush=True); C: fflush(stdout)). "
    "If it is only slow, raise its time_limit or start_limit"
)


@dataclass(frozen=True)
class Engine:
    """How to start an engine, and how long to wait for it."""

    command: tuple[str, ...]
    folder: str | None = None  # where it runs
    env: tuple[tuple[str, str], ...] = ()  # added to our own environment
    time_limit: float = TIME_LIMIT  # seconds for a match
    start_limit: float = START_LIMIT  # seconds until it is ready


class EngineGame:
    """A `Game` with a process for each thread that is playing, started on demand.

    An engine that crashes, hangs or breaks the protocol is replaced, and its match is played again.
    """

    def __init__(self, info: GameInfo, engine: Engine) -> None:
        self.info = info if info.look_period is None else replace(info, runs_reactions=True)
        self.engine = engine
        self._codec = Codec(info)
        self._pool = _Pool(info.name, engine)

    def play(self, matches: Sequence[Match]) -> list[Result]:
        results: list[Result] = []
        try:
            for match in matches:
                results.append(
                    self._pool.supervisor.persist(partial(self._try, match, _Choices(match, self.info)))
                )
        except MatchError as error:
            error.among, error.played = matches, results
            raise
        return results

    def close(self) -> None:
        """Ends every engine process, for good. Any thread may call it; a `play` under way then raises."""
        self._pool.supervisor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _try(self, match: Match, choices: "_Choices") -> Result:
        number = next(self._pool.numbers)
        request = self._codec.play(number, match)
        process = self._pool.take()
        process.send(request)
        result = self._pool.supervisor.watch(process, lambda: self._follow(process, number, match, choices))
        self._pool.idle.append(process)
        return result

    def _follow(self, process: Process, number: int, match: Match, choices: "_Choices") -> Result:
        """Answers the engine's requests until the match ends."""
        limit = self.engine.time_limit
        silence = f"sent no result within {limit:g} s; if a match can take that long, raise time_limit"
        deadline = clock() + limit
        choices.asked.clear()
        runners = None if self.info.look_period is None else Runners(self.info, match)
        if runners:
            runners.add_policies(choices.for_runner)
        while (message := _receive(process, deadline, silence))["sparmate"] != "result":
            if (paused := clock()) > deadline:  # an engine that keeps asking is never silent
                raise Late(silence)
            if message["sparmate"] == "choose":
                request = self._codec.choose(message, number, match)
                side = seated(match)[request.seat][0]
                answer = self._codec.tactic(number, side, request.state, choices.answer(request))
            elif message["sparmate"] != "look":
                raise Fault(f"sent {quote(message['sparmate'])} during a match; send it once, at the start")
            elif runners is None:
                raise Fault("sent a look; switch looks on in the game file, with looks = true", lasting=True)
            else:
                answer = self._codec.orders(message, number, match, runners.by_seat)
            deadline += clock() - paused  # our time is not the engine's
            process.send(answer)
        result = choices.add_steps(self._codec.result(message, number, match))
        return runners.added_to(result) if runners else result


class _Choices:
    """What the policies of one match chose. A second try, or a phase that recurs, gets the same answers."""

    def __init__(self, match: Match, info: GameInfo) -> None:
        self._recurring = bool(info.rules.returns or info.rules_b.returns)
        self.asked: list[Choose] = []
        self._sides = seated(match)
        self._chosen: dict[tuple[int, str], Script] = {}

    def answer(self, request: Choose) -> Script:
        policy, key = self._sides[request.seat][1], (request.seat, request.state)
        if not isinstance(policy, Policy):
            raise Fault(f'asked a tactic for seat {request.seat}; ask only for a player with "policy"')
        if not self._recurring and any(key == (earlier.seat, earlier.state) for earlier in self.asked):
            raise Fault(f"asked twice for the state {quote(request.state)}; ask once, on entering it")
        self.asked.append(request)
        if key not in self._chosen:
            self._chosen[key] = policy.choose(request.state, request.observation)
        return self._chosen[key]

    def for_runner(self, seat: int, state: str, seen: Counts) -> Script:
        return self.answer(Choose(sparmate="choose", id=0, seat=seat, state=state, observation=dict(seen)))

    def add_steps(self, result: Result) -> Result:
        """A policy learns from the states that it entered, so they are filled in if the engine gave none."""
        for seat in {request.seat for request in self.asked}:
            name = self._sides[seat][0]
            if name == "b" and len(self._sides) > 2:  # that tally may be another rival's
                continue
            steps = tuple(Step(r.state, seen=r.observation) for r in self.asked if r.seat == seat)
            tally = getattr(result, name)
            result = result._replace(**{name: tally._replace(steps=tally.steps or steps)})
        return result


class _Pool:
    """The processes of one engine."""

    def __init__(self, name: str, engine: Engine) -> None:
        self.supervisor = Supervisor(name)
        self.idle: list[Process] = []
        self.numbers = itertools.count(1)
        self._engine = engine

    def __reduce__(self) -> tuple[Any, ...]:
        return _Pool, (self.supervisor.name, self._engine)  # a copy starts processes of its own

    def take(self) -> Process:
        try:
            return self.idle.pop()
        except IndexError:
            process = self.supervisor.start(self._engine.command, self._engine.folder, dict(self._engine.env))
        self.supervisor.watch(process, lambda: self._greet(process))
        return process

    def _greet(self, process: Process) -> None:
        limit = self._engine.start_limit
        silence = f"was not ready within {limit:g} s; it must first print {_READY}, or raise start_limit"
        try:
            message = _receive(process, clock() + limit, silence)
        except Late as late:
            late.lasting = str(late) == _FLUSH
            raise
        if message["sparmate"] != "ready" or message.get("protocol") != VERSION:
            raise Fault(f"must first print {_READY}, not {to_json(message)[:80]}", lasting=True)


def _receive(process: Process, deadline: float, silence: str) -> dict[str, Any]:
    try:
        return process.receive(deadline)
    except Late:
        raise Late(_FLUSH if process.held_back_output() else silence) from None
