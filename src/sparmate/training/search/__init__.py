"""Searches for one script: races, niches, styles, cases and the paper's method."""
