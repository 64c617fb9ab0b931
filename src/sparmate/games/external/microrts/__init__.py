"""microRTS, played in long-lived JVMs. `java/` holds the program that runs there and controls our units."""

from sparmate.games.external.microrts.game import MicroRTS

__all__ = ["MicroRTS"]
