"""An opponent for a game in C#."""

from textwrap import indent

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.data import format_data
from sparmate.translator.csharp import CSharp
from sparmate.translator.read import read_core
from sparmate.translator.shells import shell
from sparmate.translator.tree import Program

_NOTE = """\
Add Sparmate.cs to your project, and ship SparmateOpponent.json as a text asset, then:
    var opponent = Sparmate.Opponent.Load(textOfTheAsset);
Learning lasts between games if you keep the text of game.Save() and pass it to opponent.Begin()."""

_CORE = """\
namespace Sparmate
{{
    using System;
    using System.Collections.Generic;

    internal static partial class Core
    {{
{}    }}
}}
"""


def bundle(opponent: Opponent) -> Bundle:
    source = "\n".join([shell("csharp", "Types.cs"), shell("csharp", "Calls.cs"), core_text(read_core())])
    return Bundle({"Sparmate.cs": source, "SparmateOpponent.json": format_data(opponent) + "\n"}, _NOTE)


def core_text(program: Program) -> str:
    """The program as the class `Core`, with all that it needs."""
    generated = _CORE.format(indent(CSharp(program).text(), " " * 8))
    return "\n".join([shell("csharp", "Json.cs"), shell("csharp", "Host.cs"), generated])
