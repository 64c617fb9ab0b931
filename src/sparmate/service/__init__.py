"""The HTTP API for a shipped game: the run-time's calls, with one profile for each player in SQLite."""
