"""The default learner and the difficulty, against players whose odds are known."""

from itertools import pairwise
from random import Random
from statistics import fmean, median

import pytest

from sparmate import runtime
from sparmate.adapt.core.difficulty import HOPED_MARGIN
from sparmate.adapt.opponent import Opponent, Plan, Tactic


def opponent_of(*plans, **more):
    """Plan n is the one gene `plan n`."""
    tactics = tuple(Tactic("1", (f"plan {n}",), plans=(str(n),)) for n in range(len(plans)))
    named = {str(n): plan for n, plan in enumerate(plans)}
    return runtime.load(Opponent(states={"1": tactics}, plans=named, **more))


def play(opponent, fitness_of, games, profile=None, **options):
    """Each game's plan and fitness."""
    profile, played = profile or opponent.profile(), []
    for _ in range(games):
        game = opponent.begin(profile, **options)
        plan = game.choose("1").genes[0].items[0].number
        fitness = fitness_of(plan)
        game.finish("won" if fitness > 0.5 else "lost", (fitness, 1 - fitness))
        played.append((plan, fitness))
    return played


def test_one_loss_by_known_numbers():
    plans = Plan(strength=0.8, traits=(0.3,)), Plan(traits=(0.2,)), Plan(traits=(-0.2,)), Plan()
    opponent = opponent_of(*plans, trust=1)
    profile = opponent.profile()
    assert play(opponent, lambda plan: 0.2, 1, profile) == [(0, 0.2)]
    # The error of -0.8 counts as one game in two; the others take 0.35 * 0.06 / (0.09 + 0.05) of that step.
    assert list(opponent.weights(profile).values()) == pytest.approx([40, 44, 56, 50])
    assert profile.memory["margin"][0] == pytest.approx(0.3)


def test_two_losses_turn_it_from_six_plans_alike():
    alike = [Plan(strength=0.8, traits=(0.4,))] * 6
    opponent = opponent_of(*alike, Plan(strength=0.6, traits=(-0.4,)))
    assert [plan for plan, _ in play(opponent, lambda plan: 0.8 if plan == 6 else 0.2, 4)][2:] == [6, 6]


def test_a_long_streak_does_not_slow_the_change():
    opponent = opponent_of(Plan(strength=0.9), Plan(strength=0.6))
    profile = opponent.profile()
    play(opponent, lambda plan: 0.8, 12, profile)
    assert play(opponent, lambda plan: 0.8 if plan else 0.2, 3, profile)[-1][0] == 1


def test_a_win_also_bores_the_plans_that_pass_through_the_same_states():
    opening = [Tactic("1", (f"plan {n}",), plans=(str(n),), pin=n == 0) for n in range(2)]
    opening.append(Tactic("1", ("plan 2", "build mill"), plans=("2",)))
    states = {"1": tuple(opening), "2": (Tactic("2", ("attack archer 3",), plans=("2",)),)}
    opponent = runtime.load(Opponent(states=states, plans={name: Plan() for name in "012"}))
    profile = opponent.profile()
    play(opponent, lambda plan: 0.8, 3, profile)
    assert profile.memory["wins"] == pytest.approx([3, 3 * 0.6, 3 * 0.6 / 2])
    play(opponent, lambda plan: 0.2, 1, profile)
    assert profile.memory["wins"] == [0, 0, 0]


def test_a_plan_that_keeps_winning_gives_others_a_turn():
    opponent = opponent_of(Plan(strength=0.95), Plan(strength=0.75), Plan(strength=0.7))
    plans = [plan for plan, _ in play(opponent, lambda plan: 0.8, 100)]
    assert plans[:6] == [0] * 6
    assert min(map(plans.count, range(3))) >= 20


def test_the_map_and_a_designers_weight_set_the_start():
    opponent = opponent_of(Plan(strength=0.8, on_map={"large": 0.2}), Plan())
    assert [play(opponent, lambda plan: 1, 1, map=name)[0][0] for name in ("", "new", "large")] == [0, 0, 1]
    heavy = Opponent(states={"1": (Tactic("1", ("a",)), Tactic("1", ("b",), weight=300))})
    assert list(runtime.load(heavy).weights().values()) == [50, 75]


LADDER = [Plan(strength=n / 29, traits=(0.3,), rush=n % 2 == 0) for n in range(30)]


def player(skill):
    dice = Random(skill)
    return lambda plan: min(max(0.5 + (plan - skill) / 25 + dice.gauss(0, 0.03), 0.15), 0.85)


@pytest.mark.parametrize("aim", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("skill", [3, 15, 26])
def test_it_holds_the_win_rate_through_close_games(aim, skill):
    fitness = [value for _, value in play(opponent_of(*LADDER), player(skill), 200, win_rate=aim)[50:]]
    won = [value > 0.5 for value in fitness]
    assert fmean(won) == pytest.approx(aim, abs=0.05)
    assert median(abs(value - 0.5) for value in fitness) < HOPED_MARGIN
    assert fmean(a != b for a, b in pairwise(won)) < 0.65


def test_levels_start_in_order_and_easy_never_rushes():
    opponent = opponent_of(*LADDER)

    def first(level):
        return fmean(
            play(opponent, player(15), 1, opponent.profile(seed=n), level=level)[0][0] for n in range(40)
        )

    assert first("easy") + 4 < first("normal") < first("hard") - 4
    assert all(plan % 2 for plan, _ in play(opponent, player(40), 60, level="easy"))
