"""Making a hex map from settings and their sources."""
