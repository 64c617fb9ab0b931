"""A script or an opponent as an AI file for Bos Wars."""

from pathlib import Path

from sparmate.adapt.opponent import Opponent
from sparmate.export.bundle import Bundle
from sparmate.export.stratagus import ai_bundle, ai_name
from sparmate.games.external.boswars.game import player_source
from sparmate.games.external.boswars.rules import INFO

_DEFINITION = """\
DefineAiType({
  Ident = "ai-" .. NAME,
  Name = NAME,
  Init = function() AiState[AiPlayer()] = {} end,
  EachSecond = function()
    local run = AiState[AiPlayer()]
    Player.step(run, mind(run))
  end,
})
"""


def bundle(source: Opponent | Path, place: Path) -> Bundle:
    name = ai_name(place)
    install = (
        f"Copy {name}.lua into the game's scripts/ais/ folder (on Debian, in /usr/share/games/boswars).\n"
        f'Choose it for a player in the map editor, or set Players[1].AiName = "ai-{name}" in a map\'s setup.sms.'
    )
    player = player_source() + _DEFINITION
    return ai_bundle(source, place, INFO, player, preferences="preferences", install=install)
