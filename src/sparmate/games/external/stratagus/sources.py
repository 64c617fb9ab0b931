"""Puts the Lua together. Each function gives statements that define local variables."""

import json
from functools import cache

from sparmate.adapt.compile import gene_data, reaction_data
from sparmate.adapt.runner_data import runner_data
from sparmate.games.external import lua
from sparmate.games.protocol import GameInfo
from sparmate.scripts.genes import Script, reactions_of
from sparmate.translator.lua import core_text
from sparmate.translator.read import read_core


def player_source(info: GameInfo, hands: str) -> str:
    """Defines `Player`. `hands` is the source of the game's own module."""
    return (
        f"local LOOK_PERIOD = {info.look_period}\n"
        + lua.module("hands", hands)
        + lua.module("survey", lua.source(__package__, "survey.lua"))
        + lua.module("Player", lua.source(__package__, "orders.lua"))
    )


@cache
def scripted_minds() -> str:
    """Defines `scripted`, which holds the run-time's own runner and turns `script_data` into a mind."""
    return lua.module("scripted", core_text(read_core()) + lua.source(__package__, "scripted.lua"))


def script_data(info: GameInfo, script: Script) -> str:
    rules, tactics = info.rules, {}
    for state, genes in rules.tactics(script):
        following = rules.after(state, genes[-1]) if genes else state
        tactics[state] = {
            "genes": list(map(gene_data, genes)),
            "next": "" if following == state else following,
        }
    data = {
        "rules": runner_data(rules, info.look_period, info.patience),
        "tactics": tactics,
        "reactions": list(map(reaction_data, reactions_of(script))),
    }
    return json.dumps(data, separators=(",", ":"))
