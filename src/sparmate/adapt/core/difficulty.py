"""Holding a chosen share of wins through close games, by the choice of plans alone."""

from sparmate.adapt.core.host import Json, fail, hint, json_kind, quoted
from sparmate.adapt.core.profiles import NO_AIM, GameData, ProfileData, draw_number
from sparmate.adapt.core.values import clamp, is_null, read_text, read_whole

TOP_LEVEL = 10
MAX_OWED = 10.0  # a longer streak is not paid back: the player has simply changed
PULL = 0.25  # how far each win owed moves the target
WOBBLE = 1.6  # the width of the target's random part, which keeps wins and losses from alternating
EVENNESS = 1.2  # the liking for plans whose result is open
CLOSENESS = 9.0  # the dislike of plans whose games have been one-sided
HOPED_MARGIN = 0.15  # expected of an untried plan: the search ends at games about this close
GENTLE_START = -2.0  # the wins owed at the start of the easy level


def set_level(game: GameData, level: Json) -> None:
    if json_kind(level) == "number":
        game.level = read_whole(level, 1.0, float(TOP_LEVEL), "level")
        return
    name = "hard" if is_null(level) else read_text(level, "level")
    names = ["easy", "normal", "hard"]
    if name not in names:
        fail(f"level: unknown level {quoted(name)}; {hint(name, names)}")
    aims = [0.3, 0.5, NO_AIM]
    for index in range(len(names)):
        if names[index] == name:
            game.aim = aims[index]
    game.calm = name == "easy"


def set_persona(game: GameData, name: str) -> None:
    if name != "":
        fail(f"persona: unknown persona {quoted(name)}; this opponent has none")
    game.persona = name


def open_account(profile: ProfileData, game: GameData) -> None:
    if profile.games == 0:
        profile.owed = GENTLE_START if game.calm else 0.0


def target_chance(profile: ProfileData, aim: float) -> float:
    """The chance of winning to look for in the next game. Far beyond 0 or 1, it outweighs closeness."""
    return aim + PULL * profile.owed + WOBBLE * (draw_number(profile) - 0.5)


def fitting(target: float, chance: float, margin: float) -> float:
    """How well a plan suits a target: near it in its chance of winning, and close in its games."""
    return chance * (2.0 * target - 1.0 + EVENNESS - EVENNESS * chance) - CLOSENESS * margin


def level_fitting(level: int, prior: float) -> float:
    """A fixed level goes by training's measure of a plan alone."""
    return -abs(prior - float(level) / float(TOP_LEVEL))


def settle(profile: ProfileData, aim: float, won: bool) -> None:
    """Books a finished game against the aim."""
    profile.owed = clamp(profile.owed + (aim - (1.0 if won else 0.0)), -MAX_OWED, MAX_OWED)
