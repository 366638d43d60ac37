"""The heights of the Smooth surface. They are (P, N): point of the bisection, then tile."""

from functools import partial

import numpy as np

from ....base.arrays import Floats, Ints, cache_sized
from ....grid.cells import NO_CELL, Cells
from ....grid.coordinates import Pair, corners_of, sector_shares
from ....grid.topology import WrappedCells
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings
from ...mesher import GroundHeights
from ...tiles import Tiles
from .beds import carve_rivers, level_water
from .bisection import CENTRE, Bisection
from .shores import shape_shores


def spread_to_corners(cells: Cells, values: Floats) -> Floats:
    """Return (7, N) values: at each corner the mean of the cells that meet there, then the cell's own."""
    present = cells.neighbours != NO_CELL
    beside = np.where(present, values[cells.neighbours], 0).astype(np.float64)
    count = 1 + present.astype(np.int8) + np.roll(present, 1, axis=0)
    return np.vstack(((values + beside + np.roll(beside, 1, axis=0)) / count, values)).astype(np.float32)


def between_corners(hex_map: HexMap, spread: Floats, cell: Ints, x: Floats, y: Floats) -> Floats:
    """Interpolate values from `spread_to_corners` at points that lie in the cells given."""
    q, r = hex_map.layout.to_fractional(x, y)
    side, first, second = sector_shares(q - hex_map.cells.q[cell], r - hex_map.cells.r[cell])
    centre = spread[6, cell]
    start, end = corners_of(side)
    return centre + first * (spread[start, cell] - centre) + second * (spread[end, cell] - centre)


def pattern_points(tiles: Tiles, pattern: Bisection, point: Ints, tile: Ints, scale: float) -> Pair:
    layout = tiles.layout
    u, v = (axis.astype(np.float32) for axis in layout.to_lattice(tiles.cells.q, tiles.cells.r))
    du, dv = ((pattern.weights[:, :6] @ axis * scale).astype(np.float32) for axis in layout.corner_lattice)
    return layout.lattice_to_world(u[tile] + du[point], v[tile] + dv[point])


def surface_heights(hex_map: HexMap, settings: MeshSettings, pattern: Bisection, *, is_flooded: bool) -> Floats:
    z = _ground_heights(hex_map, pattern, is_flooded=is_flooded)
    if hex_map.has_rivers:
        carve_rivers(z, pattern, hex_map)
    if is_flooded:
        level_water(z, pattern, hex_map)
    elif settings.water:  # with no wet cell too, or a dry chunk would not meet one that has a shore
        shape_shores(z, pattern, hex_map)
    z[CENTRE] = hex_map.height
    if settings.solid and settings.water:
        np.maximum(z, hex_map.water_level, out=z)
    return z


def _ground_heights(hex_map: HexMap, pattern: Bisection, *, is_flooded: bool) -> Floats:
    relief = hex_map.relief
    cells = hex_map.ground_grid
    z = np.zeros((len(pattern.weights), len(cells)), np.float32)
    lift = hex_map.height
    if relief is not None:
        lift = lift - relief.at(*hex_map.layout.to_world(cells.q, cells.r))
        every = np.arange(len(z))[:, None], np.arange(len(cells))
        x, y = (axis.ravel() for axis in pattern_points(Tiles(hex_map.layout, cells), pattern, *every, 1.0))
        for batch in cache_sized(z.size):
            z.ravel()[batch] = relief.at(_round_the_world(hex_map, x[batch]), y[batch])
    if is_flooded and relief is not None:  # or the shore would rise as far as the sea floor did
        lift = np.where(hex_map.height > hex_map.water_level, lift, 0)
    weights = pattern.weights.astype(np.float32)
    if lift.any():
        z += weights @ spread_to_corners(cells, lift)
    if relief is not None and hex_map.levelled.any():
        levelled = spread_to_corners(cells, hex_map.levelled.astype(np.float32))
        near = np.flatnonzero(levelled.any(axis=0))
        share = weights @ levelled[:, near]
        plain = weights @ spread_to_corners(cells, hex_map.height)[:, near]
        z[:, near] = (1 - share) * z[:, near] + share * plain
    return z


def _round_the_world(hex_map: HexMap, x: Floats) -> Floats:
    """Return the same x for a point on the seam, from either side of it."""
    if not isinstance(grid := hex_map.ground_grid, WrappedCells):
        return x
    period = float(hex_map.layout.to_world(*grid.period)[0] - hex_map.layout.to_world(0, 0)[0])
    west = hex_map.bounds.center[0] - period / 2 + 0.0137 * hex_map.layout.cell_size  # no point of the mesh lies here
    return west + (x - west) % period


def smooth_ground(hex_map: HexMap) -> GroundHeights:
    """Return a function that gives the Smooth surface's height at (cell, x, y)."""
    cells = hex_map.ground_grid
    relief = hex_map.relief
    plain = spread_to_corners(cells, hex_map.height)
    if relief is None:
        return partial(between_corners, hex_map, plain)
    lift = spread_to_corners(cells, hex_map.height - relief.at(*hex_map.layout.to_world(cells.q, cells.r)))
    levelled = spread_to_corners(cells, hex_map.levelled.astype(np.float32)) if hex_map.levelled.any() else None

    def ground(cell: Ints, x: Floats, y: Floats) -> Floats:
        z = between_corners(hex_map, lift, cell, x, y) + relief.at(_round_the_world(hex_map, x), y)
        if levelled is not None:
            z += between_corners(hex_map, levelled, cell, x, y) * (between_corners(hex_map, plain, cell, x, y) - z)
        return z

    return ground
