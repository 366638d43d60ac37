"""Mountains on the level tops of Columns and Terraced. Each leans on a higher one, so a range shares its ridges."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask, Points
from ..grid.chance import chance
from ..grid.coordinates import DIRECTIONS
from ..map.hex_map import HexMap
from ..map.waters import NO_RIVER
from ..meshing.features.courses import FACING
from ..meshing.surface import Surface
from ..settings.mesh_stages import ScenerySettings
from .instances import PEAK, Instances, upright
from .models import peaks_for

_LOWEST_PEAK = 0.25
_CREST = 0.95  # in cell sizes: how far over a cell's top a spur arrives
_TALLEST_SPUR = 4.5


def _altitudes(hex_map: HexMap) -> Floats:
    """Return 0 at the sea and 1 at the terrain's full height."""
    lowest = max(hex_map.sea_level, 0)
    return (hex_map.height - lowest) / max((hex_map.full_height or np.inf) - lowest, 1e-6)


def peak_cells(hex_map: HexMap, settings: ScenerySettings, has_scenery: Mask) -> Ints:
    """Return the high, bare cells that get a mountain, in a style whose level tops would not read as one."""
    if settings.mesh_style.has_relief:
        return np.zeros(0, np.intp)
    takes_peak = np.array([bool(peaks_for(kind.stands_for)) and not kind.scenery for kind in hex_map.types])
    is_open = (hex_map.roads | hex_map.rails == 0) & (hex_map.rivers == NO_RIVER) & ~hex_map.is_wet
    return np.flatnonzero(takes_peak[hex_map.terrain] & has_scenery & is_open & (_altitudes(hex_map) > _LOWEST_PEAK))


def mountains(hex_map: HexMap, surface: Surface, cell: Ints, seed: int, scale: float) -> Instances:
    """Return a spur from each cell up to its highest neighbour, and to one opposite; or with none higher, a summit."""
    layout = hex_map.layout
    size = layout.cell_size * min(layout.stretch_x, layout.stretch_y) * scale
    q, r = hex_map.cells.q[cell], hex_map.cells.r[cell]
    rise = _rises(hex_map, cell, seed)
    first = rise.argmax(axis=0)
    is_opposite = np.abs((np.arange(6)[:, None] - first) % 6 - 3) <= 1
    opposite_rise = np.where(is_opposite, rise, -np.inf)
    second = opposite_rise.argmax(axis=0)

    own = np.arange(len(cell))
    summits = own[rise[first, own] <= 0]
    has_first = rise.max(axis=0) > 0
    has_second = opposite_rise.max(axis=0) > 0
    leaning = np.append(own[has_first], own[has_second])
    sides = np.append(first[has_first], second[has_second])
    which = np.append(summits, leaning)
    facing: Points = FACING[np.append((6 * chance(seed, q, r, 7)).astype(int)[summits], sides)]
    x, y = layout.to_world(q[which], r[which])
    z = surface.heights_at(x, y, hex_map.height[cell[which]])
    matrix = upright(x, y, z, size * facing * (1 if layout.pointy else np.exp(1j * np.pi / 6)))
    of_summits = size * (0.55 + 0.25 * chance(seed, q, r, 8) + 0.5 * np.minimum(_altitudes(hex_map)[cell], 1))
    matrix[:, 2, 2] = np.append(
        of_summits[summits], np.minimum(rise[sides, leaning] + _CREST * size, _TALLEST_SPUR * size)
    )
    is_spur = np.arange(len(which)) >= len(summits)
    return Instances(cell[which], PEAK + (is_spur + chance(seed, q, r, 9)[which]) / 2, matrix)


def _rises(hex_map: HexMap, cell: Ints, seed: int) -> Floats:
    """Return (6, cells): how much higher each neighbouring mountain is, or minus infinity. Chance settles ties."""
    cells = hex_map.cells
    around = cells.neighbours[:, cell]
    rise = hex_map.heights_beside(cell) - hex_map.height[cell].astype(np.float64)
    # A window knows only the heights beyond it, so in one, all higher ground is taken for a mountain.
    is_mountain = ~np.isnan(rise) if hex_map.beyond else np.isin(around, cell)
    q, r = cells.q[cell], cells.r[cell]
    luck = chance(seed, q + DIRECTIONS[:, :1], r + DIRECTIONS[:, 1:], 10) - chance(seed, q, r, 10)
    return np.where(is_mountain, rise + 1e-3 * hex_map.layout.cell_size * luck, -np.inf)
