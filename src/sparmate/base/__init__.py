"""Errors, files and the jit decorator. Importing this package loads nothing heavy."""
