"""The Terraced style."""
