"""Many Gymnasium environments of Skirmish, stepped in one compiled call."""

import mmap
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from sparmate.base.errors import InputError, in_range, quote
from sparmate.envs.agent import View, draw_seat_and_seed
from sparmate.envs.single import SkirmishEnv
from sparmate.games.protocol import Match
from sparmate.games.skirmish.batch import Batch
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.agents import KEEP, RESET, step
from sparmate.scripts.genes import Script

MAX_ENVS = 4096  # each takes about a quarter of a megabyte

Stepped = tuple[View, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]


def make_vector(
    num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **options: Any
) -> VectorEnv:
    """What `gymnasium.make_vec` gives. An opponent decides in Python, so its games are stepped one by one."""
    in_range("num_envs", num_envs, 1, MAX_ENVS)
    if options.get("opponent") is None and AutoresetMode(autoreset_mode) == AutoresetMode.NEXT_STEP:
        return SkirmishVectorEnv(num_envs, **options)
    return SyncVectorEnv([lambda: SkirmishEnv(**options)] * num_envs, autoreset_mode=autoreset_mode)


def _new_worlds(count: int) -> np.ndarray:
    """A world has room for the largest map. `np.zeros` would ask for huge pages, which make the unused part real."""
    return np.frombuffer(mmap.mmap(-1, count * layout.WORLD.itemsize, access=mmap.ACCESS_COPY), layout.WORLD)


class SkirmishVectorEnv(VectorEnv):
    """Plays exactly as so many `SkirmishEnv` against a script do in Gymnasium's `SyncVectorEnv`."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        in_range("num_envs", num_envs, 1, MAX_ENVS)
        if options.get("opponent") is not None:
            raise InputError("SkirmishVectorEnv plays a script; for an opponent use gymnasium.make_vec")
        single = SkirmishEnv(**options)
        self.num_envs, self.cycles_per_step = num_envs, single.cycles_per_step
        self.game, self.map, self.agent = single.game, single.map, single.agent
        self.single_action_space, self.single_observation_space = (
            single.action_space,
            single.observation_space,
        )
        self.action_space = batch_space(single.action_space, num_envs)
        self.observation_space = batch_space(single.observation_space, num_envs)
        scripts: tuple[Script, Script] = single.script, ()
        batch = Batch(self.game.players, self.game.board(self.map), [Match(*scripts)], [scripts])
        self._jobs = batch.jobs.repeat(num_envs)
        self._match = (
            _new_worlds(num_envs),
            batch.board.record,
            batch.fresh,
            batch.orders,
            batch.reactions,
            self._jobs,
            batch.tallies,
            batch.samples,
        )
        self._menu = np.array([self.game.factions[1].order(gene) for gene in self.agent.genes], layout.ORDER)
        self._leads, self._states = self.agent.leads(), np.zeros(num_envs, np.int64)
        self._randoms = [np_random()[0] for _ in range(num_envs)]
        self._over: np.ndarray | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[View, dict[str, Any]]:
        """One seed gives each environment the next number. `options["reset_mask"]` resets only some."""
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if isinstance(seed, int | np.integer):
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if chosen.shape != (self.num_envs,) or len(seeds) != self.num_envs:
            raise InputError(
                f"a list of seeds or a reset_mask has one entry for each of {self.num_envs} games"
            )
        if self._over is None and not chosen.all():
            raise InputError("the first reset must be of all games")
        for number in np.flatnonzero(chosen).tolist():
            if seeds[number] is not None:
                self._randoms[number] = np_random(seeds[number])[0]
        return self._play(np.where(chosen, RESET, KEEP))[0], {}

    def step(self, actions: Any) -> Stepped:
        """A game that ended at the last step begins anew, and its action is not used."""
        if self._over is None:
            raise InputError("no match is going on; call reset() first")
        given, last = np.asarray(actions), len(self._menu)
        whole = given.shape == (self.num_envs,) and given.dtype.kind in "iu"
        if not whole or given.min() < 0 or given.max() > last:
            raise InputError(
                f"actions are {self.num_envs} whole numbers from 0 to {last}, not {quote(actions)}"
            )
        playing = ~self._over
        view, rewards, over, ignored = self._play(np.where(playing, given.astype(np.int64), RESET))
        # The end cycle is a rule with a winner, so a match is never truncated.
        return view, rewards, over.copy(), np.zeros_like(over), {"ignored": ignored, "_ignored": playing}

    def _play(self, actions: np.ndarray) -> tuple[View, np.ndarray, np.ndarray, np.ndarray]:
        for number in (actions == RESET).nonzero()[0].tolist():
            job = self._jobs[number]
            job["seat"], job["seed"] = draw_seat_and_seed(self._randoms[number])
        count, scale = self.num_envs, self.agent.scale
        numbers, masks = (
            np.empty((count, len(scale)), np.float32),
            np.empty((count, 1 + len(self._menu)), np.int8),
        )
        rewards, self._over, ignored = np.empty(count), np.empty(count, bool), np.zeros(count, bool)
        results = numbers, masks, rewards, self._over, ignored
        step(
            self._match,
            self._menu,
            self._leads,
            self._states,
            actions,
            int(self.cycles_per_step),
            scale,
            results,
        )
        return {"observation": numbers, "action_mask": masks}, rewards, self._over, ignored
