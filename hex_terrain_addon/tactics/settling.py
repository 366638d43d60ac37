"""Founding settlements on good sites, and joining them by roads."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Mask
from ..grid.cells import NO_CELL, Cell
from ..grid.chance import chance
from ..grid.coordinates import distance
from ..grid.regions import label_patches
from ..map import brushes
from ..map.edits import LayeredMap
from ..map.game.mirroring import mirrored, symmetry_of
from ..map.hex_map import HexMap
from ..map.terrain_types import TerrainType
from ..map.waters import NO_RIVER
from .board import Board
from .moves import entry_costs

_STARTS = ("Ash", "Thorn", "Elder", "Raven", "Stone", "Wolf", "Fern", "High", "Oak", "Salt", "Alder", "Briar", "Cold")
_ENDS = {"coast": ("haven", "port", "wick", "sea"), "river": ("ford", "bridge", "brook", "mill")}
_ENDS |= {"land": ("field", "stead", "by", "ton")}
_CLOSEST, _FURTHEST_WANTED = 5, 12  # steps between two settlements
_CLIMB_COST, _RIVER_COST = 4.0, 6.0  # so that roads follow valleys, and cross rivers instead of running along them


def settled(layers: LayeredMap, count: int, seed: int, symmetry: str = "none") -> LayeredMap:
    """Found that many more settlements, or as many as there are sites for. Each has its twins on a symmetric map."""
    if count <= 0:
        return layers
    hex_map = layers.edited
    cells = layers.generated.cells
    is_open = ~hex_map.is_wet & np.isfinite(entry_costs(hex_map))
    land = label_patches(hex_map.grid.neighbours, is_open)
    worth = _worth(hex_map, seed) * is_open * np.sqrt(np.bincount(land)[land] / len(cells))
    has_room_for_twins = _has_room_for_twins(hex_map, is_open, symmetry)
    wanted = len(layers.edits.settlements) + count
    while len(others := layers.edits.settlements) < wanted:
        apart = np.full(len(cells), _FURTHEST_WANTED)
        for each in others:
            apart = np.minimum(apart, distance(cells.q, cells.r, *each.centre))
        score = np.where((apart >= _CLOSEST) & has_room_for_twins, worth * apart, 0)
        score[cells.find([cell for each in others for cell in each.built_on])] = 0
        if not score[site := int(score.argmax())]:
            break
        (centre,) = cells.listed(np.array([site]))
        beside = np.setdiff1d(hex_map.cells.neighbours[:, site], [NO_CELL])
        beside = beside[np.argsort(-worth[beside], kind="stable")][: 1 if others else 2]
        name = _name(hex_map, site, seed, {each.name for each in others})
        before = layers
        layers = brushes.found_settlement(layers, centre, tuple(cells.listed(beside[worth[beside] > 0])), name=name)
        reachable = [each.centre for each in others if land[cells.find([each.centre])[0]] == land[site]]
        if reachable:
            layers = _with_road(layers, centre, min(reachable, key=lambda other: int(distance(*centre, *other))))
        layers = mirrored(before, layers, symmetry)
    return layers


def _has_room_for_twins(hex_map: HexMap, is_open: Mask, name: str) -> Mask:
    """Return (N,): the cells whose images are open land too, and no nearer than two settlements may be."""
    symmetry = symmetry_of(hex_map, name)
    cells = hex_map.cells
    has_room = symmetry.is_even(is_open)
    for images in symmetry.images[1:]:
        q, r = (each.reshape(-1, len(cells)) for each in hex_map.grid.copies_of(cells.q[images], cells.r[images]))
        has_room &= distance(q, r, cells.q, cells.r).min(axis=0) >= _CLOSEST
    return has_room


def _worth(hex_map: HexMap, seed: int) -> Floats:
    """People like level, easy ground with water near it, but not in it."""
    around = hex_map.grid.neighbours
    top = hex_map.top
    slope = np.abs(top[around] - top).mean(axis=0) / hex_map.layout.cell_size
    has_river = hex_map.rivers != NO_RIVER
    is_watered = (has_river | hex_map.is_wet)[around].any(axis=0)
    room = np.minimum((~hex_map.is_wet)[around].sum(axis=0), 5) * ~hex_map.grid.is_rim
    luck = 0.8 + 0.2 * chance(seed, hex_map.cells.q, hex_map.cells.r)
    ease = 1 / np.maximum(entry_costs(hex_map), 1)
    return luck * ease * room**2 * (1 + 0.6 * is_watered) * np.where(has_river, 0.3, 1) / (1 + 6 * slope)


def _name(hex_map: HexMap, site: int, seed: int, taken: set[str]) -> str:
    around = hex_map.grid.neighbours[:, site]
    if (hex_map.height[around] <= hex_map.sea_level).any():
        ends = _ENDS["coast"]
    else:
        ends = _ENDS["river" if (hex_map.rivers[around] != NO_RIVER).any() else "land"]
    names = [start + end for start in _STARTS for end in ends if start + end not in taken]
    return names[int(chance(seed, site).item() * len(names))]


def _with_road(layers: LayeredMap, start: Cell, goal: Cell) -> LayeredMap:
    hex_map = layers.edited
    rules = replace(hex_map.rules, climb_cost=_CLIMB_COST / hex_map.layout.cell_size, highest_step=None)
    terrain = np.where(hex_map.rivers == NO_RIVER, hex_map.terrain, len(hex_map.types))
    types = (*hex_map.types, TerrainType("river", cost=_RIVER_COST))
    route = Board(replace(hex_map, rules=rules, terrain=terrain, types=types)).path(start, goal)
    return brushes.lay_road(layers, hex_map.cells.find(route.cells))
