"""The toolbar's tools."""
