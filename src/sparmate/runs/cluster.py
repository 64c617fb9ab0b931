"""The executor for a Dask cluster: it groups items into tasks, and hands them to free workers."""

import hashlib
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from sparmate.base.errors import InputError, SparmateError
from sparmate.runs.executors import R, S, T

try:
    import cloudpickle  # type: ignore[import-untyped]

    from sparmate.runs.cluster_crew import LOOK_SECONDS, Crew, Hand
except ImportError:
    raise InputError('a cluster needs Dask; install Sparmate with its extra, "sparmate[cluster]"') from None

TASK_SECONDS = 0.2  # long beside a call's cost, and short beside what a lost worker may waste
MAX_TRIES = 4  # workers that may be lost with one task, before it counts as the cause


class ClusterExecutor:
    """Runs items on the workers of the scheduler at `address`. Workers may come and go meanwhile."""

    def __init__(self, address: str) -> None:
        self._crew = Crew(address)
        self._paces: dict[str, float] = {}  # by function: the seconds that a unit of work last took

    @property
    def workers(self) -> int:
        return _threads(self._crew)

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        name = getattr(function, "__qualname__", "")
        job = _Job(self._crew, function, shared, items, self._paces.get(name))
        given = 0
        while given < len(items):
            job.collect()
            job.hand_out()  # before yielding, so that the workers are busy while the caller is
            if job.pace is not None:
                self._paces[name] = job.pace
            while given in job.results:
                yield from (results := job.results.pop(given))
                given += len(results)

    def close(self) -> None:
        self._crew.close()


class _Job:
    """One `map`. A task is a range of its items."""

    def __init__(
        self, crew: Crew, function: object, shared: object, items: Sequence[object], pace: float | None
    ) -> None:
        self.pace = pace
        self.results: dict[int, list[Any]] = {}  # by the place of their first item
        self._crew, self._function, self._items = crew, function, items
        self._shared = _dumps(shared)  # anew for each job, since a game may have gained a map
        self._key = hashlib.blake2b(self._shared, digest_size=12).hexdigest()
        self._cut = 0  # items that are in tasks
        self._waiting: deque[range] = deque()
        self._running: dict[Future[bytes], tuple[Hand, range]] = {}
        self._tries: Counter[range] = Counter()

    def hand_out(self) -> None:
        busy = Counter(hand for hand, _ in self._running.values())
        free = [(slot, hand) for hand in self._crew.ready for slot in range(busy[hand], hand.threads)]
        for _, hand in sorted(free, key=lambda pair: pair[0]):  # a small batch is spread over the machines
            if not self._waiting:
                if self._cut == len(self._items):
                    return
                self._waiting.extend(_next_wave(self._items, self._cut, _threads(self._crew), self.pace))
                self._cut = self._waiting[-1].stop
            task = self._waiting.popleft()
            work = _dumps((self._function, [self._items[place] for place in task]))
            shared = None if self._key in hand.has else self._shared
            self._running[self._crew.call(hand, "run", self._key, shared, work)] = hand, task

    def collect(self) -> None:
        """Waits a second at most for an answer. The tasks of a lost worker go back into the queue."""
        if self._running:
            wait(self._running, LOOK_SECONDS, FIRST_COMPLETED)
        elif not self._crew.ready:
            time.sleep(LOOK_SECONDS)
        self._crew.look()
        present = set(self._crew.ready)
        for future, (hand, task) in list(self._running.items()):
            if (done := future.done()) or hand not in present:
                del self._running[future]
                if done and not future.cancelled() and future.exception() is None:
                    self._take(hand, task, future.result())
                else:
                    future.cancel()
                    self._retry(hand, task)

    def _take(self, hand: Hand, task: range, answer: bytes) -> None:
        results, seconds, error = pickle.loads(answer)
        if error is not None:
            raise error
        hand.has.add(self._key)
        self.results[task.start] = results
        self.pace = seconds / sum(_units(self._items[place]) for place in task)

    def _retry(self, hand: Hand, task: range) -> None:
        self._crew.drop(hand)
        self._tries[task] += 1
        if self._tries[task] == MAX_TRIES:
            cause = f"{MAX_TRIES} workers were lost while they ran the same task; see their logs"
            raise SparmateError(f"{self._crew.address}: {cause}")
        self._waiting.appendleft(task)


def _threads(crew: Crew) -> int:
    return max(1, sum(hand.threads for hand in crew.ready))


def _dumps(value: object) -> bytes:
    """Dask passes bytes on untouched, where it would walk through every object of a list."""
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        cure = "give its class a __reduce__ method"
        raise InputError(f"the game or a policy cannot be sent to a cluster ({error}); {cure}") from None


def _units(item: object) -> int:
    """A list, such as one of matches, is as much work as it is long."""
    return max(1, len(item)) if isinstance(item, list) else 1


def _next_wave(items: Sequence[object], first: int, workers: int, pace: float | None) -> list[range]:
    """A task for each worker, of equal size. Each lasts about `TASK_SECONDS`, if so much work is left."""
    left = len(items) - first
    waves = left if pace is None else int(left * _units(items[first]) * pace / (workers * TASK_SECONDS))
    count = min(left, workers * -(-left // (workers * max(1, waves))))
    tasks = min(workers, count)
    return [range(first + count * n // tasks, first + count * (n + 1) // tasks) for n in range(tasks)]
