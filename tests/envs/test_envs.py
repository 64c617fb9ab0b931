"""The PettingZoo and Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from manual import Page
from pettingzoo.test import parallel_api_test, parallel_seed_test

from sparmate.adapt.opponent import Plan
from sparmate.base.errors import InputError
from sparmate.envs import SkirmishEnv, SkirmishParallelEnv
from sparmate.games.skirmish.game import Skirmish
from sparmate.scripts.text import parse_script
from sparmate.training.league.mining import assemble, paper_opponent

RUSH = ["workers 12", "attack soldier 8"]


def episode(env, actions, seed=None):
    env.reset(seed=seed)
    actions, over = iter(actions), False
    while not over:
        _, reward, over, _, _ = env.step(next(actions, 0))
    return reward


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # other tests' garbage may be collected here
def test_pettingzoos_own_checks_pass():
    env = SkirmishParallelEnv()
    for seed, name in enumerate(env.possible_agents):
        env.action_space(name).seed(seed)
    parallel_api_test(env, num_cycles=200)
    parallel_seed_test(SkirmishParallelEnv)


def test_gymnasiums_own_check_passes():
    env = gymnasium.make("sparmate/Skirmish-v0", against="soldier-rush@open").unwrapped
    env.action_space.seed(0)
    check_env(env)


def test_observations_stay_in_range_and_the_mask_tells_what_is_legal():
    env, rng = SkirmishParallelEnv(map="open"), np.random.default_rng(0)
    views, _ = env.reset(seed=0)
    while env.agents:
        actions = {name: rng.integers(env.action_space(name).n) for name in env.agents}
        legal = {name: bool(views[name]["action_mask"][action]) for name, action in actions.items()}
        views, rewards, _, _, infos = env.step(actions)
        assert all(env.observation_space(name).contains(view) for name, view in views.items())
        assert legal == {name: not info["ignored"] for name, info in infos.items()}
    assert sorted(rewards.values()) == [-1, 1]


def test_features_name_what_is_observed():
    env = SkirmishEnv()
    env.reset(seed=0)
    for action in ["workers 9", "build mill", "research arrows", "defend archer 9", *[0] * 12]:
        view = env.step(action)[0]
    expected = {"cycle": env.match.cycle / 54_000}
    for whose, status in (("own", env.match.status("b")), ("rival", env.match.status("a"))):
        expected |= {f"{whose} {name}": status[name] / 100_000 for name in ("gold", "wood", "score")}
        expected |= {f"{whose} {name}": status[name] / 200 for name in ("units", "food")}
        expected |= {f"{whose} living {name}": count / 200 for name, count in status["counts"].items()}
        expected |= {f"{whose} coming {name}": count / 200 for name, count in status["coming"].items()}
        expected |= {f"{whose} level of {name}": level / 8 for name, level in status["research"].items()}
        expected[f"{whose} alarm"] = float(status["alarm"])
    seen = dict(zip(env.agent.features, view["observation"], strict=True))
    assert seen == pytest.approx(dict.fromkeys(seen, 0) | expected)
    assert seen["own level of arrows"] == 1 / 8


def test_genes_decide_the_reward(tmp_path):
    (tmp_path / "idle.txt").write_text("workers 5\n")
    assert episode(SkirmishEnv(tmp_path / "idle.txt", genes=RUSH), [1, 2], seed=1) == 1
    assert episode(SkirmishEnv("soldier-rush"), [], seed=1) == -1


def test_seeds_give_different_episodes():
    env, ends = SkirmishEnv("soldier-rush"), []
    for seed in (1, 2, 1):
        episode(env, RUSH, seed)
        ends.append(env.match.result())
    assert ends[0] == ends[2] != ends[1]


@pytest.mark.parametrize("action", [-1, 9999, 1.5, "attack dragon 3"])
def test_a_bad_action_is_refused(action):
    env = SkirmishEnv()
    env.reset()
    with pytest.raises(InputError):
        env.step(action)


def test_a_step_needs_a_reset():
    with pytest.raises(InputError, match="reset"):
        SkirmishParallelEnv().step({})


def test_an_adaptive_opponent_learns_between_episodes_and_forgets_on_a_seed():
    game = Skirmish()
    scripts = [parse_script(text, game.info.rules) for text in game.info.scripts.values()]
    env = SkirmishEnv(opponent=paper_opponent(game, ["open"], scripts))
    assert [episode(env, [], seed) for seed in (5, None, None)] == [-1] * 3
    assert (env.map, env.profile.games) == ("open", 3)
    env.reset(seed=5)
    assert env.profile.games == 0


def test_an_opponent_reacts_to_the_agent_in_a_vector_too():
    game = Skirmish()
    script = parse_script("workers 9\nwhen their.mill >= 1: build tower", game.info.rules)
    opponent = assemble(game, ["open"], "default", {"wary": script}, {"wary": Plan()})
    envs = gymnasium.make_vec("sparmate/Skirmish-v0", 2, opponent=opponent, genes=["build mill"])
    envs.reset(seed=0)
    for _ in range(20):
        envs.step([0, 1])
    assert [match.status("a")["counts"].get("tower") for match in envs.get_attr("match")] == [None, 1]


def test_the_manuals_examples_run():
    assert Page("environments.md").run_python()["rewards"].shape == (64,)
