"""Taking the folders out of a binary FBX. Blender's exporter writes the full paths of the textures and the .blend."""

import struct

from ....base.paths import file_name
from .tree import Record, text

_PATH_NODES = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path", b"RelPath", b"Original|ApplicationNativeFile")


def strip_folders(root: Record) -> None:
    for each in root.descendants():
        each.properties = _without_folders(each.name, each.properties)


def _without_folders(node: bytes, properties: bytes | memoryview) -> bytes | memoryview:
    if node not in (*_PATH_NODES, b"P"):
        return properties
    texts = []
    at = 0
    while properties[at : at + 1] == b"S":
        start = at + 5
        at = start + struct.unpack_from("<I", properties, at + 1)[0]
        texts.append(bytes(properties[start:at]))
    if not texts or (node == b"P" and texts[0] not in _PATH_PROPERTIES):
        return properties
    texts[-1] = file_name(texts[-1].decode()).encode()
    return b"".join(map(text, texts)) + properties[at:]
