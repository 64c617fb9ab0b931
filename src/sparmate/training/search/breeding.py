"""What a caller may bring to the searches for its scripts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath
from sparmate.games.protocol import GameInfo
from sparmate.runs.journal import digest
from sparmate.scripts.genes import Script
from sparmate.scripts.operators import Operator
from sparmate.training.search.cases import read_cases
from sparmate.training.search.style import Style, StyleFile, fit_style

StyleRef = StrPath | StyleFile
CasesRef = StrPath | Sequence[Script]


@dataclass(frozen=True, kw_only=True)
class Breeding:
    operators: Mapping[Operator, float] | None = None  # in place of the method's own
    cases: Sequence[Script] = ()  # to start from, the most promising first
    style: Style | None = None  # to keep to
    reactions: bool = True  # whether scripts get any, in a game that shows anything

    @classmethod
    def of(
        cls,
        info: GameInfo,
        operators: Mapping[Operator, float] | None,
        cases: CasesRef | None,
        style: StyleRef | None,
        reactions: bool = True,
    ) -> "Breeding":
        fitted = None if style is None else fit_style(style, info)
        past = [] if cases is None else read_cases(cases, info)
        if operators is not None and not (
            any(operators.values()) and all(s >= 0 for s in operators.values())
        ):
            raise InputError("give at least one operator, with shares of 0 or more that are not all 0")
        known = [*(fitted.cases if fitted else ()), *past]
        return cls(operators=operators, cases=known, style=fitted, reactions=reactions)

    @property
    def shaping(self) -> list[Style]:
        return [self.style] if self.style else []

    @property
    def unit(self) -> str | None:
        """What new scripts should field, if the style says so."""
        return self.style.main_unit if self.style else None

    def settings(self) -> dict[str, Any]:
        """JSON data that tells one breeding from another."""
        return {
            "operators": [[getattr(one, "__name__", "own"), n] for one, n in (self.operators or {}).items()],
            "style": self.style and digest(dict(self.style.file)),
            "cases": digest(self.cases) if self.cases else None,
            "reactions": self.reactions,
        }
