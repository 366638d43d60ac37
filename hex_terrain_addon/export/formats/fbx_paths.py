"""Taking the folders out of a binary FBX. Blender's exporter writes the full paths of the textures and the .blend."""

import struct
from pathlib import Path

from ...base.paths import file_name

_FIRST_NODE, _FOOTER_END = 27, 140
_PATH_NODES = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path", b"RelPath", b"Original|ApplicationNativeFile")


def strip_folders(path: Path) -> None:
    data = memoryview(path.read_bytes())
    head = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    result = bytearray(data[:_FIRST_NODE])

    def copy_node(start: int) -> int:
        """Copy a node and return where the next starts. Its end is a place in the file, so that is rewritten."""
        end, count, size, name_size = head.unpack_from(data, start)
        at, new_start = start + head.size + name_size, len(result)
        result.extend(data[start:at])
        if not end:  # the mark that ends a list
            return at
        properties = _without_folders(bytes(data[at - name_size : at]), data[at : at + size])
        result.extend(properties)
        at += size
        while at < end:
            at = copy_node(at)
        head.pack_into(result, new_start, len(result), count, len(properties), name_size)
        return end

    at = _FIRST_NODE
    while head.unpack_from(data, at)[0]:
        at = copy_node(at)
    result += data[at : at + head.size + 20]
    result += bytes(16 - len(result) % 16) + data[-_FOOTER_END:]
    path.write_bytes(result)


def _without_folders(node: bytes, properties: memoryview) -> bytes | memoryview:
    if node not in (*_PATH_NODES, b"P"):
        return properties
    texts, at = [], 0
    while properties[at : at + 1] == b"S":
        start = at + 5
        at = start + struct.unpack_from("<I", properties, at + 1)[0]
        texts.append(bytes(properties[start:at]))
    if not texts or (node == b"P" and texts[0] not in _PATH_PROPERTIES):
        return properties
    texts[-1] = file_name(texts[-1].decode()).encode()
    return b"".join(b"S" + struct.pack("<I", len(text)) + text for text in texts) + properties[at:]
