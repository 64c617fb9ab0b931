"""What both planners share: a search that can stop at any step with its best plan so far."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.evolution import Search
from sparmate.strike.plan import Plan
from sparmate.strike.scoring import Score
from sparmate.strike.style.cases import DOMAIN


@dataclass(frozen=True)
class Planned:
    """A plan with its score in the game, which holds no cost of style."""

    plan: Plan
    score: Score
    rc: float
    evaluations: int
    seconds: float

    @property
    def fitness(self) -> float:
        return self.score.fitness

    def to_json(self) -> dict[str, Any]:
        notes = {"rc": round(self.rc, 4), "evaluations": self.evaluations, "seconds": round(self.seconds, 4)}
        return self.score.to_json() | notes | self.plan.to_json()


class Planner(ABC):
    """Call `step` until `done`, or `run`. After the first step, `best` gives a plan at any moment.

    A planner is also the codec of its cases.
    """

    domain = DOMAIN
    search: Search[Any, np.ndarray]

    def __init__(self) -> None:
        self._began = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def done(self) -> bool:
        return self.search.done

    @abstractmethod
    def step(self, progress: Progress = silent) -> None:
        """Scores one batch."""

    @abstractmethod
    def best(self) -> Planned:
        """The best plan so far."""

    def run(self, seconds: float | None = None, progress: Progress = silent) -> Planned:
        """Searches to the end of the budget, or of the first step that ends after `seconds`."""
        while not self.done:
            self.step(progress)
            progress("Planning", self.search.evaluations, self.search.settings.evaluations or 0)
            if seconds is not None and self.seconds >= seconds:
                break
        return self.best()
