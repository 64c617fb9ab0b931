"""The search engine beside DEAP, pymoo and evosax: evaluations per CPU second on OneMax with 32 bits.

The peers are not dependencies: pip install deap pymoo evosax. One that is missing is left out. Each runs a
generational search, with size-3 tournaments, two-point crossover at 0.95 and bit flips at 0.01 where it has
them. evosax has no bit genome, so its SimpleGA evolves 32 numbers whose signs are the bits.
"""

import importlib.util
import random
import time
from functools import cache
from statistics import median

import numpy as np

from sparmate.evolution import BitGenome, Search, Settings, run_search

BITS, CROSSOVER, MUTATION, TOURNAMENT = 32, 0.95, 0.01, 3
POPULATIONS = (25, 1000)
GENERATIONS = 100
REPEATS = 3
SECONDS = 0.2  # of each repeat, at least


def sparmate(size, seed):
    genome = BitGenome(BITS, crossover=CROSSOVER, mutation=MUTATION)
    search = Search(genome, Settings(population=size, generations=GENERATIONS), np.random.default_rng(seed))
    best = run_search(search, lambda batch: batch.sum(axis=1))
    return search.evaluations, best.fitness


def deap(size, seed):
    """With a shallow clone, which is several times as fast as DEAP's default."""
    from deap import algorithms, base, tools

    class Fitness(base.Fitness):
        weights = (1.0,)

    class Member(list):
        def __init__(self, bits):
            super().__init__(bits)
            self.fitness = Fitness()

    random.seed(seed)
    toolbox = base.Toolbox()
    toolbox.register("clone", Member)
    toolbox.register("evaluate", lambda member: (sum(member),))
    toolbox.register("select", tools.selTournament, tournsize=TOURNAMENT)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=MUTATION)
    members = [Member(random.choices((0, 1), k=BITS)) for _ in range(size)]
    members, log = algorithms.eaSimple(members, toolbox, CROSSOVER, 1.0, GENERATIONS, verbose=False)
    return sum(log.select("nevals")), max(map(sum, members))


def pymoo(size, seed):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.pntx import TwoPointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.sampling.rnd import BinaryRandomSampling
    from pymoo.optimize import minimize

    class OneMax(Problem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = -x.sum(axis=1)

    algorithm = GA(
        pop_size=size,
        sampling=BinaryRandomSampling(),
        crossover=TwoPointCrossover(prob=CROSSOVER),
        mutation=BitflipMutation(prob_var=MUTATION),
        eliminate_duplicates=False,
    )
    result = minimize(OneMax(n_var=BITS, xl=0, xu=1), algorithm, ("n_gen", GENERATIONS + 1), seed=seed)
    return result.algorithm.evaluator.n_eval, -result.F[0]


def evosax(size, seed):
    return size * (GENERATIONS + 1), -float(compiled_evosax(size)(seed))


@cache
def compiled_evosax(size):
    """The whole run as one compiled call. Compiling is not timed."""
    import jax
    from evosax.algorithms import SimpleGA

    algorithm = SimpleGA(population_size=size, solution=jax.numpy.zeros(BITS))
    params = algorithm.default_params.replace(crossover_rate=0.5)

    def cost(members):
        return -(members > 0).sum(axis=1).astype(float)

    def step(state, key):
        members, state = algorithm.ask(key, state, params)
        return algorithm.tell(key, members, cost(members), state, params)[0], None

    def run(seed):
        keys = jax.random.split(jax.random.key(seed), GENERATIONS + 1)
        members = jax.random.normal(keys[0], (size, BITS))
        state = algorithm.init(keys[0], members, cost(members), params)
        return jax.lax.scan(step, state, keys[1:])[0].best_fitness

    compiled = jax.jit(run)
    compiled(0).block_until_ready()
    return compiled


def rate(engine, size, seed):
    started, evaluations = time.process_time(), 0
    while (spent := time.process_time() - started) < SECONDS:
        evaluations += engine(size, seed)[0]
    return evaluations / spent


def main():
    peers = [peer for peer in (deap, pymoo, evosax) if importlib.util.find_spec(peer.__name__)]
    print(f"OneMax on {BITS} bits for {GENERATIONS} generations: evaluations per CPU second, the median of")
    print(f"{REPEATS} repeats. evosax's whole run is compiled, and its compiling is not counted.\n")
    print("| Population | Engine | Evaluations/s | Sparmate's lead | Best of 32 |\n|---|---|---|---|---|")
    for size in POPULATIONS:
        engines = [sparmate, *peers]
        found = [engine(size, 0)[1] for engine in engines]  # also warms each one up
        rounds = [[rate(engine, size, seed) for engine in engines] for seed in range(REPEATS)]
        rates = [median(column) for column in zip(*rounds, strict=True)]
        for engine, speed, best in zip(engines, rates, found, strict=True):
            lead = "" if engine is sparmate else f"{rates[0] / speed:.1f} times"
            print(f"| {size:,} | {engine.__name__} | {speed:,.0f} | {lead} | {best:.0f} |")
    if len(peers) < 3:
        print("\nFor all the peers: pip install deap pymoo evosax")


if __name__ == "__main__":
    main()
