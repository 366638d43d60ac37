"""Where a ray meets the terrain. It walks the grid, so it needs no search tree and no time for the rest of the map."""

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from .surface import Surface

_TILES_AT_A_TIME = 24
# Shares of the way between two crossings of the grid's lines. Those at the ends catch a column's wall and top.
_SAMPLES = np.array([1e-4, 0.25, 0.5, 0.75, 1 - 1e-4])
_SAMPLES_ON_STEPS = np.linspace(1e-4, 1 - 1e-4, 17)


def first_hit(surface: Surface, origin: ArrayLike, direction: ArrayLike) -> Floats | None:
    """Return where a ray first hits, in the terrain's own space. On a wall, the point lies just inside its tile."""
    origin = np.asarray(origin, np.float64)
    direction = np.asarray(direction, np.float64)
    near, far = _within_box(surface, origin, direction)
    if not near <= far:
        return None
    start, ahead = (_across_lines(surface, origin + t * direction) for t in (0, 1))
    rate = ahead - start
    samples = _SAMPLES_ON_STEPS if surface.has_steps else _SAMPLES
    stride = _TILES_AT_A_TIME * 2 / max(np.abs(rate).max(), 1e-300)
    while near < far:
        end = min(near + stride, far)
        stops = np.unique(np.concatenate([(near, end), *map(_crossings, start, rate, [near] * 3, [end] * 3)]))
        along = (stops[:-1, None] + np.diff(stops)[:, None] * samples).ravel()
        points = origin + along[:, None] * direction
        if (hit := _entry(surface, points, look_closer=surface.has_steps)) is not None:
            return hit
        # Overlapping a little leaves no stretch between two samples unchecked.
        near = end if end == far else end - stride / 100
    return None


def _within_box(surface: Surface, origin: Floats, direction: Floats) -> tuple[float, float]:
    box = surface.bounds
    bottom, top = surface.height_range
    margin = surface.tiles.layout.cell_size / 10
    corners = np.array([(box.west, box.south, bottom - margin), (box.east, box.north, top + margin)])
    times = (corners - origin) / np.where(np.abs(direction) < 1e-30, 1e-30, direction)
    return max(float(times.min(axis=0).max()), 0.0), float(times.max(axis=0).min())


def _across_lines(surface: Surface, point: Floats) -> Floats:
    """Return three coordinates, one of which is whole on every cell border and every line to a cell's corner."""
    q, r = surface.tiles.layout.to_fractional(point[0], point[1])
    return np.array([2 * q + r, q + 2 * r, q - r])


def _crossings(start: float, rate: float, near: float, far: float) -> Floats:
    low, high = sorted((start + rate * near, start + rate * far))
    return (np.arange(np.floor(low) + 1, high) - start) / (rate or 1)


def _entry(surface: Surface, points: Floats, *, look_closer: bool) -> Floats | None:
    """Return where the line through these points first enters the terrain, or None.

    `look_closer` samples that stretch again: a cliff straddles a border, and the ray may land on either half.
    """
    depth = surface.heights_at(points[:, 0], points[:, 1]) - points[:, 2]  # NaN off the mesh
    entering = np.zeros(len(points), bool)
    if surface.has_walls:
        above_foot = points[:, 2] - surface.height_range[0]
        entering = (depth >= 0) & (above_foot >= 0)
        # A flat grid has no thickness for a sample to lie in.
        entering[1:] |= (above_foot[:-1] * above_foot[1:] <= 0) & ~np.isnan(depth[1:])
    crossing = np.append(False, depth[:-1] * depth[1:] <= 0)
    hits = np.flatnonzero(entering | crossing)
    if not len(hits):
        return None
    index = hits[0]
    if look_closer and index:
        return _entry(surface, np.linspace(points[index - 1], points[index], 64), look_closer=False)
    if not crossing[index] or np.ptp(surface.tile_at(*points[index - 1 : index + 1, :2].T)):  # a wall
        return points[index]
    share = depth[index - 1] / (depth[index - 1] - depth[index] or 1)
    return points[index - 1] + share * (points[index] - points[index - 1])
