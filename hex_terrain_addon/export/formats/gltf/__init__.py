"""Changing a glTF file that Blender has written."""
