"""The scratch meshes and materials that a mesh file is written from."""
