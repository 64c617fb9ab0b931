"""A card duel, as an engine for Sparmate: a line of JSON in, a line of JSON out."""

import json
import random
import sys
from typing import Any

LIFE, DECK, LAST_TURN = 24, 20, 30
CARDS = ("imp", "wall", "knight", "dragon", "bolt", "storm", "well")
CREATURES = {"imp": (1, 1), "wall": (1, 5), "knight": (4, 4), "dragon": (9, 9)}  # attack, health
STORM = 4  # damage to every enemy creature
DEFAULTS = {"play": "costly", "aim": "player", "turns": 5}  # for what a script leaves unsaid
BOTS: dict[str, dict[str, Any]] = {
    "swarm": {"imp": 8, "wall": 4, "knight": 8},
    "control": {"wall": 5, "knight": 7, "storm": 8, "aim": "creatures"},
    "burn": {"wall": 6, "bolt": 8, "well": 6},
}


def say(kind: str, **keys: object) -> None:
    print(json.dumps({"sparmate": kind, **keys}), flush=True)  # Sparmate waits for each line


class Player:
    def __init__(self, match: dict[str, Any], seat: int) -> None:
        self.id, self.seat, self.side = match["id"], seat, match["players"][seat]
        self.cost = {card: match["numbers"][f"cost.{card}"] for card in CARDS}  # from the game file
        self.plan: dict[str, Any] = DEFAULTS | BOTS.get(self.side.get("bot"), {})
        self.steady_in = ""  # a phase in which no look would change the plan
        self.life, self.mana, self.bolts = match["numbers"]["second.life"] if seat else LIFE, 0, 0
        self.deck: list[str] = []
        self.hand: list[str] = []
        self.board: list[list[Any]] = []  # [card, health]

    def look(self, phase: str, turn: int, other: "Player") -> None:
        """Shows a script what its player can see, and takes the settings that are then in force."""
        if "look" not in self.side or phase == self.steady_in:
            return
        seen = {
            "phase": phase,
            "time": turn,
            "seat": self.seat,
            "my.life": self.life,
            "their.life": other.life,
        }
        for owner, board in (("my", self.board), ("their", other.board)):
            seen |= {f"{owner}.{kind}": [card for card, _ in board].count(kind) for kind in CREATURES}
        say("look", id=self.id, seat=self.seat, observation=seen)
        orders = json.loads(input())
        self.plan, self.steady_in = DEFAULTS | orders["settings"], phase if orders["steady"] else ""

    def deal(self, rng: random.Random) -> None:
        self.deck = [card for card in CARDS for _ in range(self.plan.get(card, 0))]
        self.deck += ["blank"] * (DECK - len(self.deck))
        rng.shuffle(self.deck)
        self.draw(3 + 2 * self.seat)  # two more cards make up for moving second

    def draw(self, count: int) -> None:
        self.hand += [card for card in self.deck[:count] if card in CARDS]
        del self.deck[:count]

    def take_turn(self, other: "Player") -> None:
        self.draw(1)
        pack = sum(card == "imp" for card, _ in self.board)  # imps hit as hard as they are many
        for creature in list(self.board):
            self.strike(other, pack if creature[0] == "imp" else CREATURES[creature[0]][0], creature)
        self.mana += 1
        left = self.mana
        for card in sorted(self.hand, key=self.cost.__getitem__, reverse=self.plan["play"] == "costly"):
            if self.cost[card] <= left and (card != "storm" or other.board):
                left -= self.cost[card]
                self.hand.remove(card)
                self.cast(card, other)

    def cast(self, card: str, other: "Player") -> None:
        if card in CREATURES:
            self.board.append([card, CREATURES[card][1]])
        elif card == "bolt":  # each one is stronger than the last
            self.bolts += 1
            self.strike(other, self.bolts)
            self.draw(1)
        elif card == "storm":
            other.board = [[name, health - STORM] for name, health in other.board if health > STORM]
        else:  # a well
            self.mana += 1
            self.draw(1)

    def strike(self, other: "Player", damage: int, striker: list[Any] | None = None) -> None:
        """Walls stop creatures. Otherwise the aim decides: the strongest creature that would die, or the player."""
        targets = [c for c in other.board if c[0] == "wall" and striker]
        if not targets and self.plan["aim"] == "creatures":
            targets = [c for c in other.board if c[1] <= damage]
        if not targets:
            other.life -= damage
            return
        target = max(targets, key=lambda c: CREATURES[c[0]][0])
        target[1] -= damage
        if striker:
            striker[1] -= CREATURES[target[0]][0]
        for player in (self, other):
            player.board = [c for c in player.board if c[1] > 0]


def play(match: dict[str, Any]) -> int | None:
    """The winner's seat, or None for a draw."""
    rng = random.Random(match["seed"])
    players = [Player(match, 0), Player(match, 1)]
    for player, other in (players, players[::-1]):
        player.look("deck", 0, other)
        player.deal(rng)
    for turn in range(1, LAST_TURN + 1):
        for player, other in (players, players[::-1]):
            player.look("early" if turn <= player.plan["turns"] else "late", turn, other)
            player.take_turn(other)
            if other.life <= 0:
                return player.seat
    return None


if __name__ == "__main__":
    say("ready", protocol=1)
    for line in sys.stdin:
        match = json.loads(line)
        say("result", id=match["id"], winner=play(match))
