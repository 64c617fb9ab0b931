"""The speed of the Gymnasium environments, beside that of `match`."""

import time

import gymnasium
import numpy as np
from skirmish_speed import head, row, seconds

import sparmate
from sparmate.envs import SkirmishEnv

ID = "sparmate/Skirmish-v0"
RIVAL = "balanced"
STEPS = 60_000
OPENING = ["workers 12", "defend soldier 4", "build barracks", "attack soldier 8"]


def random_actions(envs, view, rng):
    return rng.integers(envs.single_action_space.n, size=envs.num_envs)


def sound_actions(envs, view, rng):
    """Gives the opening's orders one a step, and then waits. Its games are fought out, with armies on both sides."""
    step = np.rint(view["observation"][:, 0] * 54_000 / 300).astype(int)
    return np.where(step < len(OPENING), step + 1, 0)


def rates(envs, agent, steps):
    """Steps and cycles a CPU second inside `step`. The agent's own time is left out."""
    rng, (view, _), cpu, cycles = np.random.default_rng(0), envs.reset(seed=0), 0.0, 0.0
    calls = steps // envs.num_envs
    for _ in range(calls):
        actions, before, start = agent(envs, view, rng), view["observation"][:, 0], time.process_time()
        view = envs.step(actions)[0]
        cpu += time.process_time() - start
        cycles += 54_000 * float(np.maximum(view["observation"][:, 0] - before, 0).sum())
    return calls * envs.num_envs / cpu, cycles / cpu


def match_rate():
    """Cycles a CPU second of `match`, between the rival and the script that the sound agent follows."""
    script = sparmate.parse_script("\n".join(OPENING), SkirmishEnv().game.info.rules)

    def play():
        return sparmate.match(RIVAL, script, games=1000, workers=1)

    return sum(result.cycles for _, result in play().games) / seconds(play)


def main():
    method = (
        f"One thread, in CPU time, against `{RIVAL}` on `small` at 300 cycles a step; the best of three runs. One "
        "agent gives a random order at every step. The other follows a four-line script, which `match` plays too."
    )
    head(method, "Environment", "Agent", "Steps a second", "M cycles/s", "Share of `match`'s cycles a second")
    pace = match_rate()
    for count, mode in ((1, "sync"), (8, None), (64, None), (1024, None)):
        for name, agent, genes in (("random", random_actions, None), ("script", sound_actions, OPENING)):
            envs = gymnasium.make_vec(ID, count, vectorization_mode=mode, against=RIVAL, genes=genes)
            length = STEPS // 20 if mode else max(STEPS, 200 * count)
            steps, cycles = max(rates(envs, agent, length) for _ in range(3))
            title = "Single, in Gymnasium's vector" if mode else f"Vector of {count:,}"
            row(title, name, f"{steps:,.0f}", f"{cycles / 1e6:.1f}", f"{cycles / pace:.0%}")
    row("`match`", "script", "", f"{pace / 1e6:.1f}", "100%")


if __name__ == "__main__":
    main()
