"""Random legal genes and scripts, drawn from nothing but what the rules answer."""

from random import Random

from sparmate.scripts.genes import MAX_GENES, Gene, Genes, Item, setting
from sparmate.scripts.rules import ATTACK, Rules, Verb

_DEEPEST = 10  # changes of state in a random script for a game with armies
_NUDGE = 1 / 6  # of a range: the usual size of a step


def random_gene(rules: Rules, state: str | None, word: str, rng: Random) -> Gene:
    """A gene with this verb that is legal in the state, which it may leave; with no state, one for a reaction."""
    verb, names = rules.verbs[word], _names(rules, state, word)
    if verb.knob == "order":
        return Gene(word, tuple(map(Item, rng.sample(names, len(names)))))
    if verb.kind != "combat":
        return Gene(word, (Item(rng.choice(names)) if names else Item("", _random_number(verb, rng)),))
    # A unit that came late in the tech tree is what the state was reached for, so it weighs more.
    drawn = rng.choices(names, range(1, len(names) + 1), k=rng.choice((1, 1, 1, 2, 2, 3)))
    chosen = [name for name in names if name in drawn]
    assert verb.usual
    low, high = map(int, verb.usual)
    high = max(low, high // (len(chosen) + (word != ATTACK)))
    return Gene(word, tuple(Item(name, rng.randint(low, high)) for name in chosen))


def random_force(rules: Rules, word: str, unit: str, least: float, most: float, rng: Random) -> Gene:
    """A force or guard of one kind, from `least` to `most` times the usual largest. Small ones are the likelier."""
    verb = rules.verbs[word]
    assert verb.usual and verb.legal
    low, high = (min(max(part * verb.usual.high, verb.legal.low), verb.legal.high) for part in (least, most))
    return Gene(word, (Item(unit, round(rng.uniform(low**0.5, high**0.5) ** 2)),))


def staying_gene(rules: Rules, state: str, rng: Random, *, builds: bool = True) -> Gene | None:
    """A gene of any verb that stays in the state, or None if a few tries find none."""
    words = [word for word in rules.options[state] if builds or rules.verbs[word].kind != "build"]
    for _ in range(8 if words else 0):
        gene = random_gene(rules, state, rng.choice(words), rng)
        if gene not in rules.exits[state]:
            return gene
    return None


def random_script(rules: Rules, rng: Random, state: str | None = None) -> Genes:
    """A legal script, or the rest of one from `state`.

    In a game with armies it stops in a random state, with an attack. In any other game it makes every choice of
    every phase on its way to a last one.
    """
    state = state or rules.start
    depth = int(_DEEPEST * rng.random() ** 2) if rules.armies else len(rules.states)
    genes: list[Gene] = []
    while True:
        genes += _random_tactic(rules, state, rng)
        exits, attacks = rules.exits[state], rules.armies and ATTACK in rules.options[state]
        if not exits or len(genes) > MAX_GENES // 2 or (depth <= 0 and attacks):
            break
        genes.append(rng.choice(list(exits)))
        state, depth = exits[genes[-1]], depth - 1
    if attacks:
        genes.append(random_gene(rules, state, ATTACK, rng))
    return tuple(genes[:MAX_GENES])


def nudged(verb: Verb, number: float, rng: Random) -> float:
    """Another legal number near this one, if there is one; small steps are the likeliest."""
    assert verb.usual and verb.legal
    if verb.knob == "decimal" or verb.log or verb.values:
        smallest = 1 / len(verb.values) if verb.values else 0.0
        here, step = verb.position_of(number), smallest + abs(rng.gauss(0, _NUDGE))
        moved = [verb.number_at(here + step), verb.number_at(here - step)]
        if verb.knob == "whole":  # at the low end of a log scale, a small step rounds to nothing
            moved = [max(moved[0], number + 1), min(moved[1], number - 1)]
    else:
        step = 1 + int(abs(rng.gauss(0, (verb.usual.high - verb.usual.low) * _NUDGE)))
        moved = [number + step, number - step]
    moved = [min(max(value, verb.legal.low), verb.legal.high) for value in moved]
    return rng.choice([value for value in moved if value != number] or moved)


def retuned(rules: Rules, state: str | None, gene: Gene, rng: Random) -> Gene:
    """The gene with its numbers nudged, one name of its list moved, its flag flipped or its choice drawn again."""
    verb = rules.verbs[gene.verb]
    if verb.knob == "order":
        items = list(gene.items)
        old, new = rng.sample(range(len(items)), 2)
        items.insert(new, items.pop(old))
        return Gene(gene.verb, tuple(items))
    if verb.knob == "flag" and len(_names(rules, state, gene.verb)) > 1:
        return setting(gene.verb, not gene.value)
    if verb.legal is None:
        return random_gene(rules, state, gene.verb, rng)
    return Gene(gene.verb, tuple(Item(name, nudged(verb, number or 0, rng)) for name, number in gene.items))


def _names(rules: Rules, state: str | None, word: str) -> tuple[str, ...]:
    return rules.verbs[word].names if state is None else rules.options[state][word]


def _random_number(verb: Verb, rng: Random) -> float:
    assert verb.usual
    if verb.values:
        return rng.choice(verb.values)
    if verb.knob == "decimal" or verb.log:
        return verb.number_at(rng.random())
    return rng.randint(int(verb.usual.low), int(verb.usual.high))


def _random_tactic(rules: Rules, state: str, rng: Random) -> list[Gene]:
    settings = [word for word in rules.options[state] if rules.verbs[word].kind == "economy"]
    if not rules.armies:
        return [random_gene(rules, state, word, rng) for word in settings]
    chance = 0.9 if state == rules.start else 0.25
    genes = [random_gene(rules, state, word, rng) for word in settings if rng.random() < chance]
    others = (staying_gene(rules, state, rng) for _ in range(rng.choice((0, 1, 1, 2, 2, 3))))
    return genes + [gene for gene in others if gene]
