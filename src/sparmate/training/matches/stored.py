"""Matches and results as the journal holds them."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple

from sparmate.games.protocol import Bot, Match, Points, Result, Side, Step, Tally
from sparmate.runs.packed import packed_key
from sparmate.scripts.genes import Script

_REMEMBERED_SCRIPTS = 8192


class Spelt(NamedTuple):
    """A script with its id, and its text."""

    script: Script
    id: str
    text: str


_spelt: dict[int, Spelt] = {}  # by the script's address, since hashing a nested tuple is slow
_line_text = lru_cache(maxsize=16384)(str)


def spelt(script: Script) -> Spelt:
    if (known := _spelt.get(id(script))) is None:
        if len(_spelt) >= _REMEMBERED_SCRIPTS:
            _spelt.clear()
        text = "\n".join(map(_line_text, script))
        name = hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
        known = _spelt[id(script)] = Spelt(script, name, text)
    return known


def side_id(side: Side) -> str:
    """A name for a side that follows from its content."""
    if isinstance(side, tuple):
        return spelt(side).id
    return side.name if isinstance(side, Bot) else f"policy-{side.key}"  # type: ignore[union-attr]


def match_key(match: Match) -> bytes:
    asks = "+" * match.detail + "*" * match.observe + (match.focus or "")
    rivals = " ".join(map(side_id, (match.b, *match.others))) if match.others else side_id(match.b)
    return packed_key(f"{side_id(match.a)} {rivals} {match.seed} {match.seat}{asks} {match.map}")


def decode_result(data: list[Any]) -> Result:
    winner, a, b, cycles, timed_out, units, ranks, *rest = data
    return Result(winner, _decode_tally(*a), _decode_tally(*b), cycles, timed_out, units, tuple(ranks), *rest)


def _decode_tally(
    points: Any, activated: Any, first_attack: Any, made: Any, steps: Any, fired: Any, looks: Any
) -> Tally:
    entered = [
        Step(state, cycle, Points(*own), Points(*other), seen) for state, cycle, own, other, seen in steps
    ]
    return Tally(
        Points(*points), activated, first_attack, made, tuple(entered), tuple(map(tuple, fired)), tuple(looks)
    )
