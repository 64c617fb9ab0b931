"""Working out before play all that does not depend on the player, as the plain data that the core reads."""

from collections.abc import Callable, Iterable
from typing import Any

from sparmate.adapt.core.compiled import EXPORT_VERSION
from sparmate.adapt.core.difficulty import HOPED_MARGIN
from sparmate.adapt.opponent import INITIAL_WEIGHT, MethodName, Opponent, Plan, Tactic, content_id
from sparmate.adapt.personas import WeakEntry, weak_entries, weak_rows
from sparmate.adapt.tables import Entry, kinds_of, priors_data, rivals_data
from sparmate.base.errors import quote
from sparmate.base.files import stamp
from sparmate.base.words import plural
from sparmate.scripts.genes import Gene, Reaction, split_gene
from sparmate.scripts.reactions import split_reaction

Data = dict[str, Any]

_ATTACK = "attack"
_MAX_WORDS = 24  # enough to know a game by
_PLAIN_PATIENCE = 180  # the `time` after which a stalled gene is given up, where the game does not say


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

    def tactic_data(tactic: Tactic) -> Data:
        lines = {"genes": pooled(tactic.genes), "closing": pooled(_closing(opponent, tactic))}
        return _tactic(opponent, tactic) | lines

    tactics = list(map(tactic_data, opponent.tactics))
    genes = {line: read(line) for line in pool}
    plans = distinct_plans(opponent)
    reactions = {line: split_reaction(line) for entry in plans.values() for line in entry.plan.reactions}
    words = sorted({opponent.start, *(gene.verb for gene in genes.values())})[:_MAX_WORDS]
    runner = _runner(opponent, [*genes.values(), *(gene for one in reactions.values() for gene in one.genes)])
    weak = weak_entries(opponent, armies=runner["armies"])
    weak_chains = [list(map(tactic_data, entry.chain)) for entry in weak]
    genes |= {line: read(line) for line in pool if line not in genes}
    reactions |= {line: split_reaction(line) for entry in weak for line in entry.reactions}
    places = {line: place for place, line in enumerate(reactions)}
    rows = {tactic.id: row for row, tactic in enumerate(opponent.tactics)}
    openings = [[genes[line] for line in _opening(opponent, entry)] for entry in plans.values()]
    kinds, own_kinds = kinds_of(list(plans.values()), openings, armies=_may_attack(opponent))
    kind_rows = {kind: len(plans) + place for place, kind in enumerate(kinds)}
    ids = [*plans, *(f"kind: {kind}" for kind in kinds)]
    return stamp("export", EXPORT_VERSION) | {
        "title": str(opponent.game.get("name", "")),
        "words": words,
        "start": opponent.start,
        "genes": list(map(gene_data, genes.values())),
        "reactions": list(map(reaction_data, reactions.values())),
        "states": states,
        "tactics": tactics,
        "plans": [
            {
                "id": key,
                "name": name,
                "tactics": [rows[tactic.id] for tactic in chain],
                "rush": plan.rush,
                "reactions": [places[line] for line in plan.reactions],
                "kinds": [kind_rows[kind] for kind in own],
            }
            for (key, (name, plan, chain)), own in zip(plans.items(), own_kinds, strict=True)
        ],
        "kind_words": list(kinds.values()),
        "kind_share": len(plans) / (sum(map(len, own_kinds)) or 1),
        **_player_tables(opponent, list(plans.values())),
        "weak": [
            {
                "id": entry.id,
                "name": entry.plan,
                "level": entry.level,
                "rush": opponent.plans[entry.plan].rush,
                "tactics": chain,
                "reactions": [places[line] for line in entry.reactions],
            }
            for entry, chain in zip(weak, weak_chains, strict=True)
        ],
        "personas": _personas(opponent, list(plans), own_kinds, weak),
        "runner": runner,
        "trust": opponent.trust,
        "layout": _paper_layout(opponent) if (method or opponent.method) == "paper" else _layout(ids),
    }


def distinct_plans(opponent: Opponent) -> dict[str, Entry]:
    """By id. A tactic outside all plans counts as a plan of its own."""
    entries = [Entry(name, opponent.plans[name], chain) for name, chain in opponent.chains.items()]
    lone = [tactic for tactic in opponent.tactics if not tactic.plans]
    entries += [Entry(one.name or quote("; ".join(one.genes)), Plan(), (one,)) for one in lone]
    return {_plan_id(entry.plan, entry.chain): entry for entry in entries}


def _plan_id(plan: Plan, chain: Iterable[Tactic]) -> str:
    return content_id([*sorted(tactic.id for tactic in chain), *plan.reactions])


def _personas(
    opponent: Opponent, ids: list[str], kinds: list[list[str]], weak: list[WeakEntry]
) -> list[Data]:
    """`ids` and `kinds` are those of the distinct plans."""
    places = {key: row for row, key in enumerate(ids)}
    rows = {name: places[_plan_id(opponent.plans[name], chain)] for name, chain in opponent.chains.items()}
    own_kinds = {name: set(kinds[row]) for name, row in rows.items()}
    return [
        {
            "name": name,
            "about": persona.about,
            "plans": [rows[plan] for plan in persona.plans if plan in rows],
            "weak": weak_rows(persona, weak, own_kinds),
        }
        for name, persona in opponent.personas.items()
    ]


def _opening(opponent: Opponent, entry: Entry) -> list[str]:
    """A plan's lines, with the tactic that ends it last."""
    chain = sorted(entry.chain, key=lambda tactic: opponent.after(tactic) is None)
    return [line for tactic in chain for line in tactic.genes]


def _player_tables(opponent: Opponent, entries: list[Entry]) -> Data:
    signs, rivals = rivals_data(opponent, entries)
    maps = dict.fromkeys(["", *(name for entry in entries for name in entry.plan.on_map)])
    priors = [
        {
            "map": name,
            "seeing": priors_data(entries, rivals, name, blind=False),
            "blind": priors_data(entries, rivals, name, blind=True),
        }
        for name in maps
    ]
    return {"signs": signs, "sign_words": list(map(plural, signs)), "rivals": rivals, "priors": priors}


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
    attacks = [(line,) for tactic in sound for line in tactic.genes if _is_attack(opponent, line)]
    others = filter(None, [opponent.fallbacks.get(opponent.start), *attacks])
    return next((lines for lines in others if lines not in banned and played + lines not in banned), ())


def _runner(opponent: Opponent, genes: list[Gene]) -> Data:
    """An opponent that was written by hand, or by the first release, knows nothing of what a unit needs."""
    armies = opponent.runner.get("armies", any(gene.verb == _ATTACK for gene in genes))
    armies = armies and all(gene.items for gene in genes if gene.verb in ("build", "research"))
    plain = {
        "period": 0,
        "patience": _PLAIN_PATIENCE,
        "phases": [] if armies else list(opponent.states),
        "things": [],
    }
    return plain | dict(opponent.runner) | {"start": opponent.start, "armies": armies}


def _may_attack(opponent: Opponent) -> bool:
    """In a game that is known to have no armies, "attack" and "defend" are knobs like any other."""
    return bool(opponent.runner.get("armies", True))


def _is_attack(opponent: Opponent, line: str) -> bool:
    return _may_attack(opponent) and line.partition(" ")[0] == _ATTACK


def _attacks(opponent: Opponent, tactic: Tactic) -> bool:
    return any(_is_attack(opponent, line) for line in tactic.genes)


def _closing(opponent: Opponent, tactic: Tactic) -> tuple[str, ...]:
    goes_on = opponent.after(tactic) is not None or _attacks(opponent, tactic)
    return () if goes_on else fallback_after(opponent, tactic.state, tactic.genes)


def _tactic(opponent: Opponent, tactic: Tactic) -> Data:
    return {
        "id": tactic.id,
        "state": tactic.state,
        "next": opponent.after(tactic) or "",
        "attacks": _attacks(opponent, tactic),
        "pin": tactic.pin,
        "needs": list(tactic.when),
        "least": list(tactic.when.values()),
    }


def _layout(ids: list[str]) -> Data:
    start = {"shift": 0.0, "games": 0.0, "lost": 0.0, "margin": HOPED_MARGIN}
    initial = {column: [number] * len(ids) for column, number in start.items()}
    return {"learner": "default", "ids": ids, "columns": list(initial), "initial": initial}


def _paper_layout(opponent: Opponent) -> Data:
    """It starts from the file's weights if the paper's method made the opponent, and else from equal ones."""
    weights = [t.weight if opponent.method == "paper" else INITIAL_WEIGHT for t in opponent.tactics]
    ids = [tactic.id for tactic in opponent.tactics]
    return {"learner": "paper", "ids": ids, "columns": ["weight"], "initial": {"weight": weights}}
