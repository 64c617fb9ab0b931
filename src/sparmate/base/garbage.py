"""Fewer searches for garbage, where many objects are made and next to none of them refer to each other in a circle."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 50_000  # between two searches; Python's own 700 takes a sixth of the coordinator's time


@contextmanager
def seldom_collected() -> Iterator[None]:
    before = gc.get_threshold()
    if rarer := 0 < before[0] < _YOUNG_OBJECTS:
        gc.set_threshold(_YOUNG_OBJECTS, *before[1:])
    try:
        yield
    finally:
        if rarer:
            gc.set_threshold(*before)
