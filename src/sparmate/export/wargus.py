"""A Skirmish script or opponent as an AI file for Wargus."""

from pathlib import Path

from sparmate.adapt.opponent import Opponent
from sparmate.export import stratagus
from sparmate.export.bundle import Bundle
from sparmate.games.external import lua
from sparmate.games.external.stratagus import player_source
from sparmate.games.skirmish.game import Skirmish

# Wargus clears AIState after each game and puts it in saved games. The class lists the AI in the menus.
_DEFINITION = """\
DefineAi(NAME, "*", "wc2-skirmish", function()
  local runs, key = stratagus.gameData.AIState, "sparmate_" .. AiPlayer()
  runs[key] = runs[key] or {}
  Player.step(runs[key], mind(runs[key]))
end)
"""


def bundle(source: Opponent | Path, place: Path) -> Bundle:
    info, name = Skirmish().info, stratagus.ai_name(place)
    install = (
        f"Copy {name}.lua into the game's scripts/ai/ folder. In scripts/stratagus.lua, add the line\n"
        f'    Load("scripts/ai/{name}.lua")\n'
        f'above Load("scripts/ai/names.lua"). Then choose "{name}" as a computer player\'s AI.'
    )
    needs = {**info.rules.needs["build"], **info.rules.needs["attack"]}
    hands = f"local NEEDS = {lua.to_lua(needs)}\n"
    for part in ("side", "upkeep"):
        hands += lua.module(part, lua.source(stratagus.__name__, f"wargus_{part}.lua"))
    hands += lua.source(stratagus.__name__, "wargus.lua")
    player = player_source(info, hands) + _DEFINITION
    return stratagus.ai_bundle(source, place, info, player, preferences="wc2.preferences", install=install)
