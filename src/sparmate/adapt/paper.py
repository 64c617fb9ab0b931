"""The paper's learner as a class, for experiments that change a part of it."""

from collections.abc import Sequence

from sparmate.adapt.compile import compile_opponent
from sparmate.adapt.core.compiled import load_opponent
from sparmate.adapt.core.dynamic_scripting import choose_by_weight, reinforce, state_fitness, weight_change
from sparmate.adapt.core.profiles import Lesson, PickData
from sparmate.adapt.learner import Feedback, Seen
from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.profile import GameState, Memory, Profile
from sparmate.scripts.genes import Gene


class PaperLearner:
    """Plays as `method="paper"` does."""

    name = "paper"

    def __init__(self, opponent: Opponent) -> None:
        self._opponent = opponent
        # Its genes are never carried out, so any text will do as one.
        self._data = load_opponent(compile_opponent(opponent, "paper", read=Gene))
        self.layout = self._data.layout
        self.ids: Sequence[str] = self.layout.ids

    def initial(self) -> Memory:
        return {"weight": list(self.layout.initial["weight"])}

    def choose(
        self, profile: Profile, game: GameState | None, options: Sequence[Tactic], seen: Seen
    ) -> Tactic:
        known = [self._data.tactics[self._data.tactic_rows[tactic.id]] for tactic in options]
        return self._opponent.tactics[choose_by_weight(profile, known).row]

    def learn(self, profile: Profile, game: GameState | None, feedback: Feedback) -> None:
        for position, pick in enumerate(feedback.picks):
            change = weight_change(feedback.fitness, self.state_fitness(feedback, position))
            reinforce(self._data, profile, pick.tactic, change)

    def state_fitness(self, feedback: Feedback, position: int) -> float:
        picks = [PickData(pick.tactic, pick.plan, list(pick.scores or ())) for pick in feedback.picks]
        lesson = Lesson(picks, feedback.success, feedback.fitness, list(feedback.scores or ()))
        return state_fitness(lesson, position)
