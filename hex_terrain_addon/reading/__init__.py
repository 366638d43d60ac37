"""Working out what a heightmap file holds. Blender decodes pictures; the rest is read here."""
