"""An opponent for a game in C#."""

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.data import format_data
from sparmate.export.ports import joined

_NOTE = """\
Add Sparmate.cs to your project, and ship SparmateOpponent.json as a text asset, then:
    var opponent = Sparmate.Opponent.Load(textOfTheAsset);
Learning lasts between games if you keep the text of game.Save() and pass it to opponent.Begin()."""


def bundle(opponent: Opponent) -> Bundle:
    source = joined("Types.cs", "Calls.cs", "Learners.cs", "Profile.cs", "Json.cs")
    return Bundle({"Sparmate.cs": source, "SparmateOpponent.json": format_data(opponent) + "\n"}, _NOTE)
