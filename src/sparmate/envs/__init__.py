"""Skirmish for learning agents: PettingZoo and Gymnasium environments whose actions are genes."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f'{error}; install the extra with: pip install "sparmate[envs]"') from None

from sparmate.envs.parallel import SkirmishParallelEnv
from sparmate.envs.single import SkirmishEnv
from sparmate.envs.vector import SkirmishVectorEnv

__all__ = ["SkirmishEnv", "SkirmishParallelEnv", "SkirmishVectorEnv"]

gymnasium.register(
    "sparmate/Skirmish-v0",
    entry_point="sparmate.envs:SkirmishEnv",
    vector_entry_point="sparmate.envs.vector:make_vector",
)
