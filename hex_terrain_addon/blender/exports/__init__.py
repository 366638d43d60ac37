"""Mesh files. They are written from copies, so the terrain and the scene stay as they were."""
