"""Skirmish as a Gymnasium environment, against a script or an adaptive opponent."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath
from sparmate.envs.agent import CYCLES_PER_STEP, Action, Agent, View, draw_seat_and_seed, load_skirmish
from sparmate.games.load import DEFAULT_GAME, GameRef
from sparmate.games.protocol import Match, Side
from sparmate.games.skirmish.kernel.layout import END_CYCLE
from sparmate.games.skirmish.running import RunningMatch
from sparmate.runtime import Profile, Runtime, Session, load
from sparmate.scripts.genes import Gene, Script
from sparmate.training.matches.opponents import LivePolicy, OpponentRef, open_opponent
from sparmate.training.matches.outcomes import final_scores, outcome_of
from sparmate.training.rivals import Rival, RivalRef, load_rival


class SkirmishEnv(gymnasium.Env[View, Action]):
    """An agent against the script `against`, or against an `opponent` that learns from episode to episode.

    The agent is side B, since an opponent is trained as side A. A reset with a seed makes the opponent forget.
    """

    metadata = {"render_modes": []}

    def __init__(
        self,
        against: RivalRef | None = None,
        *,
        opponent: OpponentRef | None = None,
        win_rate: float | None = None,
        game: GameRef | None = None,
        map: StrPath | None = None,
        cycles_per_step: int = CYCLES_PER_STEP,
        genes: Sequence[Gene | str] | None = None,
    ) -> None:
        in_range("cycles_per_step", cycles_per_step, 1, END_CYCLE)
        self.cycles_per_step, self._win_rate = cycles_per_step, win_rate
        self.script: Script = ()
        self._runtime: Runtime | None = None
        if opponent is None:
            if win_rate is not None:
                raise InputError("win_rate is an adaptive opponent's aim; give `opponent` too")
            self.game = load_skirmish(game or DEFAULT_GAME)
            rival = load_rival(self.game, "balanced" if against is None else against, self.game.info.rules)
            self.script, map = _script_of(rival), map or rival.map
        elif against is None:
            with open_opponent(opponent, game) as (known, loaded):
                self.game, self._runtime = load_skirmish(loaded), load(known)
            map = map or next(iter(known.maps), None)
        else:
            raise InputError("give a script as `against` or an `opponent`, not both")
        self.map = self.game.add_map(map or self.game.info.maps[0])
        self.agent = Agent(self.game, "b", genes)
        self.action_space, self.observation_space = self.agent.action_space, self.agent.observation_space
        self.match: RunningMatch | None = None
        self.profile: Profile | None = None  # what the opponent has learnt about the agent
        self._session: Session | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[View, dict[str, Any]]:
        super().reset(seed=seed)
        seat, dice = draw_seat_and_seed(self.np_random)
        side: Side = self.script
        if self._runtime:
            known = self.profile if seed is None else None
            self._session = self._runtime.begin(known, map=self.map, win_rate=self._win_rate, seed=dice)
            self.profile, side = self._session.profile, LivePolicy(self._session, key="")
        self.match = self.game.start(Match(side, (), self.map, seat, dice))
        return self.agent.observe(self.match), {}

    def step(self, action: Action) -> tuple[View, float, bool, bool, dict[str, Any]]:
        match = self.match
        if match is None or match.over:
            raise InputError("no match is going on; call reset() first")
        info = self.agent.act(match, self.agent.gene_for(action))
        if match.advance(match.cycle + self.cycles_per_step) and self._session:
            result = match.result()
            self._session.finish(outcome_of(result), final_scores(result))
        return (
            self.agent.observe(match),
            self.agent.reward(match),
            match.over,
            False,
            info,
        )


def _script_of(rival: Rival) -> Script:
    if not isinstance(rival.side, tuple):
        raise InputError(f"`against` takes a script, and {rival.name} is none")
    return rival.side
