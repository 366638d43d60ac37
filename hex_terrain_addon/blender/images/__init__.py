"""Pictures, through Blender's decoders."""
