"""Baking the ground and the water's surface, as they look from above. Pictures are as in `baking.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import cast

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import TEXTURES, Progress, Steps
from ..base.threads import in_threads, meanwhile
from ..grid.cells import NO_CELL
from ..grid.chance import chance
from ..grid.layout import Bounds
from ..grid.regions import is_beside
from ..heightmaps.sampling import resized
from ..map.hex_map import HexMap
from ..meshing.look.blends import donors, side_bits
from ..meshing.look.coasts import AT_WALLS, OVER_LAND, shallows_and_shores
from ..meshing.look.depths import DRY, WaterDepths
from ..meshing.look.formulas import (
    DIALS,
    WATER_OUTLINE,
    CellPoint,
    Constant,
    GroundPoint,
    Water,
    ground_color,
    inset_of,
    outlined,
    side_distance,
    water_color,
)
from ..meshing.look.pixels import Pixels, as_rgba, by_type, constant, noise
from ..meshing.mesher import mesher_for
from ..meshing.styles.smooth.heights import between_corners, spread_to_corners
from ..meshing.uvs import grid_centres
from ..settings.mesh_stages import MeshSettings
from .pixel_blocks import CellRuns, Columns
from .pixel_cells import cells_under, index_or_beside

Dials = Mapping[str, Constant]
_RELIEF_STEP = 0.11  # in cell sizes: heights change too gently to need working out at every pixel
_SIDE_SAMPLES = 96
_FAR = 3.0  # the distance to a cell's set sides, if it has none
# Pixels are baked in blocks of one zone, in each of which much of the look drops out.
_INLAND, _SHORE, _OPEN_WATER = range(3)


@cache
def _side_distances() -> Floats:
    """Return a flat table, by the sides' bits and then by row and column of a cell."""
    along = ((np.arange(_SIDE_SAMPLES) + 0.5) * (2 / _SIDE_SAMPLES) - 1).astype(np.float32)
    x, y = (Pixels(each.reshape(1, -1)) for each in np.meshgrid(along, along))
    bits = np.arange(64)[:, None]
    return side_distance(x, y, lambda side: Pixels((1 - (bits >> side & 1)).astype(np.float32))).array.ravel()


@dataclass(frozen=True, eq=False)
class _Block:
    """Some columns of a few rows of pixels. `x` and `y` are measured from their cells' centres."""

    rows: slice
    columns: Columns
    runs: CellRuns
    place: CellPoint[Pixels]
    x: Pixels
    y: Pixels
    inset: Pixels

    def cut_from(self, picture: Floats | None) -> Pixels:
        return constant(0) if picture is None else Pixels.of(self.columns.cut_from(picture[self.rows]))

    def by_type(self, values: Sequence[Constant], kind: Ints) -> Pixels:
        """Take a value for each type, and the (N,) types of the map's cells."""
        return self.runs.spread(by_type(values, kind[self.runs.cell][None]))

    def distance_to(self, of_cells: Ints) -> Pixels:
        """Return how far each pixel is from the sides that are set in its cell's (N,) bits."""
        bits = of_cells[self.runs.cell]
        if not bits.any():
            return constant(_FAR)
        column, row = (((each.array + 1) * (_SIDE_SAMPLES / 2 - 1e-3)).astype(np.int32) for each in (self.x, self.y))
        place = self.runs.repeated(bits * _SIDE_SAMPLES**2) + row * _SIDE_SAMPLES + column
        return Pixels(_side_distances()[place.astype(np.intp)])


@dataclass(frozen=True, eq=False)
class _Relief:
    """float32 pictures, or None for one that is not needed."""

    z: Floats | None
    steepness: Floats | None
    shallowness: Floats | None


class FromAbove:
    """`dials` are those of each type's material, and `deep` is the colour of deep water. Its arrays are (N,)."""

    def __init__(self, hex_map: HexMap, settings: MeshSettings, dials: Sequence[Dials], deep: Constant) -> None:
        self._map = hex_map
        self._settings = settings
        self._dials = dials
        self._deep = deep
        style = settings.mesh_style
        mesher = mesher_for(hex_map, settings)
        self._tiles = mesher.tiles
        self._surface = mesher.surface()
        self._centres = grid_centres(hex_map.layout, hex_map.cells)
        self._luck = chance(hex_map.cells.q, hex_map.cells.r).astype(np.float32)
        self._zone = _zones(hex_map)

        donor, sides = donors(hex_map)
        self._blends = style.blends and not settings.gap
        self._donor = donor.astype(np.intp)
        self._blend_bits = side_bits(sides, hex_map.layout)

        self._has_shores = settings.water and bool(hex_map.is_wet.any()) and style.blends and not settings.solid
        self._is_wet = hex_map.is_wet
        self._waters = WaterDepths(hex_map)
        every = np.arange(len(hex_map.cells))
        shallowness, _, shores = shallows_and_shores(hex_map, every, 0 if style.blends else AT_WALLS)
        self._shallowness = spread_to_corners(hex_map.cells, shallowness)
        self._is_uneven = (self._shallowness != shallowness).any(axis=0)
        self._land_bits = shores.astype(np.int32) & OVER_LAND - 1
        self._is_at_walls = shores & AT_WALLS > 0
        self._is_open = shores & OVER_LAND == 0

    def pictures(self, box: Bounds, shape: tuple[int, int], *, water: bool) -> Steps[tuple[Ints, Ints | None]]:
        """Return pictures of the ground, and if asked for, of the water's surface with its alpha."""
        layout = self._map.layout
        relief = self._relief(box, shape, water=water)
        # An outline thinner than a pixel would break up, so it is drawn wider and fainter.
        thinnest = 1.3 * box.width / shape[1] / (layout.cell_size * layout.stretch_x)
        with_outline = partial(_with_outline, thinnest=thinnest, shows=self._settings.outlines)
        dials = [with_outline(each) for each in self._dials]
        width = cast(float, DIALS["Outline Width"].default)
        water_dials = with_outline({"Outline Width": width, "Outline Strength": WATER_OUTLINE})
        ground = np.empty((*shape, 3), np.uint8)
        surface = np.empty(shape, "<u4") if water else None
        hidden_water = self._hidden_water()

        def bake(strip: tuple[slice, Floats, Floats]) -> None:
            rows, x, y = strip
            colors = np.empty(x.shape, "<u4")
            for zone, block in self._blocks(rows, x, y):
                block.columns.paste_into(colors, self._ground(block, relief, dials))
                if surface is not None:
                    shown = hidden_water if zone == _INLAND else self._water(block, relief, water_dials)
                    block.columns.paste_into(surface[rows], shown)
            for channel in range(3):
                ground[rows, :, channel] = colors.view(np.uint8)[:, channel::4]

        with meanwhile(bake, box.pixel_centres(*shape)) as strips:
            for number, strip in enumerate(strips):
                yield Progress(TEXTURES, number / len(strips))
                strip.result()
        return ground, None if surface is None else surface.view(np.uint8).reshape(*shape, 4)

    def _cells_under(self, x: Floats, y: Floats) -> Ints:
        return cells_under(self._map.layout, partial(index_or_beside, self._map.cells), x, y)

    def _blocks(self, rows: slice, x: Floats, y: Floats) -> list[tuple[int, _Block]]:
        """Split a strip of pixels by zone. A column that has several counts as shore."""
        layout = self._map.layout
        x, y = self._tiles.straightened(x, y) if self._tiles.irregularity else (x[:1], y[:, :1])
        cell = self._cells_under(x, y)
        zones = self._zone[cell]
        zone_of_column = np.where((zones == zones[0]).all(axis=0), zones[0], _SHORE)
        x = ((x - layout.origin_x) / (layout.cell_size * layout.stretch_x)).astype(np.float32)
        y = ((y - layout.origin_y) / (layout.cell_size * layout.stretch_y)).astype(np.float32)

        blocks = []
        for zone in np.unique(zone_of_column).tolist():
            columns = Columns.where(zone_of_column == zone)
            runs = CellRuns.of(columns.cut_from(cell))
            place = [columns.cut_from(each) for each in (x, y)]
            grid_x, grid_y = place if layout.pointy else place[::-1]
            local_x = Pixels((grid_x - runs.pixels(self._centres[0]).array).clip(-1, 1))
            local_y = Pixels((grid_y - runs.pixels(self._centres[1]).array).clip(-1, 1))
            point = CellPoint(Pixels(grid_x), Pixels(grid_y), noise)
            blocks.append((zone, _Block(rows, columns, runs, point, local_x, local_y, inset_of(local_x, local_y))))
        return blocks

    def _ground(self, block: _Block, relief: _Relief, dials: Sequence[Dials]) -> Ints:
        z = block.cut_from(relief.z)
        blend_color = constant(0)
        blend_distance = constant(_FAR)
        if self._blends:
            blend_color = block.by_type([each["Color"] for each in dials], self._donor)
            blend_distance = block.distance_to(self._blend_bits)
        point = GroundPoint(
            block.place,
            height=z,
            steepness=block.cut_from(relief.steepness),
            depth=self._depths(block, z) if self._has_shores else constant(-DRY),
            is_wet=block.runs.pixels(self._is_wet) if self._has_shores else constant(0),
            inset=block.inset,
            chance=block.runs.pixels(self._luck),
            blend_color=blend_color,
            blend_distance=blend_distance,
        )
        own_dials = {name: block.by_type([each[name] for each in dials], self._map.terrain) for name in DIALS}
        return as_rgba(ground_color(point, own_dials))

    def _depths(self, block: _Block, z: Pixels) -> Pixels:
        cell = block.runs.cell
        owner = block.runs.repeated(np.where(self._waters.is_shore[cell] | self._waters.is_lake[cell], cell, NO_CELL))
        x, y, height = (np.broadcast_to(each.array, owner.shape).ravel() for each in (block.place.x, block.place.y, z))
        return Pixels.of(self._waters.depths(owner.ravel(), np.array((x, y)), height).reshape(owner.shape))

    def _water(self, block: _Block, relief: _Relief, dials: Dials) -> Ints:
        water = Water(
            block.place,
            shallowness=block.cut_from(relief.shallowness),
            from_land=block.distance_to(self._land_bits),
            at_walls=block.runs.pixels(self._is_at_walls),
            is_open=block.runs.pixels(self._is_open),
        )
        color, alpha = water_color(water, constant(self._deep))
        width = constant(dials["Outline Width"])
        strength = constant(dials["Outline Strength"])
        return as_rgba(outlined(color, block.inset, width, strength), alpha)

    def _hidden_water(self) -> Ints:
        """Return the colour of calm shallows. It fills the water's picture inland, where no face shows it."""
        calm = CellPoint(constant(0), constant(0), lambda x, y, octaves: constant(0.25))
        water = Water(calm, constant(1), constant(_FAR), at_walls=constant(0), is_open=constant(0))
        return as_rgba(*water_color(water, constant(self._deep)))

    def _relief(self, box: Bounds, shape: tuple[int, int], *, water: bool) -> _Relief:
        hex_map = self._map
        layout = self._map.layout
        is_curved = self._settings.mesh_style.has_relief
        needs_heights = is_curved or self._has_shores
        step = _RELIEF_STEP * layout.cell_size * min(layout.stretch_x, layout.stretch_y)
        rows, columns = np.clip((box.depth / step, box.width / step), 2, np.maximum(np.divide(shape, 2), 2)).astype(int)
        z, shallowness = np.zeros((2, rows, columns), np.float32)

        def measure(strip: tuple[slice, Floats, Floats]) -> None:
            batch, x, y = strip
            cell = self._cells_under(x[:1], y[:, :1])
            if needs_heights:
                z[batch] = self._surface.heights_at(x, y, hex_map.height[cell], under_water=True)
            if water:
                shallowness[batch] = self._shallowness[6][cell]
                uneven = self._is_uneven[cell]
                between = between_corners(hex_map, self._shallowness, cell[uneven], x[uneven], y[uneven])
                shallowness[batch][uneven] = between.clip(0, 1)

        in_threads(measure, box.pixel_centres(rows, columns))
        steepness = None
        if is_curved:
            north, east = np.gradient(z, np.float32(box.depth / rows), np.float32(box.width / columns))
            steepness = 1 - 1 / np.sqrt(1 + north**2 + east**2)
        small = z if needs_heights else None, steepness, shallowness if water else None
        return _Relief(*in_threads(lambda each: None if each is None else resized(each, shape), small))


def _zones(hex_map: HexMap) -> Ints:
    """Return (N,). The water may reach over a dry cell beside it, and filtering reaches a little further."""
    is_wet = hex_map.is_wet
    is_wet_beside = hex_map.heights_beside(np.arange(len(is_wet))) <= hex_map.water_levels_beside
    is_near_water = is_wet | is_wet_beside.any(axis=0)
    is_near_water |= is_beside(hex_map.ground_grid.neighbours, is_near_water)
    is_open = is_wet & is_wet_beside.all(axis=0)
    return np.where(is_open, _OPEN_WATER, np.where(is_near_water, _SHORE, _INLAND)).astype(np.int8)


def _with_outline(dials: Dials, thinnest: float, *, shows: bool) -> dict[str, Constant]:
    own, strength = (cast(float, dials[name]) for name in ("Outline Width", "Outline Strength"))
    width = max(own, thinnest)
    return {**dials, "Outline Width": width, "Outline Strength": shows * strength * own / width}
