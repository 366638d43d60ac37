"""One file for each format. Blender decodes pictures; the rest is read here."""
