"""Catan for four, played by the package catanatron, as an engine for Sparmate."""

import json
import sys
import tomllib
from pathlib import Path
from random import Random

from catanatron import Color, Game, Player, RandomPlayer
from catanatron.players.weighted_random import WeightedRandomPlayer
from catanatron.state_functions import get_actual_victory_points as points_of
from catanatron.state_functions import player_num_resource_cards as held

DEFAULTS = tomllib.loads(Path(__file__).with_name("game.toml").read_text())["rules"]["phases"][0]["defaults"]
BOTS = {"random": RandomPlayer, "weighted": WeightedRandomPlayer}
PURCHASES = {"CITY": "city", "SETTLEMENT": "settlement", "DEVELOPMENT_CARD": "card", "ROAD": "road"}


class Settler(Player):
    """Takes the action that its knobs rate highest. Ending the turn rates 0."""

    def __init__(self, color, script):
        super().__init__(color)
        genes = [gene for tactic in script for gene in tactic["genes"]]
        self.knobs = DEFAULTS | {g["verb"]: g.get("value", g["items"][0]["number"]) for g in genes}

    def decide(self, game, actions):
        return max(actions, key=lambda action: self.rate(game.state, action.action_type.name, action.value))

    def site(self, board, node):
        yields, knobs = board.map.node_production[node], self.knobs
        worth = sum(knobs[kind.lower()] * amount + knobs["variety"] for kind, amount in yields.items())
        return worth + (knobs["port"] if any(node in nodes for nodes in board.map.port_nodes.values()) else 0)

    def rate(self, state, kind, value):
        knobs, board, me, points = self.knobs, state.board, self.color, points_of(state, self.color)
        if kind == "MOVE_ROBBER":
            nodes = board.map.land_tiles[value[0]].nodes.values()
            owners = [board.buildings[node][0] for node in nodes if node in board.buildings]
            return sum(-99 if one == me else points_of(state, one) ** knobs["rob-leader"] for one in owners)
        if kind == "MARITIME_TRADE":
            gain = 100 + held(state, me, value[0]) - 2 * held(state, me, value[4])
            return gain / 100 if held(state, me) >= knobs["trade-from"] else -1
        if not (thing := PURCHASES.get(kind.partition("_")[2])):
            return {"END_TURN": 0, "PLAY_KNIGHT_CARD": 3 if knobs["knights"] else -1}.get(kind, 2)
        rank = 100 - 10 * knobs["spend"].index(thing)
        if thing == "card":
            return rank if points >= knobs["cards-from"] else -1
        if thing == "road":
            wanted = points >= knobs["roads-from"] or len(board.buildable_node_ids(me)) < knobs["spare-sites"]
            free = (self.site(board, node) for node in value if node in board.board_buildable_ids)
            return (rank if wanted else -rank) + max(free, default=0)
        return rank + self.site(board, value)


def decide(player, game, actions):
    """catanatron lists some actions in the order of a set, which would keep a seed from repeating a match."""
    return player.decide(game, sorted(actions, key=lambda one: str(one.value))) if actions[1:] else actions[0]


def play(match):
    colors = Random(match["seed"]).sample(list(Color), 4)  # ties go by colour, which must favour no seat
    sides = zip(colors, match["players"], strict=True)
    players = [BOTS[s["bot"]](color) if "bot" in s else Settler(color, s["script"]) for color, s in sides]
    game = Game(players, seed=match["seed"] + 1)  # a seed of 0 would mean none
    game.play(decide_fn=decide)
    return [points_of(game.state, color) for color in colors]


if __name__ == "__main__":
    print(json.dumps({"sparmate": "ready", "protocol": 1}), flush=True)
    for line in sys.stdin:
        match = json.loads(line)
        print(json.dumps({"sparmate": "result", "id": match["id"], "scores": play(match)}), flush=True)
