"""Skirmish, the built-in real-time strategy game."""
