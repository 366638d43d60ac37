"""Beds for the waters that a heightmap gives as level: a flat sea, and lakes. A cell that is mostly water is wet."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Ints, Mask, gather
from ...grid.regions import label_patches
from ...heightmaps.field import HeightField
from ...heightmaps.filters import gaussian_blur
from ...heightmaps.waters.distances import inwardness
from ...map.waters import NO_LAKE
from ..ground import Ground
from ..site import Site

_FLOOR_DEPTH = 0.022  # of a made-up sea floor, as a share of the map's width
_SHALLOWEST, _LOWEST_LAND = 0.1, 0.03  # as shares of that depth
_LAKE_DEPTH, _THIN_LINES = 0.35, 0.4  # in cell sizes


def has_own_sea(site: Site) -> bool:
    return site.settings.sea_level is None and site.settings.land_share is None


def floor_depth(heightmap: HeightField, site: Site) -> float:
    """Return how deep a sea floor is made up, or 0 if none is."""
    return _FLOOR_DEPTH * site.frame.width if heightmap.flat_sea is not None and has_own_sea(site) else 0.0


def with_sea_floor(ground: Ground, sea: Mask, depth: float, site: Site) -> Ground:
    placement = site.placement
    level = np.float32(ground.scale.sea_level)
    lowest_land = level + np.float32(_LOWEST_LAND * depth)
    sea = placement.thinned(sea)
    shares = sea.astype(np.float32)
    floor = np.float32(depth) * (_SHALLOWEST + (1 - _SHALLOWEST) * inwardness(sea))
    is_wet = placement.over_cells(shares, ground.cells, "average") > 0.5
    sunk = np.minimum(ground.height, level - placement.over_cells(floor, ground.cells, "average"))
    height = np.where(is_wet, sunk, np.maximum(ground.height, lowest_land))
    height = height[site.joins.leaders_of(ground.cells)]
    relief = ground.relief
    if relief is not None and site.detail is not None:
        wetness = placement.over_grid(shares, len(site.cells), site.detail, "average")
        if ground.is_gentle:  # a drawn map's borders and lettering may have the sea's colour
            wetness = gaussian_blur(wetness, _THIN_LINES * site.detail)
        under = placement.over_grid(floor, len(site.cells), site.detail, "average")
        dry = np.maximum(relief.heights, lowest_land)
        blend = np.clip(2 * wetness - 0.8, 0, 1)
        relief = replace(relief, heights=dry + blend * (np.minimum(relief.heights, level - under) - dry))
    scale = replace(ground.scale, deepest=min(float(height.min()), ground.scale.sea_level))
    return replace(ground, height=height, relief=relief, scale=scale, has_made_up_floor=bool(is_wet.any()))


def with_lakes(ground: Ground, lakes: Mask, site: Site) -> Ground:
    is_lake = site.placement.share_of_cells(site.placement.thinned(lakes), ground.cells) > 0.5
    is_lake = is_lake[site.joins.leaders_of(ground.cells)]
    return with_level_lakes(ground, is_lake, site.joins.grid_of(ground.cells).neighbours)


def with_level_lakes(ground: Ground, is_lake: Mask, neighbours: Ints) -> Ground:
    """Each lake stands at the height of its lowest cell, and its shore is raised to hold it. It replaces any others."""
    if ground.lakes is not None:
        ground = replace(ground, height=np.maximum(ground.height, ground.lakes), lakes=None)
    is_sea = ground.height <= ground.scale.sea_level
    is_lake = is_lake & ~is_sea & ~gather(np.append(is_sea, False), neighbours).any(axis=0)
    if not is_lake.any():
        return ground
    lake = label_patches(neighbours, is_lake)
    lowest = np.full(len(lake), np.inf, np.float32)
    np.minimum.at(lowest, lake[is_lake], ground.height[is_lake])
    levels = np.where(is_lake, lowest[lake], np.float32(NO_LAKE))
    # Below sea level, the bed would count as sea.
    bed = np.maximum(levels - np.float32(_LAKE_DEPTH), (levels + np.float32(ground.scale.sea_level)) / 2)
    brim = gather(np.append(levels, np.float32(NO_LAKE)), neighbours).max(axis=0)
    return replace(ground, height=np.where(is_lake, bed, np.maximum(ground.height, brim)), lakes=levels)
