"""Making an FBX's water see-through in Unity and Unreal."""

from .tree import Record, text

_BLENDERS = text(b"TransparencyFactor")
_ENGINES = text(b"TransparentColor")


def move_alpha_textures(root: Record) -> None:
    """Blender links a picture's alpha to a property that neither engine looks at. Its own importer reads both."""
    for link in root.child(b"Connections").children or ():
        properties = bytes(link.properties)
        if properties.startswith(text(b"OP")) and properties.endswith(_BLENDERS):
            link.properties = properties.removesuffix(_BLENDERS) + _ENGINES
