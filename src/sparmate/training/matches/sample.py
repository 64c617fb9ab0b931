"""A sample of a journal's matches, kept whole. Playing it again shows whether the game still plays the same.

This is the second guard against stale results, for a change that the game's files do not show.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from sparmate.base.errors import InputError
from sparmate.games.protocol import Bot, Match, Result
from sparmate.runs.journal import Journal, digest
from sparmate.runs.packed import pack, unpack
from sparmate.scripts.reactions import split_line
from sparmate.training.matches.stored import match_key, spelt

_ENTRY = "sample "
_FIRST = 12  # matches of each rival and map that are all kept
_SPACING = 1.3  # after those, each is this many times as far into the run as the last
_SECONDS = 2.0  # of replaying, beyond the first few matches
_ALWAYS = 4


class Sample:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._seen: Counter[tuple[str, ...]] = Counter()
        self._next: dict[tuple[str, ...], float] = defaultdict(float)

    def offer(self, matches: Sequence[Match], results: Sequence[Result]) -> None:
        """Keeps some of the matches that were just played."""
        kept = []
        for match, result in zip(matches, results, strict=True):
            group = _group(match)
            seen = self._seen[group] = self._seen[group] + 1
            if seen >= self._next[group] and (data := _encode(match)):
                self._next[group] = seen * _SPACING if seen >= _FIRST else 0
                kept.append((_ENTRY + match_key(match).hex(), [data, _outcome(result)]))
        if kept:
            self._journal.add(kept)

    def holds(self, play: Callable[[list[Match]], list[Result]], workers: int) -> bool:
        """Whether the matches end as they did. Rivals and maps take turns, for as long as there is time."""
        waiting, size, deadline = list(self._spread()), max(_ALWAYS, workers), None
        while waiting and (deadline is None or time.monotonic() < deadline):
            batch, waiting = waiting[:size], waiting[size:]
            if list(map(_outcome, play([match for match, _ in batch]))) != [was for _, was in batch]:
                return False
            deadline = deadline or time.monotonic() + _SECONDS  # from when the engines have started
        return True

    def _spread(self) -> Iterator[tuple[Match, str]]:
        groups = defaultdict(list)
        for entry in self._journal.starting_with(_ENTRY).values():
            try:
                data, outcome = entry
                match = _decode(data)
            except (TypeError, KeyError, ValueError, AttributeError):
                cause = "a row is damaged; move this file away, and its matches are played again"
                raise InputError(cause, self._journal.path) from None
            groups[_group(match)].append((match, outcome))
        return filter(None, chain.from_iterable(zip_longest(*groups.values())))


def _group(match: Match) -> tuple[str, ...]:
    a, b = match.a, match.b
    return match.map, a.name if isinstance(a, Bot) else "", b.name if isinstance(b, Bot) else ""


def _outcome(result: Result) -> str:
    return digest(unpack(pack([result])))


def _encode(match: Match) -> dict[str, Any] | None:
    """None for a match with a policy, which cannot be stored."""
    sides = [match.a, match.b, *(match.others or ())]
    texts = [
        side.name if isinstance(side, Bot) else spelt(side).text.splitlines()
        for side in sides
        if isinstance(side, tuple | Bot)
    ]
    if len(texts) < len(sides):
        return None
    return match._asdict() | {"a": texts[0], "b": texts[1], "others": texts[2:]}


def _decode(data: dict[str, Any]) -> Match:
    texts = [data["a"], data["b"], *data["others"]]
    a, b, *others = (Bot(text) if isinstance(text, str) else tuple(map(split_line, text)) for text in texts)
    return Match(**data)._replace(a=a, b=b, others=tuple(others))
