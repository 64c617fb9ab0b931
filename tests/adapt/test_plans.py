"""The default learner and the difficulty, against players whose odds are known."""

import re
from collections import Counter
from itertools import pairwise, permutations
from random import Random
from statistics import fmean, median

import pytest

from sparmate import runtime
from sparmate.adapt.compile import compile_opponent
from sparmate.adapt.core.difficulty import HOPED_MARGIN
from sparmate.adapt.opponent import Opponent, Plan, RivalType, Tactic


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


def wins(played):
    return sum(fitness > 0.5 for _, fitness in played)


def circle():
    """Rock, paper and scissors: plan n beats rival n, and loses to the next."""
    rivals = tuple(RivalType(name, fields={name: 1}) for name in ("flyer", "mage", "knight"))
    return opponent_of(
        *(Plan(share=1 / 3, results=digits) for digits in ("905", "590", "059")), rivals=rivals
    )


def test_a_new_player_meets_each_plan_at_its_share():
    rivals = (RivalType(),)
    plans = [
        Plan(strength=s, share=share, results="5")
        for s, share in ((0.9, 0.1), (0.6, 0.6), (0.7, 0.3), (0.8, 0))
    ]
    opponent = opponent_of(*plans, rivals=rivals)
    first = Counter(play(opponent, lambda plan: 1, 1, opponent.profile(seed=n))[0][0] for n in range(1000))
    assert [first[n] / 1000 for n in range(4)] == pytest.approx([0.1, 0.6, 0.3, 0], abs=0.04)
    assert list(opponent.weights().values()) == pytest.approx([90, 60, 70, 80], abs=0.01)


@pytest.mark.parametrize(("seen", "best"), [({"their.mage": 6}, 1), ({"Knight": 4, "flyer": 1}, 2)])
def test_what_it_saw_tells_it_whom_it_plays(seen, best):
    opponent = circle()
    game = opponent.begin()
    game.choose("1")
    game.finish("draw", observation=seen)
    weights = list(opponent.weights(game.save()).values())
    assert weights.index(max(weights)) == best


@pytest.mark.parametrize(("always", "least"), [(True, 85), (False, 70)])
def test_it_out_thinks_a_player_who_answers(always, least):
    opponent, rival, dice = circle(), [0], Random(0)

    def result(plan):
        won = plan == rival[0] or (plan == (rival[0] + 1) % 3 and dice.random() < 0.5)
        if won or always:
            rival[0] = (plan + 1) % 3
        return 0.8 if won else 0.2

    profile = opponent.profile()
    assert wins(play(opponent, result, 100, profile)) >= least
    game = opponent.begin(profile)
    game.choose("1")
    assert "you answer what it played last" in game.belief()
    assert "to beat the answer that it expects from you" in game.reason()


@pytest.mark.parametrize("trust", [0.3, 20])
@pytest.mark.parametrize("strengths", [[0.95 - n / 30 for n in range(27)], [0.95] * 25 + [0.05] * 2])
def test_it_finds_two_plans_of_27_whatever_training_believed(trust, strengths):
    opponent = opponent_of(*(Plan(strength=strength) for strength in strengths), trust=trust)
    assert wins(play(opponent, lambda plan: 0.8 if plan >= 25 else 0.2, 100)) >= 70


def test_what_it_learnt_of_flyers_outlasts_a_patch():
    def trained(size):
        units = ["soldier", "archer", "knight", "flyer"]
        genes = [(f"attack {one} {size}, {two} {size + 1}",) for one, two in permutations(units, 2)]
        plans = {str(n): Plan(strength=0.4 if "flyer" in gene[0] else 0.8) for n, gene in enumerate(genes)}
        tactics = tuple(Tactic("1", gene, plans=(str(n),)) for n, gene in enumerate(genes))
        return runtime.load(Opponent(states={"1": tactics}, plans=plans))

    def flies(opponent, saved, seed):
        game = opponent.begin(saved, seed=seed)
        flying = "flyer" in str(game.choose("1").genes[0])
        game.finish("won" if flying else "lost")
        return flying, game.save()

    old, new = trained(4), trained(9)
    for seed in range(5):
        saved = None
        for _ in range(40):
            _, saved = flies(old, saved, seed)
        assert flies(new, saved, seed)[0] and not flies(new, None, seed)[0]
        assert "its plans with flyers have done better" in new.begin(saved).belief()


def test_a_saved_profile_plays_as_one_that_was_never_saved():
    opponent, dice = circle(), Random(1)
    kept, saved = opponent.profile(), None
    for _ in range(60):
        ending = dice.choice(["won", "lost", "draw"]), None, {dice.choice(["mage", "knight"]): dice.random()}
        games = opponent.begin(kept), opponent.begin(saved)
        for game in games:
            game.choose("1")
            game.finish(*ending)
        saved = games[1].save()
        assert games[0].save() == saved


def test_its_sentences():
    opponent = circle()
    game = opponent.begin()
    assert game.belief() == "It has not played you yet, so it goes by its training."
    assert game.reason() == "It has not chosen a plan yet."
    game.choose("1")
    assert "by lot among its soundest plans" in game.reason()
    for _ in range(6):
        game = opponent.begin(game.profile)
        plan = game.choose("1", {"mage": 3}).genes[0].items[0].number
        game.finish("won" if plan == 1 else "lost")
    belief = "After 6 games, it believes that you keep to one strategy, one like mage; it has mostly seen your mages"
    assert game.belief().startswith(belief)
    assert re.fullmatch(
        r"It chose 1 as its best against you; it gives that plan a chance of \d+%\.", game.reason()
    )


def test_two_losses_turn_it_from_six_plans_alike():
    alike = [Plan(strength=0.8, traits=(0.4,))] * 6
    opponent = opponent_of(*alike, Plan(strength=0.6, traits=(-0.4,)))
    assert [plan for plan, _ in play(opponent, lambda plan: 0.8 if plan == 6 else 0.2, 4)][2:] == [6, 6]


def test_a_long_streak_does_not_slow_the_change():
    opponent = opponent_of(Plan(strength=0.9), Plan(strength=0.6))
    profile = opponent.profile()
    play(opponent, lambda plan: 0.8, 12, profile)
    assert play(opponent, lambda plan: 0.8 if plan else 0.2, 3, profile)[-1][0] == 1


def test_a_player_who_loses_to_everything_meets_many_plans():
    opponent = opponent_of(*(Plan(strength=0.9 - n / 100) for n in range(20)))
    assert len({plan for plan, _ in play(opponent, lambda plan: 0.8, 50)}) >= 6


def test_the_map_and_a_designers_weight_set_the_start():
    opponent = opponent_of(Plan(strength=0.8, on_map={"large": 0.2}), Plan())
    assert [play(opponent, lambda plan: 1, 1, map=name)[0][0] for name in ("", "new", "large")] == [0, 0, 1]
    heavy = Opponent(states={"1": (Tactic("1", ("a",)), Tactic("1", ("b",), weight=300))})
    assert list(runtime.load(heavy).weights().values()) == pytest.approx([50, 75], abs=0.01)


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
    assert first(1) + 8 < first(5) < first(10) - 8
    assert all(plan % 2 for plan, _ in play(opponent, player(40), 60, level="easy"))


@pytest.mark.parametrize(("before", "after", "aim"), [("hard", "easy", 0.3), ("easy", "normal", 0.5)])
def test_a_change_of_level_takes_effect_at_once(before, after, aim):
    """The first player is so weak that the opponent ends far ahead of any aim."""
    opponent, won = opponent_of(*LADDER), []
    for seed in range(10):
        profile = opponent.profile(seed=seed)
        play(opponent, player(-40), 20, profile, level=before)
        won.append(wins(play(opponent, player(15), 10, profile, level=after)) / 10)
    assert fmean(won) == pytest.approx(aim, abs=0.1)


def test_bad_luck_does_not_turn_it_from_its_best_plan():
    """Against an equal player in a game of luck, runs of losses are common, and mean nothing."""
    chances, dice = [0.45, 0.3, 0.2, 0.15, 0.15, 0.1], Random(0)
    opponent = opponent_of(*(Plan(strength=0.3 + chance) for chance in chances), trust=12)
    series = [
        play(opponent, lambda plan: float(dice.random() < chances[plan]), 50, opponent.profile(seed=seed))
        for seed in range(20)
    ]
    assert fmean(chances[plan] for played in series for plan, _ in played) > 0.38


@pytest.mark.parametrize("knob", ["attack", "defend"])
def test_a_knob_is_no_force_whatever_it_is_called(knob):
    tactics = tuple(Tactic("1", (f"{knob} {n}", "style bold")) for n in (1, 2))
    data = compile_opponent(Opponent(states={"1": tactics}, runner={"armies": False}))
    assert data["kind_words"] == ["", f'"{knob} 1"', '"style bold"', f'"{knob} 2"']
    assert not any(tactic["attacks"] for tactic in data["tactics"])
