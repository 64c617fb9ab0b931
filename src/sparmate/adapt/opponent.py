"""An opponent as data: a knowledge base of tactics for each state, and the plans that chain them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

MethodName = Literal["default", "paper"]
LevelName = Literal["easy", "normal", "hard"]
Level = LevelName | int  # a number, from 1 to 10, is a fixed strength
Exits = Mapping[str, Mapping[str, str]]  # state -> gene that leaves it -> the next state

INITIAL_WEIGHT = 100.0
MIN_TRUST, USUAL_TRUST, MAX_TRUST = 0.3, 0.75, 20.0

_ID_DIGITS = 12


def content_id(parts: Iterable[str]) -> str:
    """An id that depends on content alone, so that it outlasts retraining."""
    return sha256("\n".join(parts).encode(errors="surrogatepass")).hexdigest()[:_ID_DIGITS]


@dataclass(frozen=True)
class Tactic:
    """What to do in one state."""

    state: str
    genes: tuple[str, ...]  # script lines
    name: str = ""  # for people; nothing depends on it
    weight: float = INITIAL_WEIGHT
    pin: bool = False  # where a state has pinned tactics, only they are played
    ban: bool = False  # never played
    when: Mapping[str, float] = field(default_factory=dict)  # played only on seeing at least these counts
    plans: tuple[str, ...] = ()  # the names of the plans that it is part of

    @cached_property
    def id(self) -> str:
        return content_id((self.state, *self.genes))


@dataclass(frozen=True)
class WeakPlan:
    """A version of a plan for play below full strength."""

    level: float  # from 1 to 10
    script: tuple[str, ...]  # the lines of its opening, and then its reactions


@dataclass(frozen=True)
class Plan:
    """What training knows about a chain of tactics that were evolved together."""

    about: str = ""  # for people
    strength: float = 0.5  # its chance to win against a player of whom nothing is known
    on_map: Mapping[str, float] = field(default_factory=dict)  # that chance, where the map is known
    rush: bool = False  # whether it attacks early, which the easy level avoids
    reactions: tuple[str, ...] = ()  # script lines
    blind: float | None = None  # the strength of its opening alone, where its reactions make that differ
    share: float | None = None  # of first games, which are drawn so that no single answer beats them
    results: str = ""  # a digit for each of the rivals: the tenth that its chance against it lies in
    traits: tuple[
        float, ...
    ] = ()  # without results: plans whose traits point the same way beat the same rivals
    weak: tuple[WeakPlan, ...] = ()


@dataclass(frozen=True)
class Persona:
    """A way to play that a game can ask for by name."""

    plans: tuple[str, ...]  # their names
    about: str = ""  # for people


@dataclass(frozen=True)
class RivalType:
    """A kind of player that training met."""

    name: str = ""
    share: float = 1.0  # how likely a new player is to be like it, in proportion to the others
    fields: Mapping[str, float] = field(default_factory=dict)  # the shares of what it makes


@dataclass(frozen=True, kw_only=True)
class Opponent:
    """The content of `opponent.json`. It never changes in play: what is learnt goes into a profile."""

    states: Mapping[str, tuple[Tactic, ...]]  # each state's knowledge base; the first state is the start
    plans: Mapping[str, Plan] = field(default_factory=dict)
    personas: Mapping[str, Persona] = field(default_factory=dict)
    rivals: tuple[RivalType, ...] = ()
    exits: Exits = field(default_factory=dict)
    fallbacks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # state -> genes against stalling
    method: MethodName = "default"
    trust: float = USUAL_TRUST  # the games that a plan's strength is worth; more where luck decides more
    game: Mapping[str, Any] = field(default_factory=dict)  # opaque here; empty if it was not trained
    maps: tuple[str, ...] = ()
    runner: Mapping[str, Any] = field(default_factory=dict)  # what `look` needs to know of the game's rules

    @property
    def start(self) -> str:
        return next(iter(self.states))

    @cached_property
    def tactics(self) -> tuple[Tactic, ...]:
        """Every tactic that is not banned, in the file's order."""
        return tuple(tactic for known in self.states.values() for tactic in known if not tactic.ban)

    @cached_property
    def chains(self) -> Mapping[str, tuple[Tactic, ...]]:
        """Each plan's tactics that are not banned."""
        chains: dict[str, list[Tactic]] = {name: [] for name in self.plans}
        for tactic in self.tactics:
            for name in tactic.plans:
                chains[name].append(tactic)
        return {name: tuple(chain) for name, chain in chains.items() if chain}

    def script(self, plan: str) -> tuple[str, ...]:
        """The lines of a plan: its opening, state by state, and then its reactions."""
        chain, state, lines = {tactic.state: tactic for tactic in self.chains[plan]}, self.start, list[str]()
        while tactic := chain.pop(state, None):
            lines += tactic.genes
            state = self.after(tactic) or state
        return (*lines, *self.plans[plan].reactions)

    def after(self, tactic: Tactic) -> str | None:
        """The state that a tactic leads to, or None if it stays."""
        return self.exits.get(tactic.state, {}).get(tactic.genes[-1]) if tactic.genes else None
