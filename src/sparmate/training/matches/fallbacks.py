"""What an opponent takes from its game's rules: the ways out of each state, and an attack to fall back on."""

from collections.abc import Sequence

from sparmate.scripts.genes import Gene, Item, Script, opening_of
from sparmate.scripts.rules import ATTACK, Rules


def exits_of(rules: Rules) -> dict[str, dict[str, str]]:
    return {
        state: {str(gene): to for gene, to in ways.items()} for state, ways in rules.exits.items() if ways
    }


def fallbacks_of(rules: Rules, scripts: Sequence[Script]) -> dict[str, tuple[str, ...]]:
    """An attack for each state that allows one: the scripts' most advanced last attack that is legal there."""
    if (verb := rules.verbs.get(ATTACK)) is None or verb.usual is None:
        return {}
    lasts = dict.fromkeys(last for script in scripts if (last := last_attack(script)))
    plain = [Gene(ATTACK, (Item(name, (verb.usual.low + verb.usual.high) // 2),)) for name in verb.names]
    rarest_first = sorted(lasts, key=lambda gene: sum(rules.allows(state, gene) for state in rules.states))
    found = {s: next((g for g in (*rarest_first, *plain) if rules.allows(s, g)), None) for s in rules.states}
    return {state: (str(gene),) for state, gene in found.items() if gene}


def last_attack(script: Script) -> Gene | None:
    return next((gene for gene in reversed(opening_of(script)) if gene.verb == ATTACK), None)
