"""Chunks, and their levels of detail."""
