"""Seeds that follow from a place in a run, never from a worker, a batch size or the clock."""

import zlib

import numpy as np

from sparmate.base.errors import in_range

LARGEST_SEED = 2**63 - 1


def seeds_at(seed: int, *place: str | int, count: int) -> list[int]:
    """Seeds from 0 to 2**31 - 1 for a place such as `("spar", 3)`. A larger count only adds to the list."""
    seeds: list[int] = (_sequence(seed, place).generate_state(count) >> 1).tolist()
    return seeds


def seed_at(seed: int, *place: str | int) -> int:
    return seeds_at(seed, *place, count=1)[0]


def generator_at(seed: int, *place: str | int) -> np.random.Generator:
    return np.random.default_rng(_sequence(seed, place))


def _sequence(seed: int, place: tuple[str | int, ...]) -> np.random.SeedSequence:
    in_range("seed", seed, 0, LARGEST_SEED)
    key = [zlib.crc32(part.encode()) if isinstance(part, str) else part for part in place]
    return np.random.SeedSequence(seed, spawn_key=key)
