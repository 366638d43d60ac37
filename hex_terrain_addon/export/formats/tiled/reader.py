"""Tiled's hexagonal .tmx as a map: a cell for each tile, and a terrain type for each kind of tile."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ....base.arrays import Ints
from ....base.errors import TerrainError, errors_about, file_errors
from ....base.limits import MAX_CELLS, MAX_SIDE, MAX_TILES
from ....grid.cells import Cells
from ....grid.layout import Layout
from ....map.edits import LayeredMap
from ....map.hex_map import HexMap
from ....map.rules import RULE_SPECS, Rules
from ....settings.terrain_settings import Settings
from ...targets.tile_maps import NorthFirst
from ..map_json.document import SavedMap
from .json_form import read_tiled
from .objects import with_objects
from .tilesets import PictureReader, known_properties, types_of_tiles
from .xml_fields import whole_at

_WITHOUT_FLIPS = 0x0FFFFFFF
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
# Tiles have no heights, so the land is level and just out of the water.
_SEA_FLOOR, _SEA_LEVEL, _LAND = 0.2, 0.5, 0.7


def read_tmx(path: Path, layer: str, read_picture: PictureReader) -> tuple[SavedMap, list[str]]:
    """Return the map and notes for the user. Without a `layer`, each cell is the lowest tile that shows there."""
    with file_errors("read", path), errors_about(f"In '{path}'"):
        root = read_tiled(path, "map")
        if root.tag != "map" or root.get("orientation") != "hexagonal":
            found = f"its orientation is {root.get('orientation')}" if root.tag == "map" else f"it is a {root.tag}"
            raise TerrainError(f"there is no hexagonal map; {found}.")
        layers = _chosen_layers(root, layer)
        x, y, gids, covered = _lowest_tiles(layers)
        used, kind_of_tile = np.unique(gids, return_inverse=True)
        types, kind_of_gid = types_of_tiles(root, path.parent, used.tolist(), read_picture)
        numbering, layout, cells, (columns, rows) = _cells(root, x, y)
        terrain = np.array(kind_of_gid, np.int32)[kind_of_tile]
        height = np.where([kind.water for kind in types], _SEA_FLOOR, _LAND).astype(np.float32)[terrain]
        rules = Rules().changed(known_properties(root, RULE_SPECS))
        plain = LayeredMap.unedited(HexMap(layout, cells, height, terrain, types, _SEA_LEVEL, rules=rules))
        plain, left_out = with_objects(plain, root, numbering)
    settings = Settings(
        style="columns", orientation=layout.orientation, offset=layout.offset, columns=columns, rows=rows
    )
    names = ", ".join(f"'{each.get('name', '')}'" for each in layers)
    notes = []
    if covered:
        notes.append(f"{covered:,} tiles lie over others and were left out; --layer picks one of {names}.")
    if left_out:
        notes.append(
            f"{left_out:,} settlements, buildings, blocks or steps of road had no free cell and were left out."
        )
    # As paint, the types outlast a change of the ground under them.
    return SavedMap(plain.with_edits(np.arange(len(cells)), painted=terrain), settings, np.eye(4)), notes


def _layers_in(group: Element) -> Iterator[tuple[Element, bool]]:
    """Yield the tile layers from the bottom up, each with whether it shows."""
    pending = [(each, True) for each in reversed(group)]
    while pending:
        each, shows = pending.pop()
        shows = shows and each.get("visible") != "0"
        if each.tag == "layer":
            yield each, shows
        elif each.tag == "group":
            pending += [(child, shows) for child in reversed(each)]


def _chosen_layers(root: Element, name: str) -> list[Element]:
    layers = list(_layers_in(root))
    chosen = [each for each, shows in layers if (each.get("name", "").strip() == name.strip() if name else shows)]
    if layers and not chosen:
        names = ", ".join(f"'{each.get('name', '')}'" for each, _ in layers)
        raise TerrainError(
            f"{f'no layer is named {name!r}' if name else 'all layers are hidden'}; --layer takes {names}."
        )
    return chosen


def _lowest_tiles(layers: list[Element]) -> tuple[Ints, Ints, Ints, int]:
    """Return the lowest tiles' x, y and ids, row by row from the south-west, and how many others lie over them."""
    blocks = [
        (layer, data, block)
        for layer in layers
        for data in layer.findall("data")
        for block in data.findall("chunk") or ([data] if len(data) or (data.text or "").strip() else [])
    ]
    shapes = [
        [whole_at(layer if block is data else block, name, 1, MAX_SIDE) for name in ("height", "width")]
        for layer, data, block in blocks
    ]
    if (count := sum(rows * columns for rows, columns in shapes)) > MAX_TILES:
        raise TerrainError(f"its layers have {count:,} places, over the limit of {MAX_TILES:,}; choose one by --layer.")
    found = [np.zeros((3, 0), np.int32)]
    for (layer, data, block), shape in zip(blocks, shapes, strict=True):
        with errors_about(f"layer '{layer.get('name', '')}'"):
            gids = _decoded(block, data, shape[0] * shape[1]).reshape(shape) & _WITHOUT_FLIPS
        y, x = np.nonzero(gids)
        left, top = (whole_at(block, axis, -MAX_SIDE, MAX_SIDE, 0) for axis in "xy")
        found.append(np.array((x + left, y + top, gids[y, x]), np.int32))
    x, y, gids = np.concatenate(found, axis=1)
    _, first = np.unique(x - y.astype(np.int64) * 8 * MAX_SIDE, return_index=True)
    if not 0 < len(first) <= MAX_CELLS:
        raise TerrainError(f"it has {len(first):,} tiles, and a map needs 1 to {MAX_CELLS:,}.")
    return x[first], y[first], gids[first], len(x) - len(first)


def _decoded(block: Element, data: Element, count: int) -> Ints:
    encoding = data.get("encoding")
    compression = data.get("compression") or None
    text = block.text or ""
    if encoding not in ("csv", "base64", None) or compression not in ("zlib", "gzip", None):
        raise TerrainError(f"{compression or encoding} cannot be read; set the map's Tile Layer Format to CSV.")
    try:
        if encoding == "base64":
            raw = base64.b64decode(text)
            gids = np.frombuffer(_inflated(raw, 4 * count) if compression else raw, "<u4")
        else:
            words = text.strip().rstrip(",").split(",") if encoding else [each.get("gid", "0") for each in block]
            gids = np.array(words, np.int64)
    except (ValueError, OverflowError, zlib.error) as error:
        raise TerrainError(f"its tiles are not valid {compression or encoding or 'XML'}.") from error
    if len(gids) != count:
        raise TerrainError(f"it has {'more' if len(gids) > count else 'fewer'} than the {count:,} tiles of its size.")
    if not 0 <= gids.min() <= gids.max() < 2**32:
        raise TerrainError("it has a number that is no tile's id.")
    return gids


def _inflated(raw: bytes, size: int) -> bytes:
    """Unpack at most one tile more than `size` bytes, however much the data holds."""
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    data = stream.decompress(raw, size + 4)
    if len(data) <= size and not stream.eof:
        raise zlib.error("cut short")
    return data


def _cells(root: Element, x: Ints, y: Ints) -> tuple[NorthFirst, Layout, Cells, tuple[int, int]]:
    """Return the tiles' numbering, layout and cells, and the columns and rows of the map that they lie on."""
    axis = root.get("staggeraxis", "y")
    stagger = root.get("staggerindex", "odd")
    if axis not in ("x", "y") or stagger not in ("odd", "even"):
        raise TerrainError(f"staggeraxis must be x or y and staggerindex odd or even, not {axis!r} and {stagger!r}.")
    if root.get("infinite") == "1":
        left = int(x.min())
        top = int(y.max())
        size = (int(np.ptp(x)) + 1, int(np.ptp(y)) + 1)
    else:
        size = whole_at(root, "width", 1, MAX_SIDE), whole_at(root, "height", 1, MAX_SIDE)
        left = 0
        top = size[1] - 1
    if max(size) > MAX_SIDE:
        raise TerrainError(f"its tiles span {size[0]:,} by {size[1]:,} places, over the limit of {MAX_SIDE:,} a side.")
    choices = (NorthFirst(Layout("pointy" if axis == "y" else "flat", each), -left, top) for each in ("odd", "even"))
    numbering = next(each for each in choices if each.stagger == stagger)
    cells = Cells(*numbering.cell(x, y))
    centre_x, centre_y = numbering.layout.bounds(cells.q, cells.r).center
    return numbering, replace(numbering.layout, origin_x=-centre_x, origin_y=-centre_y), cells, size
