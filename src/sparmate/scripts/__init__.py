"""Genes, rules as data, the text format and the four operators."""
