"""Settlements, their buildings, blocked cells and roads, as the objects of a Tiled map."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints
from ....base.errors import TerrainError
from ....base.limits import MAX_PIXELS, MAX_SETTLEMENTS
from ....grid.cells import NO_CELL, Cell
from ....grid.coordinates import DIRECTIONS, Pair
from ....map import brushes
from ....map.edits import LayeredMap
from ....map.hex_map import HexMap
from ....map.markers import SETTLEMENT_SPECS, Settlement, next_settlement
from ....map.territory import check_settlements
from ...targets.tile_maps import TILE_HEIGHT, TILE_SIDE, TILE_WIDTH, NorthFirst
from .tilesets import known_properties
from .xml_fields import add_element, whole_at


class _Pixels:
    """Where Tiled draws the cells. `width` is along a line of tiles, and `height` and `side` are across it."""

    def __init__(self, numbering: NorthFirst, width: int, height: int, side: int) -> None:
        self._numbering = numbering
        self._way = 1 if numbering.layout.pointy else -1
        # Tiled halves in whole pixels, so it lays tiles of an odd size one pixel closer.
        tip = int((height - side) / 2)
        self._width = max(width // 2 * 2, 1)
        self._height = side + 2 * tip
        self._pitch = max(side + tip, 1)

    def _middle(self, along: NDArray, line: Ints) -> Pair:
        is_shifted = line % 2 == (self._numbering.stagger == "odd")
        return (along + (1 + is_shifted) / 2) * self._width, line * self._pitch + self._height / 2

    def centres(self, q: Ints, r: Ints) -> list[list[float]]:
        return np.column_stack(self._middle(*self._numbering.tile(q, r)[:: self._way])[:: self._way]).tolist()

    def cells_at(self, points: Floats) -> Pair:
        """Return the cell under each of the (n, 2) points."""
        along, across = points.T[:: self._way, :, None]
        line = np.floor((across - self._height / 2) / self._pitch).astype(np.int64) + np.arange(2)
        place = np.rint((along - self._middle(np.zeros(1), line)[0]) / self._width).astype(np.int64)
        middle = self._middle(place, line)
        nearer = np.arange(len(line)), np.hypot(middle[0] - along, middle[1] - across).argmin(axis=1)
        return self._numbering.cell(*(place[nearer], line[nearer])[:: self._way])


def add_objects(root: Element, hex_map: HexMap, numbering: NorthFirst) -> None:
    pixels = _Pixels(numbering, TILE_WIDTH, TILE_HEIGHT, TILE_SIDE)
    numbers = count(1)
    cells = hex_map.cells

    def add(
        group: Element, kind: str, centre: list[float], name: str = "", **properties: tuple[str, object]
    ) -> Element:
        x, y = centre
        element = add_element(group, "object", id=next(numbers), name=name, type=kind, x=f"{x:.9g}", y=f"{y:.9g}")
        listed = add_element(element, "properties") if properties else element
        for key, (tiled_type, value) in properties.items():
            add_element(listed, "property", name=key, type=tiled_type, value=value)
        return element

    if hex_map.settlements:
        group = add_element(root, "objectgroup", id=2, name="Settlements")
        places = []
        for each in hex_map.settlements:
            centre, *buildings = pixels.centres(*np.array(each.built_on).T)
            element = add(
                group,
                "settlement",
                centre,
                each.name,
                radius=("int", each.radius),
                color=("color", "#ff" + each.color[1:]),
            )
            add_element(element, "point")
            places += [(place, element.get("id")) for place in buildings]
        for place, owner in places:
            add_element(add(group, "building", place, settlement=("object", owner)), "point")
    if hex_map.blocked.any() or hex_map.roads.any():
        group = add_element(root, "objectgroup", id=3, name="Movement")
        for centre in pixels.centres(cells.q[hex_map.blocked], cells.r[hex_map.blocked]):
            add_element(add(group, "blocked", centre), "point")
        side, cell = np.nonzero(hex_map.roads >> np.arange(3)[:, None] & 1)
        q = cells.q[cell]
        r = cells.r[cell]
        dq, dr = DIRECTIONS[side].T
        for start, end in zip(pixels.centres(q, r), pixels.centres(q + dq, r + dr), strict=True):
            points = f"0,0 {end[0] - start[0]:.9g},{end[1] - start[1]:.9g}"
            add_element(add(group, "road", start), "polyline", points=points)
    root.set("nextobjectid", str(next(numbers)))


def with_objects(layers: LayeredMap, root: Element, numbering: NorthFirst) -> tuple[LayeredMap, int]:
    """Return the map with what the objects of our classes say, and how many of them found no place on it."""
    by_class: dict[str, list[Element]] = {"settlement": [], "building": [], "blocked": [], "road": []}
    for each in (each for group in _object_groups(root) for each in group.findall("object")):
        by_class.get((each.get("type") or each.get("class") or "").strip().lower(), []).append(each)
    if not any(by_class.values()):
        return layers, 0
    width, height = (whole_at(root, name, 1, MAX_PIXELS) for name in ("tilewidth", "tileheight"))
    if _is_before_tiled_1_10(root):  # which rounded both sizes down before it took off the side
        width -= width % 2
        height -= height % 2
    sizes = (width, height) if numbering.layout.pointy else (height, width)
    pixels = _Pixels(numbering, *sizes, whole_at(root, "hexsidelength", 0, MAX_PIXELS, 0))
    cells = layers.generated.cells

    def cells_of(kind: str) -> Ints:
        return cells.index_of(*pixels.cells_at(np.array([_place(each) for each in by_class[kind]]).reshape(-1, 2)))

    blocked = cells_of("blocked")
    layers = brushes.block(layers, blocked[blocked != NO_CELL])
    left_out = np.count_nonzero(blocked == NO_CELL)

    steps = [step for each in by_class["road"] for step in _steps(each)]
    start, end = layers.generated.grid.index_of(*pixels.cells_at(np.array(steps).reshape(-1, 2))).reshape(-1, 2).T
    joins = (start != NO_CELL) & (end != NO_CELL) & (layers.generated.grid.neighbours[:, start] == end).any(axis=0)
    layers = brushes.link(layers, start[joins], end[joins], "roads")
    left_out += np.count_nonzero(~joins)

    if len(by_class["settlement"]) > MAX_SETTLEMENTS:
        raise TerrainError(f"it has over {MAX_SETTLEMENTS:,} settlements.")
    settlements = dict[str, Settlement]()
    taken = {NO_CELL}
    for kind in ("settlement", "building"):
        for element, index in zip(by_class[kind], cells_of(kind).tolist(), strict=True):
            cell = cells.listed(np.array([index]))[0]
            owner = _owner(element)
            if index in taken or (kind == "building" and owner not in settlements):
                left_out += 1
            elif kind == "building":
                settlements[owner] = replace(settlements[owner], buildings=(*settlements[owner].buildings, cell))
            else:
                number = element.get("id", "")
                settlements[f"at {index}" if number in settlements else number] = _settlement(
                    element, cell, settlements
                )
            taken.add(index)
    check_settlements(list(settlements.values()), cells)
    return layers.with_settlements(tuple(settlements.values())), int(left_out)


def _is_before_tiled_1_10(root: Element) -> bool:
    version = root.get("tiledversion") or root.get("version", "")
    return bool(re.fullmatch(r"1(\.\d(\..*)?)?", version))


def _object_groups(root: Element) -> Iterator[Element]:
    """Return the object layers, without those in a tileset, which are its tiles' collision shapes."""
    return (group for layer in root if layer.tag != "tileset" for group in layer.iter("objectgroup"))


def _pair(texts: list[str], element: Element) -> tuple[float, float]:
    with suppress(ValueError):
        x, y = map(float, texts)
        if math.hypot(x, y) < MAX_PIXELS:
            return x, y
    raise TerrainError(f"its object {element.get('id', '')} has no valid position.")


def _place(element: Element) -> tuple[float, float]:
    """Return the middle of a shape, or the point itself. A tile's position is its lower left corner."""
    x, y = _pair([element.get("x", "0"), element.get("y", "0")], element)
    width, height = _pair([element.get("width", "0"), element.get("height", "0")], element)
    return x + width / 2, y + (-height if "gid" in element.attrib else height) / 2


def _steps(road: Element) -> list[tuple[Floats, Floats]]:
    points = [each for line in road.findall("polyline") for each in line.get("points", "").split()]
    return list(pairwise(np.add(_place(road), _pair(each.split(","), road)) for each in points))


def _owner(building: Element) -> str:
    return next((each.get("value", "") for each in building.findall("properties/property[@name='settlement']")), "")


def _settlement(element: Element, cell: Cell, others: dict[str, Settlement]) -> Settlement:
    values = known_properties(element, {name: SETTLEMENT_SPECS[name] for name in ("radius", "color")})
    if name := element.get("name"):
        values["name"] = name
    return next_settlement(list(others.values()), cell).changed(values)
