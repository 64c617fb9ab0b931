"""The compiled code of Strike. It checks no bounds, so callers pass only validated data."""
