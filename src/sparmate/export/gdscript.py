"""An opponent for a game in Godot."""

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.data import EDIT_NOTE, quoted_data
from sparmate.translator.gdscript import GDScript
from sparmate.translator.read import read_core
from sparmate.translator.shells import shell
from sparmate.translator.tree import Program

_NOTE = """\
Keep the four files in one folder of your Godot project, then:
    const Sparmate = preload("res://sparmate.gd")
    var opponent = Sparmate.load(preload("res://sparmate_opponent.gd").DATA)
Learning lasts between games if you keep the text of game.save() and pass it to opponent.begin()."""


def bundle(opponent: Opponent) -> Bundle:
    files = {
        "sparmate.gd": shell("gdscript", "sparmate.gd"),
        "sparmate_opponent.gd": f"# For Sparmate.load. {EDIT_NOTE}\nconst DATA = {quoted_data(opponent)}\n",
        "sparmate_core.gd": core_text(read_core()),
        "sparmate_json.gd": shell("gdscript", "sparmate_json.gd"),
    }
    return Bundle(files, _NOTE)


def core_text(program: Program) -> str:
    """A script whose methods are the program's functions."""
    return shell("gdscript", "host.gd") + "\n" + GDScript(program).text()
