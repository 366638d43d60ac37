"""Geometry Nodes as a source of heights."""
