"""Skirmish as a `Game`: its rules, its maps, and the call that plays matches."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import MEGABYTE, StrPath, read_text
from sparmate.games.protocol import GameInfo, Match, Result
from sparmate.games.skirmish import maps
from sparmate.games.skirmish.batch import Batch, thread_world
from sparmate.games.skirmish.board import Board, make_board
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.kernel.layout import END_CYCLE, LOOK_PERIOD, SECOND
from sparmate.games.skirmish.player import players
from sparmate.games.skirmish.running import RunningMatch

MAPS = ("small", "large", "open")
SCRIPTS = ("balanced", "soldier-rush", "knight-rush")
REACTIVE = ("counterer", "punisher", "boomer", "counterpuncher", "raider", "switcher")
RIVALS = ("balanced@small", "balanced@large", "soldier-rush@small", "knight-rush@large")
_PLOT_NAMES = ("halls", "buildings that mark states", "buildings of size 3", "buildings of size 2", "towers")
_surveying = threading.Lock()


def packaged(name: str) -> str:
    """The text of a file that comes with Skirmish: `rules.toml`, a map such as `small.map`, or a script."""
    return (files("sparmate.games.skirmish") / "data" / name).read_text(encoding="utf-8")


@lru_cache(maxsize=16)
def _faction(text: str) -> Faction:
    return Faction(text)


class Skirmish:
    """The built-in real-time strategy game.

    `rules` are side A's and `rival_rules` side B's, each a `Faction` or the text of a rules file. By default
    A has the packaged rules, and B has A's.
    """

    def __init__(self, rules: Faction | str | None = None, rival_rules: Faction | str | None = None) -> None:
        a = (
            rules
            if isinstance(rules, Faction)
            else _faction(packaged("rules.toml") if rules is None else rules)
        )
        b = _faction(rival_rules) if isinstance(rival_rules, str) else rival_rules or a
        self.factions, self.players = (a, b), players(a, b)
        self._added: dict[str, str] = {}
        self._boards: dict[str, Board] = {}
        texts = {name: packaged(f"{name}.txt") for name in SCRIPTS + REACTIVE}
        scripts = {name: text for name, text in texts.items() if self.players[1].can_run(text)}
        self.info = GameInfo(
            name="skirmish",
            rules=self.players[0].rules,
            rival_rules=None if b.text == a.text else self.players[1].rules,
            maps=MAPS,
            scripts=scripts,
            rivals=tuple(rival for rival in RIVALS if rival.partition("@")[0] in scripts),
            reactive_rivals=tuple(name for name in REACTIVE if name in scripts),
            budget=150_000,
            end_cycle=END_CYCLE,
            cycles_per_second=SECOND,
            look_period=LOOK_PERIOD / SECOND,
            runs_reactions=True,
            interactive=True,
            batch=50,
        )

    @classmethod
    def from_files(cls, rules_path: StrPath | None = None, rival_path: StrPath | None = None) -> "Skirmish":
        a, b = (
            None if path is None else Faction(read_text(path, MEGABYTE), path)
            for path in (rules_path, rival_path)
        )
        return cls(a, b)

    def describe(self) -> dict[str, Any]:
        """All that `restore` needs to make this game again, as JSON-able data without paths."""
        a, b = (faction.text for faction in self.factions)
        return {
            "engine": "skirmish",
            "rules": a,
            "rival_rules": None if a == b else b,
            "maps": dict(self._added),
        }

    @classmethod
    def restore(cls, description: dict[str, Any]) -> "Skirmish":
        texts, added = (description.get("rules"), description.get("rival_rules")), description.get("maps", {})
        if not isinstance(added, dict) or not all(isinstance(text, str | None) for text in texts):
            raise InputError(
                'a Skirmish game has texts under "rules" and "rival_rules", and a table under "maps"'
            )
        game = cls(*texts)
        for name, text in added.items():
            game._register(name, str(text))
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).restore, (self.describe(),)

    def add_map(self, name_or_file: StrPath) -> str:
        """The name by which matches call a map: a known map's own, or a file's stem."""
        given, path = str(name_or_file), Path(name_or_file)
        if given.strip().lower() in self.info.maps:
            return given.strip().lower()
        if not (path.suffix or path.is_file() or len(path.parts) > 1):
            raise InputError(
                f"unknown map {quote(given)}; {suggest(given, self.info.maps)} Or give a map file."
            )
        board = self._make_board(read_text(path, MEGABYTE), given)
        name, text = path.stem.lower().replace("@", "-"), "\n".join(board.drawn.rows)
        if name in self.info.maps and self.board(name).drawn.rows != board.drawn.rows:
            name += "-" + hashlib.sha256(text.encode()).hexdigest()[:6]
        if name not in self.info.maps:
            self._register(name, text)
            self._boards[name] = board
        return name

    def board(self, name: str = "") -> Board:
        name = name or MAPS[0]
        if name not in self._boards:
            if name not in self.info.maps:
                raise InputError(f"unknown map {quote(name)}; {suggest(name, self.info.maps)}")
            text = self._added[name] if name in self._added else packaged(f"{name}.map")
            self._boards[name] = self._make_board(text, f"map {name}")
        return self._boards[name]

    def start(self, match: Match) -> RunningMatch:
        """A match that can pause and go on. A side that takes live orders begins with the empty script."""
        return RunningMatch(self.players, self.board(match.map), match)

    def play(self, matches: Sequence[Match]) -> list[Result]:
        results: dict[int, Result] = {}
        scripted = defaultdict(list)
        for index, match in enumerate(matches):
            if isinstance(match.a, tuple) and isinstance(match.b, tuple):
                scripted[match.map].append((index, match, (match.a, match.b)))
            else:
                running = self.start(match)
                running.advance()
                results[index] = running.result()
        for name, rows in scripted.items():
            indices, group, scripts = zip(*rows, strict=True)
            batch = Batch(self.players, self.board(name), group, scripts)
            batch.run(thread_world(), END_CYCLE)
            results.update(zip(indices, batch.results(), strict=True))
        return [results[index] for index in range(len(matches))]

    def _register(self, name: str, text: str) -> None:
        self._added[name] = text
        self.info = replace(self.info, maps=(*self.info.maps, name))

    def _make_board(self, text: str, place: str) -> Board:
        with _surveying:  # threads that start together would each survey the same map
            board = make_board(text, place)
        for hall, room in zip(board.drawn.all(maps.HALL), board.record["camps"]["room"][0], strict=True):
            for faction in self.factions:
                for what, found, needed in zip(_PLOT_NAMES, room, faction.plots_needed(), strict=True):
                    if found < needed:
                        raise board.drawn.fault(
                            f"has room for {found} {what}, and the rules need {needed}", hall
                        )
        return board


def check_rules(path: StrPath) -> str:
    """A line about a sound rules file. A bad one raises `InputError`."""
    game = Skirmish.from_files(path)
    game.board()
    file, states = game.factions[0].file, len(game.info.rules.states)
    kinds = f"{len(file.units)} units, {len(file.buildings)} buildings, {len(file.research)} upgrades"
    return f"Skirmish rules: {kinds}, {states} states"


def check_map(path: StrPath) -> str:
    """A line about a sound map file. A bad one raises `InputError`."""
    game = Skirmish()
    drawn = game.board(game.add_map(Path(path).absolute() if not Path(path).suffix else path)).drawn
    size, mines = f"{len(drawn.rows[0])} by {len(drawn.rows)} tiles", len(drawn.all(maps.MINE))
    fair = "point-symmetric" if drawn.symmetric else "not point-symmetric, so one seat may be the better"
    return f"Skirmish map: {size}, {mines} mines, {fair}"
