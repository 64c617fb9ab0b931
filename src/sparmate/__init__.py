"""Sparmate gives a strategy game a computer opponent that learns."""
