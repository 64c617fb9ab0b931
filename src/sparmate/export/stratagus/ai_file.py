"""The part of an AI file that decides: a fixed script, or an opponent that learns."""

import re
from dataclasses import replace
from pathlib import Path

from sparmate.adapt.opponent import Opponent
from sparmate.adapt.runner_data import runner_data
from sparmate.base.errors import InputError, quote
from sparmate.export.bundle import Bundle
from sparmate.export.lua import embedded
from sparmate.games.external import lua
from sparmate.games.external.stratagus import script_data, scripted_minds
from sparmate.games.protocol import GameInfo
from sparmate.scripts.text import parse_script, read_script
from sparmate.training.matches.opponents import fit_opponent

_LONGEST_NAME = 40
_HEAD = "-- A computer player written by Sparmate. To change it, edit its source and export again.\n"
_LEARNS = "Learning lasts between single-player games: the profile is kept in the game's preferences.lua."
_FIXED = "A script does not learn: it plays the same way in every game."


def ai_name(place: Path) -> str:
    """A name that is safe as a file's and in Lua, from the script's file or the opponent's folder."""
    stem = place.resolve().parent.name if place.name == "opponent.json" else place.stem
    return "-".join(["sparmate", *re.findall("[a-z0-9]+", stem.lower())])[:_LONGEST_NAME]


def ai_bundle(
    source: Opponent | Path, place: Path, info: GameInfo, player: str, *, preferences: str, install: str
) -> Bundle:
    """One file. `player` is the Lua that defines the AI; `preferences` names the table that the game saves."""
    text = _HEAD + _mind(source, place, info, preferences) + player
    learning = _LEARNS if isinstance(source, Opponent) else _FIXED
    return Bundle({f"{ai_name(place)}.lua": text}, f"{install}\n{learning}")


def _mind(source: Opponent | Path, place: Path, info: GameInfo, preferences: str) -> str:
    """Lua that defines `NAME` and `mind`. `mind(run)` gives the function that answers a run's looks."""
    head = f"local NAME = {lua.to_lua(ai_name(place))}\n"
    head += lua.module("saving", lua.source(__package__, "saving.lua"))
    if isinstance(source, Opponent):
        head += f"local OPPONENT = {embedded(_fitted(source, place, info))}\n"
        head += f"local function stored() return {preferences} end\n"
        return head + lua.module("mind", lua.source(__package__, "learning.lua"))
    built_in = None if source.is_file() else info.scripts.get(str(source).lower())
    script = parse_script(built_in, info.rules) if built_in else read_script(source, info.rules)
    head += scripted_minds() + f"local SCRIPT = {lua.to_lua(script_data(info, script))}\n"
    return head + lua.module("mind", lua.source(__package__, "fixed.lua"))


def _fitted(opponent: Opponent, place: Path, info: GameInfo) -> Opponent:
    """An opponent that names no game was not trained, and passes if its genes are legal."""
    if opponent.game and opponent.game.get("engine") != info.name:
        cure = f"train one with --game {info.name}, or export this one --to lua"
        raise InputError(f"this is an opponent for {quote(opponent.game.get('name'))}; {cure}", place)
    try:
        runner = runner_data(info.rules, info.look_period, info.patience)  # an older opponent has none
        return replace(fit_opponent(opponent, info.rules), runner=runner)
    except InputError as error:
        raise InputError(f"it does not fit the standard rules of {info.name}: {error.cause}", place) from None
