"""The Smooth style."""
