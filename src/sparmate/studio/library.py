"""Skirmish's scripts and opponents in the workspace: listing, reading, editing and watching them."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast

from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.opponent_file import format_opponent, parse_opponent
from sparmate.adapt.profile import Profile, parse_profile
from sparmate.base.errors import InputError, InputErrors, quote
from sparmate.base.files import MEGABYTE, read_text, write_file
from sparmate.games.load import restore_game
from sparmate.games.protocol import Match, Side
from sparmate.games.skirmish.game import MAPS, SCRIPTS, Skirmish, packaged
from sparmate.reports.replay import Replay, record_replay
from sparmate.runtime import load, read_opponent, write_opponent
from sparmate.scripts.genes import opening_of
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.rules import Rules
from sparmate.scripts.text import gene_lines, parse_script
from sparmate.studio.workspace import Workspace
from sparmate.training.keeping.writer import EDITING
from sparmate.training.matches.opponents import Agent, fit_opponent

STARTER = "starter"
Mark = Literal["pin", "ban", "none"]

_STARTER_FILE = Path(__file__).with_name("starter.json")


class Library:
    """A side is named `KIND:NAME`, where the kind is `built-in`, `script`, `game` or `opponent`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def sides(self) -> dict[str, list[str]]:
        space = self.workspace
        return {
            "built-in": list(SCRIPTS),
            "script": space.scripts.names(),
            "game": space.games.names()[::-1],
            "opponent": list(dict.fromkeys([STARTER, *space.opponents.names()])),
        }

    def maps(self) -> list[str]:
        return list(dict.fromkeys([*MAPS, *self.workspace.maps.names()]))

    def use_map(self, game: Skirmish, name: str) -> str:
        return name if name in MAPS else game.add_map(self.workspace.maps.find(name))

    def script_text(self, side: str) -> str:
        kind, _, name = side.partition(":")
        if kind == "built-in" and name in SCRIPTS:
            return packaged(f"{name}.txt")
        if kind not in ("script", "game"):
            raise InputError(f"{quote(side)} names no script")
        shelf = self.workspace.scripts if kind == "script" else self.workspace.games
        return read_text(shelf.find(name), MEGABYTE)

    def save_script(self, name: str, text: str, overwrite: bool) -> None:
        """Saves a script even if it has faults, so that no work is lost."""
        shelf = self.workspace.scripts
        write_file(shelf.path(name) if overwrite and name in shelf.names() else shelf.new(name), text)

    def opponent(self, name: str) -> Opponent:
        if name == STARTER and name not in self.workspace.opponents.names():
            return replace(read_opponent(_STARTER_FILE), game={})  # it plays by the packaged rules
        return read_opponent(self.workspace.opponents.find(name))

    def knowledge(self, name: str) -> dict[str, Any]:
        """An opponent's states and tactics, with their weights for a new player and for this one."""
        opponent, profile = self.opponent(name), self.profile(name)
        runtime = load(opponent)
        known = runtime.profile(profile)
        initial, learnt = runtime.weights(runtime.profile()), runtime.weights(known)
        labels = game_of(opponent, name).info.rules.labels if _plays_skirmish(opponent) else {}

        def row(tactic: Tactic) -> dict[str, Any]:
            mark = "pin" if tactic.pin else "ban" if tactic.ban else "none"
            weights = {"before": initial.get(tactic.id), "after": learnt.get(tactic.id)}
            about = {"id": tactic.id, "name": tactic.name, "genes": tactic.genes, "plans": tactic.plans}
            return about | weights | {"mark": mark, "next": opponent.after(tactic)}

        states = [
            {"state": state, "label": labels.get(state, ""), "tactics": list(map(row, tactics))}
            for state, tactics in opponent.states.items()
            if tactics
        ]
        return {"method": opponent.method, "games": known.games, "states": states}

    def mark(self, name: str, tactic_id: str, mark: Mark) -> None:
        """Pins, bans or frees a tactic. The bundled opponent is first copied into the workspace."""
        with EDITING:
            changed = _marked(self.opponent(name), tactic_id, mark)
            parse_opponent(format_opponent(changed), lambda state, line: line, name)  # never store a bad file
            write_opponent(changed, self.workspace.opponents.path(name))

    def profile(self, opponent: str) -> Profile | None:
        """What an opponent has learnt about the person at the keyboard."""
        path = self.workspace.profiles.path(opponent)
        return parse_profile(read_text(path), path) if path.exists() else None

    def watch(self, a: str, b: str, map: str, seed: int) -> Replay:
        """A match between two sides, by the rules of the first opponent among them."""
        kinds, names = zip(*(side.partition(":")[::2] for side in (a, b)), strict=True)
        trained = [name for kind, name in zip(kinds, names, strict=True) if kind == "opponent"]
        game = game_of(self.opponent(trained[0]), trained[0]) if trained else Skirmish()
        if kinds[0] != "opponent":
            game = mirrored(game)
        map = self.use_map(game, map)
        first = self._side(a, game, game.info.rules, map, seed)
        second = self._side(b, game, game.info.rules_b, map, seed + 1)
        return record_replay(game, Match(first, second, map, seed=seed), names)

    def _side(self, side: str, game: Skirmish, rules: Rules, map: str, seed: int) -> Side:
        kind, _, name = side.partition(":")
        if kind == "opponent":
            return Agent(fit_opponent(self.opponent(name), rules), game).frozen_side(seed, map)
        return parse_script(self.script_text(side), rules, name)


def game_of(opponent: Opponent, name: str) -> Skirmish:
    """The opponent's game. Any other than Skirmish could start a program from outside the workspace."""
    if not _plays_skirmish(opponent):
        raise InputError("this opponent was trained for another game, and the studio plays Skirmish", name)
    return cast(Skirmish, restore_game(opponent.game, name)) if opponent.game else Skirmish()


def mirrored(game: Skirmish) -> Skirmish:
    """The game with its factions swapped, so that side B is the one that was trained."""
    a, b = (faction.text for faction in game.factions)
    return Skirmish.restore(game.describe() | {"rules": b, "rival_rules": a})


def check_script(text: str) -> dict[str, Any]:
    """A note for each line that has a fault, or that leads to another state."""
    rules = Skirmish().info.rules
    try:
        script = parse_script(text, rules)
    except InputErrors as error:
        return {"faults": [{"line": fault.line, "text": fault.cause} for fault in error.faults], "notes": []}
    lines = [number for number, line in gene_lines(text) if not is_reaction(line)]
    notes, state = [], rules.start
    for line, gene in zip(lines, opening_of(script), strict=True):
        if (following := rules.after(state, gene)) != state:
            notes.append({"line": line, "text": f"state {state} → {following}"})
        state = following
    return {"faults": [], "notes": notes, "genes": len(script)}


def _plays_skirmish(opponent: Opponent) -> bool:
    return not opponent.game or opponent.game.get("engine") == "skirmish"


def _marked(opponent: Opponent, tactic_id: str, mark: Mark) -> Opponent:
    found = [tactic for tactics in opponent.states.values() for tactic in tactics if tactic.id == tactic_id]
    if not found:
        raise InputError("this tactic is no longer in the opponent; open the opponent again")
    old, new = found[0], replace(found[0], pin=mark == "pin", ban=mark == "ban")
    tactics = tuple(new if tactic is old else tactic for tactic in opponent.states[old.state])
    if old.state == opponent.start and all(tactic.ban for tactic in tactics):
        raise InputError(
            "this is the last tactic of the first state, and the opponent needs one to begin with"
        )
    return replace(opponent, states={**opponent.states, old.state: tactics})
