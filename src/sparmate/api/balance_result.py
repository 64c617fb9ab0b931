"""What `balance` gives back, and the folder that it writes into."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sparmate.base.errors import InputError, SparmateError
from sparmate.base.files import StrPath
from sparmate.runs.record import RUN_FILE
from sparmate.training.balance import words
from sparmate.training.balance.comparison import Comparison
from sparmate.training.balance.earlier import FOLDER
from sparmate.training.balance.judgement import Flaw, Judgement
from sparmate.training.balance.measuring import Measure
from sparmate.training.balance.mending import Mending

REPORT, SUMMARY = "report.html", "balance.json"

_GRAVE = ("dominant", "faction")


@dataclass(frozen=True)
class Balance:
    """The outcome of `balance`."""

    folder: Path
    judgement: Judgement  # of the rules as they were given
    comparison: Comparison | None = None
    mending: Mending | None = None
    rules: Path | None = None  # the copy with the proposal applied
    thin: bool = False  # whether the budget was too small to tell much
    matches: int = 0
    matches_reused: int = 0
    seconds: float = 0.0

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    @property
    def dominant(self) -> str | None:
        return " ".join(self._told(flaw) for flaw in self.judgement.flaws if flaw.kind == "dominant") or None

    @property
    def flaws(self) -> list[dict[str, Any]]:
        """Each has its `kind` (dominant, faction, seat or useless), and a sentence as its `text`."""
        return [
            self._figure(flaw.measure) | {"kind": flaw.kind, "text": self._told(flaw)}
            for flaw in self.judgement.flaws
        ]

    @property
    def differences(self) -> list[dict[str, Any]]:
        """From the older rules, beyond noise. The interval is that of the change."""
        return [
            {
                "what": words.measure_words(one.measure, self.judgement.info),
                "before": one.before,
                "after": one.after,
                "interval": list(one.change.interval()),
                **_about(one.measure),
                "text": words.difference_words(one, self.judgement.info),
            }
            for one in (self.comparison.differences if self.comparison else ())
        ]

    @property
    def proposal(self) -> dict[str, float]:
        """Empty if nothing was tuned, or if no value helps."""
        return dict(self.mending.proposal) if self.mending else {}

    @property
    def alarms(self) -> list[str]:
        """Dominant strategies and lopsided factions; in a comparison, only the new ones."""
        flaws = self.comparison.new_flaws if self.comparison else self.judgement.flaws
        return [self._told(flaw) for flaw in flaws if flaw.kind in _GRAVE]

    @property
    def summary(self) -> list[str]:
        """All that was found, a sentence or two at a time."""
        lines = [flaw["text"] for flaw in self.flaws]
        if not self.dominant:
            lines.insert(0, "No strategy was found to dominate.")
        lines += words.remark_words(self.judgement)
        if self.comparison:
            lines += words.edit_words(self.comparison)
            lines += [one["text"] for one in self.differences] or [
                "The change made no difference beyond noise."
            ]
        if self.mending:
            lines.append(words.mending_words(self.mending))
        return [words.THIN, *lines] if self.thin else lines

    def findings(self) -> dict[str, Any]:
        """The part of `to_json` that follows from the rules and the seed alone."""
        found: dict[str, Any] = {
            "dominant": self.dominant,
            "flaws": self.flaws,
            "differences": self.differences,
            "alarms": self.alarms,
            "summary": self.summary,
            "figures": [self._figure(measure) for measure in self.judgement.figures],
            "leagues": self.judgement.leagues,
        }
        if self.mending:
            trials = [
                {
                    "numbers": dict(numbers),
                    "value": figure.value,
                    "interval": list(figure.interval()),
                    "mends": mends,
                }
                for numbers, figure, _, mends in self.mending.trials
            ]
            found |= {"proposal": self.proposal, "trials": trials}
        return found

    def to_json(self) -> dict[str, Any]:
        paths = {"folder": str(self.folder), "report": str(self.report)}
        rules = {"rules": self.rules and str(self.rules)} if self.mending else {}
        work = {"matches": self.matches, "matches_reused": self.matches_reused, "seconds": self.seconds}
        return self.findings() | rules | paths | work

    def _told(self, flaw: Flaw) -> str:
        return words.flaw_words(flaw, self.judgement)

    def _figure(self, measure: Measure) -> dict[str, Any]:
        figure, what = self.judgement.figures[measure], words.measure_words(measure, self.judgement.info)
        ends = [end if abs(end) < 1e300 else None for end in figure.interval()]
        return {
            "what": what,
            "value": figure.value,
            "interval": ends,
            "leagues": figure.leagues,
            **_about(measure),
        }


def claim_folder(out: StrPath | None, name: str, stack: ExitStack) -> Path:
    """A folder is ours if it has our folder of strategies, or nothing that we would overwrite."""
    folder = Path("runs", re.sub(r"[^\w-]+", "-", name)[:60] + "-balance") if out is None else Path(out)
    if folder.is_file():
        raise InputError("this is a file; give a folder", folder)
    ours = (folder / FOLDER).is_dir() and not (folder / RUN_FILE).exists()
    if not ours and (taken := [one for one in (RUN_FILE, REPORT, SUMMARY) if (folder / one).exists()]):
        raise InputError(f"this folder's {taken[0]} is not from `balance`; give another folder", folder)
    try:
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(folder / ".lock", timeout=0.2))
    except Timeout:
        raise SparmateError(f"{folder}: another command is using this folder; wait for it") from None
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", folder) from None
    return folder


def _about(measure: Measure) -> dict[str, Any]:
    subject = measure.subject
    return {
        "measure": measure.kind,
        "subject": subject and subject.label,
        "faction": subject and subject.faction,
        "map": measure.map,
    }
