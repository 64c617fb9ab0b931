"""Counter-strategies, tactic mining, the league and sparring. Nothing here names a game."""
