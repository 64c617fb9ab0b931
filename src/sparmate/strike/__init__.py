"""Strike, the route-planning game: missions, router, scorer, planners and styles."""
