"""Where scenery stands. A cell's pieces depend on that cell alone, so windows agree and an edit moves no others."""

import numpy as np

from ..base.arrays import Floats, Ints, Mask, Points, runs
from ..base.errors import TerrainError
from ..base.limits import MAX_INSTANCES
from ..grid.chance import chance, patches
from ..map.hex_map import HexMap
from ..meshing.features.courses import ROAD_WIDTH, Reaches, built_cells, road_spokes, to_world
from ..meshing.features.settlements import farmed_cells
from ..meshing.surface import Surface
from ..settings.mesh_stages import ScenerySettings
from .instances import Instances, upright
from .placed import placed_cells
from .ranges import mountains, peak_cells

# In cell sizes: how far from its cell's centre a piece may stand, and the ground that it needs around it.
_FOOT, _BANK = 0.13, 0.06
_STEEPEST = 0.9  # rise over run under a piece's foot
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_REACH_ON_A_WHOLE_TOP = 0.68
_CLUMP = 3
_STAND = 5  # cells across a patch of like models


def scatter(hex_map: HexMap, surface: Surface, settings: ScenerySettings) -> Instances:
    types = hex_map.types
    cells = hex_map.cells
    layout = hex_map.layout
    seed = settings.scenery_seed
    density = np.array([kind.density for kind in types])[hex_map.terrain] * settings.scenery_density
    density[np.append(built_cells(hex_map), farmed_cells(hex_map))] = 0
    density[placed_cells(hex_map)] = 0
    peaks = peak_cells(hex_map, settings, density > 0)
    density[peaks] = 0
    clump = np.where(density < 1, _CLUMP, 1)  # where pieces are few, they stand together
    counts = clump * np.floor(density / clump + chance(seed, cells.q, cells.r)).astype(np.intp)
    if counts.sum() > MAX_INSTANCES:
        raise TerrainError(
            f"{counts.sum():,} pieces of scenery are over the limit of {MAX_INSTANCES:,}; lower --scenery-density."
        )
    cell, place = runs(np.zeros_like(counts), counts)
    q, r = cells.q[cell], cells.r[cell]

    # A sunflower's spiral spreads any number of pieces evenly.
    outwards = np.sqrt((place + chance(seed, q, r, place, 0)) / counts[cell])
    angle = place * _GOLDEN_ANGLE + 2 * np.pi * chance(seed, q, r, 1) + 0.5 * chance(seed, q, r, place, 2)
    bevel = settings.in_style("bevel") / layout.cell_size
    reach = max(settings.mesh_style.scenery_reach * surface.tiles.scale - bevel, 0)
    spot: Points = reach * outwards * np.exp(1j * angle)
    aside = 0.4 * reach * np.exp(2j * np.pi * chance(seed, q, r, 6))
    spot = np.where(clump[cell] > 1, 0.6 * spot + aside, spot)
    z, is_free = _footing(hex_map, surface, cell, spot)
    is_free &= ~_is_in_the_way(hex_map, cell, spot)
    cell = cell[is_free]
    place = place[is_free]
    q = q[is_free]
    r = r[is_free]
    spot = spot[is_free]
    z = z[is_free]

    by_type = np.array([(kind.size, kind.random_size, kind.random_turn) for kind in types])
    size, random_size, random_turn = by_type[hex_map.terrain[cell]].T
    size = size * (1 + random_size * (2 * chance(seed, q, r, place, 3) - 1))
    turn = np.radians(random_turn) * (2 * chance(seed, q, r, place, 4) - 1)
    heading = size * layout.cell_size * min(layout.stretch_x, layout.stretch_y) * np.exp(1j * turn)
    stand = patches((q + r / 2) / _STAND, r / _STAND, seed) if len(cell) else 0
    variant = (0.6 * chance(seed, q, r, place, 5) + stand) % 1
    pieces = Instances(cell, variant, upright(*to_world(hex_map, cell, spot), z, heading))
    return pieces.followed_by(mountains(hex_map, surface, peaks, seed, reach / _REACH_ON_A_WHOLE_TOP))


def _footing(hex_map: HexMap, surface: Surface, cell: Ints, spot: Points) -> tuple[Floats, Mask]:
    """Return the height at each spot, and whether the ground around it is dry and gentle."""
    x, y = to_world(hex_map, cell, spot[:, None] + _FOOT * np.array([0, *np.exp(2j * np.pi * np.arange(3) / 3)]))
    z = surface.heights_at(x, y, under_water=True)
    tile = surface.tile_at(x, y)
    layout = hex_map.layout
    most = _STEEPEST * 3**0.5 * _FOOT * layout.cell_size * min(layout.stretch_x, layout.stretch_y)
    is_firm = (tile == tile[:, :1]).all(axis=1) & (np.ptp(z, axis=1) <= most)
    is_dry = (z.min(axis=1) > np.maximum(hex_map.water_level, _lake_beside(hex_map))[cell]) & (
        hex_map.height > hex_map.water_level
    )[cell]
    return z[:, 0], is_firm & is_dry & ~hex_map.is_water[cell]


def _lake_beside(hex_map: HexMap) -> Floats | float:
    """Return the level of any lake whose water may lap onto a cell."""
    return np.minimum(hex_map.water_levels_beside.max(axis=0), hex_map.height) if hex_map.has_lakes else -np.inf


def _is_in_the_way(hex_map: HexMap, cell: Ints, spot: Points) -> Mask:
    roads, hubs = road_spokes(hex_map, hex_map.roads | hex_map.rails)
    is_in_the_way = np.isin(cell, hubs) & (np.abs(spot) < ROAD_WIDTH + _FOOT)
    is_in_the_way |= roads.are_near(ROAD_WIDTH / 2 + _FOOT, cell, spot)
    if hex_map.has_rivers:
        reaches = Reaches.of(hex_map)
        is_in_the_way |= reaches.spokes.are_near(reaches.width.max(axis=1) / 2 + _BANK + _FOOT, cell, spot)
    return is_in_the_way
