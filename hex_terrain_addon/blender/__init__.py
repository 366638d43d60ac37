"""Everything that touches Blender's data: images, meshes, materials, storage and export."""
