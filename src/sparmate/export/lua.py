"""An opponent for a game in Lua."""

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.data import EDIT_NOTE, format_data
from sparmate.translator.lua import core_text
from sparmate.translator.read import read_core
from sparmate.translator.shells import shell

_NOTE = """\
Copy both files to where your game's require finds them, then:
    local opponent = require("sparmate").load((require("sparmate_opponent")))
Learning lasts between games if you keep the text of game:save() and pass it to opponent:begin()."""


def bundle(opponent: Opponent) -> Bundle:
    data = f"-- For sparmate.load. {EDIT_NOTE}\nreturn {_data(opponent)}\n"
    return Bundle({"sparmate.lua": _runtime(), "sparmate_opponent.lua": data}, _NOTE)


def embedded(opponent: Opponent) -> str:
    """One expression, whose value is the loaded opponent. It needs no `require`, `io` or `os`."""
    return f"(function()\n{_runtime()}end)().load({_data(opponent)})"


def _runtime() -> str:
    """A chunk that returns the run-time's module."""
    return core_text(read_core()) + "\n" + shell("lua", "calls.lua")


def _data(opponent: Opponent) -> str:
    """The data as text, since Lua limits the constants of a chunk. With no "=" in it, nothing can end it."""
    return "[=[" + format_data(opponent).replace("=", "\\u003d") + "]=]"
