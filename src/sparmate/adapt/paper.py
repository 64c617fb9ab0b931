"""Dynamic scripting as published: a weight for each tactic, roulette choice, and Eq. 4."""

from collections.abc import Sequence

from sparmate.adapt.fitness import BREAK_EVEN, state_fitness
from sparmate.adapt.learner import Feedback, Seen
from sparmate.adapt.opponent import INITIAL_WEIGHT, MAX_WEIGHT, MIN_WEIGHT, Opponent, Tactic
from sparmate.adapt.profile import GameState, Memory, Profile

MAX_PENALTY = MAX_REWARD = 400.0

_SETTLED = 1e-9


class PaperLearner:
    """Starts from the file's weights if the paper's method made the opponent, and else from equal ones."""

    name = "paper"

    def __init__(self, opponent: Opponent) -> None:
        tactics = opponent.tactics
        self.ids: Sequence[str] = tuple(tactic.id for tactic in tactics)
        self._initial = [t.weight if opponent.method == "paper" else INITIAL_WEIGHT for t in tactics]
        self._index = {key: index for index, key in enumerate(self.ids)}
        self._state = [tactic.state for tactic in tactics]
        self._members: dict[str, list[int]] = {}
        for index, state in enumerate(self._state):
            self._members.setdefault(state, []).append(index)

    def initial(self) -> Memory:
        return {"weight": list(self._initial)}

    def choose(self, profile: Profile, game: GameState, options: Sequence[Tactic], seen: Seen) -> Tactic:
        weights = profile.memory["weight"]
        return options[profile.spin([weights[self._index[tactic.id]] for tactic in options])]

    def learn(self, profile: Profile, game: GameState, feedback: Feedback) -> None:
        weights = profile.memory["weight"]
        for position, pick in enumerate(feedback.picks):
            if (index := self._index.get(pick.tactic)) is not None:
                change = weight_change(feedback.fitness, self.state_fitness(feedback, position))
                others = [other for other in self._members[self._state[index]] if other != index]
                move_weight(weights, index, others, change)

    def state_fitness(self, feedback: Feedback, position: int) -> float:
        """The fitness of the state in which a pick was made; the overall one where scores are missing."""
        picks = feedback.picks
        before = picks[position].scores
        after = picks[position + 1].scores if position + 1 < len(picks) else feedback.scores
        return feedback.fitness if before is None or after is None else state_fitness(before, after)


def weight_change(overall: float, in_state: float) -> float:
    """Eq. 4, before its bounds."""
    b = BREAK_EVEN
    if overall < b:
        return -0.3 * (b - overall) / b * MAX_PENALTY - 0.7 * (b - in_state) / b * MAX_PENALTY
    return 0.3 * (overall - b) / (1 - b) * MAX_REWARD + 0.7 * (in_state - b) / (1 - b) * MAX_REWARD


def move_weight(weights: list[float], index: int, others: list[int], change: float) -> None:
    """Changes one weight, and spreads the opposite change evenly over `others`, all within the bounds.

    What the others cannot give or take is not moved, so the sum holds.
    """
    wanted = _bounded(weights[index] + change) - weights[index]
    left = wanted
    while others and (left > _SETTLED or left < -_SETTLED):
        each = left / len(others)
        for other in others:
            new = _bounded(weights[other] - each)
            left -= weights[other] - new
            weights[other] = new
        others = [other for other in others if MIN_WEIGHT < weights[other] < MAX_WEIGHT]
    weights[index] = _bounded(weights[index] + (wanted - left))


def _bounded(weight: float) -> float:
    return MIN_WEIGHT if weight < MIN_WEIGHT else MAX_WEIGHT if weight > MAX_WEIGHT else weight
