"""Skirmish as a PettingZoo parallel environment."""

from collections.abc import Sequence
from typing import Any

from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from sparmate.base.errors import InputError, in_range, quote
from sparmate.base.files import StrPath
from sparmate.envs.agent import CYCLES_PER_STEP, Action, Agent, View, draw_seat_and_seed, load_skirmish
from sparmate.games.load import DEFAULT_GAME, GameRef
from sparmate.games.protocol import Match
from sparmate.games.skirmish.kernel.layout import END_CYCLE
from sparmate.games.skirmish.running import PLAYERS, RunningMatch
from sparmate.scripts.genes import Gene

AGENTS = ("player_0", "player_1")
Infos = dict[str, dict[str, Any]]


class SkirmishParallelEnv(ParallelEnv):
    """Two agents each give an order, and the match moves on by `cycles_per_step`. A win pays 1, a loss -1."""

    metadata = {"name": "skirmish_v0", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        *,
        game: GameRef = DEFAULT_GAME,
        map: StrPath = "small",
        cycles_per_step: int = CYCLES_PER_STEP,
        genes: Sequence[Gene | str] | None = None,
    ) -> None:
        in_range("cycles_per_step", cycles_per_step, 1, END_CYCLE)
        self.game, self.cycles_per_step = load_skirmish(game), cycles_per_step
        self.map = self.game.add_map(map)
        self.sides = {name: Agent(self.game, side, genes) for name, side in zip(AGENTS, PLAYERS, strict=True)}
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.match: RunningMatch | None = None
        self._random = np_random()[0]

    def observation_space(self, agent: str) -> spaces.Space:
        return self.sides[agent].observation_space

    def action_space(self, agent: str) -> spaces.Space:
        return self.sides[agent].action_space

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, View], Infos]:
        if seed is not None:
            self._random = np_random(seed)[0]
        seat, dice = draw_seat_and_seed(self._random)
        self.match, self.agents = self.game.start(Match((), (), self.map, seat, dice)), list(AGENTS)
        return self._observe(self.match), {name: {} for name in AGENTS}

    def step(
        self, actions: dict[str, Action]
    ) -> tuple[dict[str, View], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        match = self.match
        if match is None or match.over:
            raise InputError("no match is going on; call reset() first")
        if unknown := actions.keys() - self.sides.keys():
            raise InputError(f"unknown agent {quote(unknown.pop())}; the agents are {' and '.join(AGENTS)}")
        genes = {name: side.gene_for(actions.get(name, 0)) for name, side in self.sides.items()}
        infos = {name: side.act(match, genes[name]) for name, side in self.sides.items()}
        over = match.advance(match.cycle + self.cycles_per_step)
        self.agents = [] if over else self.agents
        rewards = {name: side.reward(match) for name, side in self.sides.items()}
        # The end cycle is a rule with a winner, so a match is never truncated.
        return self._observe(match), rewards, dict.fromkeys(AGENTS, over), dict.fromkeys(AGENTS, False), infos

    def _observe(self, match: RunningMatch) -> dict[str, View]:
        return {name: side.observe(match) for name, side in self.sides.items()}
