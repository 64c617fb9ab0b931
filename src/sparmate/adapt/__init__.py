"""Knowledge bases, learners, difficulty and profiles. Standard library only; a tactic's content is opaque.

The Lua and C# run-times repeat this arithmetic, so it uses only + − × ÷ and comparisons, in a fixed order.
"""
