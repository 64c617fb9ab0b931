"""Series of games in which an opponent learns."""
