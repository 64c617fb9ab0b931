"""Running a paper's experiments by name."""

from collections.abc import Callable
from typing import Any, Literal, TypedDict, Unpack, overload

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress
from sparmate.papers.akads import paper_akads
from sparmate.papers.akads_results import Akads
from sparmate.papers.gap import paper_gap
from sparmate.papers.gap_results import Gap

_PAPERS: dict[str, Callable[..., Akads | Gap]] = {"akads": paper_akads, "gap": paper_gap}


class _Options(TypedDict, total=False):
    out: StrPath
    runs: int
    seed: int
    workers: int | None
    cluster: str | None
    progress: Progress


@overload
def paper(name: Literal["akads"], *, games: int = ..., **options: Unpack[_Options]) -> Akads: ...
@overload
def paper(name: Literal["gap"], **options: Unpack[_Options]) -> Gap: ...
def paper(name: str, **options: Any) -> Akads | Gap:
    """Runs a paper's experiments again, and writes `report.html` into the folder `out`. If stopped, it resumes.

    `akads` plays `runs` series of `games` games on Skirmish. `gap` makes `runs` searches of each setting on Strike.
    """
    if name not in _PAPERS:
        raise InputError(f"unknown paper {quote(name)}; {suggest(str(name), _PAPERS)}")
    return _PAPERS[name](**options)
