"""Running searches to their end in one call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from numpy.typing import ArrayLike

from sparmate.base.errors import InputError
from sparmate.base.progress import Progress, silent
from sparmate.evolution.genome import B, M
from sparmate.evolution.search import Best, Search

_STEPS = 1000  # of a progress bar, for each search


@dataclass(frozen=True)
class Scored(Generic[B]):
    """What an evaluation returns when it has more to say than fitness: the arguments of `Search.tell`."""

    fitness: ArrayLike
    batch: B | None = None
    evaluations: int | None = None


def run_search(
    search: Search[B, M], evaluate: Callable[[B], ArrayLike | Scored[B]], progress: Progress = silent
) -> Best[M]:
    """Asks and tells until the search is done."""
    while not search.done:
        _tell(search, evaluate(search.ask()))
        progress("Searching", _steps_done(search), _STEPS)
    return search.best


def run_together(
    searches: Sequence[Search[B, M]],
    evaluate: Callable[[Mapping[int, B]], Sequence[ArrayLike | Scored[B]]],
    progress: Progress = silent,
) -> list[Best[M]]:
    """Steps independent searches together, so that even steady-state ones give work to every core.

    `evaluate` gets the batch of each unfinished search under that search's index, and answers in the same
    order. Each search needs a generator of its own, and then ends as it would alone.
    """
    while batches := {index: search.ask() for index, search in enumerate(searches) if not search.done}:
        answers = evaluate(batches)
        if len(answers) != len(batches):
            raise InputError(f"expected an answer for each of {len(batches)} batches, not {len(answers)}")
        for index, answer in zip(batches, answers, strict=True):
            _tell(searches[index], answer)
        progress("Searching", sum(map(_steps_done, searches)), _STEPS * len(searches))
    return [search.best for search in searches]


def _tell(search: Search[B, M], answer: ArrayLike | Scored[B]) -> None:
    if isinstance(answer, Scored):
        search.tell(answer.fitness, answer.batch, answer.evaluations)
    else:
        search.tell(answer)


def _steps_done(search: Search[Any, Any]) -> int:
    return _STEPS if search.reached_target else int(search.spent * _STEPS)
