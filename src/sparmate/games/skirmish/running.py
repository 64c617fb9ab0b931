"""A match that can pause and go on: for policies, replays, live play and learning agents."""

from typing import Any, Literal

import numpy as np

from sparmate.base.errors import InputError
from sparmate.games.protocol import Bot, Counts, Match, Observation, Points, Policy, Result, Side
from sparmate.games.skirmish.batch import Batch, new_world, score
from sparmate.games.skirmish.board import Board
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.view import fill_views, sight
from sparmate.games.skirmish.ledger import CANCEL, Ledger
from sparmate.games.skirmish.player import Player
from sparmate.scripts.genes import (
    MAX_GENES,
    MAX_REACTIONS,
    Gene,
    Genes,
    Reaction,
    Script,
    opening_of,
    reactions_of,
)

SideName = Literal["a", "b"]
Order = tuple[int, SideName, Gene]  # a live order, and the cycle at which it was given
PLAYERS: tuple[SideName, SideName] = ("a", "b")

DOING = {
    layout.ATTACKING: "attack",
    layout.GUARDING: "guard",
    layout.MILITIA: "guard",
    layout.WATCHING: "idle",
    layout.TO_SOURCE: "walk",
    layout.GATHERING: "gather",
    layout.TO_HALL: "carry",
    layout.UNLOADING: "unload",
    layout.TO_PLOT: "walk",
    layout.BUILDING: "build",
    layout.RISING: "rise",
    layout.IDLE: "idle",
    layout.TRAINING: "train",
    layout.RESEARCHING: "research",
    layout.UPGRADING: "upgrade",
}


class RunningMatch:
    """One match, stopped at cycle 0. Get it from `Skirmish.start`. However it is paused, it runs the same."""

    def __init__(self, players: tuple[Player, Player], board: Board, match: Match) -> None:
        self.match, self.players, self.board = match, players, board
        self.factions = players[0].faction, players[1].faction
        sides = match.a, match.b
        self._policies = {n: side for n, side in enumerate(sides) if _is_policy(side)}
        a, b = (side if isinstance(side, tuple) else () for side in sides)
        self._batch, self.world = Batch(players, board, [match], [(a, b)]), new_world()
        self._batch.fresh["asks"] = [n in self._policies for n in range(2)]
        self._sides = [self.world["sides"][0, match.seat ^ n] for n in range(2)]
        self._genes = [list(opening_of(a)), list(opening_of(b))]
        self._reactions = [reactions_of(a), reactions_of(b)]
        self._planned = [
            f.encode(opening_of(s), f.rules.start)[1] for f, s in zip(self.factions, (a, b), strict=True)
        ]
        self._asked = [0, 0]
        self.orders: list[Order] = []
        self._batch.run(self.world, 0)
        self._ask()

    @property
    def cycle(self) -> int:
        return int(self.world["now"][0])

    @property
    def over(self) -> bool:
        return bool(self.world["over"][0])

    def advance(self, until: int = layout.END_CYCLE) -> bool:
        """Plays up to cycle `until`, asking policies on the way. Returns whether the match is over."""
        while not self.over and self.cycle < until:
            self._batch.run(self.world, min(int(until), layout.END_CYCLE))
            self._ask()
        return self.over

    def append(self, player: SideName, script: Script) -> None:
        """Adds to the end of a side's script. Genes run when their turn comes, and reactions from the next look."""
        n, genes, reactions = PLAYERS.index(player), opening_of(script), reactions_of(script)
        side, first, known = self._sides[n], len(self._genes[n]), len(self._reactions[n])
        answers = self.players[n].encode_reactions(reactions, MAX_REACTIONS - known)
        orders, self._planned[n] = self.factions[n].encode(genes, self._planned[n], MAX_GENES - first)
        self._genes[n] += genes
        side["orders"][first : first + len(genes)] = np.frombuffer(orders, layout.ORDER)
        side["order_count"] = first + len(genes)
        self._reactions[n] += reactions
        side["reactions"][known : known + len(reactions)] = np.frombuffer(answers, layout.REACTION)
        side["reaction_count"] = known + len(reactions)

    def order(self, player: SideName, gene: Gene) -> None:
        """A live player's order. It starts within two cycles, and from now on this side's genes never wait.

        A new attack takes the place of one that has not left. What needs an unfinished building waits for it.
        `cancel NAME` takes an order back, as `Ledger.cancel` says.
        """
        if gene.verb == CANCEL:
            ledger = self.ledger(player)
            ledger.cancel(gene.items[0].name)
            self._planned[PLAYERS.index(player)] = ledger.planned_state()
        else:
            self.append(player, (gene,))
        side = self._sides[PLAYERS.index(player)]
        side["eager"] = side["hurry"] = 1
        self.orders.append((self.cycle, player, gene))

    def ledger(self, player: SideName) -> Ledger:
        n = PLAYERS.index(player)
        room = self.board.record["camps"]["room"][0, self.match.seat ^ n]
        return Ledger(self.factions[n], self._sides[n], self._genes[n], room)

    def script(self, player: SideName) -> Genes:
        """All the genes that a side has been given."""
        return tuple(self._genes[PLAYERS.index(player)])

    def reactions(self, player: SideName) -> tuple[Reaction, ...]:
        return self._reactions[PLAYERS.index(player)]

    def observation(self, player: SideName) -> Observation:
        """What a side would see if it looked now."""
        n = PLAYERS.index(player)
        fill_views(self.world, self.board.record)
        return self.players[n].observations(self.world["sides"]["shown"], self.match.seat ^ n)[0]

    def planned_state(self, player: SideName) -> str:
        """The state after a side's last gene, in which its next gene must be legal."""
        return self._planned[PLAYERS.index(player)]

    def counts(self, player: SideName) -> Counts:
        """A side's living units and standing buildings."""
        n = PLAYERS.index(player)
        return self.factions[n].named(self._sides[n]["state"]["alive"])

    def status(self, player: SideName) -> dict[str, Any]:
        """How a side stands, as JSON-able data.

        `running` is the place of its present gene in its script, and `reacting` lists its reactions in force.
        """
        n = PLAYERS.index(player)
        state, tally, faction = self._sides[n]["state"], self._sides[n]["tally"], self.factions[n]
        running, entered = int(state["running"]), faction.rules.start
        for kind in tally["steps"]["kind"][: tally["step_count"]].tolist():
            entered = faction.after_building(entered, kind)
        levels = tally["made"][layout.MAX_KINDS :].tolist()
        return {
            "gold": int(state["gold"]),
            "wood": int(state["wood"]),
            "units": int(state["living"]),
            "food": min(int(state["supply"]), layout.MAX_UNITS),
            "score": score(Points(int(tally["military"]), int(tally["building"]))),
            "state": entered,
            "running": None if running == layout.NONE else running,
            "gene": "" if running == layout.NONE else str(self._genes[n][running]),
            "reacting": [i for i in range(len(self._reactions[n])) if state["reacting"] >> i & 1],
            "alarm": bool(self.cycle < state["alarm_until"]),
            "counts": self.counts(player),
            "coming": faction.named(state["coming"]),
            "research": dict(zip(faction.file.research, levels, strict=False)),
        }

    def sightings(self) -> np.ndarray:
        """A SIGHTING row for each unit id, in the kernel's terms."""
        rows = np.empty(2 * layout.SLOTS, layout.SIGHTING)
        sight(self.world, self.board.record, rows)
        return rows

    def snapshot(self) -> dict[str, Any]:
        """The match as it stands, as JSON-able data. `x` and `y` are a centre, in tiles from the top left."""
        rows = self.sightings()
        serials, units = rows["serial"].tolist(), []
        for serial, seat, kind, cx, cy, hp, task, target in rows[rows["serial"] > 0].tolist():
            n = seat ^ self.match.seat
            place = {
                "x": cx / 2 - 1,
                "y": cy / 2 - 1,
                "hp": hp,
                "doing": DOING[task],
                "target": serials[target] or None,
            }
            units.append({"id": serial, "side": PLAYERS[n], "kind": self.factions[n].kinds[kind], **place})
        sides = {player: self.status(player) for player in PLAYERS}
        return {"cycle": self.cycle, "over": self.over, "sides": sides, "units": units}

    def result(self) -> Result:
        """The result, with its steps. Before the end, it is what the score would decide now."""
        return self._batch.results(whole=True)[0]

    def _ask(self) -> None:
        for n, policy in self._policies.items():
            if self._asked[n] < self._batch.tallies["step_count"][n]:
                for step in self._batch.steps(n)[self._asked[n] :]:
                    self._asked[n] += 1
                    self.append(PLAYERS[n], policy.choose(step.state, step.seen))  # type: ignore[union-attr]


def _is_policy(side: Side) -> bool:
    if isinstance(side, Bot):
        raise InputError(f"Skirmish has no bots, so none named {side.name}; give a script")
    return isinstance(side, Policy)
