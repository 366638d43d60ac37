"""The look as pictures for standard materials. They are uint8 in sRGB, with row 0 at the bottom or in the south."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import cast

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import TEXTURES, Progress, Steps
from ..base.threads import CORES, in_threads
from ..grid.cells import NO_CELL
from ..grid.chance import chance
from ..grid.coordinates import DIRECTIONS
from ..grid.layout import Bounds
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
    river_color,
    side_distance,
    water_color,
)
from ..meshing.look.pixels import Pixels, constant, noise, to_srgb
from ..meshing.mesher import mesher_for
from ..meshing.styles.smooth.heights import between_corners, spread_to_corners
from ..meshing.surface import Surface
from ..meshing.uvs import grid_centres
from ..settings.mesh_stages import MeshSettings

Dials = Mapping[str, Constant]
_RELIEF_STEP = 0.11  # in cell sizes: heights change too gently to need working out at every pixel
_SIDE_SAMPLES, _SHADES = 96, 4095
_RIVER_SIZE, _FALLS = 64, 0.5  # the steepness at the top of a river's picture


@cache
def _srgb_bytes() -> Ints:
    return np.rint(255 * to_srgb(np.linspace(0, 1, _SHADES + 1))).astype(np.uint8)


def _as_bytes(color: Pixels, alpha: Pixels | None, shape: tuple[int, ...]) -> Ints:
    result = np.empty((int(np.prod(shape)), 3 if alpha is None else 4), np.uint8)
    shades = np.broadcast_to((color.array * _SHADES + 0.5).clip(0, _SHADES), (3, len(result)))
    for channel, own in zip(result.T, shades, strict=False):
        channel[:] = _srgb_bytes()[own.astype(np.intp)]
    if alpha is not None:
        result[:, 3] = alpha.array * 255 + 0.5
    return result.reshape(*shape, -1)


@cache
def _side_distances() -> Floats:
    """Return a flat table, by the sides' bits and then by row and column of a cell."""
    bits, row, column = np.indices((64, _SIDE_SAMPLES, _SIDE_SAMPLES)).reshape(3, -1)
    x, y = (((each + 0.5) * (2 / _SIDE_SAMPLES) - 1).astype(np.float32) for each in (column, row))
    return side_distance(Pixels(x), Pixels(y), lambda side: Pixels((1 - (bits >> side & 1)).astype(np.float32))).array


def _by_type(values: Sequence[Constant], kind: Ints) -> Pixels:
    if len(set(values)) == 1:
        return constant(values[0])
    table, kind = np.array(values, np.float32), kind.astype(np.intp)
    return Pixels(table[kind] if table.ndim == 1 else np.array([channel[kind] for channel in table.T]))


@dataclass(frozen=True, eq=False)
class _Strip:
    """A few rows of pixels, flat. `x` and `y` are measured from their cells' centres."""

    cell: Ints
    place: CellPoint[Pixels]
    x: Pixels
    y: Pixels

    def distance_to(self, bits: Ints) -> Pixels:
        column, row = (((each.array + 1) * (_SIDE_SAMPLES / 2 - 1e-3)).astype(np.intp) for each in (self.x, self.y))
        return Pixels(_side_distances().take((bits * _SIDE_SAMPLES + row) * _SIDE_SAMPLES + column, mode="clip"))


class Baker:
    """`dials` are those of each type's material. `deep` and `river` are the colours of the water's materials."""

    def __init__(
        self, hex_map: HexMap, settings: MeshSettings, dials: Sequence[Dials], deep: Constant, river: Constant
    ) -> None:
        self._map, self._settings, self._dials, self._deep, self._river = hex_map, settings, dials, deep, river
        self._mesher, self._centres = mesher_for(hex_map, settings), grid_centres(hex_map.layout, hex_map.cells)
        self._has_water = settings.water and bool(hex_map.is_wet.any())
        self._has_shores = self._has_water and settings.mesh_style.blends and not settings.solid

    @cached_property
    def _surface(self) -> Surface:
        return self._mesher.surface()

    @cached_property
    def _waters(self) -> WaterDepths:
        return WaterDepths(self._map)

    @cached_property
    def _blends(self) -> tuple[Ints, Ints]:
        donor, sides = donors(self._map)
        return donor, side_bits(sides, self._map.layout) * (self._settings.mesh_style.blends and not self._settings.gap)

    @cached_property
    def _shallows(self) -> tuple[Floats, Ints]:
        flags = 0 if self._settings.mesh_style.blends else AT_WALLS
        own, _, shores = shallows_and_shores(self._map, np.arange(len(self._map.cells)), flags)
        return spread_to_corners(self._map.cells, own), shores

    def from_above(self, box: Bounds, shape: tuple[int, int], *, water: bool) -> Steps[tuple[Ints, Ints | None]]:
        """Return pictures of the ground, and if asked for, of the water's surface with its alpha."""
        hex_map, layout = self._map, self._map.layout
        ground, surface = np.empty((*shape, 3), np.uint8), np.empty((*shape, 4), np.uint8) if water else None
        z, steepness, shallowness = self._relief(box, shape, water=water)
        # An outline thinner than a pixel would break up, so it is drawn wider and fainter.
        thinnest = 1.3 * box.width / shape[1] / (layout.cell_size * layout.stretch_x)
        dials = [_with_outline(each, thinnest, shows=self._settings.outlines) for each in self._dials]
        water_dials: Dials = {
            "Outline Width": cast(float, DIALS["Outline Width"].default),
            "Outline Strength": WATER_OUTLINE,
        }
        water_dials = _with_outline(water_dials, thinnest, shows=self._settings.outlines)
        luck, is_wet = chance(hex_map.cells.q, hex_map.cells.r).astype(np.float32), hex_map.is_wet & self._has_shores
        colors = [each["Color"] for each in dials]

        def bake(rows: tuple[slice, Floats, Floats]) -> None:
            batch, x, y = rows
            strip = self._strip(x.ravel(), y.ravel())
            cell, inset = strip.cell, inset_of(strip.x, strip.y)
            point = GroundPoint(
                strip.place,
                height=Pixels(z[batch].ravel()),
                steepness=constant(0) if steepness is None else Pixels(steepness[batch].ravel()),
                depth=self._depths(strip, z[batch].ravel()),
                is_wet=Pixels(is_wet[cell].astype(np.float32)),
                inset=inset,
                chance=Pixels(luck[cell]),
                blend_color=_by_type(colors, self._blends[0][cell]),
                blend_distance=strip.distance_to(self._blends[1][cell]),
            )
            kind = hex_map.terrain[cell]
            own = {name: _by_type([each[name] for each in dials], kind) for name in DIALS}
            ground[batch] = _as_bytes(ground_color(point, own), None, x.shape)
            if surface is not None:
                color, alpha = water_color(self._water(strip, shallowness[batch].ravel()), constant(self._deep))
                color = outlined(color, inset, *map(constant, water_dials.values()))
                surface[batch] = _as_bytes(color, alpha, x.shape)

        strips = iter(box.pixel_centres(*shape))
        bake(next(strips))  # which fills the caches that the threads share
        while some := list(islice(strips, 4 * CORES)):
            yield Progress(TEXTURES, some[0][0].start / shape[0])
            in_threads(bake, some)
        return ground, surface

    def _strip(self, x: Floats, y: Floats) -> _Strip:
        layout = self._map.layout
        x, y = self._mesher.tiles.straightened(x, y)
        cell = self._cells_at(x, y)
        x = ((x - layout.origin_x) / (layout.cell_size * layout.stretch_x)).astype(np.float32)
        y = ((y - layout.origin_y) / (layout.cell_size * layout.stretch_y)).astype(np.float32)
        x, y = (x, y) if layout.pointy else (y, x)
        local = (
            Pixels(np.clip(each - centre[cell], -1, 1)) for each, centre in zip((x, y), self._centres, strict=True)
        )
        return _Strip(cell, CellPoint(Pixels(x), Pixels(y), noise), *local)

    def _cells_at(self, x: Floats, y: Floats) -> Ints:
        """Return each place's cell, or a nearby one off the map, since filtering reaches past the edge."""
        q, r = self._map.layout.to_cell(x, y)
        cell = self._map.cells.index_of(q, r).astype(np.intp)
        outside = np.flatnonzero(cell == NO_CELL)
        for dq, dr in DIRECTIONS.tolist():
            cell[outside] = self._map.cells.index_of(q[outside] + dq, r[outside] + dr)
            outside = outside[cell[outside] == NO_CELL]
        return cell

    def _relief(self, box: Bounds, shape: tuple[int, int], *, water: bool) -> tuple[Floats, Floats | None, Floats]:
        """Return pictures of the ground's height, of its steepness if it is curved, and of the water's shallowness."""
        hex_map, is_curved = self._map, self._settings.mesh_style.has_relief
        step = _RELIEF_STEP * hex_map.layout.cell_size * min(hex_map.layout.stretch_x, hex_map.layout.stretch_y)
        rows, columns = np.clip((box.depth / step, box.width / step), 2, np.maximum(np.divide(shape, 2), 2)).astype(int)
        z, shallowness = np.zeros((2, rows, columns), np.float32)

        def measure(strip: tuple[slice, Floats, Floats]) -> None:
            batch, x, y = strip
            cell = self._cells_at(x.ravel(), y.ravel()).reshape(x.shape)
            if is_curved or self._has_shores:
                z[batch] = self._surface.heights_at(x, y, hex_map.height[cell], under_water=True)
            if water:
                shallowness[batch] = between_corners(hex_map, self._shallows[0], cell, x, y).clip(0, 1)

        first, *others = box.pixel_centres(rows, columns)
        measure(first)  # which fills the caches that the threads share
        in_threads(measure, others)
        steepness = None
        if is_curved:
            north, east = np.gradient(z, np.float32(box.depth / rows), np.float32(box.width / columns))
            steepness = resized(1 - 1 / np.sqrt(1 + north**2 + east**2), shape)
        return resized(z, shape), steepness, resized(shallowness, shape) if water else shallowness

    def _depths(self, strip: _Strip, z: Floats) -> Pixels:
        if not self._has_shores:
            return constant(-DRY)
        owner = np.where(self._waters.is_shore[strip.cell] | self._waters.is_lake[strip.cell], strip.cell, NO_CELL)
        return Pixels(self._waters.depths(owner, np.array((strip.place.x.array, strip.place.y.array)), z))

    def _water(self, strip: _Strip, shallowness: Floats) -> Water[Pixels]:
        shores = self._shallows[1][strip.cell]
        at_walls, over_land = (Pixels(((shores & flag) > 0).astype(np.float32)) for flag in (AT_WALLS, OVER_LAND))
        return Water(
            strip.place, Pixels(shallowness), strip.distance_to(shores % OVER_LAND), at_walls, over_land * -1 + 1
        )

    @cached_property
    def _wall_heights(self) -> tuple[float, float]:
        margin = self._settings.base + 2 * self._map.layout.cell_size
        return min(float(self._map.height.min()), 0) - margin, float(self._map.top.max()) + margin

    @cached_property
    def cliffs(self) -> Ints:
        """Return a picture with a strip of wall for each type, side by side."""
        (low, high), types = self._wall_heights, len(self._dials)
        shape = int(np.clip(48 * (high - low), 64, 2048)), types * int(np.clip(2048 // types, 2, 32))
        up, along = (
            ((each.ravel() + 0.5) / size).astype(np.float32)
            for each, size in zip(np.indices(shape), shape, strict=True)
        )
        kind, nothing = (along * types).astype(np.intp), constant(0)
        point = GroundPoint(
            CellPoint(Pixels(along * types), constant(0.5), noise),
            Pixels(low + up * (high - low)),
            steepness=constant(1),
            depth=constant(-DRY),
            is_wet=nothing,
            inset=constant(1),
            chance=constant(0.5),
            blend_color=nothing,
            blend_distance=constant(3),
        )
        dials = {name: _by_type([each[name] for each in self._dials], kind) for name in DIALS}
        return _as_bytes(ground_color(point, dials), None, shape)

    def cliff_uvs(self, positions: Floats, kind: Ints) -> Floats:
        (low, high), (x, y, z) = self._wall_heights, positions.T
        sway = 0.3 * np.sin((0.9 * x + 0.55 * y) / self._map.layout.cell_size)
        return np.column_stack(((kind + 0.5 + sway) / len(self._dials), (z - low) / (high - low)))

    def river(self) -> Ints:
        """Return a river from bank to bank. It fades into a lake at the bottom, and falls at the top."""
        up, across = ((np.indices((_RIVER_SIZE,) * 2).reshape(2, -1) + 0.5) * (2 / _RIVER_SIZE) - 1).astype(np.float32)
        calm = CellPoint(constant(0), constant(0), lambda x, y, octaves: constant(0.025))
        gone, steepness = Pixels(np.maximum(-up, 0)), Pixels(np.maximum(up, 0) * _FALLS)
        return _as_bytes(*river_color(calm, Pixels(across), gone, steepness, constant(self._river)), (_RIVER_SIZE,) * 2)


def river_uvs(across: Floats, gone: Floats, steepness: Floats) -> Floats:
    return np.column_stack((across, np.where(gone > 0, -gone, np.minimum(steepness / _FALLS, 1)))) / 2 + 0.5


def _with_outline(dials: Dials, thinnest: float, *, shows: bool) -> dict[str, Constant]:
    own, strength = (cast(float, dials[name]) for name in ("Outline Width", "Outline Strength"))
    width = max(own, thinnest)
    return {**dials, "Outline Width": width, "Outline Strength": shows * strength * own / width}
