"""Teach: Strike missions, drawn plans, and the styles that are learnt from them."""
