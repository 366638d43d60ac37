"""Users' textures, copied beside the file that names them. A copy never takes the place of another file."""

import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast
from urllib.parse import quote, unquote

import bpy
import numpy as np
from bpy.types import Image, Material

from ....base.names import mesh_file_name
from ....base.paths import file_name
from ....export.staging import final_place, is_same
from ...materials.type_textures import texture_nodes
from ...scratch import unused_name
from ...typed import pixels_of, present


def image_bytes(image: Image, folder: Path) -> tuple[str, bytes | None]:
    """Return a file name for the image, and its contents or None if they are missing. `folder` is for scratch files."""
    name = file_name(image.filepath) or bpy.path.clean_name(image.name) + ".png"
    if image.is_dirty or image.source == "GENERATED":
        return Path(name).stem + ".png", _as_png(image, folder / f"{unused_name()}.png")
    if image.packed_file:
        return name, cast(bytes, image.packed_file.data)
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return name, path.read_bytes() if path.is_file() else None


def _as_png(image: Image, path: Path) -> bytes:
    """Encode a copy of the image as PNG. Saving the original would mark the user's painting as saved."""
    pixels = np.empty(len(pixels_of(image)), np.float32)
    pixels_of(image).foreach_get(pixels)
    is_data = present(image.colorspace_settings).is_data
    width, height = image.size
    copy = bpy.data.images.new(path.name, width, height, alpha=True, float_buffer=image.is_float, is_data=is_data)
    try:
        pixels_of(copy).foreach_set(pixels)
        copy.filepath_raw = str(path)
        copy.file_format = "PNG"
        copy.save()
        return path.read_bytes()
    finally:
        bpy.data.images.remove(copy)
        path.unlink(missing_ok=True)


def _free_place(folder: Path, name: str, data: bytes) -> Path:
    """Return a path in the staging folder. If a different file has the name, a checksum is added to it."""
    place = folder / name
    if any(each.exists() and (each.is_dir() or each.read_bytes() != data) for each in (place, final_place(place))):
        return place.with_stem(f"{place.stem}_{zlib.crc32(data):08x}")
    return place


def carry_beside(materials: Iterable[Material | None], folder: Path) -> None:
    """Point scratch materials at copies of their textures in the staging folder."""
    copies: dict[Image, Image] = {}
    for node in texture_nodes(materials):
        if (image := present(node.image)) not in copies:
            copies[image] = copied(image, folder)
        node.image = copies[image]


def copied(image: Image, folder: Path) -> Image:
    if Path(image.filepath).parent == folder:
        return image
    name, data = image_bytes(image, folder)
    if data is None:
        return image
    place = _free_place(folder, mesh_file_name(Path(name).stem) + Path(name).suffix, data)
    place.write_bytes(data)
    return bpy.data.images.load(str(place))


def settle_gltf_textures(path: Path, ours: Sequence[Path]) -> None:
    """Rename the textures that the glTF exporter copied where they would overwrite other files.

    It copies one of `ours` too if the name has a dot, and that copy is removed.
    """
    document = json.loads(path.read_bytes())
    names = {each.name for each in ours}
    originals = {f"{each.stem.replace('.', '_')}.png": each for each in ours if each.exists()}
    for entry in document.get("images", ()):
        written = path.with_name(unquote(entry.get("uri", path.name)))
        if written.name in names | {path.name} or not written.exists():
            continue
        if (original := originals.get(written.name)) and original.read_bytes() == written.read_bytes():
            written.unlink()
            entry["uri"] = quote(original.name)
        elif not is_same(written, final_place(written)):
            entry["uri"] = quote(written.replace(_free_place(path.parent, written.name, written.read_bytes())).name)
    path.write_text(json.dumps(document, indent="\t") + "\n", encoding="utf-8", newline="\n")
