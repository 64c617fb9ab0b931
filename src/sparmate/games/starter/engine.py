"""An engine for Sparmate: a line of JSON in, a line of JSON out. Put your own game in place of `play` and `turn`.

In Pig a player rolls a die as often as they dare, and then banks the sum. A 1 loses the turn's sum.
The first to bank 250 wins. Here each match has a die of its own.
"""

import json
import random
import sys
from typing import Any

GOAL, LAST_ROUND = 250, 500
BOTS = {  # a value for each knob of the game file
    "timid": {"bank": 8, "chase": 0.0, "finish": True},
    "steady": {"bank": 20, "chase": 0.0, "finish": True},
    "bold": {"bank": 45, "chase": 0.0, "finish": True},
}


def say(kind: str, **keys: object) -> None:
    print(json.dumps({"sparmate": kind, **keys}), flush=True)  # Sparmate waits for each line


def look(match: dict[str, Any], seat: int, observation: dict[str, int]) -> dict[str, Any]:
    """Shows a side what it can see. The answer's "settings" hold each knob's value from now on."""
    player = match["players"][seat]
    if "bot" in player:
        return {"settings": BOTS[player["bot"]], "steady": True}
    say("look", id=match["id"], seat=seat, observation=observation)
    orders: dict[str, Any] = json.loads(input())
    return orders


def turn(knobs: dict[str, Any], own: int, best_other: int, faces: int, dice: random.Random) -> int:
    """The points that one turn banks."""
    wanted = knobs["bank"] + knobs["chase"] * max(best_other - own, 0)  # who is behind dares more
    if knobs["finish"]:  # and who has enough stops
        wanted = min(wanted, GOAL - own)
    points = 0
    while points < wanted:
        roll = dice.randint(1, faces)
        if roll == 1:
            return 0
        points += roll
    return points


def play(match: dict[str, Any]) -> list[int]:
    """Each seat's score at the end."""
    dice = random.Random(match["seed"])  # all chance must come from the seed
    faces = dice.choice([4, 6, 10])
    scores = [0 for _ in match["players"]]
    orders: dict[int, dict[str, Any]] = {}
    for _ in range(LAST_ROUND):
        for seat, own in enumerate(scores):
            best_other = max(scores[:seat] + scores[seat + 1 :])
            if seat not in orders or not orders[seat]["steady"]:  # steady orders would only come again
                orders[seat] = look(match, seat, {"faces": faces, "my.score": own, "their.score": best_other})
            scores[seat] += turn(orders[seat]["settings"], own, best_other, faces, dice)
            if scores[seat] >= GOAL:
                return scores
    return scores


if __name__ == "__main__":
    say("ready", protocol=1)
    for line in sys.stdin:
        message = json.loads(line)
        say("result", id=message["id"], scores=play(message))  # or winner=SEAT, or ranks=[2, 1]
