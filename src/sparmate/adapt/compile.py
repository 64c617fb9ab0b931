"""Working out before play all that does not depend on the player, as the plain data that the core reads."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sparmate.adapt.core.compiled import EXPORT_VERSION
from sparmate.adapt.core.difficulty import HOPED_MARGIN
from sparmate.adapt.opponent import INITIAL_WEIGHT, MethodName, Opponent, Plan, Tactic, content_id
from sparmate.base.files import stamp
from sparmate.scripts.genes import Gene, Reaction, split_gene
from sparmate.scripts.reactions import split_reaction

Data = dict[str, Any]

_ATTACK = "attack"
PLAIN_PATIENCE = (
    180  # the `time` after which a gene that makes no progress is given up, where the game does not say
)


def gene_data(gene: Gene) -> Data:
    return {"verb": gene.verb, "items": [item._asdict() for item in gene.items], "text": str(gene)}


def reaction_data(reaction: Reaction) -> Data:
    conditions = [condition._asdict() for condition in reaction.conditions]
    return {"conditions": conditions, "genes": list(map(gene_data, reaction.genes)), "text": str(reaction)}


def compile_opponent(
    opponent: Opponent, method: MethodName | None = None, read: Callable[[str], Gene] = split_gene
) -> Data:
    """JSON data for `load_opponent`, to be played by the opponent's own method unless another is given."""
    pool: dict[str, int] = {}

    def pooled(lines: Iterable[str]) -> list[int]:
        return [pool.setdefault(line, len(pool)) for line in lines]

    states = []
    for state in opponent.states:
        lines = fallback_after(opponent, state)
        key = Tactic(state, lines).id if lines else ""
        states.append({"name": state, "fallback_id": key, "fallback": pooled(lines)})
    tactics = [
        _tactic(opponent, tactic)
        | {"genes": pooled(tactic.genes), "closing": pooled(_closing(opponent, tactic))}
        for tactic in opponent.tactics
    ]
    genes = [gene_data(read(line)) for line in pool]
    plans = distinct_plans(opponent)
    reactions = list(dict.fromkeys(line for plan, _ in plans.values() for line in plan.reactions))
    parsed = [reaction_data(split_reaction(line)) for line in reactions]
    places = {line: place for place, line in enumerate(reactions)}
    rows = {tactic.id: row for row, tactic in enumerate(opponent.tactics)}
    maps = dict.fromkeys(["", *(name for plan, _ in plans.values() for name in plan.on_map)])
    return stamp("export", EXPORT_VERSION) | {
        "title": str(opponent.game.get("name", "")),
        "words": sorted({opponent.start, *(gene["verb"] for gene in genes)}),
        "start": opponent.start,
        "genes": genes,
        "reactions": parsed,
        "states": states,
        "tactics": tactics,
        "plans": [
            {
                "id": key,
                "tactics": [rows[t.id] for t in chain],
                "rush": plan.rush,
                "reactions": [places[line] for line in plan.reactions],
                "traits": list(plan.traits),
            }
            for key, (plan, chain) in plans.items()
        ],
        "priors": [_priors(plans.values(), name) for name in maps],
        "runner": _runner(opponent, genes + [gene for reaction in parsed for gene in reaction["genes"]]),
        "trust": opponent.trust,
        "layout": _paper_layout(opponent) if (method or opponent.method) == "paper" else _layout(list(plans)),
    }


def distinct_plans(opponent: Opponent) -> dict[str, tuple[Plan, Sequence[Tactic]]]:
    """Each plan and its tactics, by id. A tactic outside all plans counts as a plan of its own."""
    chains = [(opponent.plans[name], chain) for name, chain in opponent.chains.items()]
    chains += [(Plan(), (tactic,)) for tactic in opponent.tactics if not tactic.plans]
    return {
        content_id([*sorted(t.id for t in chain), *plan.reactions]): (plan, chain) for plan, chain in chains
    }


def fallback_after(opponent: Opponent, state: str, played: tuple[str, ...] = ()) -> tuple[str, ...]:
    """A state's genes against stalling, to follow those `played` in it.

    Where they would spell a banned tactic, another attack of this state or of the first takes their place.
    """
    if not (own := opponent.fallbacks.get(state, ())):
        return ()
    banned = {tactic.genes for tactic in opponent.states[state] if tactic.ban}
    if own not in banned and played + own not in banned:
        return own
    sound = [t for name in (state, opponent.start) for t in opponent.states[name] if not t.ban]
    attacks = [(line,) for tactic in sound for line in tactic.genes if _is_attack(line)]
    others = filter(None, [opponent.fallbacks.get(opponent.start), *attacks])
    return next((lines for lines in others if lines not in banned and played + lines not in banned), ())


def _runner(opponent: Opponent, genes: list[Data]) -> Data:
    """An opponent that was written by hand, or by the first release, knows nothing of what a unit needs."""
    armies = opponent.runner.get("armies", any(gene["verb"] == _ATTACK for gene in genes))
    armies = armies and all(gene["items"] for gene in genes if gene["verb"] in ("build", "research"))
    plain = {
        "period": 0,
        "patience": PLAIN_PATIENCE,
        "phases": [] if armies else list(opponent.states),
        "things": [],
    }
    return plain | dict(opponent.runner) | {"start": opponent.start, "armies": armies}


def _is_attack(line: str) -> bool:
    return line.partition(" ")[0] == _ATTACK


def _closing(opponent: Opponent, tactic: Tactic) -> tuple[str, ...]:
    goes_on = opponent.after(tactic) is not None or any(map(_is_attack, tactic.genes))
    return () if goes_on else fallback_after(opponent, tactic.state, tactic.genes)


def _tactic(opponent: Opponent, tactic: Tactic) -> Data:
    return {
        "id": tactic.id,
        "state": tactic.state,
        "next": opponent.after(tactic) or "",
        "attacks": any(map(_is_attack, tactic.genes)),
        "pin": tactic.pin,
        "needs": list(tactic.when),
        "least": list(tactic.when.values()),
    }


def _priors(plans: Iterable[tuple[Plan, Sequence[Tactic]]], map_name: str) -> Data:
    seeing, blind = ([_prior(*plan, map_name, blind) for plan in plans] for blind in (False, True))
    return {"map": map_name, "seeing": seeing, "blind": blind}


def _prior(plan: Plan, chain: Sequence[Tactic], map_name: str, blind: bool) -> float:
    chance = plan.on_map.get(map_name, plan.strength)
    if blind and plan.blind is not None:
        chance = min(max(chance + plan.blind - plan.strength, 0.0), 1.0)
    for tactic in chain:  # a designer's weight scales the odds
        chance = chance * tactic.weight / (chance * tactic.weight + (1 - chance) * INITIAL_WEIGHT)
    return chance


def _layout(ids: list[str]) -> Data:
    start = {"shift": 0.0, "games": 0.0, "wins": 0.0, "margin": HOPED_MARGIN}
    initial = {column: [number] * len(ids) for column, number in start.items()}
    return {"learner": "default", "ids": ids, "columns": list(initial), "initial": initial}


def _paper_layout(opponent: Opponent) -> Data:
    """It starts from the file's weights if the paper's method made the opponent, and else from equal ones."""
    weights = [t.weight if opponent.method == "paper" else INITIAL_WEIGHT for t in opponent.tactics]
    ids = [tactic.id for tactic in opponent.tactics]
    return {"learner": "paper", "ids": ids, "columns": ["weight"], "initial": {"weight": weights}}
