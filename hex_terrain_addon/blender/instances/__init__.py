"""Scenery and tile kits, as instances."""
