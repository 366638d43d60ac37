"""Where scenery stands. A cell's pieces depend on that cell alone, so windows agree and an edit moves no others."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask, Points
from ..base.errors import TerrainError
from ..base.limits import MAX_INSTANCES
from ..grid.chance import chance, patches
from ..map.hex_map import HexMap
from ..meshing.features.courses import Reaches, Spokes, road_spokes, to_world
from ..meshing.features.roads_and_settlements import ROAD_WIDTH
from ..meshing.surface import Surface
from ..settings.mesh_stages import ScenerySettings
from .instances import Instances, upright

# In cell sizes: how far from its cell's centre a piece may stand, and the ground that it needs around it.
_FOOT = 0.13
_STEEPEST = 0.9  # rise over run under a piece's foot
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_STAND = 5  # cells across a patch of like models


def scatter(hex_map: HexMap, surface: Surface, settings: ScenerySettings) -> Instances:
    types, cells, layout, seed = hex_map.types, hex_map.cells, hex_map.layout, settings.scenery_seed
    density = np.array([kind.density for kind in types])[hex_map.terrain] * settings.scenery_density
    density[cells.find([cell for each in hex_map.settlements for cell in each.built_on])] = 0
    counts = np.floor(density + chance(seed, cells.q, cells.r)).astype(np.intp)
    if counts.sum() > MAX_INSTANCES:
        raise TerrainError(
            f"{counts.sum():,} pieces of scenery are over the limit of {MAX_INSTANCES:,}; lower --scenery-density."
        )
    cell = np.repeat(np.arange(len(cells)), counts)
    place = np.arange(len(cell)) - np.repeat(np.cumsum(counts) - counts, counts)
    q, r = cells.q[cell], cells.r[cell]

    # A sunflower's spiral spreads any number of pieces evenly.
    outwards = np.sqrt((place + chance(seed, q, r, place, 0)) / counts[cell])
    angle = place * _GOLDEN_ANGLE + 2 * np.pi * chance(seed, q, r, 1) + 0.5 * chance(seed, q, r, place, 2)
    bevel = settings.in_style("bevel") / layout.cell_size
    reach = max(settings.mesh_style.scenery_reach * surface.tiles.scale - bevel, 0)
    spot: Points = reach * outwards * np.exp(1j * angle)
    z, is_free = _footing(hex_map, surface, cell, spot)
    is_free &= ~_is_in_the_way(hex_map, cell, spot)
    cell, place, q, r = (each[is_free] for each in (cell, place, q, r))
    spot, z = spot[is_free], z[is_free]

    by_type = np.array([(kind.size, kind.random_size, kind.random_turn) for kind in types])
    size, random_size, random_turn = by_type[hex_map.terrain[cell]].T
    size = size * (1 + random_size * (2 * chance(seed, q, r, place, 3) - 1))
    turn = np.radians(random_turn) * (2 * chance(seed, q, r, place, 4) - 1)
    heading = size * layout.cell_size * min(layout.stretch_x, layout.stretch_y) * np.exp(1j * turn)
    stand = patches((q + r / 2) / _STAND, r / _STAND, seed) if len(cell) else 0
    variant = (0.6 * chance(seed, q, r, place, 5) + stand) % 1
    return Instances(cell, variant, upright(*to_world(hex_map, cell, spot), z, heading))


def _footing(hex_map: HexMap, surface: Surface, cell: Ints, spot: Points) -> tuple[Floats, Mask]:
    """Return the height at each spot, and whether the ground around it is dry and gentle."""
    x, y = to_world(hex_map, cell, spot[:, None] + _FOOT * np.array([0, *np.exp(2j * np.pi * np.arange(3) / 3)]))
    z, tile, layout = surface.heights_at(x, y, under_water=True), surface.tile_at(x, y), hex_map.layout
    most = _STEEPEST * 3**0.5 * _FOOT * layout.cell_size * min(layout.stretch_x, layout.stretch_y)
    is_firm = (tile == tile[:, :1]).all(axis=1) & (np.ptp(z, axis=1) <= most)
    is_dry = (z.min(axis=1) > hex_map.water_level[cell]) & (hex_map.height > hex_map.water_level)[cell]
    return z[:, 0], is_firm & is_dry & ~hex_map.is_water[cell]


def _is_in_the_way(hex_map: HexMap, cell: Ints, spot: Points) -> Mask:
    roads, hubs = road_spokes(hex_map.roads, ROAD_WIDTH)
    is_in_the_way = np.isin(cell, hubs) & (np.abs(spot) < ROAD_WIDTH + _FOOT)
    is_in_the_way |= _is_near(roads, np.full(len(roads.cell), ROAD_WIDTH / 2 + _FOOT), cell, spot)
    if hex_map.has_rivers:
        reaches = Reaches.of(hex_map)
        is_in_the_way |= _is_near(reaches.spokes, reaches.width.max(axis=1) / 2 + _FOOT, cell, spot)
    return is_in_the_way


def _is_near(spokes: Spokes, distance: Floats, cell: Ints, spot: Points) -> Mask:
    """Return whether each spot is within `distance` of a spoke in its cell. `cell` must be in ascending order."""
    first, stop = (np.searchsorted(cell, spokes.cell, side) for side in ("left", "right"))
    spoke = np.repeat(np.arange(len(first)), stop - first)
    piece = np.arange(len(spoke)) + np.repeat(stop - np.cumsum(stop - first), stop - first)
    is_near = np.abs(spokes.at(np.linspace(0, 1, 9))[spoke] - spot[piece, None]).min(axis=1) < distance[spoke]
    return np.bincount(piece[is_near], minlength=len(cell)) > 0
