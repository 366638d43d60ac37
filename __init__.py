"""Blender's entry point. The imports wait until it is called, so tools can read this folder without bpy."""


def register() -> None:
    from .hex_terrain_addon import registration

    registration.register()


def unregister() -> None:
    from .hex_terrain_addon import registration

    registration.unregister()
