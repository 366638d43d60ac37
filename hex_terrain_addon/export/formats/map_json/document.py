"""Map JSON: the saved map, and what a game loads. docs/map-json.md describes it."""

import base64
import sys
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints
from ....base.errors import TerrainError
from ....base.limits import MAX_CELLS, MAX_COORDINATE, MAX_LENGTH
from ....grid.cells import Cells
from ....grid.coordinates import axial_to_offset
from ....grid.layout import Bounds, Layout
from ....map.edits import Edits, LayeredMap
from ....map.hex_map import Beyond, HexMap, Relief, as_shown
from ....map.own_fields import OwnFields, unknown_in, with_own
from ....map.rules import RULE_SPECS, Rules
from ....scenery.instances import Pieces
from ....settings.export_options import EXPORT_SPECS
from ....settings.spec import Spec
from ....settings.targets import DEFAULT_TARGET, TARGETS
from ....settings.terrain_settings import CELL_SETTINGS, MESH_SETTINGS, SPECS, Settings
from ...targets.spaces import world_of
from ...targets.tile_maps import tile_map
from ..json_fields import (
    FARTHEST,
    TEXT,
    fields_at,
    length_of,
    number,
    numbers_at,
    object_at,
    reading_json,
    spelled,
    spelled_arrays,
    whole_numbers_at,
    write_json,
)
from ..play_data import PLAY, play_data
from .about import ABOUT, LATER_FIELDS, PLACE_ARRAYS, Split, parse_placed, spelled_about, split
from .edits import cell_keys, edit_entries, edited_cell_arrays, parse_layers
from .game import edge_entries, game_entries, parse_game
from .migration import migrated
from .pieces import piece_entries
from .place import place_arrays, place_entry, with_place
from .recipe import RECIPE, parse_recipe, recipe_of
from .types import MAP_FORMAT, MAP_VERSION, parse_types, spelled_types
from .unrounded import UNROUNDED, spelled_unrounded, unrounded
from .waters import water_arrays, with_waters

Value = TypeVar("Value")

_LAYOUT_FIELDS = {
    **{name: SPECS[name] for name in ("orientation", "offset", "stretch_x", "stretch_y")},
    "cell_size": number(1e-12, 1000 * MAX_LENGTH),
    "origin_x": number(),
    "origin_y": number(),
}
_OBJECT_FIELDS: dict[str, Collection[str]] = {
    "layout": _LAYOUT_FIELDS,
    "mesh": MESH_SETTINGS,
    "rules": RULE_SPECS,
    "frame": Bounds._fields,
    RECIPE: CELL_SETTINGS,
}
_TOP_FIELDS = (
    *("format", "version", "target", "layout", "transform", "sea_level", "mesh", "rules", "tile_map", "full_height"),
    *("frame", "terrains", "cells", "settlements", "edits", "beyond", "relief"),
)
_CELL_FIELDS = (
    *("q", "r", "col", "row", "x", "y", "z", "terrain", "depth", "tile_x", "tile_y"),
    *("river", "river_width", "water_level", "settlement", "value", "surface"),
)


class MeasuredSurface(NamedTuple):
    file: str  # the name of the mesh file that was measured
    heights: Floats  # at each cell's centre, along the target's up axis; not finite where the mesh has a hole


@dataclass(frozen=True, eq=False)
class SavedMap:
    layers: LayeredMap
    settings: Settings
    transform: Floats  # (4, 4), from the terrain's own space to Blender's world
    target: str = DEFAULT_TARGET
    has_recipe: bool = False  # whether `settings` say how the cells were made, and not only how they are shown
    own_fields: OwnFields = field(default_factory=OwnFields)
    sea_height: float | None = None  # the one that the export was told
    surface: MeasuredSurface | None = None
    pieces: Pieces | None = None
    placed: Edits | None = None  # what was generated among the edits; a file from before release 0.8 does not say

    @cached_property
    def hex_map(self) -> HexMap:
        """The map with the heights that the mesh has."""
        return as_shown(self.layers.edited, self.settings)

    @property
    def ground(self) -> HexMap:
        """The map with the heights that `cells.z` gives. Some targets' ground has the water as part of it."""
        is_flooded = TARGETS[self.target].is_one_surface and self.settings.water
        return self.hex_map.flooded() if is_flooded else self.hex_map

    @property
    def own_field_names(self) -> set[str]:
        own = self.own_fields
        hex_map = self.hex_map
        texts = [kind.own_fields for kind in hex_map.types] + [each.own_fields for each in hex_map.settlements]
        inner = (*own.within.values(), *(with_own({}, text) for text in texts))
        has_markers = len(hex_map.markers) > len(hex_map.settlements)
        names = set(own.top).union(own.cells, *inner)
        if has_markers:
            names.add("markers")
        names |= {each.name for each in hex_map.game.layers}
        return names


def write_map(saved: SavedMap, path: Path) -> None:
    target = TARGETS[saved.target]
    transform = world_of(target) @ saved.transform
    tile_arrays, tile_settings = tile_map(saved.hex_map, target, saved.transform)
    arrays = _cell_arrays(saved, transform, tile_arrays)
    own = saved.own_fields

    entries = {name: spelled(value) for name, value in _header(saved, transform, tile_settings).items()}
    entries["terrains"] = spelled_types(saved.hex_map.types)
    entries |= game_entries(saved.hex_map.game, saved.hex_map.types) | edge_entries(saved.hex_map)
    entries["cells"] = spelled_arrays(_with_users_fields(arrays, own.cells))
    entries |= edit_entries(saved.layers)
    entries |= _entries_for_games(saved, transform)
    entries |= _entries_for_rebuilding(saved)
    written = [*entries, *(f"cells.{name}" for name in arrays)]
    entries[ABOUT] = spelled_about(written, own.top, saved.layers, saved.placed)
    write_json(_with_users_fields(entries, {name: spelled(value) for name, value in own.top.items()}), path)


def _header(saved: SavedMap, transform: Floats, tile_settings: object) -> dict[str, object]:
    """Return the fields that describe the map as a whole, with what the user has added within them."""
    hex_map = saved.hex_map
    header: dict[str, object] = {
        "format": MAP_FORMAT,
        "version": MAP_VERSION,
        "target": saved.target,
        "layout": asdict(hex_map.layout),
        "transform": (transform + 0.0).ravel().tolist(),
        "sea_level": hex_map.sea_level,
        "mesh": {name: value for name in MESH_SETTINGS if (value := getattr(saved.settings, name)) is not None},
        "rules": {name: value for name, value in asdict(hex_map.rules).items() if value is not None},
        "tile_map": tile_settings,
    }
    if hex_map.full_height is not None:
        header["full_height"] = hex_map.full_height
    if hex_map.frame is not None:
        header["frame"] = hex_map.frame._asdict()
    header |= place_entry(hex_map)
    if saved.surface is not None:
        header["surface_of"] = saved.surface.file
    if saved.sea_height is not None and TARGETS[saved.target].sea_height is not None:
        header["sea_height"] = saved.sea_height
    if saved.has_recipe:
        header[RECIPE] = recipe_of(saved.settings)
    within = saved.own_fields.within
    return header | {name: fields | object_at(header[name], name) for name, fields in within.items() if name in header}


def _cell_arrays(saved: SavedMap, transform: Floats, tile_arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """Return each array (N,) of `cells`."""
    hex_map = saved.hex_map
    cells = hex_map.cells
    up_axis = TARGETS[saved.target].up_axis
    ground = saved.ground.height
    x, y, z = _positions(hex_map, ground, transform, up_axis)
    col, row = axial_to_offset(cells.q, cells.r, hex_map.layout.orientation, hex_map.layout.offset)
    arrays = {"q": cells.q, "r": cells.r, "col": col, "row": row, "x": x, "y": y, "z": z, "terrain": hex_map.terrain}
    depth = ground.astype(np.float64) - hex_map.height
    if depth.any():
        arrays["depth"] = depth
    if saved.surface is not None:
        heights = np.where(np.isfinite(saved.surface.heights), saved.surface.heights, (x, y, z)[up_axis])
        arrays["surface"] = heights.astype(np.float32) + np.float32(0)  # which turns -0 into 0
    arrays["value"] = hex_map.worth
    return arrays | dict(tile_arrays) | water_arrays(hex_map) | edited_cell_arrays(hex_map) | place_arrays(hex_map)


def _entries_for_games(saved: SavedMap, transform: Floats) -> dict[str, str]:
    target = TARGETS[saved.target]
    entries = {} if saved.pieces is None else piece_entries(saved.pieces, saved.transform, target)
    if target.reads_steps:
        entries[PLAY] = spelled_arrays(play_data(saved.hex_map, transform, target.up_axis))
    return entries


def _entries_for_rebuilding(saved: SavedMap) -> dict[str, str]:
    """Return what gives the same mesh when the map is read again. Games have no use for it."""
    entries = {}
    beyond = saved.hex_map.beyond
    if beyond:
        entries["beyond"] = spelled_arrays({"q": beyond.cells.q, "r": beyond.cells.r, "height": beyond.height})
    unstepped = saved.layers.edited
    step = saved.settings.in_style("height_step")
    if step:
        entries[UNROUNDED] = spelled_unrounded(unstepped, step)
    if unstepped.relief is not None:
        entries["relief"] = spelled(_relief_entry(unstepped.relief))
    return entries


def _with_users_fields(ours: Mapping[str, Value], theirs: Mapping[str, Value]) -> dict[str, Value]:
    """Merge a user's fields with ours. One whose name we have since taken is kept as NAME_own."""
    return dict(ours) | {f"{name}_own" if name in ours else name: value for name, value in theirs.items()}


def _feet(layout: Layout, cells: Cells, transform: Floats) -> Floats:
    """Return (3, N): where the cells would lie at height 0."""
    return transform[:3, [0, 1, 3]] @ np.stack((*layout.to_world(cells.q, cells.r), np.ones(len(cells))))


def _height_axis(transform: Floats, up_axis: int) -> int:
    """Return the axis that heights are read from: the world's up, unless the terrain is turned on its side."""
    up = np.abs(transform[:3, 2])
    return int(up.argmax()) if up[up_axis] < 0.1 * up.max() else up_axis


def _positions(hex_map: HexMap, height: Floats, transform: Floats, up_axis: int) -> list[Floats]:
    """Return the cells' x, y and z in float32. An axis that would lose heights, and move a coast, stays float64."""
    feet = _feet(hex_map.layout, hex_map.cells, transform)
    up = transform[:3, 2]
    axis = _height_axis(transform, up_axis)
    exact = feet + up[:, None] * height + 0.0
    positions = list(exact.astype(np.float32))
    if (up[axis], feet[axis].any()) != (1, False):
        positions[axis] = exact[axis]
    return positions


def _relief_entry(relief: Relief) -> dict[str, object]:
    rows, columns = relief.heights.shape
    data = base64.b64encode(relief.heights.astype("<f4").tobytes()).decode()
    return {"columns": columns, "rows": rows, **relief.bounds._asdict(), "heights": data}


def read_map(path: Path) -> SavedMap:
    with reading_json(path, {MAP_FORMAT: MAP_VERSION}, "map") as document:
        return _parse(split(migrated(document)), path.absolute().parent)


def _parse(parts: Split, folder: Path) -> SavedMap:
    document = parts.ours
    target = EXPORT_SPECS["target"].check("target", document.get("target", DEFAULT_TARGET))
    world = world_of(TARGETS[target])
    up_axis = TARGETS[target].up_axis
    layout = Layout(**fields_at(document.get("layout"), "layout", _LAYOUT_FIELDS))
    types = parse_types(document.get("terrains"))
    transform = numbers_at(document.get("transform", world.ravel().tolist()), "transform", 16).reshape(4, 4)
    arrays = object_at(document.get("cells"), "cells")
    cells, terrain = _parse_cells(arrays, len(types))
    height = _parse_heights(arrays, _feet(layout, cells, transform), transform, up_axis)
    sea_level = number().check("sea_level", document.get("sea_level", float(height.min()) - 1))
    relief = _parse_relief(document["relief"]) if document.get("relief") is not None else None
    rules = Rules(**fields_at(document.get("rules", {}), "rules", RULE_SPECS))
    mesh = fields_at(document.get("mesh", {}), "mesh", {name: SPECS[name] for name in MESH_SETTINGS})
    recipe = parse_recipe(document[RECIPE], folder) if RECIPE in document else {}
    settings = Settings().changed(recipe | mesh | {"orientation": layout.orientation, "offset": layout.offset})
    full_height = Spec(float, None, "", "", "", low=0, high=FARTHEST).check("full_height", document.get("full_height"))
    frame = _parse_bounds(document["frame"], "frame") if document.get("frame") is not None else None
    beyond = _parse_beyond(document["beyond"]) if document.get("beyond") is not None else None
    hex_map = HexMap(layout, cells, height, terrain, types, sea_level, relief, rules, full_height, frame, beyond)
    game = replace(parse_game(document, types, strict=False), is_seamless=settings.wrap)
    hex_map = with_place(document, with_waters(arrays, replace(hex_map, game=game)))
    if UNROUNDED in document:
        hex_map = unrounded(hex_map, object_at(document[UNROUNDED], UNROUNDED))
    layers = parse_layers(document, hex_map)
    surface = None
    if "surface_of" in document and "surface" in arrays:
        heights = numbers_at(arrays["surface"], "cells.surface", length_of(arrays["surface"]))
        surface = MeasuredSurface(str(document["surface_of"]), heights)
    return SavedMap(
        layers,
        settings,
        np.linalg.solve(world, transform),
        target,
        has_recipe=bool(recipe),
        own_fields=_own_fields(parts, hex_map),
        sea_height=EXPORT_SPECS["sea_height"].check("sea_height", document.get("sea_height")),
        surface=surface,
        placed=parse_placed(document, layers),
    )


def _own_fields(parts: Split, hex_map: HexMap) -> OwnFields:
    document = parts.ours
    top = unknown_in(document, (*_TOP_FIELDS, *LATER_FIELDS, ABOUT))
    arrays = unknown_in(document["cells"], (*_CELL_FIELDS, *PLACE_ARRAYS, *cell_keys(hex_map)))
    within = {name: own for name, ours in _OBJECT_FIELDS.items() if (own := unknown_in(document.get(name), ours))}
    return OwnFields(top | parts.own_fields, arrays | parts.own_arrays, within)


def _parse_coordinates(arrays: dict[str, object], name: str) -> Cells:
    count = length_of(arrays.get("q"))
    if not 0 < count <= MAX_CELLS:
        raise TerrainError(f"{name}.q must list 1 to {MAX_CELLS:,} cells.")
    return Cells(
        *(whole_numbers_at(arrays.get(n), f"{name}.{n}", count, -MAX_COORDINATE, MAX_COORDINATE) for n in "qr")
    )


def _parse_beyond(entry: object) -> Beyond:
    arrays = object_at(entry, "beyond")
    cells = _parse_coordinates(arrays, "beyond")
    return Beyond(cells, numbers_at(arrays.get("height"), "beyond.height", len(cells)).astype(np.float32))


def _parse_cells(arrays: dict[str, object], type_count: int) -> tuple[Cells, Ints]:
    cells = _parse_coordinates(arrays, "cells")
    q = cells.q
    r = cells.r
    count = len(cells)
    twice = np.flatnonzero(cells.index_of(q, r) != np.arange(count))
    if len(twice):
        raise TerrainError(f"cell ({q[twice[0]]}, {r[twice[0]]}) is listed twice.")
    return cells, whole_numbers_at(arrays.get("terrain"), "cells.terrain", count, 0, type_count - 1)


def _parse_heights(arrays: dict[str, object], feet: Floats, transform: Floats, up_axis: int) -> Floats:
    """Return how far each cell's world position lies along the terrain's own up axis."""
    up = transform[:3, 2]
    axis = _height_axis(transform, up_axis)
    count = feet.shape[1]
    along = numbers_at(arrays.get("xyz"[axis]), f"cells.{'xyz'[axis]}", count)
    if (np.abs(along - feet[axis]) >= 10 * FARTHEST * abs(up[axis])).any():
        raise TerrainError("transform flattens the terrain, so its heights are lost.")
    height = ((along - feet[axis]) / up[axis]).astype(np.float32)
    if arrays.get("depth") is None:
        return height
    return (height - numbers_at(arrays["depth"], "cells.depth", count)).astype(np.float32)


def _parse_bounds(entry: object, name: str) -> Bounds:
    bounds = Bounds(**fields_at(entry, name, dict.fromkeys(Bounds._fields, number()), required=True))
    if min(bounds.width, bounds.depth) <= 0:
        raise TerrainError(f"{name} covers no area.")
    return bounds


def _parse_relief(entry: object) -> Relief:
    size = number(2, sys.maxsize, int)
    specs = {"columns": size, "rows": size, "heights": TEXT}
    columns, rows, text = fields_at(entry, "relief", specs, required=True).values()
    try:
        heights = np.frombuffer(base64.b64decode(text), "<f4").reshape(rows, columns)
    except ValueError as error:
        raise TerrainError(f"relief.heights is not {columns} by {rows} floats in base64.") from error
    if not np.isfinite(heights).all():
        raise TerrainError("relief holds a height that is not a number.")
    return Relief(heights, _parse_bounds(entry, "relief"))
