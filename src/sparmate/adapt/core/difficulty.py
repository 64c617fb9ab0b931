"""What a game asks for: a level, an aim or a persona. And how an opponent without weak plans meets the first two."""

from sparmate.adapt.core.compiled import OpponentData, PersonaData
from sparmate.adapt.core.host import Json, fail, hint, json_kind, lower, quoted
from sparmate.adapt.core.profiles import NO_AIM, GameData, ProfileData, draw_number
from sparmate.adapt.core.values import clamp, is_null, read_text, read_whole

TOP_LEVEL = 10
MAX_OWED = 10.0  # a longer streak is not paid back: the player has simply changed
PULL = 0.7  # how far each win owed moves the target
WOBBLE = 1.4  # the width of the target's random part, which keeps wins and losses from alternating
EVENNESS = 1.2  # the liking for plans whose result is open
CLOSENESS = 3.0  # the dislike of plans whose games have been one-sided
HOPED_MARGIN = 0.15  # expected of an untried plan: the search ends at games about this close
SAME_AIM = 0.1  # a game may move its aim this far from one game to the next, and keep its account
GENTLE_START = -0.3  # the wins owed at the start of the easy level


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


def set_persona(opponent: OpponentData, game: GameData, name: str) -> None:
    if name == "":
        return
    names: list[str] = []
    for persona in opponent.personas:
        names.append(persona.name)
        if lower(persona.name) == lower(name):
            game.persona = persona.name
    if game.persona == "":
        cure = hint(name, names) if len(names) > 0 else "this opponent has none"
        fail(f"persona: unknown persona {quoted(name)}; {cure}")


def persona_of(opponent: OpponentData, game: GameData) -> PersonaData:
    """A patch may have removed the persona of a saved game."""
    for persona in opponent.personas:
        if persona.name == game.persona:
            return persona
    return opponent.anyone


def owed_in(profile: ProfileData, game: GameData) -> float:
    """What was owed toward another aim is forgotten, so that a change of level takes effect at once."""
    if abs(profile.aim - game.aim) <= SAME_AIM:
        return profile.owed
    return GENTLE_START if game.calm else 0.0


def aim_merits(profile: ProfileData, game: GameData, chances: list[float]) -> list[float]:
    """How well each plan suits the next game: near a target in its chance of winning, and close in its games.

    Far beyond 0 or 1, the target outweighs closeness.
    """
    target = game.aim + PULL * owed_in(profile, game) + WOBBLE * (draw_number(profile) - 0.5)
    slope = 2.0 * target - 1.0 + EVENNESS
    margin = profile.memory["margin"]
    merits: list[float] = []
    for row in range(len(chances)):
        merits.append(chances[row] * (slope - EVENNESS * chances[row]) - CLOSENESS * margin[row])
    return merits


def level_merits(level: int, priors: list[float]) -> list[float]:
    """Without weak plans, a fixed level goes by training's measure of each plan alone."""
    merits: list[float] = []
    for prior in priors:
        merits.append(-abs(prior - float(level) / float(TOP_LEVEL)))
    return merits


def settle(profile: ProfileData, game: GameData, won: bool) -> None:
    """Books a finished game against its aim, if it had one."""
    owed = owed_in(profile, game) + (game.aim - (1.0 if won else 0.0))
    profile.owed = 0.0 if game.aim == NO_AIM else clamp(owed, -MAX_OWED, MAX_OWED)
    profile.aim = game.aim
