"""What the run-time asks of a learner. Ours follow this protocol, and so can a researcher's own."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.profile import GameState, Memory, Pick, Profile, Scores

Seen = Mapping[str, float]
"""An observation: named counts of what the opponent can see of the player."""


class Feedback(NamedTuple):
    """How some choices turned out: at the end of a game, or at a reward within it."""

    picks: Sequence[Pick]  # in order; only those that the game reached
    success: float  # 1 for a win, 0.5 for a draw, 0 for a loss; or the reward
    fitness: float  # Eq. 1; without scores it equals `success`
    scores: Scores | None = None  # at the end


class Learner(Protocol):
    """Chooses tactics, and learns. All that changes lives in `profile.memory`, so it serves all players.

    Take random numbers from `profile.draw()` and `profile.spin(weights)`, so that a seed repeats a series.
    """

    name: str
    ids: Sequence[str]  # what the memory's numbers are about; a retrained opponent keeps them by id

    def initial(self) -> Memory:
        """The memory for a new player: named columns, each with a number for each id."""

    def choose(self, profile: Profile, game: GameState, options: Sequence[Tactic], seen: Seen) -> Tactic:
        """One of `options`: the tactics of one state that pins, bans and conditions leave; never empty."""

    def learn(self, profile: Profile, game: GameState, feedback: Feedback) -> None:
        """Updates `profile.memory`."""


MakeLearner = Callable[[Opponent], Learner]
"""Usually a learner's class."""
