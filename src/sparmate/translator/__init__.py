"""Turns the run-time's core, which is written in a small subset of Python, into other languages.

`read` checks the source and gives the typed tree of `tree`; a short printer for each language writes that out.
docs/translator.md describes the subset.
"""
