"""The shape of the Terraced style.

A tile is a flat top with a band around it. Across each side the band holds a bridge, which goes half of the way to
the neighbour's height along one of the profiles. Between a bridge's end and the tile's corner lies a wedge.

Where two of a corner's three sides have one profile and the third is gentle, the profile wraps round the corner, and
the wedges are cut into its strips. At any other corner they are fans. All three tiles work out the same for their
corner, so neighbours agree on every point of their border.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ....base.arrays import Floats, Ints, Mask, in_order
from ....map.hex_map import HexMap
from ....settings.mesh_stages import MeshSettings

TOP = 0.68  # its size, as a share of the tile's
LEVEL, SLOPE, STEP, STEPS, CLIFF = range(5)
# From the top to the border: shares of the band's width, and shares of the way to the height at the border.
PROFILES = {
    SLOPE: ((0, 1), (0, 1)),
    STEP: ((0, 0.3, 1), (0, 1, 1)),
    STEPS: ((0, 0.22, 0.89, 1), (0, 2 / 3, 2 / 3, 1)),
    CLIFF: ((0, 0.6, 1), (0, 0, 1)),
}
# In cell sizes: the differences in height from which one step, and then two, take the place of a slope.
_STEPS_FROM = 0.18, 0.5
_UNDER_WATER = 0.04  # in cell sizes


@dataclass(frozen=True, eq=False)
class Terraces:
    """`height` is (N,); the others are (6, N), by side or by corner."""

    height: Floats
    beside: Floats  # the neighbour's height, or without one the tile's own
    border: Floats
    corner: Floats
    profile: Ints
    wrap: Ints  # the profile that wraps round a corner, or LEVEL

    @classmethod
    def of(cls, hex_map: HexMap, settings: MeshSettings) -> "Terraces":
        height = hex_map.height
        beside = hex_map.heights_beside(np.arange(len(hex_map.cells)))
        level = hex_map.water_levels_beside
        is_dry = height > hex_map.water_level
        is_dry_beside = beside > level
        if settings.solid and settings.water:
            height = np.maximum(height, hex_map.water_level)
            beside = np.maximum(beside, level)
        before = np.roll(beside, 1, axis=0)
        is_dry_before = np.roll(is_dry_beside, 1, axis=0)

        def joining(first: Floats, second: Floats, is_ashore: Mask) -> Ints:
            # The margin keeps rounding from telling apart differences that are all one height step.
            apart = np.nan_to_num(np.abs(first - second)) / np.float32(hex_map.layout.cell_size * (1 + 1e-4))
            steps = np.digitize(apart, _STEPS_FROM) * (is_ashore & (settings.joins == "steps"))
            return np.where(apart > settings.cliff_height, CLIFF, SLOPE + steps).astype(np.int8)

        profile = joining(height, beside, is_dry & is_dry_beside)
        facing = np.array(
            [joining(before, beside, is_dry_before & is_dry_beside), profile, np.roll(profile, 1, axis=0)]
        )
        corner, wrap = _corners(np.array(np.broadcast_arrays(height, before, beside)), facing)
        # A shore is under the water by the time it reaches the wet tile, so a cliff belongs to the land.
        sunk = np.float32(_UNDER_WATER * hex_map.layout.cell_size)
        own, across = (
            np.where(dry, np.float32(np.nan), np.maximum(water - sunk, z))
            for dry, water, z in ((is_dry, hex_map.water_level, height), (is_dry_beside, level, beside))
        )
        highest = np.fmax(own, across)
        at_corner = np.fmax(highest, np.roll(across, 1, axis=0))
        corner = np.fmin(corner, at_corner)
        beside = np.where(np.isnan(beside), height, beside)
        border = (height + beside) * np.float32(0.5)
        border = np.fmin(border, highest)
        is_plain = (corner == height) & (wrap == LEVEL)
        profile[(beside == height) & is_plain & np.roll(is_plain, -1, axis=0)] = LEVEL
        return cls(height, beside, border, corner, profile, wrap)

    def heights_at(self, tile: Ints, side: Ints, left: Floats, right: Floats) -> Floats:
        """Return the ground's height at points given by their `left` and `right` shares of a side's two corners."""
        shape = np.shape(tile)
        corner = np.ravel((side + (right > left)) % 6)
        depth, along = (np.clip((np.ravel(each) - TOP) / (1 - TOP), 0, 1) for each in (left + right, abs(right - left)))
        tile = np.ravel(tile)
        side = np.ravel(side)
        top = self.height[tile]
        border = self.border[side, tile]
        peak = self.corner[corner, tile]
        profile = self.profile[side, tile]
        wrap = self.wrap[corner, tile] * (along > 0)
        z = top.astype(np.float64)
        for kind, (depths, shares) in PROFILES.items():
            n = np.flatnonzero((profile == kind) & (wrap == LEVEL))
            share = np.interp((depth[n] - along[n]) / np.maximum(1 - along[n], 1e-9), depths, shares)
            z[n] += (1 - along[n]) * share * (border[n] - top[n]) + along[n] * (peak[n] - top[n])
            n = np.flatnonzero((wrap == kind) & (profile == kind))
            z[n] = _in_strips(depths, shares, depth[n], along[n], top[n], border[n], peak[n])
            n = np.flatnonzero((wrap == kind) & (profile != kind))
            back_depths, back_shares = 1 - np.array((depths, shares))[:, ::-1]
            z[n] = _in_strips(back_depths, back_shares, 1 - along[n], 1 - depth[n], peak[n], border[n], top[n])
        return z.reshape(shape)


def _corners(heights: Floats, facing: Ints) -> tuple[Floats, Ints]:
    """Return the corners' heights and wraps.

    Both arguments are (3, 6, N): the heights of a corner's tiles, and the profile across from each.
    """
    low, middle, high = in_order(*heights)
    gentlest, second, steepest = in_order(*facing)
    wraps = (gentlest == SLOPE) & (second == steepest) & (steepest > SLOPE) & ~np.isnan(high)
    odd_one = np.take_along_axis(heights, facing.argmin(axis=0)[None], 0)[0]
    spread = (low - middle) + (high - middle)
    corner = middle + np.where(wraps, (spread + (odd_one - middle)) / 4, spread / 3 * (steepest == SLOPE))
    # At the map's edge the highest tile's, which keeps the sea behind the land.
    return np.where(np.isnan(high), np.fmax(low, middle), corner), np.where(wraps, steepest, np.int8(LEVEL))


def _in_strips(
    depths: ArrayLike, shares: ArrayLike, out: Floats, across: Floats, apex: Floats, first: Floats, second: Floats
) -> Floats:
    """Return the heights in a triangle whose two edges from the apex follow a profile.

    `across` runs from 0 on the first edge to `out` on the second.
    """
    depths = np.asarray(depths)
    shares = np.asarray(shares)
    strip = np.clip(np.searchsorted(depths, out), 1, len(depths) - 1)
    near = depths[strip - 1]
    far = depths[strip]
    near_share = shares[strip - 1]
    far_share = shares[strip]
    onward = (out - near) / (far - near)
    # Each strip is two triangles, which meet on the line from its near end on the first edge to its far end.
    in_outer = np.minimum(across, onward * far)
    sideways = in_outer / far * far_share + (across - in_outer) / np.maximum(near, 1e-9) * near_share
    return apex + (near_share + onward * (far_share - near_share)) * (first - apex) + sideways * (second - first)
