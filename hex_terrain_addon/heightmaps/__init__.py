"""Heightmaps: reading, preparing and sampling them."""
