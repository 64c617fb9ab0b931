"""Dominion's base set, played by the package pyminion, as an engine for Sparmate."""

import json
import logging
import random
import sys

from pyminion.bots import examples
from pyminion.bots.optimized_bot import OptimizedBot, OptimizedBotDecider
from pyminion.expansions.base import base_set, duchy, estate, gardens, gold, province, silver
from pyminion.game import Game

CARDS = {card.name.lower().replace(" ", "-"): card for card in sorted(base_set, key=lambda c: -c._cost)}
del CARDS["remodel"]  # pyminion's bots fail when they play it from an empty hand
FIXED = "smithy bandit chapel witch militia laboratory market village festival moat"
BOTS = {name.lower(): bot for name, bot in vars(examples).items() if isinstance(bot, type)}


def say(kind, **keys):
    print(json.dumps({"sparmate": kind, **keys}), flush=True)


class Buyer(OptimizedBotDecider):
    """Buys points when they are due, then the dearest card of which it wants more, then money."""

    def __init__(self, match, seat, kingdom):
        say("look", id=match["id"], seat=seat, observation={f"has.{name}": name in kingdom for name in CARDS})
        self.knobs = json.loads(input())["settings"]
        self.wanted = {card: self.knobs[name] for name, card in CARDS.items() if self.knobs[name]}

    def action_priority(self, player, game):
        return sorted((card for card in self.wanted if card != gardens), key=lambda card: -card.actions)

    def buy_phase_decision(self, valid_cards, player, game):
        knobs, left = self.knobs, game.supply.pile_length("Province")
        wishes = [(province, province in valid_cards and player.get_deck_money() >= knobs["province-money"])]
        wishes += [(duchy, left <= knobs["duchy-at"]), (estate, left <= knobs["estate-at"])]
        wishes += [(card, player.get_card_count(card) < count) for card, count in self.wanted.items()]
        wishes += [(gold, True), (duchy, left <= knobs["spare-duchy-at"]), (silver, True)]
        return next((card for card, wished in wishes if wished and card in valid_cards), None)

    def gain_decision(self, prompt, card, valid_cards, player, game, *limits, **named_limits):
        return [self.buy_phase_decision(valid_cards, player, game) or valid_cards[0]]


def play(match):
    random.seed(match["seed"])
    kingdom = FIXED.split() if match["map"] == "fixed" else random.sample(list(CARDS), 10)
    bots = enumerate(side.get("bot") for side in match["players"])
    players = [BOTS[bot]() if bot else OptimizedBot(Buyer(match, seat, kingdom)) for seat, bot in bots]
    game = Game(players, [[CARDS[name] for name in kingdom]], random_order=False, log_stdout=False)
    game.start()
    piles = {pile.name: pile for pile in game.supply.piles}
    game.supply.pile_length = lambda pile_name: len(piles.get(pile_name, ()))  # a bot may ask for any card
    while not game.is_over() and players[1].turns < 60:  # two players who buy no points would never end
        min(players, key=lambda player: player.turns).take_turn(game)
    first, *tied = game.get_winners()
    scores = [player.get_victory_points() for player in players]
    return {"winner": None if tied else players.index(first), "scores": scores}


logging.disable()
say("ready", protocol=1)
for match in map(json.loads, sys.stdin):
    say("result", id=match["id"], **play(match))
