"""A map as Tiled's hexagonal .tmx, with a tile for each terrain type."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from ....base.arrays import Ints
from ....base.colors import from_hex
from ....base.errors import TerrainError
from ....base.limits import MAX_TILES
from ....map.hex_map import HexMap
from ....map.rules import RULE_SPECS, Rules
from ...targets.tile_maps import TILE_HEIGHT, TILE_SIDE, TILE_WIDTH, NorthFirst, tile_pixels
from .objects import add_objects
from .tilesets import TILE_PROPERTIES
from .xml_fields import add_element

_TILES_ACROSS = 8
_RIM = 1.5
_RIM_SHADE = 0.75


def tileset_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}_tiles.png")


def _tileset_shape(hex_map: HexMap) -> tuple[int, int]:
    return -(-len(hex_map.types) // _TILES_ACROSS), min(len(hex_map.types), _TILES_ACROSS)


def tileset_picture(hex_map: HexMap) -> Ints:
    """Return a picture with a tile for each type, as uint8 RGBA with row 0 at the bottom."""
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


def write_tmx(hex_map: HexMap, picture: str, path: Path) -> None:
    """Write the map. `picture` is the name of the file beside it that holds the `tileset_picture`."""
    numbering = NorthFirst.of(hex_map)
    width, height = tile_pixels(hex_map.layout)
    x, y = numbering.tile(hex_map.cells.q, hex_map.cells.r)
    columns, rows = int(x.max()) + 1, int(y.max()) + 1
    if columns * rows > MAX_TILES:
        raise TerrainError(f"The cells span {columns:,} by {rows:,} tiles, over the limit of {MAX_TILES:,} in all.")
    root = add_element(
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
        nextlayerid=4,
    )
    _add_rules(root, hex_map.rules)
    _add_tileset(root, hex_map, picture)
    gids = np.zeros((rows, columns), np.int16)
    gids[y, x] = hex_map.terrain + 1
    data = add_element(
        add_element(root, "layer", id=1, name="Terrain", width=columns, height=rows), "data", encoding="csv"
    )
    data.text = "\n" + ",\n".join(",".join(map(str, line)) for line in gids.tolist()) + "\n"
    add_objects(root, hex_map, numbering)
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def _add_rules(root: ElementTree.Element, rules: Rules) -> None:
    """Add the rules that differ from the defaults, as properties of the map."""
    if changed := {name: value for name, value in vars(rules).items() if value != RULE_SPECS[name].default}:
        properties = add_element(root, "properties")
        for name, value in changed.items():
            add_element(properties, "property", name=name, type=RULE_SPECS[name].kind.__name__, value=value)


def _add_tileset(root: ElementTree.Element, hex_map: HexMap, picture: str) -> None:
    rows, columns = _tileset_shape(hex_map)
    width, height = tile_pixels(hex_map.layout)
    sizes = {"tilewidth": width, "tileheight": height, "tilecount": rows * columns, "columns": columns}
    tileset = add_element(root, "tileset", firstgid=1, name="Terrain Types", **sizes)
    # Without the dot, Tiled would take a name with a colon for an address.
    add_element(tileset, "image", source=f"./{picture}", width=columns * width, height=rows * height)
    for number, kind in enumerate(hex_map.types):
        properties = add_element(add_element(tileset, "tile", id=number, type=kind.name), "properties")
        for name, tiled_type in TILE_PROPERTIES.items():
            value = "#ff" + kind.color[1:] if name == "color" else getattr(kind, name)
            add_element(properties, "property", name=name, type=tiled_type, value=value)
