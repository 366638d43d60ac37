"""A map as Tiled's hexagonal .tmx, with a tile for each terrain type."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ..engines.tile_maps import TILE_HEIGHT, TILE_SIDE, TILE_WIDTH, NorthFirst, tile_pixels
from ..errors import TerrainError
from ..hex_colors import from_hex
from ..limits import MAX_TILES
from ..world.hex_map import HexMap
from .names import printable

# The fields of a terrain type that a tile has as properties, and their types in Tiled.
TILE_PROPERTIES = {"color": "color", "cost": "float", "passable": "bool", "blocks_sight": "bool", "water": "bool"}
_TILES_ACROSS = 8
_RIM, _RIM_SHADE = 1.5, 0.75


def _tileset_shape(hex_map: HexMap) -> tuple[int, int]:
    return -(-len(hex_map.types) // _TILES_ACROSS), min(len(hex_map.types), _TILES_ACROSS)


def tileset_picture(hex_map: HexMap) -> NDArray:
    """uint8 RGBA, with row 0 at the bottom."""
    down, across = (np.abs(np.arange(size) + 0.5 - size / 2) for size in (TILE_HEIGHT, TILE_WIDTH))
    slope = (TILE_HEIGHT - TILE_SIDE) / TILE_WIDTH
    inset = np.minimum(TILE_WIDTH / 2 - across, (TILE_HEIGHT / 2 - down[:, None] - slope * across) / np.hypot(1, slope))
    inset = inset if hex_map.layout.pointy else inset.T
    rows, columns = _tileset_shape(hex_map)
    colors = np.zeros((rows * columns, 4))
    colors[: len(hex_map.types)] = [(*from_hex(kind.color), 255) for kind in hex_map.types]
    shade = np.where(inset < _RIM, _RIM_SHADE, 1)
    tiles = colors.reshape(rows, 1, columns, 1, 4) * np.dstack((shade, shade, shade, inset >= 0))[:, None]
    return tiles.reshape(rows * len(inset), -1, 4)[::-1].astype(np.uint8)


def _add(parent: ElementTree.Element, tag: str, **attributes: Any) -> ElementTree.Element:
    spelled = {name: str(v).lower() if isinstance(v, bool) else printable(str(v)) for name, v in attributes.items()}
    return ElementTree.SubElement(parent, tag, spelled)


def write_tmx(hex_map: HexMap, picture: str, path: Path) -> None:
    """`picture` is the name of the file beside it that holds the `tileset_picture`."""
    numbering, (width, height) = NorthFirst.of(hex_map), tile_pixels(hex_map.layout)
    x, y = numbering.tile(hex_map.cells.q, hex_map.cells.r)
    columns, rows = int(x.max()) + 1, int(y.max()) + 1
    if columns * rows > MAX_TILES:
        raise TerrainError(f"The cells span {columns:,} by {rows:,} tiles, over the limit of {MAX_TILES:,} in all.")
    root = _add(
        ElementTree.Element("document"),
        "map",
        version="1.10",
        orientation="hexagonal",
        renderorder="right-down",
        width=columns,
        height=rows,
        tilewidth=width,
        tileheight=height,
        infinite=0,
        hexsidelength=TILE_SIDE,
        staggeraxis="y" if hex_map.layout.pointy else "x",
        staggerindex=numbering.stagger,
        nextlayerid=3,
        nextobjectid=len(hex_map.settlements) + 1,
    )
    _add_tileset(root, hex_map, picture)
    gids = np.zeros((rows, columns), np.int16)
    gids[y, x] = hex_map.terrain + 1
    data = _add(_add(root, "layer", id=1, name="Terrain", width=columns, height=rows), "data", encoding="csv")
    data.text = "\n" + ",\n".join(",".join(map(str, line)) for line in gids.tolist()) + "\n"
    if hex_map.settlements:
        _add_settlements(root, hex_map, numbering)
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def _add_tileset(root: ElementTree.Element, hex_map: HexMap, picture: str) -> None:
    (rows, columns), (width, height) = _tileset_shape(hex_map), tile_pixels(hex_map.layout)
    sizes = {"tilewidth": width, "tileheight": height, "tilecount": rows * columns, "columns": columns}
    tileset = _add(root, "tileset", firstgid=1, name="Terrain Types", **sizes)
    # Without the dot, Tiled would take a name with a colon for an address.
    _add(tileset, "image", source=f"./{picture}", width=columns * width, height=rows * height)
    for number, kind in enumerate(hex_map.types):
        properties = _add(_add(tileset, "tile", id=number, type=kind.name), "properties")
        for name, tiled_type in TILE_PROPERTIES.items():
            value = "#ff" + kind.color[1:] if name == "color" else getattr(kind, name)
            _add(properties, "property", name=name, type=tiled_type, value=value)


def _add_settlements(root: ElementTree.Element, hex_map: HexMap, numbering: NorthFirst) -> None:
    group, way = _add(root, "objectgroup", id=2, name="Settlements"), 1 if hex_map.layout.pointy else -1
    for number, each in enumerate(hex_map.settlements, start=1):
        along, line = map(int, numbering.tile(np.array(each.q), np.array(each.r))[::way])
        is_shifted = line % 2 == (numbering.stagger == "odd")
        centre = (along + (1 + is_shifted) / 2) * TILE_WIDTH, (line * (TILE_HEIGHT + TILE_SIDE) + TILE_HEIGHT) / 2
        x, y = centre[::way]
        _add(_add(group, "object", id=number, name=each.name, type="settlement", x=f"{x:.9g}", y=f"{y:.9g}"), "point")
