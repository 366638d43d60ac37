"""What the materials need to know of the map, worked out once as arrays for the mesh's attributes."""
