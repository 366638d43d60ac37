"""How a map plays: paths, reach, sight and fog of war."""
