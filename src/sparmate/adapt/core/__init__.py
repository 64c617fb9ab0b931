"""The run-time's logic, in the small subset of Python from which `export` generates the other languages.

Its modules import only from each other, and `host` holds all that a language must supply. They become one file, so
their names are unique. Arithmetic keeps to + − × ÷ in a fixed order, so that every language makes the same choices.
An `int` holds 53 bits. Records, lists and dicts are passed by reference.
"""
