"""The hex map, which all geometry is derived from."""
