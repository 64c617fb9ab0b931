"""The case base: good members of past problems, stored by meaning and encoded anew for each problem."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from pydantic import Field

from sparmate.base.errors import InputError, quote
from sparmate.base.files import MEGABYTE, StrPath, check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.evolution.genome import M
from sparmate.evolution.search import Best

KIND = "cases"
VERSION = 1
MAX_CHARACTERS = 64 * MEGABYTE


class Codec(Protocol[M]):
    """Translates between the members of one problem and what they mean in any problem of a domain."""

    @property
    def domain(self) -> str:
        """Names the problems that can share cases, such as "strike" or "scripts of skirmish"."""

    def describe(self, member: M) -> Any:
        """What a member means, as JSON data."""

    def encode(self, meaning: Any) -> M:
        """The closest member. Raises `InputError` for a meaning that is malformed or has no place here."""


class Case(Model):
    meaning: Any
    source: str = ""  # where it came from, for people to read
    fitness: float | None = None  # on the problem that it came from


class _Stored(Model):
    format: str
    version: int
    domain: str = Field(min_length=1)
    cases: list[Case]


class CaseBase:
    """The distinct cases of one domain, oldest first."""

    def __init__(self, domain: str, place: object = None) -> None:
        self.domain = domain
        self._place = place
        self._cases: dict[str, Case] = {}

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases.values())

    def add(self, meaning: Any, *, source: str = "", fitness: float | None = None) -> None:
        """Stores a copy of a meaning, unless it is there already."""
        try:
            text = json.dumps(meaning, allow_nan=False)
            copy = json.loads(text)
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"a case must be plain JSON data: {error}", self._place) from None
        case = validate(Case, {"meaning": copy, "source": source, "fitness": fitness}, self._place)
        self._cases.setdefault(json.dumps(copy, sort_keys=True), case)

    def recorder(self, codec: Codec[M], source: str = "search") -> Callable[[Best[M]], None]:
        """A search's `on_best`, which stores a case whenever the best improves."""
        self._check_domain(codec.domain)
        return lambda best: self.add(codec.describe(best.member), source=source, fitness=best.fitness)

    def encode(self, codec: Codec[M]) -> list[M]:
        """The cases that fit the codec's problem, as its members. If none of them fits, it says why."""
        self._check_domain(codec.domain)
        members, reasons = [], []
        for case in self:
            try:
                members.append(codec.encode(case.meaning))
            except InputError as error:
                reasons.append(error.cause)
        if reasons and not members:
            raise InputError(f"no case fits this problem; the first because: {reasons[0]}", self._place)
        return members

    def to_data(self) -> dict[str, Any]:
        """The case base as JSON data, which may stand inside another file."""
        cases = [dict(case) for case in self]
        return {**stamp(KIND, VERSION), "domain": self.domain, "cases": cases}

    @classmethod
    def from_data(cls, data: Any, place: object = None) -> "CaseBase":
        stored = validate(_Stored, check_stamp(data, KIND, VERSION, place), place)
        base = cls(stored.domain, place)
        for case in stored.cases:
            base.add(case.meaning, source=case.source, fitness=case.fitness)
        return base

    def text(self) -> str:
        """The file's text, with a case a line."""
        data = self.to_data()
        lines = ",\n".join(json.dumps(case) for case in data.pop("cases"))
        return f'{json.dumps(data)[:-1]}, "cases": [\n{lines}\n]}}\n'

    def save(self, path: StrPath) -> None:
        """A base too large to be read again is refused, and the old file stays."""
        if len(text := self.text()) > MAX_CHARACTERS:
            raise InputError(f"the cases are over the limit of {MAX_CHARACTERS:,} characters", path)
        write_file(path, text)

    @classmethod
    def load(cls, path: StrPath) -> "CaseBase":
        return cls.from_data(parse_json(read_text(path, MAX_CHARACTERS), path), path)

    def _check_domain(self, domain: str) -> None:
        if domain != self.domain:
            cause = f"these cases are for {quote(self.domain)}, and mean nothing for {quote(domain)}"
            raise InputError(cause, self._place)
