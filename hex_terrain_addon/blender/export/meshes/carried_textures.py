"""Users' textures, copied beside the file that names them. A copy never takes the place of another file."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import bpy
import numpy as np

from ....base.names import mesh_file_name
from ....base.paths import file_name
from ....export.ownership import MARK
from ....export.staging import final_place, is_same
from ...scratch import unused_name


def image_bytes(image: Any, folder: Path) -> tuple[str, bytes | None]:
    """A file name for it, and its contents unless they are missing. `folder` is for scratch files."""
    name = file_name(image.filepath) or bpy.path.clean_name(image.name) + ".png"
    if image.is_dirty or image.source == "GENERATED":
        return Path(name).stem + ".png", _as_png(image, folder / f"{unused_name()}.png")
    if image.packed_file:
        return name, image.packed_file.data
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return name, path.read_bytes() if path.is_file() else None


def _as_png(image: Any, path: Path) -> bytes:
    """Through a new image, since saving the user's own would mark its painting as saved."""
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    is_data, (width, height) = image.colorspace_settings.is_data, image.size
    copy: Any = bpy.data.images.new(path.name, width, height, alpha=True, float_buffer=image.is_float, is_data=is_data)
    try:
        copy.pixels.foreach_set(pixels)
        copy.filepath_raw, copy.file_format = str(path), "PNG"
        copy.save()
        return path.read_bytes()
    finally:
        bpy.data.images.remove(copy)
        path.unlink(missing_ok=True)


def _free_place(folder: Path, name: str, data: bytes) -> Path:
    """In the staging folder. Where another file has the name, the copy's has a checksum added."""
    place = folder / name
    if any(each.exists() and (each.is_dir() or each.read_bytes() != data) for each in (place, final_place(place))):
        return place.with_stem(f"{place.stem}_{zlib.crc32(data):08x}")
    return place


def texture_nodes(materials: Iterable[Any]) -> Iterator[Any]:
    for tree in (material.node_tree for material in materials if material and material.node_tree):
        yield from (node for node in tree.nodes if node.type == "TEX_IMAGE" and node.image)


def carry_beside(materials: Iterable[Any], folder: Path) -> None:
    """Point scratch materials at copies of their textures in the staging folder."""
    copies: dict[Any, Any] = {}
    for node in texture_nodes(materials):
        if node.image not in copies:
            copies[node.image] = _copied(node.image, folder)
        node.image = copies[node.image]


def _copied(image: Any, folder: Path) -> Any:
    if Path(image.filepath).parent == folder:
        return image
    name, data = image_bytes(image, folder)
    if data is None:
        return image
    place = _free_place(folder, mesh_file_name(Path(name).stem) + Path(name).suffix, data)
    place.write_bytes(data)
    return bpy.data.images.load(str(place))


def settle_gltf_textures(path: Path, ours: Iterable[Path]) -> None:
    """The exporter has copied them already, under names that it chose without a look at the final folder."""
    document, names = json.loads(path.read_bytes()), {each.name for each in ours}
    for entry in document.get("images", ()):
        written = path.with_name(unquote(entry.get("uri", path.name)))
        if written.name not in names | {path.name} and written.exists() and not is_same(written, final_place(written)):
            entry["uri"] = quote(written.replace(_free_place(path.parent, written.name, written.read_bytes())).name)
    document["asset"]["generator"] += f". {MARK}"
    path.write_text(json.dumps(document, indent="\t") + "\n", encoding="utf-8", newline="\n")
