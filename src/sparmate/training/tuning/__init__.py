"""The search for a game of knobs: a model of all matches so far says which settings to try next."""
