"""The game protocol, and the games that meet it."""
