"""Judging a game at strong play, comparing two versions of it, and searching for the number that mends it."""
