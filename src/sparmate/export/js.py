"""An opponent for a game in JavaScript or TypeScript."""

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.data import EDIT_NOTE, quoted_data
from sparmate.translator.javascript import JavaScript
from sparmate.translator.read import read_core
from sparmate.translator.shells import shell
from sparmate.translator.tree import Program

_NOTE = """\
Copy the files into your game (the .d.mts files are for TypeScript and editors), then:
    import { load } from "./sparmate.mjs";
    import data from "./sparmate_opponent.mjs";
    const opponent = load(data);
Learning lasts between games if you keep the text of game.save() and pass it to opponent.begin()."""


def bundle(opponent: Opponent) -> Bundle:
    files = {
        "sparmate.mjs": core_text(read_core()) + "\n" + shell("js", "calls.mjs"),
        "sparmate_opponent.mjs": f"// For load. {EDIT_NOTE}\nexport default {quoted_data(opponent)};\n",
        "sparmate.d.mts": shell("js", "sparmate.d.mts"),
        "sparmate_opponent.d.mts": "declare const data: string;\nexport default data;\n",
    }
    return Bundle(files, _NOTE)


def core_text(program: Program) -> str:
    """The start of a module, which declares the program's functions."""
    return shell("js", "head.mjs") + "\n" + JavaScript(program).text()
