"""A player's way of flying: recorded plans, cases, the style learnt from them, and advice."""
