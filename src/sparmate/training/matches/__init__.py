"""Playing matches: the arena, its log, and what a result is worth."""
