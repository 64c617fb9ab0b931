"""The paper's learner and measures: a weight for each tactic, roulette choice, and Eq. 1, 2 and 4.

From Ponsen et al., "Automatically Acquiring Domain Knowledge for Adaptive Game AI".
"""

from sparmate.adapt.core.compiled import OpponentData, TacticData
from sparmate.adapt.core.profiles import Lesson, ProfileData, spin_wheel
from sparmate.adapt.core.values import clamp

BREAK_EVEN = 0.5
MIN_WEIGHT = 25.0
MAX_WEIGHT = 4000.0
MAX_PENALTY = 400.0
MAX_REWARD = 400.0
SETTLED = 1e-9  # a remainder of weight that is only rounding


def share(own: float, other: float) -> float:
    """The own part of two scores; a half when nobody has scored."""
    return own / (own + other) if own + other > 0.0 else BREAK_EVEN


def success_of(outcome: str) -> float:
    if outcome == "draw":
        return BREAK_EVEN
    return 1.0 if outcome == "won" else 0.0


def game_fitness(outcome: str, scores: list[float]) -> float:
    """Eq. 1. A draw is 0.5, and a game that reports only its winner gives 1 or 0."""
    if len(scores) == 0 or outcome == "draw":
        return success_of(outcome)
    own = share(scores[0], scores[1])
    return max(BREAK_EVEN, own) if outcome == "won" else min(own, BREAK_EVEN)


def state_fitness(lesson: Lesson, position: int) -> float:
    """The share of the score gained in the state of a pick; the overall fitness where scores are missing.

    This mends Eq. 2, which as printed is a difference near 0 that Eq. 4 then compares with 0.5.
    """
    before = lesson.picks[position].scores
    after = lesson.picks[position + 1].scores if position + 1 < len(lesson.picks) else lesson.scores
    if len(before) == 0 or len(after) == 0:
        return lesson.fitness
    return share(max(after[0] - before[0], 0.0), max(after[1] - before[1], 0.0))


def choose_by_weight(profile: ProfileData, options: list[TacticData]) -> TacticData:
    known = profile.memory["weight"]
    weights: list[float] = []
    for tactic in options:
        weights.append(known[tactic.row])
    return options[spin_wheel(profile, weights)]


def learn_weights(opponent: OpponentData, profile: ProfileData, lesson: Lesson) -> None:
    for position in range(len(lesson.picks)):
        change = weight_change(lesson.fitness, state_fitness(lesson, position))
        reinforce(opponent, profile, lesson.picks[position].tactic, change)


def reinforce(opponent: OpponentData, profile: ProfileData, tactic: str, change: float) -> None:
    """Changes a tactic's weight at the cost of the others in its state, unless an edit has removed it."""
    if tactic not in opponent.tactic_rows:
        return
    row = opponent.tactic_rows[tactic]
    others: list[int] = []
    for other in opponent.states[opponent.tactics[row].state].tactics:
        if other.row != row:
            others.append(other.row)
    move_weight(profile.memory["weight"], row, others, change)


def weight_change(overall: float, in_state: float) -> float:
    """Eq. 4, before its bounds."""
    b = BREAK_EVEN
    if overall < b:
        return -0.3 * (b - overall) / b * MAX_PENALTY - 0.7 * (b - in_state) / b * MAX_PENALTY
    return 0.3 * (overall - b) / (1.0 - b) * MAX_REWARD + 0.7 * (in_state - b) / (1.0 - b) * MAX_REWARD


def move_weight(weights: list[float], index: int, others: list[int], change: float) -> None:
    """Changes one weight, and spreads the opposite change evenly over `others`, all within the bounds.

    What the others cannot give or take is not moved, so the sum holds.
    """
    wanted = clamp(weights[index] + change, MIN_WEIGHT, MAX_WEIGHT) - weights[index]
    left = wanted
    free = others
    while len(free) > 0 and abs(left) > SETTLED:
        each = left / float(len(free))
        within: list[int] = []
        for other in free:
            moved = clamp(weights[other] - each, MIN_WEIGHT, MAX_WEIGHT)
            left = left - (weights[other] - moved)
            weights[other] = moved
            if moved > MIN_WEIGHT and moved < MAX_WEIGHT:
                within.append(other)
        free = within
    weights[index] = clamp(weights[index] + (wanted - left), MIN_WEIGHT, MAX_WEIGHT)
