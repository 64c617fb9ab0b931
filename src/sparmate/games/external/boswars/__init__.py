"""Bos Wars, a real Stratagus game, played with no screen."""

from sparmate.games.external.boswars.game import BosWars

__all__ = ["BosWars"]
