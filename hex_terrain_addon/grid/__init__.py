"""Hex coordinates, their place in the world, and sets of cells."""
