"""Who strikes what, in which order: the two planners, and planning again in flight."""
