"""Skirmish's scripts, maps and opponents in the workspace: listing, reading and watching them."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from sparmate.adapt.opponent import Opponent
from sparmate.base.errors import InputError, quote
from sparmate.base.files import MEGABYTE, read_text
from sparmate.games.load import restore_game
from sparmate.games.protocol import Bot, Game, Match, Side
from sparmate.games.skirmish.game import MAPS, Skirmish
from sparmate.reports.replay import Replay, record_replay
from sparmate.runtime import read_opponent
from sparmate.scripts.rules import Rules
from sparmate.scripts.text import parse_script
from sparmate.studio.workspace import Ref, Workspace, with_built_in
from sparmate.training.matches.opponents import Agent, fit_opponent
from sparmate.training.rivals import Rival

STARTER = "starter"

_STARTER_FILE = Path(__file__).with_name("starter.json")


class Library:
    """A side is named `KIND:NAME`, where the kind is `built-in`, `script`, `game` or `opponent`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def sides(self) -> dict[str, list[dict[str, Any]]]:
        space = self.workspace
        return {
            "built-in": with_built_in([], tuple(Skirmish().info.scripts)),
            "script": space.scripts.items(),
            "game": space.games.items(),
            "opponent": with_built_in(space.opponents.items(), (STARTER,)),
        }

    def maps(self) -> list[dict[str, Any]]:
        return with_built_in([item for item in self.workspace.maps.items() if item["name"] not in MAPS], MAPS)

    def map_file(self, map: Ref) -> str | Path:
        return map.name if map.name in MAPS else self.workspace.maps.find(map)

    def script_text(self, side: Ref) -> str:
        kind, script = split_side(side)
        if kind == "built-in" and script.name in (scripts := Skirmish().info.scripts):
            return scripts[script.name]
        if kind not in ("script", "game"):
            raise InputError(f"{quote(side.name)} names no script")
        shelf = self.workspace.scripts if kind == "script" else self.workspace.games
        return read_text(shelf.find(script), MEGABYTE)

    def opponent(self, ref: Ref) -> Opponent:
        if ref == Ref(STARTER):
            self.workspace.opponents.check(ref)
            return replace(read_opponent(_STARTER_FILE), game={})  # it plays by the packaged rules
        return read_opponent(self.workspace.opponents.find(ref), read_text)

    def latest(self, opponent: str) -> Opponent:
        """The opponent that has this name now."""
        return self.opponent(Ref(opponent, self.workspace.opponents.version(opponent)))

    def profile(self, opponent: str) -> str:
        """What an opponent has learnt about the person at the keyboard."""
        shelf = self.workspace.profiles
        return read_text(shelf.path(opponent)) if opponent in shelf.names() else ""

    def watch(self, a: Ref, b: Ref, map: Ref, seed: int) -> Replay:
        """A match between two sides, by the rules of the first opponent among them."""
        sides = split_side(a), split_side(b)
        trained = [ref for kind, ref in sides if kind == "opponent"]
        game = game_of(self.opponent(trained[0]), trained[0].name) if trained else Skirmish()
        if sides[0][0] != "opponent":
            game = mirrored(game)
        name = game.add_map(self.map_file(map))
        first = self._side(a, game, game.info.rules, name, seed)
        second = self._side(b, game, game.info.rules_b, name, seed + 1)
        return record_replay(game, Match(first, second, name, seed=seed), [ref.name for _, ref in sides])

    def _side(self, side: Ref, game: Skirmish, rules: Rules, map: str, seed: int) -> Side:
        kind, ref = split_side(side)
        if kind == "opponent":
            return Agent(fit_opponent(self.opponent(ref), rules), game).frozen_side(seed, map)
        return parse_script(self.script_text(side), rules, ref.name)


def built_in_rival(game: Game, name: str) -> Rival:
    """One of a game's own scripts or bots. `load_rival` would first look for a file of that name."""
    info = game.info
    if name not in (*info.scripts, *info.bots):
        raise InputError(f"{info.name} has no script or bot {quote(name)}")
    return Rival(
        name, parse_script(info.scripts[name], info.rules_b, name) if name in info.scripts else Bot(name)
    )


def split_side(side: Ref) -> tuple[str, Ref]:
    kind, _, name = side.name.partition(":")
    return kind, Ref(name, side.version)


def game_of(opponent: Opponent, name: str) -> Skirmish:
    """The opponent's game. Any other than Skirmish could start a program from outside the workspace."""
    if not plays_skirmish(opponent):
        raise InputError("this opponent was trained for another game, and the studio plays Skirmish", name)
    return cast(Skirmish, restore_game(opponent.game, name)) if opponent.game else Skirmish()


def mirrored(game: Skirmish) -> Skirmish:
    """The game with its factions swapped, so that side B is the one that was trained."""
    a, b = (faction.text for faction in game.factions)
    return Skirmish.restore(game.describe() | {"rules": b, "rival_rules": a})


def plays_skirmish(opponent: Opponent) -> bool:
    return not opponent.game or opponent.game.get("engine") == "skirmish"
