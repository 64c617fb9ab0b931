"""The protocol's messages (docs/protocol.md), to and from matches and results.

Sparmate thinks of sides A and B, an engine of seats 0 and 1. This module alone translates.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.models import validate
from sparmate.games.external.process import Fault, to_json
from sparmate.games.protocol import BadResult, Bot, GameInfo, Match, Points, Result, Side, Step, Tally
from sparmate.games.runner import PolicyRunner, ScriptRunner
from sparmate.games.tunable import values_of
from sparmate.scripts.genes import HOLD, MAX_OBSERVED, Gene, Genes, Reaction, Script, fold, opening_of
from sparmate.scripts.rules import Rules

VERSION = 1

_CACHED_SCRIPTS = 256  # a population and its rivals

SideName = Literal["a", "b"]


def _seat(value: object) -> object:
    if isinstance(value, bool) or not (value is None or isinstance(value, int | float)):
        raise ValueError(f"should be a seat, counted from 0 (null for a draw), not {to_json(value)[:40]}")
    return value


Count = Annotated[int, Field(ge=0, lt=2**53)]
Amount = Annotated[float, Field(ge=0, lt=2**53)]
# Lua's JSON libraries cannot tell an empty object from an empty list.
Counts = Annotated[dict[str, Count], BeforeValidator(lambda value: value or {}), Field(default_factory=dict)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        """Go, C# and Java write null for a field that was never set."""
        if not isinstance(data, dict) or None not in data.values():
            return data
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {key: value for key, value in data.items() if value is not None or key not in optional}


class Choose(_Message):
    """An engine's request for a tactic."""

    sparmate: str
    id: int
    seat: Annotated[int, BeforeValidator(_seat)]
    state: str
    observation: Counts


class _Look(_Message):
    sparmate: str
    id: int
    seat: Annotated[int, BeforeValidator(_seat)]
    observation: Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})] = {}


class _Step(_Message):
    state: str
    cycle: Count = 0
    own: tuple[Amount, Amount] = (0, 0)
    other: tuple[Amount, Amount] = (0, 0)
    seen: Counts


class _Player(_Message):
    points: tuple[Amount, Amount] = (0, 0)
    activated: Count | None = None
    first_attack: Count | None = None
    made: Counts
    steps: tuple[_Step, ...] = ()


class _Result(_Message):
    sparmate: str
    id: int
    winner: Annotated[int | None, BeforeValidator(_seat)] = None
    ranks: list[int] | None = None
    scores: list[Annotated[float, Field(gt=-(2**52), lt=2**52)]] | None = None
    players: list[_Player] | None = None
    cycles: Count = 0
    timed_out: bool = False
    mean_units: Amount = 0


Answer = TypeVar("Answer", Choose, _Look, _Result)


def seated(match: Match) -> list[tuple[SideName, Side]]:
    """The sides in the order of their seats."""
    return [("a" if seat == match.seat else "b", side) for seat, side in enumerate(match.sides)]


def check_side(info: GameInfo, side: Side) -> None:
    """Refuses a side that the game cannot play, before any engine is blamed for it."""
    if isinstance(side, Bot):
        if side.name not in info.bots:
            raise InputError(f"{info.name} has no bot {quote(side.name)}; {suggest(side.name, info.bots)}")
    elif not isinstance(side, tuple) and not info.interactive:
        raise InputError(f"{info.name} is not interactive: give it a script, not a policy")


class Codec:
    """Writes and reads the messages of one game."""

    def __init__(self, info: GameInfo) -> None:
        self._info = info
        self._rules: dict[SideName, Rules] = {"a": info.rules, "b": info.rules_b}
        self._script: Callable[[SideName, Script], str] = lru_cache(_CACHED_SCRIPTS)(self._write_script)
        self._orders: Callable[[SideName, Genes], str] = lru_cache(_CACHED_SCRIPTS)(self._write_orders)

    def __reduce__(self) -> tuple[Any, ...]:
        return Codec, (self._info,)

    def play(self, number: int, match: Match) -> str:
        head: dict[str, Any] = {
            "sparmate": "play",
            "id": number,
            "map": match.map or self._info.maps[0],
            "seed": int(match.seed),
            "detail": bool(match.detail),
        }
        if self._info.tunable:
            head["numbers"] = dict(match.numbers or values_of(self._info.tunable))
        players = ",".join(self._player(name, side) for name, side in seated(match))
        return f'{to_json(head)[:-1]},"players":[{players}]}}'

    def tactic(self, number: int, side: SideName, state: str, genes: Script) -> str:
        return to_json(
            {"sparmate": "tactic", "id": number, **_tactic(self._rules[side], state, opening_of(genes))}
        )

    def orders(
        self, message: dict[str, Any], number: int, match: Match, runners: Mapping[int, ScriptRunner]
    ) -> str:
        """The answer to a `look`. It is read by hand, since a match may hold thousands."""
        seat, seen = message.get("seat"), message.get("observation") or {}
        sound = type(seat) is int and isinstance(seen, dict) and message.get("id") == number
        if not sound or not message.keys() <= _Look.model_fields.keys():
            look = _read(_Look, message, number)
            seat, seen = look.seat, look.observation
        assert isinstance(seat, int)
        name = _side_name(match, seat)
        if seat not in runners:
            raise Fault(f'sent a look for seat {seat}; look only for a player with "look": true')
        if len(seen) > MAX_OBSERVED:
            raise Fault(f"sent a look with {len(seen):,} names; the limit is {MAX_OBSERVED:,}")
        try:
            genes = runners[seat].look(seen)
        except InputError as error:
            raise Fault(f'sent a bad "look" message: {error}') from None
        script = runners[seat].script
        reacts = bool(script) and isinstance(script[-1], Reaction)
        chooses = isinstance(runners[seat], PolicyRunner)
        steady = not (reacts or chooses or match.observe or self._rules[name].armies)
        head = f'"sparmate":"orders","id":{number},"seat":{seat},"steady":{"true" if steady else "false"}'
        return f'{{{head},"states":{to_json(runners[seat].states)},{self._orders(name, genes)}}}'

    def choose(self, message: dict[str, Any], number: int, match: Match) -> Choose:
        request = _read(Choose, message, number)
        self._check_state(_side_name(match, request.seat), request.state)
        return request

    def result(self, message: dict[str, Any], number: int, match: Match) -> Result:
        found = _read(_Result, message, number)
        if "winner" not in message and found.ranks is None and found.scores is None:
            raise Fault('sent a result with no "winner", "ranks" or "scores"; for a draw, the winner is null')
        tallies = [
            self._tally("a" if seat == match.seat else "b", one)
            for seat, one in enumerate(found.players or ())
        ]
        more = {"cycles": found.cycles, "timed_out": found.timed_out, "mean_units": found.mean_units}
        winner = found.winner if "winner" in message else ...
        try:
            return match.result(
                winner=winner, ranks=found.ranks, scores=found.scores, tallies=tallies or None, **more
            )
        except BadResult as fault:
            raise Fault(f'sent a bad "result" message: {fault}') from None

    def _player(self, name: SideName, side: Side) -> str:
        if isinstance(side, tuple):
            return self._script(name, side)
        check_side(self._info, side)
        return to_json({"side": name, **({"bot": side.name} if isinstance(side, Bot) else {"policy": True})})

    def _write_script(self, name: SideName, script: Script) -> str:
        rules = self._rules[name]
        player = {"side": name, "script": [_tactic(rules, *cut) for cut in rules.tactics(script)]}
        return to_json(player if self._info.look_period is None else player | {"look": True})

    def _write_orders(self, name: SideName, genes: Genes) -> str:
        rules = self._rules[name]
        return to_json({"settings": rules.settings(genes), "genes": [_gene(rules, gene) for gene in genes]})[
            1:-1
        ]

    def _tally(self, name: SideName, player: _Player) -> Tally:
        for step in player.steps:
            self._check_state(name, step.state)
        steps = tuple(Step(s.state, s.cycle, Points(*s.own), Points(*s.other), s.seen) for s in player.steps)
        made = {fold(thing): count for thing, count in player.made.items() if count}
        return Tally(Points(*player.points), player.activated, player.first_attack, made, steps)

    def _check_state(self, name: SideName, state: str) -> None:
        rules = self._rules[name]
        if state not in rules.options:
            raise Fault(f"named the unknown state {quote(state)}; {suggest(state, rules.states)}")


def _side_name(match: Match, seat: int) -> SideName:
    if not 0 <= seat < len(match.sides):
        raise Fault(f"named the seat {seat}, in a match whose seats are 0 to {len(match.sides) - 1}")
    return "a" if seat == match.seat else "b"


def _tactic(rules: Rules, state: str, genes: Genes) -> dict[str, Any]:
    following = state
    for gene in genes:
        following = rules.after(following, gene)
    return {
        "state": state,
        "genes": [_gene(rules, gene) for gene in genes],
        "next": None if following == state else following,
    }


def _gene(rules: Rules, gene: Gene) -> dict[str, Any]:
    if gene == HOLD:
        return {"verb": gene.verb, "items": []}
    verb = rules.verbs[gene.verb]
    items = [{"name": name, "number": n if n is None else verb.typed(n)} for name, n in gene.items]
    if verb.knob in ("flag", "order"):  # their items alone would need decoding
        return {"verb": gene.verb, "items": items, "value": gene.value}
    return {"verb": gene.verb, "items": items}


def _read(model: type[Answer], message: dict[str, Any], number: int) -> Answer:
    try:
        answer = validate(model, message)
    except InputError as error:
        faults = str(error).replace("\n", "; ")
        raise Fault(f"sent a bad {quote(message['sparmate'])} message: {faults}") from None
    if answer.id != number:
        cure = 'copy "id" from the play message, and send one result for each'
        raise Fault(f"answered match {number} with the id {answer.id}; {cure}")
    return answer
