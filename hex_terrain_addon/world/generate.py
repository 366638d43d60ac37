"""From settings and a height field to a hex map."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..errors import TerrainError
from ..grid.cells import Cells
from ..grid.layout import APOTHEM, Bounds, Layout
from ..grid.shapes import make_cells, rows_for_aspect
from ..heights.field import HeightField
from ..heights.framing import Framing
from ..heights.prepare import prepare
from ..heights.voids import fill_voids
from ..limits import MAX_TRIANGLES
from ..settings import MESH_SETTINGS, SPECS, Settings
from .height_scale import HeightScale
from .hex_map import HexMap, Relief
from .placement import Placement
from .terrain_types import DEFAULT_TYPES, GRASS, UNPAINTED, classify, stand_ins
from .type_list import Types, completed
from .type_picture import palette_of, type_labels


def generate_map(
    settings: Settings, source: HeightField | None, type_picture: NDArray | None = None, types: Types = DEFAULT_TYPES
) -> HexMap:
    """`source` is the heightmap as it was read; `type_picture` is uint8 (rows, columns, 4) over the same ground.

    The map's types are `types`, followed by any default ones that none of them stands for.
    """
    framing = None
    if source is not None:
        framing = Framing(source.values.shape, source.pixel, settings)
    elif type_picture is not None:
        framing = Framing(type_picture.shape, None, settings)
    unit = Layout(settings.orientation, settings.offset)
    rows = count_rows(settings, framing.aspect if framing else None)
    cells = make_cells(settings.shape, settings.columns, rows, settings.radius, unit)
    check_triangles(len(cells), settings)
    unit_bounds = unit.bounds(cells.q, cells.r)
    layout = _sized(unit, unit_bounds, settings)
    placement = Placement(unit, unit_bounds, framing.aspect if framing else 1, settings.fit)

    if source is None:
        height, terrain = np.zeros(len(cells), np.float32), np.full(len(cells), GRASS, np.int32)
        hex_map = HexMap(layout, cells, height, terrain, DEFAULT_TYPES, -settings.height, full_height=settings.height)
    else:
        hex_map = _with_heights(layout, cells, prepare(source, settings), placement, settings)
    if (types := completed(types)) != DEFAULT_TYPES:
        hex_map = replace(hex_map, types=types, terrain=stand_ins(types).take(hex_map.terrain))
    if framing is None or type_picture is None:
        return hex_map
    labels = type_labels(framing.cropped(type_picture), types, settings.type_color)
    # Ties must not depend on the order of the list, which the user can change.
    precedence = [
        UNPAINTED,
        *stand_ins(types).tolist(),
        *(index for index, _ in palette_of(types, settings.type_color)),
    ]
    painted = placement.commonest(framing.arranged(labels, UNPAINTED), hex_map.cells, precedence)
    return replace(hex_map, terrain=np.where(painted == UNPAINTED, hex_map.terrain, painted))


def _with_heights(layout: Layout, cells: Cells, field: HeightField, placement: Placement, settings: Settings) -> HexMap:
    frame, laid_out = layout.bounds(cells.q, cells.r), len(cells)
    picture_area = placement.width * placement.depth * layout.cell_size**2 * layout.stretch_x * layout.stretch_y
    scale = HeightScale.of(field, picture_area / field.values.size, settings)
    values = fill_voids(field.values)
    if settings.voids == "omit" and values is not field.values:
        cells = cells[placement.share_of_cells(np.isnan(field.values), cells) <= 0.5]
        if not len(cells):
            raise TerrainError("Every cell lies mostly on voids; use more cells, or set --voids fill.")

    relief = None
    if settings.style == "smooth":
        relief = Relief(scale.heights(placement.over_grid(values, laid_out, settings.detail, settings.sampling)), frame)
        height = relief.at(*layout.to_world(cells.q, cells.r))
    else:
        height = scale.heights(placement.over_cells(values, cells, settings.sampling))
    terrain = classify(cells, layout, height, scale.sea_level, scale.deepest, scale.summit, settings)
    hex_map = HexMap(layout, cells, height, terrain, DEFAULT_TYPES, scale.sea_level, relief, full_height=scale.height)
    return hex_map if len(cells) == laid_out else replace(hex_map, frame=frame)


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
