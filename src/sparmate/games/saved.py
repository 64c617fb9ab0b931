"""A match as a file: its `play` message, with what Sparmate needs to play it again."""

import json
from typing import Any

from sparmate.base.errors import InputError, quote
from sparmate.base.files import StrPath
from sparmate.games.external.messages import Codec, check_side
from sparmate.games.external.process import to_json
from sparmate.games.load import describe_game
from sparmate.games.protocol import Bot, Game, GameInfo, Match, Side
from sparmate.scripts.text import parse_script


def saved_match(game: Game, match: Match, cause: str) -> str:
    """One line that an engine can read as it is, since it ignores the keys that it doesn't know."""
    message = json.loads(Codec(game.info).play(1, match))
    for player, side in zip(message["players"], match.sides, strict=True):
        if isinstance(side, tuple):
            player["text"] = list(map(str, side))
    return to_json(message | {"game": describe_game(game), "cause": cause}) + "\n"


def match_of(message: dict[str, Any], info: GameInfo, place: StrPath) -> Match:
    try:
        players = message["players"]
        seat = [player["side"] for player in players].index("a")
        a, b, *others = (_side(player, info, place) for player in [*players[seat:], *players[:seat]])
        match = Match(
            a, b, str(message["map"]), seat, int(message["seed"]), bool(message["detail"])
        )._replace(numbers=message.get("numbers"))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"this is no match as Sparmate saves them ({quote(error)})", place) from None
    if len(players) not in info.seats:
        raise InputError(f"{info.name} is no game for {len(players)} players", place)
    return match._replace(others=tuple(others))


def _side(player: dict[str, Any], info: GameInfo, place: StrPath) -> Side:
    if "policy" in player:
        raise InputError("a side of this match chose as it went, so the match cannot be repeated", place)
    if "bot" in player:
        check_side(info, bot := Bot(str(player["bot"])))
        return bot
    rules = info.rules if player["side"] == "a" else info.rules_b
    return parse_script("\n".join(player["text"]), rules, place) if player["text"] else ()
