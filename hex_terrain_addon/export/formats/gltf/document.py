"""A glTF file as its JSON and the bytes of each buffer view."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_DTYPES = {number: name for name, number in _COMPONENTS.items()} | {5121: "uint8"}
VERTICES, INDICES = 34962, 34963  # what a buffer view is for


class Document:
    def __init__(self, tree: dict[str, Any], data: memoryview) -> None:
        self.tree = tree
        starts = [view.get("byteOffset", 0) for view in tree.setdefault("bufferViews", [])]
        self.views = [
            data[start:][: view["byteLength"]] for start, view in zip(starts, tree["bufferViews"], strict=True)
        ]

    def read(self, number: int) -> NDArray:
        """Return an accessor's (count, width) values. Blender gives each a view of its own."""
        accessor = self.tree["accessors"][number]
        values = np.frombuffer(self.views[accessor["bufferView"]], _DTYPES[accessor["componentType"]])
        return values.reshape(accessor["count"], -1)

    def add(self, values: NDArray, use: int | None = None, *, replacing: int | None = None) -> int:
        """Store (count, width) values as a new accessor, or in place of one. Return its number."""
        accessors = self.tree["accessors"]
        if replacing is None:
            replacing = len(accessors)
            accessors.append({"bufferView": len(self.views)})
            self.views.append(memoryview(b""))
            self.tree["bufferViews"].append({"buffer": 0} | ({"target": use} if use else {}))
        count, width = values.shape
        accessor = accessors[replacing]
        accessor |= {"componentType": _COMPONENTS[values.dtype.name], "count": count}
        accessor["type"] = f"VEC{width}" if width > 1 else "SCALAR"
        self.views[accessor["bufferView"]] = memoryview(values.tobytes())
        return replacing

    def packed(self) -> list[bytes | memoryview]:
        """Return the buffer in parts, and note where each view lies in it."""
        parts: list[bytes | memoryview] = []
        length = 0
        for view, data in zip(self.tree["bufferViews"], self.views, strict=True):
            view |= {"byteOffset": length, "byteLength": len(data)}
            parts += data, bytes(-len(data) % 4)
            length += len(data) + len(parts[-1])
        self.tree["buffers"][0]["byteLength"] = length
        return parts


@contextmanager
def editing(path: Path) -> Iterator[Document]:
    whole = path.read_bytes()
    if whole.startswith(b"glTF"):
        end = 20 + int.from_bytes(whole[12:16], "little")
        document = Document(json.loads(whole[20:end]), memoryview(whole)[end + 8 :])
        yield document
        _write_glb(document, path)
        return
    tree = json.loads(whole)
    buffer = path.with_name(unquote(tree["buffers"][0]["uri"]))
    document = Document(tree, memoryview(buffer.read_bytes()))
    yield document
    buffer.write_bytes(b"".join(document.packed()))
    path.write_text(json.dumps(tree, separators=(",", ":")), encoding="utf-8")


def _write_glb(document: Document, path: Path) -> None:
    parts = document.packed()
    length = sum(map(len, parts))
    text = json.dumps(document.tree, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + length, len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", length, b"BIN"))
        file.writelines(parts)
