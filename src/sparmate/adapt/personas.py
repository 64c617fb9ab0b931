"""Which weak plans an opponent and each of its personas may play, worked out before play."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sparmate.adapt.opponent import Opponent, Persona, Tactic, WeakPlan, content_id
from sparmate.scripts.reactions import is_reaction


class WeakEntry(NamedTuple):
    """A weak plan, cut into tactics."""

    plan: str  # the name of the plan that it is a version of
    level: float
    chain: tuple[Tactic, ...]
    reactions: tuple[str, ...]

    @property
    def id(self) -> str:
        return content_id(["weak", *(tactic.id for tactic in self.chain), *self.reactions])


def weak_entries(opponent: Opponent, *, armies: bool) -> list[WeakEntry]:
    """A ban holds for a plan's weak versions too."""
    banned = [tactic for known in opponent.states.values() for tactic in known if tactic.ban]
    barred, ids = {name for tactic in banned for name in tactic.plans}, {tactic.id for tactic in banned}
    entries = [
        _cut(opponent, name, version, armies)
        for name, plan in opponent.plans.items()
        for version in plan.weak
        if name in opponent.chains and name not in barred
    ]
    return [entry for entry in entries if not any(tactic.id in ids for tactic in entry.chain)]


def _cut(opponent: Opponent, name: str, version: WeakPlan, armies: bool) -> WeakEntry:
    """Without armies, it has a tactic for every state, so that no other plan's takes the place of the defaults."""
    state = opponent.start
    genes: dict[str, list[str]] = {one: [] for one in ([state] if armies else opponent.states)}
    for line in version.script:
        if not is_reaction(line):
            genes.setdefault(state, []).append(line)
            state = opponent.exits.get(state, {}).get(line, state)
    chain = tuple(Tactic(one, tuple(lines)) for one, lines in genes.items())
    return WeakEntry(name, version.level, chain, tuple(filter(is_reaction, version.script)))


def weak_rows(persona: Persona, entries: Sequence[WeakEntry], kinds: Mapping[str, set[str]]) -> list[int]:
    """The versions of its own plans. If they have none, those of the plan that is most like them."""
    if own := [row for row, entry in enumerate(entries) if entry.plan in persona.plans]:
        return own

    def likeness(name: str) -> float:
        pairs = [(kinds[plan], kinds[name]) for plan in persona.plans if plan in kinds and name in kinds]
        return sum(len(one & other) / len(one | other) for one, other in pairs)

    nearest = max((entry.plan for entry in entries), key=likeness, default=None)
    return [row for row, entry in enumerate(entries) if entry.plan == nearest]
