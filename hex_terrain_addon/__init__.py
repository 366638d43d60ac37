"""Hex Terrain: heightmaps to hex-tile terrain. See docs/architecture.md."""
