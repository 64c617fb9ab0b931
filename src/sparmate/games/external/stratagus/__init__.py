"""The Lua that plays Bos Wars and Wargus, in training and in exports. Both grew from the Stratagus engine.

A mind gives orders, `orders.lua` carries them out, and `hands` holds what is particular to one game.
"""

from sparmate.games.external.stratagus.sources import player_source, script_data, scripted_minds

__all__ = ["player_source", "script_data", "scripted_minds"]
