"""Opponents, learners, difficulty and profiles. Standard library only; the logic of play is in `core`."""
