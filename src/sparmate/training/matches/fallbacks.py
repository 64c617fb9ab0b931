"""What an opponent takes from its game's rules: the ways out of each state, and an attack to fall back on."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sparmate.adapt.opponent import Opponent
from sparmate.scripts.genes import Gene, Item, Script, opening_of, split_gene
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.rules import ATTACK, Rules


def exits_of(rules: Rules, states: Collection[str]) -> dict[str, dict[str, str]]:
    """The ways from each of these states to another of them."""
    held = set(states)
    ways = {
        state: {str(gene): to for gene, to in rules.exits[state].items() if to in held} for state in states
    }
    return {state: found for state, found in ways.items() if found}


def with_states(opponent: Opponent, rules: Rules, more: Iterable[str] = ()) -> Opponent:
    """The opponent with the exits and fallbacks of these rules, in all their states.

    In a tree with too many to list, those are its own, those that its tactics and weak plans lead to, and `more`.
    """
    states = rules.states
    if not rules.lists_states:
        tactics = [one for known in opponent.states.values() for one in known if one.genes]
        ends = [rules.after(one.state, split_gene(one.genes[-1])) for one in tactics]
        weak = [version.script for plan in opponent.plans.values() for version in plan.weak]
        passed = rules.states_of(
            tuple(split_gene(one) for one in own if not is_reaction(one)) for own in weak
        )
        held = {*states, *opponent.states, *ends, *passed, *more}
        states = tuple(sorted((state for state in held if state in rules.options), key=int))
    return replace(
        opponent,
        states={state: opponent.states.get(state, ()) for state in states},
        exits=exits_of(rules, states),
        fallbacks={**fallbacks_of(rules, [], states), **opponent.fallbacks},
    )


def fallbacks_of(
    rules: Rules, scripts: Sequence[Script], states: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """An attack for each state that allows one: the scripts' most advanced last attack that is legal there."""
    if not rules.armies:
        return {}
    verb = rules.verbs[ATTACK]
    assert verb.usual
    lasts = dict.fromkeys(last for script in scripts if (last := last_attack(script)))
    plain = [Gene(ATTACK, (Item(name, (verb.usual.low + verb.usual.high) // 2),)) for name in verb.names]
    rarest_first = sorted(lasts, key=lambda gene: sum(rules.allows(state, gene) for state in states))
    found = {s: next((g for g in (*rarest_first, *plain) if rules.allows(s, g)), None) for s in states}
    return {state: (str(gene),) for state, gene in found.items() if gene}


def last_attack(script: Script) -> Gene | None:
    """A knob that is called "attack" has a name or a number, never both."""
    attacks = [gene for gene in opening_of(script) if gene.verb == ATTACK and all(gene.items[0])]
    return attacks[-1] if attacks else None
