"""The usual rules for terrain types, and the measures of the land that they and a ruleset's go by."""

from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask, gather
from ...grid.chance import clumps
from ...grid.layout import Layout
from ...heightmaps.colored_maps import COVERS
from ...map.terrain_types import (
    ALL_TYPES,
    DEEP_WATER,
    FOREST,
    GRASS,
    JUNGLE,
    PLAINS,
    ROCK,
    SAND,
    SNOW,
    SWAMP,
    TUNDRA,
    WATER,
    index_of_type,
)
from ...map.waters import NO_LAKE, NO_RIVER
from ...settings.map_stages import POLE_TO_POLE, TypeSettings
from ...settings.terrain_settings import SPECS
from .. import height_graph
from ..graph_ground import ENDLESS_REACH
from ..land import Land
from .altitude_lines import UNKNOWN_LATITUDE, AltitudeLines
from .climate import FREEZING, Climate, biomes_of, from_rivers
from .own_types import nearness

# Shares of the way from the sea to the summit, or down to the deepest point.
_BEACH_TOP, _SCULPTED_BEACH_TOP = 0.06, 0.13
_BEACH_METRES = 40.0
_MOST_BEACH = 0.15  # of the land, which on a map of the world is mostly coast
_SEEN_OF_RIDGES = 0.6  # of their height over a cell's average
_WOODS_ON_RIDGES = 0.3  # for each cell size of that height
_COPSES = 1.2
_COLD_SUMMIT = 4000.0  # the metres that are as cold as the summit of a world from a seed
_NO_RUNOFF = 0.26  # of moisture
_FLASH_FLOODS = 0.015  # the runoff of a desert
_BARREN_ROCK = 0.8
_SHALLOWS = 0.25
_BOGGY = 0.35  # of the slope at which land is rock
_REACH_SHARE = 0.24  # of a bounded map's side: how far weather carries
_FEWEST_DEGREES, _REACH_DEGREES = 50, 50  # of latitude: that a map with belts has, and how far weather carries there
_ENDLESS_ROUGHEST = 0.35  # of the full height
_ENDLESS_POLE_TO_POLE = 120  # cell sizes


class Survey:
    """A land's altitude, slope and climate, each worked out when it is first needed. Arrays are for its ground (N,)."""

    def __init__(self, land: Land, settings: TypeSettings) -> None:
        self._land = land
        self._settings = settings
        self._ground = land.ground
        self._scale = land.ground.scale
        self._cells = land.site.joins.grid_of(land.ground.cells)
        self._height = land.waters.height
        self._has_fixed_scale = land.ground.is_endless or land.ground.is_to_be_sculpted

    @cached_property
    def _is_sea(self) -> Mask:
        return self._height <= self._scale.sea_level

    @cached_property
    def _is_wet(self) -> Mask:
        return self._is_sea | (self._land.waters.lakes > NO_LAKE)

    @cached_property
    def _altitude(self) -> Floats:
        return self._scale.altitudes(self._height)

    @cached_property
    def _ridges(self) -> Floats | float:
        """How far each cell's peaks stand above the slope that the cell lies on, which its average does not show."""
        peaks = self._ground.peaks
        return 0.0 if peaks is None else np.maximum(peaks - self._ground.height - self._slope, 0)

    @cached_property
    def _crest(self) -> Floats:
        """The altitude that a cell looks like: a range is known by its peaks."""
        return self._scale.altitudes(self._height + _SEEN_OF_RIDGES * self._ridges)

    @cached_property
    def _floor(self) -> Floats:
        """The drop to a sea floor that is made up, or as exaggerated as the land, would turn every coast to rock."""
        ground = self._ground
        has_false_cliffs = ground.has_picked_sea or ground.has_made_up_floor or ground.is_scaled_to_suit
        return np.maximum(self._height, np.float32(self._scale.sea_level)) if has_false_cliffs else self._height

    @cached_property
    def _beside(self) -> Floats:
        """(6, N): the floor across each side, or NaN."""
        return gather(np.append(self._floor, np.float32(np.nan)), self._cells.neighbours)

    @cached_property
    def _slope(self) -> Floats:
        return _slope(self._land.site.unit, self._floor, self._beside)

    def _steepness(self, degrees: float) -> Floats:
        """Return the slope as a share of one of so many degrees."""
        return self._slope / max(np.tan(np.radians(degrees)).item(), 1e-9)

    def usual_types(self) -> Ints:
        """Return an index into ALL_TYPES for each of the map's own cells."""
        ground = self._ground
        settings = self._settings
        altitude = self._crest
        if ground.is_blank:
            return np.full(len(ground.cells), GRASS, np.int32)
        sea_level = self._scale.sea_level
        real = ground.real
        lines = AltitudeLines.of(ground, settings)
        woodedness = self._steepness(lines.wood_slope) + _WOODS_ON_RIDGES * self._ridges
        beach_top = _BEACH_TOP
        if ground.is_to_be_sculpted:  # a brush leaves broad, even steps
            woodedness = woodedness + _COPSES * self._patches()
            beach_top = _SCULPTED_BEACH_TOP
        if ground.is_scaled_to_suit and not self._is_wet.all():
            beach_top = min(beach_top, float(np.quantile(altitude[~self._is_wet], _MOST_BEACH)))
        is_beach = (self._beside <= sea_level).any(axis=0) & (altitude < beach_top)
        if real is not None:
            is_beach &= altitude * (real.highest - real.lowest) < _BEACH_METRES
        if settings.biomes:
            types = biomes_of(*self._climate, settings)
            types[(types == SWAMP) & (woodedness > _BOGGY)] = FOREST
            is_beach &= ~np.isin(types, (SWAMP, TUNDRA, SNOW))
        elif ground.covers is not None:
            types = np.array([index_of_type(ALL_TYPES, name) for name in COVERS], np.int32)[ground.covers]
            is_beach[:] = False
        elif real is not None and not real.is_earth:
            types = np.where(altitude + woodedness > _BARREN_ROCK, ROCK, SAND).astype(np.int32)
        else:
            types = np.full(len(ground.cells), GRASS, np.int32)
            below_trees = np.minimum(lines.tree, 1) - lines.foot
            # Woods climb down the hillsides, which keeps them from being mere contour bands.
            types[altitude - lines.foot > below_trees * (0.72 - 0.5 * woodedness)] = FOREST
        is_high = altitude > lines.tree
        is_snowy = altitude > lines.snow
        is_steep = self._steepness(lines.rock_slope) > 1
        # On a map of half the Earth, a cell is far wider than any beach or crag. Its climate says what most of it is.
        if settings.biomes and real is not None and self._model.has_belts:
            types[is_high & is_steep] = ROCK
            is_snowy &= settings.snow_line is not None
        else:
            types[is_beach] = SAND
            types[is_high | is_steep] = ROCK
        types[is_snowy] = SNOW
        if (woods := ground.outputs.get(height_graph.FOREST)) is not None:
            types[(woods <= 0.5) & np.isin(types, (FOREST, JUNGLE))] = PLAINS if settings.biomes else GRASS
            types[(woods > 0.5) & (types != JUNGLE)] = FOREST
        types[self._is_wet] = WATER
        is_deep = sea_level - self._height >= _SHALLOWS * (sea_level - self._scale.deepest)
        types[self._is_sea & is_deep & ~(self._beside > sea_level).any(axis=0)] = DEEP_WATER
        return types[self._land.own]

    def runoff(self) -> tuple[Floats, Mask]:
        """Return (N,) how much water each cell sends to the rivers, about 1 in a wet land, and where it is all ice."""
        temperature, moisture = self._climate
        is_ice = temperature + self._settings.warmth < FREEZING
        is_ice |= self._crest > AltitudeLines.of(self._ground, self._settings).snow
        return np.clip((moisture + self._settings.rainfall - _NO_RUNOFF) * 3, _FLASH_FLOODS, 1.5), is_ice

    def measured(self, test: str) -> Floats:
        """Return the value of each of the map's own cells in one of WHERE_TESTS."""
        return self._measured(test)[self._land.own]

    def _measured(self, test: str) -> Floats:
        if test == "patches":
            return self._patches()
        if self._ground.is_blank:
            return np.full(len(self._cells), 0.5 if test in ("temperature", "moisture") else 0.0)
        if test == "temperature":
            return np.clip(self._climate[0] + self._settings.warmth, 0, 1)
        if test == "moisture":
            return np.clip(self._climate[1] + self._settings.rainfall, 0, 1)
        if test == "water":
            return nearness(self._cells, self._is_wet | (self._land.waters.rivers > NO_RIVER))
        if test == "rugged":
            return self._ruggedness()
        if test == "slope":
            return np.arctan(self._slope) / (np.pi / 2)
        altitude = self._altitude
        sea_level = self._scale.sea_level
        highest = 1.0 if self._has_fixed_scale else float(self._scale.altitudes(self._ground.height.max()))
        on_land = altitude / max(highest, 1e-9)
        at_sea = (self._height - sea_level) / max(sea_level - self._scale.deepest, 1e-9)
        return np.clip(np.where(self._is_sea, at_sea, on_land), -1, 1)

    def _patches(self) -> Floats:
        leader = self._land.site.joins.leaders_of(self._ground.cells)
        return clumps(self._cells.q, self._cells.r, self._settings.seed)[leader]

    def _ruggedness(self) -> Floats:
        """Return 0 where the ground is level and 1 where it is roughest. The root keeps hills apart from plains."""
        top = np.where(self._is_sea, np.float32(np.nan), np.maximum(self._height, self._land.waters.lakes))
        beside = gather(np.append(top, np.float32(np.nan)), self._cells.neighbours)
        around = np.fmax(np.fmax.reduce(beside), top) - np.fmin(np.fmin.reduce(beside), top)
        relief = np.where(self._is_sea, 0, np.nan_to_num(around) + self._ridges)
        roughest = _ENDLESS_ROUGHEST * self._scale.height if self._has_fixed_scale else float(relief.max())
        return np.sqrt(np.minimum(relief / max(roughest, 1e-9), 1))

    @cached_property
    def _climate(self) -> tuple[Floats, Floats]:
        """Each cell's temperature and moisture."""
        outputs = self._ground.outputs
        joins = self._land.site.joins
        temperature = outputs.get(height_graph.TEMPERATURE)
        if temperature is None:
            temperature = self._model.temperature()
        moisture = outputs.get(height_graph.MOISTURE)
        if moisture is None:
            moisture = self._model.moisture() + from_rivers(self._cells, self._land.waters.rivers > NO_RIVER)
        if not joins.is_symmetric:
            return temperature, moisture
        symmetry = joins.symmetry_of(self._cells.flat)
        return symmetry.blended(temperature, joins.blend_width), symmetry.blended(moisture, joins.blend_width)

    @cached_property
    def _model(self) -> Climate:
        ground = self._ground
        cells = self._cells
        unit = self._land.site.unit
        altitude = np.clip(self._crest, 0, 1)
        if ground.real is not None:
            metres = ground.real.lowest + altitude * (ground.real.highest - ground.real.lowest)
            altitude = np.maximum(metres, 0) / _COLD_SUMMIT
        latitude = self._latitudes()
        span = float(np.ptp(latitude))
        has_belts = not ground.is_endless and span > _FEWEST_DEGREES
        reach = ENDLESS_REACH
        if not ground.is_endless:
            box = unit.bounds(cells.q, cells.r)
            reach = _REACH_DEGREES * box.depth / span if has_belts else _REACH_SHARE * (box.width * box.depth) ** 0.5
        joins = self._land.site.joins
        luck = 0.3 if has_belts and ground.real is not None else 1.0
        return Climate(cells, unit, latitude, altitude, self._is_wet, reach, has_belts, luck, self._settings, joins)

    def _latitudes(self) -> Floats:
        ground = self._ground
        cells = self._cells
        unit = self._land.site.unit
        south, north = self._settings.latitude
        is_left_out = (south, north) == SPECS["latitude"].default
        if ground.real is not None and ground.real.latitude is not None:
            if is_left_out or (self._land.site.joins.wraps and (south, north) == POLE_TO_POLE):
                return ground.real.latitude
        elif ground.real is not None and is_left_out:
            return np.full(len(cells), UNKNOWN_LATITUDE)
        y = unit.to_world(cells.q, cells.r)[1]
        if ground.is_endless:  # the latitudes run back and forth
            return south + (north - south) * (1 - np.abs(y / _ENDLESS_POLE_TO_POLE % 2 - 1))
        box = unit.bounds(cells.q, cells.r)
        return south + (north - south) * (y - box.south) / box.depth


def _slope(layout: Layout, height: Floats, beside: Floats) -> Floats:
    """Rise over run of the plane that best fits each cell's neighbours, whose heights are (6, N) or NaN."""
    rises = []
    for ahead, behind in zip(beside[:3], beside[3:], strict=True):
        rise = (ahead - behind) / 2
        edge = np.flatnonzero(np.isnan(rise))
        ends = [np.where(np.isnan(side[edge]), height[edge], side[edge]) for side in (ahead, behind)]
        rise[edge] = ends[0] - ends[1]
        rises.append(rise)
    step_x, step_y = layout.lattice_step
    u, v = layout.to_lattice([1, 0, -1], [0, 1, 1])
    fit = np.linalg.pinv(np.column_stack((u * step_x, v * step_y))).tolist()
    east, north = (a * rises[0] + b * rises[1] + c * rises[2] for a, b, c in fit)
    return np.sqrt(east * east + north * north)
