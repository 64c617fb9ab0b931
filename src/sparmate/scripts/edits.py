"""The default method's operators: small edits that also change a script's length, order and way up the tree."""

from collections.abc import Iterable, Mapping
from random import Random

from sparmate.scripts.drawing import random_gene, random_script, staying_gene
from sparmate.scripts.genes import MAX_GENES, Gene, Genes, Item
from sparmate.scripts.operators import Operator, Parent, gene_biased, randomisation, retuned, state_crossover
from sparmate.scripts.rules import Rules


def repair(rules: Rules, genes: Iterable[Gene], *, provide: bool = False) -> Genes:
    """A legal script from any genes. What is illegal is dropped or, with `provide`, given what it needs."""
    script: list[Gene] = []
    state = rules.start
    for gene in genes:
        if not rules.allows(state, gene):
            for item in gene.items if provide else ():
                for step in rules.way_to(state, gene.verb, item.name) or ():
                    script.append(step)
                    state = rules.after(state, step)
            kept = tuple(item for item in gene.items if rules.allows(state, Gene(gene.verb, (item,))))
            gene = Gene(gene.verb, kept)
            if not rules.allows(state, gene):
                continue
        script.append(gene)
        state = rules.after(state, gene)
    return tuple(script[:MAX_GENES])


def retune_one(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Changes one gene's numbers, or its choice."""
    tunable = [
        i for i, gene in enumerate(first.active) if rules.verbs[gene.verb].kind in ("economy", "combat")
    ]
    if not tunable:
        return first.script
    script, at = first.script, rng.choice(tunable)
    return (*script[:at], retuned(rules, _state_at(rules, script, at), script[at], rng), *script[at + 1 :])


def insert_gene(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Adds a gene, which may lead to another state."""
    script, at = first.script, rng.randint(0, len(first.active))
    state = _state_at(rules, script, at)
    if not rules.options[state]:
        return script
    gene = random_gene(rules, state, rng.choice(list(rules.options[state])), rng)
    return repair(rules, (*script[:at], gene, *script[at:]))


def replace_gene(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    script, at = first.script, _pick(first, rng)
    gene = staying_gene(rules, _state_at(rules, script, at), rng) or script[at]
    return repair(rules, (*script[:at], gene, *script[at + 1 :]))


def delete_gene(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    at = _pick(first, rng)
    return repair(rules, first.script[:at] + first.script[at + 1 :])


def move_gene(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    genes = list(first.script)
    gene = genes.pop(_pick(first, rng))
    genes.insert(_pick(first, rng), gene)
    return repair(rules, genes, provide=True)


def change_army(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Brings another kind of unit into the forces from some gene on, with the buildings that it needs."""
    forces = [i for i, gene in enumerate(first.active) if rules.verbs[gene.verb].kind == "combat"]
    if not forces:
        return first.script
    genes, at = list(first.script), rng.choice(forces)
    new, old = rng.choice(rules.verbs[genes[at].verb].names), rng.choice(genes[at].items).name
    joins = rng.random() < 0.5
    for index in range(at, len(genes)):
        counts = dict(genes[index].items)
        if rules.verbs[genes[index].verb].kind == "combat" and old in counts and new not in counts:
            counts[new] = rng.randint(1, int(counts[old] or 1)) if joins else counts.pop(old)
            genes[index] = Gene(genes[index].verb, tuple(Item(*item) for item in counts.items()))
    return repair(rules, genes, provide=True)


def optional_knobs(rules: Rules) -> list[str]:
    """In a game with armies, the settings that a script can leave to the engine."""
    words = rules.options[rules.start] if rules.armies else ()
    return [word for word in words if rules.verbs[word].default is not None]


def reset_knobs(rules: Rules, script: Genes, rng: Random) -> Genes:
    """Draws one or two of those anew, for the whole game."""
    words = dict.fromkeys(rng.choices(optional_knobs(rules), k=rng.choice((1, 2))))
    drawn = [random_gene(rules, rules.start, word, rng) for word in words]
    return (*drawn, *(gene for gene in script if gene.verb not in words))[:MAX_GENES]


def regrow(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Keeps the opening and draws the rest anew."""
    at = _pick(first, rng) + 1
    return (first.script[:at] + random_script(rules, rng, _state_at(rules, first.script, at)))[:MAX_GENES]


def splice(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """The opening of one parent, then the rest of the other."""
    genes = first.script[: _pick(first, rng) + 1] + second.script[_pick(second, rng) :]
    return repair(rules, genes, provide=True)


_EDITS: Mapping[Operator, float] = {
    retune_one: 0.12,
    gene_biased: 0.06,
    insert_gene: 0.28,
    replace_gene: 0.06,
    delete_gene: 0.1,
    move_gene: 0.1,
    change_army: 0.08,
    regrow: 0.02,
    splice: 0.1,
    state_crossover: 0.08,
}


def several_edits(rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """Two or three edits at once, for gains that no single one brings, such as more workers for more barracks."""
    for edit in rng.choices(list(_EDITS), list(_EDITS.values()), k=rng.choice((2, 2, 3))):
        script = edit(rules, first, second, rng) or first.script
        first = Parent(script, max(1, first.activated + len(script) - len(first.script)))
    return first.script


def operators_for(rules: Rules) -> Mapping[Operator, float]:
    """The default operators with their shares. Without armies a script's shape is given, and its values vary."""
    if not rules.armies:
        return {
            retune_one: 0.4,
            insert_gene: 0.2,
            gene_biased: 0.1,
            state_crossover: 0.1,
            regrow: 0.1,
            randomisation: 0.1,
        }
    return {**{edit: 0.75 * share for edit, share in _EDITS.items()}, several_edits: 0.25}


def _pick(parent: Parent, rng: Random) -> int:
    return rng.randrange(max(1, len(parent.active)))


def _state_at(rules: Rules, script: Genes, index: int) -> str:
    state = rules.start
    for gene in script[:index]:
        state = rules.after(state, gene)
    return state
