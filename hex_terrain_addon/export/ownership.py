"""Telling the companion files that we wrote from a user's files of the same names.

A picture or an .mtl carries a checksum of itself, and a chunk's is in its index, so one that was changed afterwards
counts as the user's.
"""

import json
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..base.limits import MAX_MAP_FILE
from .formats.png import png_chunk

_MARK = "Written by Hex Terrain"
_SIGNATURE = re.compile(_MARK.encode() + rb", ([0-9a-f]{8})")
_PNG_END = 12  # bytes in the chunk that ends a PNG
_PNG_COMMENT = b"tEXtComment\0"
_TABLE_NOTE = b"Table\0"
# The nodes of a Godot terrain scene, after its root.
_OUR_NODE = re.compile(rb'name="(Ground|Collision|Scenery|Batch\d+|Chunk(_\d+_\d+[ab]*)?(_LOD\d)?)"')
# Each picture's key in the index of chunks, and how its name ends.
TEXTURE_KEYS = {"color_texture": "color", "cell_texture": "cells"}
TEXTURE_KEYS |= {"water_texture": "water", "cliff_texture": "cliffs", "river_texture": "river"}
_RAW_SIDECAR = {"width", "height", "bbp", "bpp"}


def index_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.chunks.json")


def checksum_of(path: Path) -> int:
    """Return a checksum of the file that stays the same after Git has changed its line endings."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block.replace(b"\r", b""), checksum)
    return checksum


def signed(data: bytes, suffix: str) -> bytes:
    signature = f"{_MARK}, {zlib.crc32(data):08x}".encode()
    if suffix != ".png":
        return data + (b"; " if suffix == ".tscn" else b"# ") + signature + b"\n"
    return data[:-_PNG_END] + png_chunk(_PNG_COMMENT[:4], _PNG_COMMENT[4:] + signature) + data[-_PNG_END:]


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.suffix in (".png", ".res") else path.read_bytes().replace(b"\r", b"")


def sign(path: Path) -> None:
    """Add to a picture, an .mtl, a script or a scene a checksum of itself."""
    path.write_bytes(signed(_contents(path), path.suffix))


def is_signed(path: Path) -> bool:
    return _SIGNATURE.search(path.read_bytes()) is not None


def _is_as_signed(data: bytes, signature: re.Match[bytes], suffix: str) -> bool:
    if suffix == ".png":
        return data == signed(data[: signature.start() - len(_PNG_COMMENT) - 4] + data[-_PNG_END:], suffix)
    return data == signed(data[: signature.start() - 2], suffix)


def is_replaceable(companion: Path, output: Path) -> bool:
    """Return whether this file, which goes with `output`, is as an earlier export left it.

    Names are compared whatever their case, as Windows and macOS do.
    """
    if companion.suffix in (".png", ".mtl", ".gd", ".tscn"):
        data = _contents(companion)
        if signature := _SIGNATURE.search(data):
            return _is_as_signed(data, signature, companion.suffix)
        return companion.suffix == ".tscn" and _is_terrain_saved_by_godot(data)
    if companion.suffix == ".res":
        return is_signed(companion) or _is_used_by_its_scene(companion)
    if companion.suffix == ".bin":
        buffers = _objects(_document(companion.with_suffix(".gltf")), "buffers")
        named = [(unquote(str(each.get("uri"))).casefold(), each.get("byteLength")) for each in buffers]
        return (companion.name.casefold(), companion.stat().st_size) in named
    if companion.suffix == ".json":
        document = _document(companion)
        return (
            document.get("format") == "hex-terrain-chunks"
            or {"raw_size", "crc32"} <= document.keys()
            or document.keys() == _RAW_SIDECAR
        )
    entries = (each for each in _chunks(output) if str(each["file"]).casefold() == companion.name.casefold())
    return any(_is_as_listed(companion, entry) for entry in entries)


def _is_used_by_its_scene(resource: Path) -> bool:
    """Godot drops a resource's signature when it upgrades a project."""
    scene = resource.parent.with_name(f"{resource.parent.name}.tscn")
    return scene.is_file() and f'_terrain/{resource.name}"'.encode() in scene.read_bytes()


def stale_resources(folder: Path, output: Path) -> list[Path]:
    """Return what earlier exports put in the folder of a terrain's scene."""
    return [each for each in folder.glob("*.res") if is_replaceable(each, output)]


def _is_terrain_saved_by_godot(data: bytes) -> bool:
    """Godot drops the signature when it saves a scene. One that has gained a node of the user's is theirs."""
    nodes = re.findall(rb"^\[node .*", data, re.MULTILINE)
    return b'hex_map.gd"' in data and len(nodes) > 2 and all(map(_OUR_NODE.search, nodes[1:]))


def sign_pack(table: Path, sheet: Path) -> None:
    """Sign a pack's sheet for its table too, since a CSV has no room for a comment."""
    data = sheet.read_bytes()
    sheet.write_bytes(data[:-_PNG_END] + png_chunk(b"tEXt", _table_note(table)) + data[-_PNG_END:])
    sign(sheet)


def is_table_of(table: Path, sheet: Path) -> bool:
    """Return whether the table is as it was written with the sheet."""
    return sheet.is_file() and _table_note(table) in sheet.read_bytes()


def _table_note(table: Path) -> bytes:
    return _TABLE_NOTE + f"{checksum_of(table):08x}".encode()


def texture_names(mesh_file: Path, key: str) -> tuple[str, str]:
    """Return the usual name of a mesh file's picture, and the one that it gets where that is taken."""
    # An MTL takes a leading dash for an option and drops a leading space. Blender takes a backslash for a folder's.
    safe = Path(re.sub(r"^[- ]|\\", "_", mesh_file.name))
    return f"{safe.stem}_{TEXTURE_KEYS[key]}.png", f"{safe.name}_{TEXTURE_KEYS[key]}.png"


def pictures_used_beside(mesh_file: Path, rewritten: Collection[str]) -> set[str]:
    """Return the pictures, in lower case, that the OBJ and the glTF of a mesh file's name read.

    `rewritten` has the endings of those that are being replaced, which do not count.
    """
    names = []
    library = mesh_file.with_suffix(".mtl")
    if ".obj" not in rewritten and mesh_file.with_suffix(".obj").is_file() and library.is_file():
        names += re.findall(r"^\s*map_\w+\s+(.*\S)", library.read_text("utf-8", "replace"), re.MULTILINE)
    if ".gltf" not in rewritten:
        images = _objects(_document(mesh_file.with_suffix(".gltf")), "images")
        names += [unquote(str(each.get("uri"))) for each in images]
    return {each.casefold() for each in names}


def as_on_disk(output: Path) -> Path:
    """Return the output's name as an earlier export spelled it, where the system takes both for one file.

    Its companions then keep their names too, and the files that refer to them stay right on any system.
    """
    for earlier in filter(Path.exists, (output, index_path(output))):
        alike = [each.name for each in earlier.parent.iterdir() if each.name.casefold() == earlier.name.casefold()]
        if alike and earlier.name not in alike:
            return output.with_name(alike[0][: len(output.name)])
    return output


def left_over(output: Path) -> list[Path]:
    """Return the index and the chunks of an earlier export to `output`, without any that were changed or are shared."""
    if not (entries := _chunks(output)):
        return []
    others = [
        each
        for each in output.parent.iterdir()
        if re.fullmatch(rf"{re.escape(output.stem)}\.\w+\.chunks\.json", each.name)
    ]
    shared = {
        str(entry.get(key))
        for other in others
        if other.name != index_path(output).name
        for entry in _objects(_document(other), "chunks")
        for key in TEXTURE_KEYS
    }
    files = [index_path(output)]
    by_file: dict[object, dict[str, object]] = {}
    for entry in entries:  # chunks that share a file each list only the pictures that they use
        by_file.setdefault(entry["file"], {}).update(entry)
    for entry in by_file.values():
        chunk = output.with_name(str(entry["file"]))
        if not chunk.name.startswith(output.stem):  # in another case, it may be one that has just been written
            continue
        if chunk.is_file() and not _is_as_listed(chunk, entry):
            continue
        names = [name for key in TEXTURE_KEYS for name in texture_names(chunk, key)]
        names = [name for name in names if name in map(entry.get, TEXTURE_KEYS) and name not in shared]
        names += [
            chunk.stem + ending for own, ending in ((".obj", ".mtl"), (".gltf", ".bin")) if chunk.suffix.lower() == own
        ]
        files += [each for each in map(chunk.with_name, names) if each.is_file() and is_replaceable(each, output)]
        if chunk.is_file():
            files.append(chunk)
    return files


def _chunks(output: Path) -> list[dict[str, object]]:
    """Return the entries of the earlier index. One that names any file but a chunk of this output is passed over."""
    document = _document(index_path(output))
    own_name = re.compile(rf"{re.escape(output.stem)}(_\d+(_\d+[ab]*)?)?{re.escape(output.suffix)}", re.IGNORECASE)
    entries = _objects(document, "chunks") if document.get("format") == "hex-terrain-chunks" else []
    return [entry for entry in entries if own_name.fullmatch(str(entry.get("file")))]


def _is_as_listed(chunk: Path, entry: dict[str, object]) -> bool:
    return "crc32" not in entry or entry["crc32"] == checksum_of(chunk)


def _document(path: Path) -> dict[str, object]:
    """Return the JSON object in the file, or an empty one if it holds none."""
    with suppress(OSError, ValueError, RecursionError):
        if path.stat().st_size <= MAX_MAP_FILE * 1e6 and isinstance(document := json.loads(path.read_bytes()), dict):
            return document
    return {}


def _objects(document: dict[str, object], key: str) -> list[dict[str, object]]:
    entries = document.get(key)
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
