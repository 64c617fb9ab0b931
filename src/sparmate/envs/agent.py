"""One side of Skirmish as an agent has it: a menu of genes for actions, and a vector for an observation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from sparmate.base.errors import InputError, quote
from sparmate.games.load import GameRef, load_game
from sparmate.games.skirmish.batch import MAX_SEED
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.agents import observe
from sparmate.games.skirmish.kernel.layout import END_CYCLE, MAX_LEVELS, MAX_UNITS, NONE
from sparmate.games.skirmish.running import PLAYERS, RunningMatch, SideName
from sparmate.scripts.genes import MAX_GENES, Gene, Item, split_gene
from sparmate.scripts.rules import Rules

View = dict[str, np.ndarray]
Action = int | np.integer | Gene | str

CYCLES_PER_STEP = 300
_WORKERS = (4, 8, 12, 16, 20, 24, 30, 40)
_FORCES = (1, 2, 4, 6, 8, 12, 16, 24)
_DRAW_LIMITS = np.array([2, MAX_SEED])
_LIMITS = {  # in the order of the kernel's `observe`
    "gold": 100_000,
    "wood": 100_000,
    "units": MAX_UNITS,
    "food": MAX_UNITS,
    "score": 100_000,
    "alarm": 1,
}


def load_skirmish(game: GameRef) -> Skirmish:
    loaded = load_game(game)
    if not isinstance(loaded, Skirmish):
        raise InputError(f"the environments play Skirmish only, not {loaded.info.name}")
    return loaded


class Agent:
    """Action 0 waits, and action n orders `genes[n - 1]`. Each number observed is from 0 to 1."""

    def __init__(self, game: Skirmish, player: SideName, genes: Sequence[Gene | str] | None = None) -> None:
        self.player = player
        self._rival = PLAYERS[1 - PLAYERS.index(player)]
        self._factions = dict(zip(PLAYERS, game.factions, strict=True))
        self._rules = rules = self._factions[player].rules
        self.genes = tuple(_menu(rules) if genes is None else map(self._known_gene, genes))
        self._masks: dict[str, np.ndarray] = {}
        features = {"cycle": END_CYCLE, **self._limits(player, "own"), **self._limits(self._rival, "rival")}
        self.features = tuple(features)
        self.scale = 1 / np.array(list(features.values()), np.float32)
        self.action_space: spaces.Discrete = spaces.Discrete(1 + len(self.genes))
        mask, numbers = (
            spaces.MultiBinary(1 + len(self.genes)),
            spaces.Box(0, 1, (len(features),), np.float32),
        )
        self.observation_space: spaces.Space = spaces.Dict({"observation": numbers, "action_mask": mask})

    def gene_for(self, action: Action) -> Gene | None:
        if isinstance(action, Gene | str):
            return self._known_gene(action)
        if not self.action_space.contains(action):
            raise InputError(f"an action is 0 to {len(self.genes)}, or a gene, not {quote(action)}")
        return self.genes[action - 1] if action else None

    def act(self, match: RunningMatch, gene: Gene | None) -> dict[str, Any]:
        """Gives an order, and returns the step's info. A gene that is not legal now is passed over."""
        if gene is None:
            return {"ignored": False}
        legal = self._has_room(match) and self._rules.allows(match.planned_state(self.player), gene)
        if legal:
            match.order(self.player, gene)
        return {"ignored": not legal}

    def observe(self, match: RunningMatch) -> View:
        numbers = np.empty_like(self.scale)
        observe(match.world, match.match.seat ^ PLAYERS.index(self.player), self.scale, numbers)
        return {"observation": numbers, "action_mask": self._mask(match)}

    def leads(self) -> np.ndarray:
        """For each state and action, the state that follows, or NONE if the action is not legal there."""
        rules, places = self._rules, {state: place for place, state in enumerate(self._rules.states)}
        rows = [
            [
                place,
                *(
                    places[rules.after(state, gene)] if rules.allows(state, gene) else NONE
                    for gene in self.genes
                ),
            ]
            for state, place in places.items()
        ]
        return np.array(rows, np.int16)

    def reward(self, match: RunningMatch) -> float:
        winner = match.result().winner if match.over else None
        return 0.0 if winner is None else 1.0 if winner == self.player else -1.0

    def _has_room(self, match: RunningMatch) -> bool:
        return len(match.script(self.player)) < MAX_GENES

    def _mask(self, match: RunningMatch) -> np.ndarray:
        state = match.planned_state(self.player)
        if state not in self._masks:
            self._masks[state] = np.array([1, *(self._rules.allows(state, g) for g in self.genes)], np.int8)
        mask = self._masks[state].copy()
        mask[1:] *= self._has_room(match)
        return mask

    def _limits(self, player: SideName, whose: str) -> dict[str, int]:
        faction = self._factions[player]
        limits = dict(_LIMITS)
        limits |= {f"{group} {kind}": MAX_UNITS for group in ("living", "coming") for kind in faction.kinds}
        limits |= {f"level of {name}": MAX_LEVELS for name in faction.file.research}
        return {f"{whose} {name}": limit for name, limit in limits.items()}

    def _known_gene(self, given: Gene | str) -> Gene:
        gene = given if isinstance(given, Gene) else split_gene(given)
        if not any(self._rules.allows(state, gene) for state in reversed(self._rules.states)):
            raise InputError(f"the gene {quote(gene)} is legal in no state of these rules")
        return gene


def draw_seat_and_seed(random: np.random.Generator) -> list[int]:
    return random.integers(_DRAW_LIMITS).tolist()


def _menu(rules: Rules) -> Iterator[Gene]:
    for word, verb in rules.verbs.items():
        numbers = (None,) if verb.legal is None else _FORCES if verb.kind == "combat" else _WORKERS
        yield from (Gene(word, (Item(name, number),)) for name in verb.names or ("",) for number in numbers)
