"""Map JSON. docs/map-json.md describes it."""
