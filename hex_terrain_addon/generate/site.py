"""The cells that the settings lay out, at size one, before any ground is put on them."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import TerrainError
from ..base.limits import MAX_CELLS, MAX_SIDE
from ..grid.cells import Cells
from ..grid.layout import APOTHEM, Bounds, Layout
from ..grid.shapes import count_cells, make_cells, moved, rows_for_aspect
from ..grid.symmetry import Symmetry
from ..heightmaps.field import HeightField
from ..settings.map_stages import USUAL_HEIGHT, ErosionSettings, GroundSettings, LayoutSettings
from ..settings.source_defaults import usual_land_share
from ..settings.terrain_settings import Settings
from .height_scale import HeightScale, true_height
from .placement import Placement
from .worlds.joins import Joins

_PRESET_HEIGHTS = {"mountains": 16.0, "canyons": 14.0}
_SIDES_FOR_FULL_HEIGHT = {"island": 60, "archipelago": 64, "continents": 72, "mountains": 48, "canyons": 48}  # cells
Metres = tuple[float, float]  # the width and the depth of a picture's ground


@dataclass(frozen=True, eq=False)
class Site:
    """`cells` are all those of the shape, before any is left out. `placement` is that of the heightmap."""

    cells: Cells
    aspect: float | None  # of the picture, if there is one
    placement: Placement
    settings: GroundSettings
    erosion: ErosionSettings
    detail: int | None  # of the relief between the cells' centres, if the style shows any
    joins: Joins
    height: float  # of white, unless the heightmap suggests another or has its true scale
    is_height_fixed: bool  # the heightmap's suggestion is not taken
    keeps_black_at_zero: bool  # as a Height that the user gives does
    usual_land_share: float | None = None  # of a preset
    metres: Metres | None = None

    @property
    def unit(self) -> Layout:
        return self.placement.unit

    @property
    def frame(self) -> Bounds:
        return self.placement.bounds

    def scale_of(self, heightmap: HeightField) -> HeightScale:
        """Return the true scale if the settings ask for it, and else that of the site's own height."""
        height = self.height
        if self.settings.exaggeration is not None:
            pixel_area = self.placement.width * self.placement.depth / heightmap.values.size
            low, high = heightmap.range or heightmap.ends
            height = true_height(heightmap, high - low or 1, pixel_area, self.settings.exaggeration)
        return HeightScale.of(heightmap, height, self.settings)

    def cells_on(self, heightmap: HeightField | None) -> Cells:
        if heightmap is None or not heightmap.omits_voids or not (void := np.isnan(heightmap.values)).any():
            return self.cells
        cells = self.cells[self.placement.share_of_cells(void, self.cells) <= 0.5]
        if not len(cells):
            raise TerrainError("Every cell lies mostly on voids; use more cells, or set --voids fill.")
        kept = self.cells.index_of(cells.q, cells.r)
        return self.cells[np.flatnonzero(np.isin(self.joins.symmetry_of(self.cells).images, kept).any(axis=0))]


def site_of(
    settings: Settings, aspect: float | None, fixed_height: float | None = None, metres: Metres | None = None
) -> Site:
    settings = at_its_scale(settings, metres)
    unit = Layout(settings.orientation, settings.offset)
    cells = make_cells(settings.shape, settings.columns, count_rows(settings, aspect), settings.radius, unit)
    settings.check_triangles(len(cells))
    if settings.wrap and settings.shape != "rectangle":
        raise TerrainError("A world that wraps is a rectangle; set --shape rectangle.")
    if settings.symmetry != "none" and not settings.wrap:
        whole = Symmetry(settings.symmetry, cells, unit).whole
        if not len(whole):
            raise TerrainError("The map is too small for that symmetry; raise --columns or --rows.")
        cells = cells[whole]
    if settings.window is not None:
        cells = moved(cells, settings.shape, *settings.window, unit)
    usual_height = USUAL_HEIGHT if settings.preset == "none" else preset_height(settings.preset, len(cells))
    return Site(
        cells,
        aspect,
        Placement(unit, unit.bounds(cells.q, cells.r), aspect or 1, settings.fit, _in_cell_sizes(settings, metres)),
        settings.only(GroundSettings),
        settings.only(ErosionSettings),
        settings.detail if settings.mesh_style.has_relief else None,
        Joins(cells, unit, settings.wrap, settings.symmetry),
        height=fixed_height or usual_height,
        is_height_fixed=fixed_height is not None,
        keeps_black_at_zero=settings.height is not None,
        usual_land_share=usual_land_share(settings.preset),
        metres=metres,
    )


def _in_cell_sizes(settings: LayoutSettings, metres: Metres | None) -> tuple[float, float] | None:
    """Return the size of the picture's ground, if the settings state a scale."""
    if settings.hex_km is None:
        return None
    if metres is None:
        raise TerrainError(
            "--hex-km needs a heightmap that gives its pixels' size; give a GeoTIFF or an HGT, or set --pixel-size."
        )
    cell_size = 1000 * settings.hex_km / (2 * APOTHEM)
    return metres[0] / cell_size, metres[1] / cell_size


def at_its_scale(settings: Settings, metres: Metres | None) -> Settings:
    """Return the settings with as many cells as fit on the ground, if they state a scale."""
    if (size := _in_cell_sizes(settings, metres)) is None:
        return settings
    is_pointy = settings.orientation == "pointy"
    along, across = size if is_pointy else size[::-1]  # along a straight line of cells, and across those lines
    in_line = int(along / (2 * APOTHEM) - 0.5)
    lines = int((across - 0.5) / 1.5)
    radius = (min(in_line, lines) - 1) // 2
    if settings.shape == "parallelogram":  # each line starts half a cell further on
        lines = min(lines, in_line)
        in_line -= lines // 2
    columns, rows = (in_line, lines) if is_pointy else (lines, in_line)
    if settings.shape == "triangle":
        columns = min(columns, rows)
    rows = min(rows, settings.rows or rows)
    ground = f"The ground is {(metres or size)[0] / 1000:,.4g} km wide"
    if min(columns, rows) < 1:
        raise TerrainError(f"{ground}, so no cell of that size fits on it; lower --hex-km.")
    if max(columns, rows) > MAX_SIDE or count_cells(settings.shape, columns, rows, radius) > MAX_CELLS:
        raise TerrainError(f"{ground}, which is too many cells at that scale; raise --hex-km, or set --bounds.")
    return replace(settings, columns=columns, rows=rows, radius=radius)


def site_on(cells: Cells, unit: Layout, height: float) -> Site:
    """Return a site for cells that no settings laid out."""
    placement = Placement(unit, unit.bounds(cells.q, cells.r), 1, "stretch")
    joins = Joins(cells, unit, False, "none")
    return Site(cells, None, placement, GroundSettings(), ErosionSettings(), None, joins, height, False, False)


def preset_height(preset: str, cell_count: int) -> float:
    """A preset that fits its map has narrower mountains on fewer cells, so they must be lower too."""
    share = min(cell_count**0.5 / _SIDES_FOR_FULL_HEIGHT.get(preset, 1), 1.0)
    return float(f"{_PRESET_HEIGHTS.get(preset, USUAL_HEIGHT) * share:.3g}")


def count_rows(settings: LayoutSettings, aspect: float | None) -> int:
    if settings.rows is not None:
        return settings.rows
    if aspect is None or settings.shape in ("hexagon", "triangle"):
        return settings.columns
    return rows_for_aspect(settings.columns, aspect, settings.orientation)
