"""Files that need no Blender to read or write."""
