"""A map of larger hexagons over the same ground, for presets that the cells' own detail cannot reach."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Ints
from ..base.limits import MAX_COORDINATE
from ..grid import coordinates
from ..grid.cells import NO_CELL, Cells
from ..map.hex_map import HexMap
from ..settings.mesh_stages import MeshSettings
from .mesher import mesher_class


@dataclass(frozen=True, eq=False)
class LargerHexes:
    hex_map: HexMap
    stands_for: Ints  # for each large hexagon, the cell whose height and type it shows
    covered_by: Ints  # for each cell, the large hexagon over its centre, or NO_CELL at the map's edge


def enlarge(hex_map: HexMap, scale: float, shift: tuple[float, float], *, covering: bool = False) -> LargerHexes:
    """Cover the map with hexagons `scale` times the size, one of them `shift` axial steps from the map's centre.

    With `covering`, every cell's centre lies in one.
    """
    fine, cells = hex_map.layout, hex_map.cells
    origin_x, origin_y = hex_map.bounds.center
    layout = replace(fine, cell_size=fine.cell_size * scale, origin_x=origin_x, origin_y=origin_y)
    origin_x, origin_y = (float(axis) for axis in layout.to_world(*shift))
    layout = replace(layout, origin_x=origin_x, origin_y=origin_y)

    over_cell = layout.to_cell(*fine.to_world(cells.q, cells.r))
    touched = _distinct(*over_cell)
    around = _distinct(*coordinates.cells_in_range(touched.q, touched.r, 1))
    under_centre = cells.index_of(*fine.to_cell(*layout.to_world(around.q, around.r)))
    on_map = under_centre != NO_CELL
    # A strip narrower than the new hexagons would fall apart, so there every one that touches it is kept.
    if covering or not on_map.any() or _pieces_less_holes(around[on_map]) > max(_pieces_less_holes(cells), 1):
        on_map |= touched.index_of(around.q, around.r) != NO_CELL
    large, stands_for = around[on_map], under_centre[on_map]

    # Showing the cell nearest the mean, not the mean itself, keeps steps whole and water under the sea.
    covered_by = large.index_of(*over_cell)
    covered = np.flatnonzero(covered_by != NO_CELL)
    cover, height = covered_by[covered], hex_map.height[covered]
    miss = np.abs(height - np.bincount(cover, height)[cover] / np.bincount(cover)[cover])
    least = np.full(len(large), np.inf)
    np.minimum.at(least, cover, miss)
    nearest = miss == least[cover]
    stands_for[cover[nearest]] = covered[nearest]
    coarse = HexMap(
        layout, large, hex_map.height[stands_for], hex_map.terrain[stands_for], hex_map.types, hex_map.sea_level
    )
    coarse = replace(coarse, has_sides=False)  # so few triangles are better spent on the ground
    if hex_map.is_flooded:
        coarse = replace(coarse, lakes=hex_map.lakes[stands_for], is_flooded=True)
    elif hex_map.has_lakes:
        coarse = replace(coarse, lakes=hex_map.lakes[stands_for]).on_ground(coarse.height)
    return LargerHexes(coarse, stands_for, covered_by)


def height_error(hex_map: HexMap, larger: LargerHexes, settings: MeshSettings) -> float:
    """Return the worst difference in ground height at the centres of the map's cells."""
    covered = np.flatnonzero(larger.covered_by != NO_CELL)
    cover, coarse = larger.covered_by[covered], larger.hex_map
    shown = coarse.height[cover]
    if settings.mesh_style.has_relief:
        x, y = hex_map.layout.to_world(hex_map.cells.q[covered], hex_map.cells.r[covered])
        shown = mesher_class(settings).ground(coarse, settings)(cover, x, y)
    return float(np.abs(shown - hex_map.height[covered]).max(initial=0))


def _pieces_less_holes(cells: Cells) -> int:
    """Count pieces less holes by Euler's formula: cells, less pairs that touch, plus triples that meet at a corner."""
    linked = cells.neighbours[:3] != NO_CELL
    return len(cells) - int(linked.sum()) + int((linked[:2] & linked[1:]).sum())


def _distinct(q: Ints, r: Ints) -> Cells:
    span = 8 * MAX_COORDINATE
    r, q = np.divmod(np.unique(r.astype(np.int64) * span + (q + span // 2)), span)
    return Cells((q - span // 2).astype(np.int32), r.astype(np.int32))
