"""An opponent as the Lua and C# run-times read it.

Whatever does not depend on the player is worked out here, by the Python run-time, and so are the settings.
The ports then repeat as little as they can.
"""

import json
from typing import Any

from sparmate.adapt import difficulty, paper, plans, profile
from sparmate.adapt.opponent import MAX_WEIGHT, MIN_WEIGHT, Opponent, Tactic
from sparmate.base.files import stamp
from sparmate.runtime import Choice, Runtime, load
from sparmate.scripts.genes import Gene

VERSION = 1

Data = dict[str, Any]


def format_data(opponent: Opponent) -> str:
    """One line of JSON in ASCII. It holds no null, and its indexes count from 0."""
    runtime = load(opponent)
    learner = runtime.learner
    states = {
        state: {
            "tactics": [_tactic(runtime, tactic) for tactic in known if not tactic.ban],
            "fallback": _choice(runtime.fallbacks[state]),
        }
        for state, known in opponent.states.items()
    }
    data = stamp("export", VERSION) | {
        "start": opponent.start,
        "states": states,
        "levels": {name: _present(level._asdict()) for name, level in difficulty.LEVELS.items()},
        "limits": {".".join(column): limit for column, limit in profile.LIMITS.items()},
        "learner": learner.name,
        "ids": learner.ids,
        "initial": learner.initial(),
        "tables": _plan_tables(learner)
        if isinstance(learner, plans.PlanLearner)
        else _paper_tables(opponent),
    }
    return exact_json(data)


def gene_data(gene: Gene) -> Data:
    return {"verb": gene.verb, "items": [item._asdict() for item in gene.items], "text": str(gene)}


def _gene(gene: Gene) -> Data:
    data = gene_data(gene)
    return data | {"items": [_present(item) for item in data["items"]]}


def _choice(choice: Choice) -> Data:
    return _present({"id": choice.tactic, "genes": list(map(_gene, choice.genes)), "next": choice.next})


def _tactic(runtime: Runtime, tactic: Tactic) -> Data:
    marks = {"attacks": tactic.id in runtime.attacking, "pin": tactic.pin, "when": dict(tactic.when)}
    return _choice(runtime.choices[tactic.id]) | marks


def _paper_tables(opponent: Opponent) -> Data:
    return {
        "min_weight": MIN_WEIGHT,
        "max_weight": MAX_WEIGHT,
        "max_reward": paper.MAX_REWARD,
        "max_penalty": paper.MAX_PENALTY,
        "states": [tactic.state for tactic in opponent.tactics],
    }


def _plan_tables(learner: plans.PlanLearner) -> Data:
    listed = [
        {
            "chain": {state: tactic.id for state, tactic in chain.items()},
            "lone": len(chain) == 1,
            "rush": plan.rush,
            "traits": plan.traits,
        }
        for plan, chain in zip(learner.plans, learner.chains, strict=True)
    ]
    tables = {"plans": listed, "priors": learner.priors, "trust": learner.trust}
    return _settings(plans) | _settings(difficulty) | tables


def _settings(module: object) -> Data:
    """A module's public constants that are numbers, with their names in lower case."""
    found = vars(module).items()
    return {n.lower(): x for n, x in found if n.isupper() and n[0] != "_" and isinstance(x, int | float)}


def exact_json(value: Any) -> str:
    """JSON with 17 digits to a number. From the shortest spelling, Mono now and then reads the last bit wrong."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{exact_json(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(exact_json, value)) + "]"
    return f"{value:.17g}" if isinstance(value, float) else json.dumps(value)


def _present(table: Data) -> Data:
    return {key: value for key, value in table.items() if value is not None}
