"""The cells among which starts are chosen."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Mask, gather
from ..base.errors import TerrainError
from ..grid.chance import chance
from ..grid.symmetry import Symmetry
from ..map.hex_map import HexMap
from ..settings.terrain_settings import Settings
from .board import Board
from .fairness import by_land_or_sea, costs_from
from .moves import entry_costs

_MOST_SITES, _CELLS_SEARCHED = 120, 400_000  # the second bounds sites times cells, and so the time
_FROM_THE_EDGE = 3  # cells
_CHOICE = 6  # cells for each player, with fewer than which a wish is given up
_LARGE_LAND = 0.5  # of one player's share of all the land


class NoRoomError(TerrainError):
    """This seed's land cannot hold the starts, though another's may."""


@dataclass(frozen=True, eq=False)
class Sites:
    """Each of the `cells` (S,) is followed by its images in the map's symmetry."""

    cells: Ints
    costs: Floats  # (S, N): on foot, to every cell of the map
    apart: Floats  # (S, S): by land or sea, and infinite from a site to itself
    lands: Ints  # (S,): the number of the land that each is on, from 0


def is_homely(hex_map: HexMap) -> Mask:
    """Return where a player would like to start: on land that is worth something, and no dearer to enter than most."""
    entry = entry_costs(hex_map)
    return (entry <= np.quantile(entry[np.isfinite(entry)], 0.6, method="lower")) & (hex_map.worth >= 1)


def sites_on(board: Board, symmetry: Symmetry, settings: Settings) -> Sites:
    """Return sites that are spread evenly over the lands that are to have starts."""
    order = len(symmetry.motions)
    if settings.players % order:
        raise TerrainError(f"With --symmetry {settings.symmetry}, --players must be a multiple of {order}.")
    is_free = _on_chosen_lands(board, symmetry, settings)
    if is_free.sum() < settings.players:
        raise NoRoomError(
            f"No stretch of land has room for {settings.players} starts that reach one another; "
            "lower --players, or try another --seed."
        )
    cells = np.flatnonzero(_best_of(is_free, board, symmetry, settings.players))
    crosses_water = np.ptp(board.regions[is_free]) > 0
    liking = np.where(is_homely(board.map)[cells], 1, 0.7)
    wanted = max(min(_MOST_SITES, _CELLS_SEARCHED // int(is_free.sum())), 4 * settings.players)
    sites: list[Ints] = []
    on_foot: list[Floats] = []
    travel: list[Floats] = []
    nearest = 1e9 + chance(settings.seed, cells)
    while len(sites) * order < wanted and nearest.max() >= 0:
        site = symmetry.images[:, cells[(nearest * liking).argmax()]]
        costs = costs_from(board.moves, site)
        sites.append(site)
        on_foot.append(costs)
        travel.append(by_land_or_sea(costs, costs_from(board.voyages, site)) if crosses_water else costs)
        nearest = np.where(np.isin(cells, site), -1, np.minimum(nearest, travel[-1][:, cells].min(axis=0)))
    found = np.concatenate(sites)
    apart = np.vstack([each[:, found] for each in travel]) + np.diag(np.full(len(found), np.inf))
    return Sites(found, np.vstack(on_foot), apart, np.unique(board.regions[found], return_inverse=True)[1])


def _on_chosen_lands(board: Board, symmetry: Symmetry, settings: Settings) -> Mask:
    """Return the cells that can be stood on, of the largest land or of all the large ones."""
    images = symmetry.images
    region = board.regions
    is_dry = board.moves.standable & ~board.map.is_wet & ~board.map.is_water
    is_free = is_dry[images].all(axis=0) & (images[1:] != images[0]).all(axis=0)
    is_joined = is_free & (region[images] == region).all(axis=0)
    largest = is_joined & (region == np.bincount(region[is_joined], minlength=1).argmax())
    if settings.players < 2 or settings.starts == "together":
        return largest
    if 2 * largest.sum() < is_free.sum() or settings.starts == "spread":
        is_free &= _reached_from(largest, board)
    if settings.starts == "auto" and 2 * largest.sum() >= is_free.sum():
        return largest
    sizes = np.bincount(region[is_free], minlength=len(region) + 1)
    second_largest = np.sort(sizes)[-2]
    least = min(_LARGE_LAND * is_free.sum() / settings.players, max(second_largest, sizes.max() / 5))
    return is_free & (sizes[region] >= least)


def _reached_from(home: Mask, board: Board) -> Mask:
    """Return the cells that can be reached on foot or by boat. Cliffs may shut some land off from every shore."""
    region = board.voyages.regions
    return region == (region[home.argmax()] if home.any() else np.bincount(region).argmax())


def _best_of(is_free: Mask, board: Board, symmetry: Symmetry, players: int) -> Mask:
    """Narrow the cells down by each wish in turn, unless that would leave too little choice."""
    hex_map = board.map
    neighbours = board.map.grid.neighbours
    near_edge = hex_map.grid.is_rim
    for _ in range(_FROM_THE_EDGE - 1):
        near_edge = near_edge | gather(np.append(near_edge, False), neighbours).any(axis=0)
    values = np.array([kind.value for kind in hex_map.types])[hex_map.terrain]
    wishes = (
        values > 0,
        ~near_edge,
        np.isfinite(board.moves.costs).sum(axis=1) >= 5,
        values >= 1,
        gather(np.append(values, 0), neighbours).mean(axis=0) >= 1,
    )
    for wish in wishes:
        narrowed = is_free & wish[symmetry.images].all(axis=0)
        if narrowed.sum() >= _CHOICE * players:
            is_free = narrowed
    return is_free
