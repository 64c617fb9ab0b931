"""The studio as a person uses it in Chromium. This is a package, so that its tests share one browser and one server."""
