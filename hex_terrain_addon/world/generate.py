"""From settings and a height field to a hex map."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..grid.cells import Cells
from ..grid.layout import APOTHEM, Bounds, Layout
from ..grid.shapes import make_cells, rows_for_aspect
from ..heights.field import HeightField
from ..heights.sampling import resample, sample_hexagons
from ..heights.voids import fill_voids
from ..limits import MAX_TRIANGLES
from ..settings import MESH_SETTINGS, SPECS, Settings
from .hex_map import HexMap, Relief
from .terrain_types import DEFAULT_TYPES, GRASS, classify

_PICTURE_SEA = 0.2
# Heights land on a grid that holds every 8 and 16-bit value, so rounding noise builds no hair-thin walls.
_LEVELS = 65535 * 4
_ROOMY_RELIEF = 16_000_000


def generate_map(settings: Settings, field: HeightField | None) -> HexMap:
    unit = Layout(settings.orientation, settings.offset)
    rows = count_rows(settings, field.aspect if field else None)
    cells = make_cells(settings.shape, settings.columns, rows, settings.radius, unit)
    check_triangles(len(cells), settings)
    unit_bounds = unit.bounds(cells.q, cells.r)
    layout = _sized(unit, unit_bounds, settings)
    if field is None:
        height, terrain = np.zeros(len(cells), np.float32), np.full(len(cells), GRASS, np.int32)
        return HexMap(layout, cells, height, terrain, DEFAULT_TYPES, sea_level=-settings.height)

    scale = _HeightScale.of(field, settings)
    placement = _Placement(fill_voids(field.values), unit_bounds, settings)
    relief = None
    if settings.style == "smooth":
        relief = Relief(scale.heights(placement.over_grid(len(cells))), layout.bounds(cells.q, cells.r))
        height = relief.at(*layout.to_world(cells.q, cells.r))
    else:
        height = scale.heights(placement.over_cells(cells, unit))
    terrain = classify(cells, layout, height, scale.sea_level, scale.deepest, scale.summit, settings)
    return HexMap(layout, cells, height, terrain, DEFAULT_TYPES, scale.sea_level, relief)


def same_map(first: Settings, second: Settings) -> bool:
    """Whether both give the same cells from one field. Style and detail set how finely it is sampled."""
    names = (SPECS.keys() - MESH_SETTINGS) | {"style", "detail"}
    return all(getattr(first, name) == getattr(second, name) for name in names)


def count_rows(settings: Settings, aspect: float | None) -> int:
    if settings.rows is not None:
        return settings.rows
    if aspect is None or settings.shape in ("hexagon", "triangle"):
        return settings.columns
    return rows_for_aspect(settings.columns, aspect, settings.orientation)


def estimate_triangles(cells: int, settings: Settings) -> int:
    """Roughly, at Full."""
    apart = settings.gap > 0
    if settings.style == "smooth":
        return cells * (6 * settings.detail**2 + (18 * settings.detail + 6) * (apart and settings.solid))
    return cells * (10 + 6 * apart + 12 * (settings.bevel > 0) + settings.solid * (2 + 10 * apart))


def check_triangles(cells: int, settings: Settings) -> None:
    triangles = estimate_triangles(cells, settings)
    if triangles > MAX_TRIANGLES:
        advice = "lower the detail or use the Columns style" if settings.style == "smooth" else "use fewer cells"
        raise TerrainError(
            f"{cells:,} cells make about {triangles:,} triangles, over the limit of {MAX_TRIANGLES:,}; {advice}."
        )


def _sized(unit: Layout, unit_bounds: Bounds, settings: Settings) -> Layout:
    size = settings.cell_size / (APOTHEM if settings.measure == "edge" else 1)
    if settings.map_width is not None:
        size = settings.map_width / (unit_bounds.width * settings.stretch_x)
    layout = replace(unit, cell_size=size, stretch_x=settings.stretch_x, stretch_y=settings.stretch_y)
    if settings.origin == "cell":
        return layout
    x, y = unit_bounds.center
    return replace(layout, origin_x=0 - x * size * layout.stretch_x, origin_y=0 - y * size * layout.stretch_y)


@dataclass(frozen=True)
class _HeightScale:
    """From the file's values to heights. `low` becomes 0 and `high` becomes `height`."""

    low: float
    high: float
    height: float
    clamp: bool
    sea_level: float = 0.0
    deepest: float = 0.0
    summit: float = 0.0

    @classmethod
    def of(cls, field: HeightField, settings: Settings) -> "_HeightScale":
        low, high = settings.range or (field.extremes if field.white is None else (0.0, field.white))
        scale = cls(low, high if high > low else low + 1, settings.height, clamp=settings.range is not None)
        # With a range, nothing may depend on this tile's own contents, or its neighbours would not match.
        deepest, summit = scale.heights(np.array(settings.range or field.extremes)).tolist()
        if settings.sea_level is not None:
            sea_level = settings.sea_level * settings.height
        elif field.white is None and high >= 0:
            sea_level = replace(scale, clamp=False).heights(np.zeros(1)).item()
        elif field.white is not None and summit > deepest:
            sea_level = deepest + _PICTURE_SEA * (summit - deepest)
        else:  # a picture of one shade is a plain, and ground wholly below 0 m would be lost under the sea
            sea_level = -settings.height
        return replace(scale, sea_level=float(np.float32(sea_level)), deepest=deepest, summit=summit)

    def heights(self, values: NDArray) -> NDArray:
        levels = np.rint((values - self.low) * (_LEVELS / (self.high - self.low)))
        if self.clamp:
            np.clip(levels, 0, _LEVELS, out=levels)
        return (levels.astype(np.float64) * (self.height / _LEVELS)).astype(np.float32)


class _Placement:
    """A picture laid over the bounding box of unit-sized, unstretched cells."""

    def __init__(self, values: NDArray, bounds: Bounds, settings: Settings) -> None:
        self.values, self.bounds, self.settings = values, bounds, settings
        rows, columns = values.shape
        self.scale_x, self.scale_y = columns / bounds.width, rows / bounds.depth
        if settings.fit == "crop":
            self.scale_x = self.scale_y = min(self.scale_x, self.scale_y)

    def _pixels(self, x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
        rows, columns = self.values.shape
        center_x, center_y = self.bounds.center
        return (x - center_x) * self.scale_x + columns / 2, (y - center_y) * self.scale_y + rows / 2

    def over_cells(self, cells: Cells, unit: Layout) -> NDArray:
        corner_x, corner_y = unit.lattice_to_world(*unit.corner_lattice)
        x, y = self._pixels(*unit.to_world(cells.q, cells.r))
        return sample_hexagons(
            self.values, x, y, corner_x * self.scale_x, corner_y * self.scale_y, self.settings.sampling
        )

    def over_grid(self, cells: int) -> NDArray:
        """About one sample for each vertex of the Smooth surface."""
        box, detail = self.bounds, self.settings.detail
        # A long leaning strip fills little of its box, which must not be sampled out of all proportion.
        density = min(detail, (max(_ROOMY_RELIEF, 8 * cells * detail**2) / (box.width * box.depth)) ** 0.5)
        x = np.linspace(box.west, box.east, round(box.width * density) + 1)
        y = np.linspace(box.south, box.north, round(box.depth * density) + 1)
        return resample(self.values, *self._pixels(x, y), self.settings.sampling)
