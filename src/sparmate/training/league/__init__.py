"""The league, and how its table of results becomes an opponent."""
