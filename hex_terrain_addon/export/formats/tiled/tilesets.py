"""The terrain types that a Tiled map's tiles stand for."""

import colorsys
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Ints
from ....base.colors import from_hex, hex_of
from ....base.errors import TerrainError, errors_about
from ....base.limits import MAX_PIXELS, MAX_TYPES
from ....heightmaps.colors import commonest_color, is_blue
from ....map.terrain_types import ALL_TYPES, TYPE_SPECS, TerrainType, plain_name
from ....settings.spec import Spec
from .json_form import read_tiled
from .xml_fields import whole_at

PictureReader = Callable[[Path], NDArray | None]  # to uint8 RGBA with row 0 at the bottom, if it can be read
# The fields of a terrain type that a tile has as properties, and their types in Tiled.
TILE_PROPERTIES = {"color": "color", "cost": "float", "passable": "bool", "blocks_sight": "bool", "water": "bool"}
_WATER = {"water", "ocean", "sea", "lake", "shallows", "deepwater", "lagoon"}
_NOT_WATER = {"ice", "snow", "glacier", "frozen", "bridge", "shore", "coast", "beach", "port", "harbor", "harbour"}
_LAST_ID = 2**28
_GOLDEN_RATIO = 0.618
_PARSERS: dict[type, Callable[[str], object]] = {
    bool: {"true": True, "false": False}.__getitem__,
    str: lambda text: text[:1] + text[1:][-6:],  # a colour, without its alpha
    int: int,
    float: float,
}


class _Tileset:
    """One whose own file is missing still tells its tiles apart."""

    def __init__(self, reference: Element, folder: Path) -> None:
        self.first = whole_at(reference, "firstgid", 1, _LAST_ID)
        self._element = reference
        self._folder = folder
        if (source := _file_of(reference, folder)) is not None:
            with errors_about(f"its tileset '{source.name}'"):
                self._element = read_tiled(source, "tileset")
                self._folder = source.parent
        self._tiles = {whole_at(each, "id", 0, _LAST_ID): each for each in self._element.findall("tile")}

    def tile(self, gid: int) -> Element:
        return self._tiles.get(gid - self.first, Element("tile"))

    def color(self, gid: int, read_picture: PictureReader) -> str | None:
        own = self.tile(gid).find("image")
        shared = self._element.find("image")
        image = shared if own is None else own
        path = _file_of(image, self._folder)
        if image is None or path is None or (pixels := read_picture(path)) is None:
            return None
        pixels = (
            self._cut_from(pixels[::-1], gid - self.first) if own is None else _rectangle(pixels[::-1], self.tile(gid))
        )
        shows = pixels[..., 3] > 127
        if key := re.fullmatch("#?([0-9a-fA-F]{6})", image.get("trans", "")):
            shows &= (pixels[..., :3] != from_hex(key[1])).any(axis=-1)
        return "#" + commonest_color(pixels[shows]) if shows.any() else None

    def picture_name(self, gid: int) -> str:
        """Return the name of the tile's own picture, or "" if it has none."""
        image = self.tile(gid).find("image")
        return "" if image is None else PureWindowsPath(image.get("source", "")).stem

    def _cut_from(self, sheet: Ints, number: int) -> Ints:
        width, height = (whole_at(self._element, name, 1, MAX_PIXELS) for name in ("tilewidth", "tileheight"))
        margin, spacing = (whole_at(self._element, name, 0, MAX_PIXELS, 0) for name in ("margin", "spacing"))
        row, column = divmod(number, max((sheet.shape[1] - margin + spacing) // (width + spacing), 1))
        return sheet[margin + row * (height + spacing) :, margin + column * (width + spacing) :][:height, :width]


def _rectangle(picture: Ints, tile: Element) -> Ints:
    x, y = (whole_at(tile, name, 0, MAX_PIXELS, 0) for name in "xy")
    width, height = (whole_at(tile, name, 0, MAX_PIXELS, 0) or None for name in ("width", "height"))
    return picture[y:, x:][:height, :width]


def _is_water(names: str, color: str | None) -> bool:
    """Guess whether a tile is water from the words in its class and file name, or else from its colour."""
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower()))
    if words & _NOT_WATER:
        return False
    return bool(words & _WATER) or (color is not None and bool(is_blue(np.array(from_hex(color), np.uint8))))


def _file_of(element: Element | None, folder: Path) -> Path | None:
    path = folder / ("" if element is None else element.get("source", "").replace("\\", "/"))
    return path if path.is_file() else None


def types_of_tiles(
    root: Element, folder: Path, gids: list[int], read_picture: PictureReader
) -> tuple[tuple[TerrainType, ...], list[int]]:
    """Return the types, and the type of each of `gids`. Tiles of one class share a type; others have their own."""
    tilesets = sorted((_Tileset(each, folder) for each in root.findall("tileset")), key=lambda each: -each.first)
    tilesets.append(_Tileset(Element("tileset", firstgid="1"), folder))
    numbers = dict[str, int]()
    types = list[TerrainType]()
    kinds = []
    read_once = cache(read_picture)
    for gid in gids:
        tileset = next(each for each in tilesets if each.first <= gid)
        tile = tileset.tile(gid)
        name = (tile.get("type") or tile.get("class") or "").strip() or f"tile {gid}"
        kinds.append(numbers.setdefault(plain_name(name), len(types)))
        if kinds[-1] == MAX_TYPES:
            raise TerrainError(f"it has over {MAX_TYPES:,} kinds of tile; give tiles of one terrain the same class.")
        if kinds[-1] == len(types):
            fields = known_properties(tile, {name: TYPE_SPECS[name] for name in TILE_PROPERTIES})
            namesake = next((kind for kind in ALL_TYPES if kind.name == plain_name(name)), None)
            shown = None if "color" in fields else tileset.color(gid, read_once)
            color = fields.get("color") or shown or (namesake.color if namesake else _hue(gid))
            hint = shown if name == f"tile {gid}" else None  # a class says more than a colour
            if not namesake and "water" not in fields and _is_water(f"{name} {tileset.picture_name(gid)}", hint):
                fields = {"water": True, "passable": False, **fields}
            types.append((namesake or TerrainType()).changed(fields | {"name": name, "color": color}))
    return tuple(types), kinds


def known_properties(element: Element, specs: Mapping[str, Spec]) -> dict[str, object]:
    """Return the properties that `specs` describe. One with an invalid value may be a game's own, and is skipped."""
    fields: dict[str, object] = {}
    for each in element.findall("properties/property"):
        name = each.get("name", "").lower()
        text = each.get("value", "").strip().lower()
        if spec := specs.get(name):
            with suppress(KeyError, ValueError, TerrainError):
                fields[name] = spec.check(name, _PARSERS[spec.kind](text))
    return fields


def _hue(gid: int) -> str:
    return "#" + hex_of(colorsys.hsv_to_rgb(gid * _GOLDEN_RATIO % 1, 0.45, 0.75))
