"""Which terrain type each cell gets: by altitude, slope and climate, by a picture, or by a ruleset."""
