"""Solids for a 3D printer. Lengths are millimetres."""
