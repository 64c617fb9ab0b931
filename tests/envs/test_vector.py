"""The vector environment, against Gymnasium's own vector of single environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv

from sparmate.base.errors import InputError
from sparmate.envs import SkirmishVectorEnv

ID = "sparmate/Skirmish-v0"


def both(count, **options):
    ours = gymnasium.make_vec(ID, count, **options)
    assert isinstance(ours, SkirmishVectorEnv)
    return ours, gymnasium.make_vec(ID, count, vectorization_mode="sync", **options)


def step_both(ours, singles, actions):
    stepped, expected = ours.step(actions), singles.step(actions)
    assert data_equivalence(stepped[:4], expected[:4], exact=True)
    assert all(np.array_equal(stepped[4][key], values) for key, values in expected[4].items())
    return stepped


@pytest.mark.parametrize(
    "options",
    [
        {"against": "counterer@open"},
        {"against": "knight-rush", "cycles_per_step": 1000, "genes": ["workers 12", "attack soldier 4"]},
    ],
)
def test_it_plays_as_single_environments_do(options):
    (ours, singles), rng, rewards = both(3, **options), np.random.default_rng(0), []
    assert (ours.action_space, ours.observation_space) == (singles.action_space, singles.observation_space)
    assert data_equivalence(ours.reset(seed=7), singles.reset(seed=7), exact=True)
    for _ in range(400):
        view, reward, over, *_ = step_both(ours, singles, rng.integers(ours.single_action_space.n, size=3))
        rewards += reward[over].tolist()
    assert view in ours.observation_space and len(rewards) > 5
    assert set(rewards) == ({-1, 1} if "genes" in options else {-1})


def test_some_games_can_be_reset_alone():
    ours, singles = both(3)
    for seed, mask in (([4, 2, 9], [True] * 3), (11, [False, True, False]), (None, [True, False, False])):
        views = [env.reset(seed=seed, options={"reset_mask": np.array(mask)}) for env in (ours, singles)]
        assert data_equivalence(*views, exact=True)
        for _ in range(5):
            step_both(ours, singles, [3, 3, 0])


def test_after_a_thousand_orders_only_waiting_is_legal():
    ours, singles = both(1, cycles_per_step=1)
    ours.reset(seed=0), singles.reset(seed=0)
    for _ in range(1001):
        view, *_, info = step_both(ours, singles, [1])
    assert view["action_mask"].sum() == 1 and info["ignored"].all()


@pytest.mark.parametrize("actions", [[0], [0, -1], [0, 9999], [0.5, 1], ["workers 5"] * 2, 0, [[0, 0]]])
def test_bad_actions_are_refused(actions):
    envs = SkirmishVectorEnv(2)
    with pytest.raises(InputError, match="reset"):
        envs.step([0, 0])
    envs.reset()
    with pytest.raises(InputError, match="2 whole numbers"):
        envs.step(actions)


def test_another_way_of_resetting_falls_back_to_single_environments():
    assert isinstance(gymnasium.make_vec(ID, 2, autoreset_mode="SameStep"), SyncVectorEnv)
