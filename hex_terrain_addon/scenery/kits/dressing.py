"""What stands on a kit's tiles: buildings, walls and decorations."""

import numpy as np

from ...base.arrays import Ints
from ...base.colors import from_hex
from ...grid.cells import NO_CELL
from ...grid.layout import APOTHEM
from ...map.game.sides import edges_of
from ...map.terrain_types import TerrainType
from ...meshing.features.courses import CORNERS, FACING, built_cells
from ...meshing.features.settlements import farmed_cells
from .choosing import NONE, choice_for
from .names import COLORS, subjects_in
from .placings import Roll
from .tiling import Tiling

_LANDMARKS = {"castle", "church", "townhall", "keep", "village"}
_FIELDS = {"grain", "farm", "field", "wheat"}
_HOMES = {"home", "house", "cabin", "tavern", "windmill", "mill", "blacksmith", "market"}
_PEAK = 0.25  # how much taller a mountain is on snow
_HEX_SIZED = 1.1  # in cell sizes across
# By a word of a type's name: the decoration that fills a cell and the share of cells that get one, and the small ones.
_DRESS = {
    "forest": ("tree", 0.92, "tree"), "jungle": ("tree", 0.92, "tree"), "swamp": ("tree", 0.4, "tree"),
    "mountain": ("mountain", 0.9, "rock"), "hill": ("hill", 0.7, "rock"), "rock": ("mountain", 0.92, "rock"),
    "snow": ("mountain", 0.92, "rock"), "tundra": ("hill", 0.08, "rock"), "steppe": ("hill", 0.07, "rock"),
    "grass": ("hill", 0.06, "tree"), "plains": ("hill", 0.06, "tree"),
}  # fmt: skip


def add_settlements(tiling: Tiling) -> None:
    kit = tiling.kit
    hex_map = tiling.map
    if not (buildings := kit.with_role("building")):
        return
    fields = [n for n in buildings if kit.entries[n].subjects & _FIELDS]
    for town in hex_map.settlements:
        own = _in_color(tiling, [n for n in buildings if n not in fields] or buildings, town.color)
        cells = hex_map.cells.find(town.built_on)
        for places, words in ((cells[:1], _LANDMARKS), (cells[1:], _HOMES)):
            _build(tiling, places[places != NO_CELL], [n for n in own if kit.entries[n].subjects & words] or own)
    if hex_map.settlements:
        cells = farmed_cells(hex_map)
        cells = cells[tiling.is_open[cells]]
        for town in hex_map.settlements:  # a few houses stand among the fields
            near = np.intersect1d(cells, tiling.around[:, hex_map.cells.find([town.centre])])
            homes = _in_color(tiling, [n for n in buildings if kit.entries[n].subjects & _HOMES], town.color)
            _build(tiling, near[tiling.ground.luck(near, Roll.HAS_FARMHOUSE) < 0.5], homes)
        _build(tiling, cells[tiling.is_open[cells]], fields)


def _in_color(tiling: Tiling, models: list[int], color: str) -> list[int]:
    """Return the models in the kit's colour that is nearest, or all if it has no colours."""
    present = [name for name in COLORS if any(name in tiling.kit.entries[n].subjects for n in models)]
    best = min(
        present,
        key=lambda name: float(np.linalg.norm(np.subtract(from_hex(COLORS[name]), from_hex(color)))),
        default="",
    )
    return [n for n in models if not best or best in tiling.kit.entries[n].subjects]


def _build(tiling: Tiling, cells: Ints, models: list[int]) -> None:
    cells = cells[~tiling.is_taken[cells]]
    if not models or not len(cells):
        return
    model = tiling.ground.any_of(models, cells, Roll.BUILDING)
    is_tile = tiling.where_model(lambda entry: entry.is_tile, model)
    # A front is to the south, where the camera is.
    turn = (3 * tiling.ground.luck(cells, Roll.BUILDING_TURN)).astype(np.intp) - 1
    tiled = cells[is_tile]
    tiling.model[tiled] = model[is_tile]
    tiling.turn[tiled] = turn[is_tile]
    tiling.tint[tiled] = NONE

    stood_on = cells[~is_tile]
    cleared = stood_on[tiling.has_thing()[stood_on]]
    tiling.model[cleared] = [tiling.kit.entries[each].ground for each in tiling.model[cleared].tolist()]
    tiling.dressing.add(stood_on, model[~is_tile], tiling.level[stood_on], FACING[turn[~is_tile]])
    tiling.is_open[cells] = False
    tiling.is_taken[cells] = True


def add_walls(tiling: Tiling) -> None:
    cell, side, kind = edges_of(tiling.map)
    other = tiling.around[side, cell]
    z = np.maximum(tiling.level[cell], tiling.level[np.where(other == NO_CELL, cell, other)])
    for number, each in enumerate(tiling.map.game.edge_kinds):
        for model in tiling.kit.walls_for(each):
            own = kind == number
            heading = 1j * FACING[side[own]] * 1.04 / tiling.kit.entries[model].width
            tiling.dressing.add(
                cell[own], model, z[own] + 0.002 * tiling.size * side[own], heading, spot=APOTHEM * FACING[side[own]]
            )


def add_decorations(tiling: Tiling, density: float) -> None:
    kit = tiling.kit
    hex_map = tiling.map
    dressing = tiling.dressing
    decorations = [n for n in kit.with_role("decoration") if not kit.entries[n].is_tile]
    if not decorations:
        return
    # A tile that comes with its own trees or mountain gets no more.
    is_bare = ~tiling.has_thing() & (tiling.model != NONE)
    is_bare &= ~tiling.is_taken & ~tiling.is_wet
    is_bare[built_cells(hex_map)] = False
    is_walled = np.zeros(len(is_bare), bool)
    for each in hex_map.game.edge_kinds:
        is_walled |= hex_map.values(each.field.name) > 0
    is_level = tiling.where_model(lambda entry: entry.role not in ("ramp", "coast"))
    for number, kind in enumerate(hex_map.types):
        large, share, small = _dress_of(kind)
        cells = np.flatnonzero((hex_map.terrain == number) & is_bare & is_level)
        if kind.scenery or not len(cells):
            continue
        gets = np.zeros(len(cells), bool)
        if models := _large_ones(tiling, decorations, large, kind):
            is_lucky = dressing.luck(cells, Roll.HAS_LARGE_DECORATION) < share * density
            gets = tiling.is_open[cells] & ~is_walled[cells] & is_lucky
            own = cells[gets]
            is_peak = large == "mountain" and "snow" in kind.stands_for
            model = dressing.any_of(models, own, Roll.LARGE_DECORATION)
            dressing.add(own, model, tiling.level[own], FACING[tiling.turn[own]], tallness=1 + _PEAK * is_peak)
            if large == "mountain" and not is_peak and choice_for(kit, kind).lender:
                tiling.tint[own] = NONE  # the kit's artist stands them on grass
        models = [
            n for n in decorations if small in kit.entries[n].subjects and kit.entries[n].width < _HEX_SIZED / 1.5
        ]
        if models:
            _scatter(tiling, cells[~gets], models, min(kind.density * density, 4) / 8)


def _dress_of(kind: TerrainType) -> tuple[str, float, str]:
    words = [word for name in (kind.name, *kind.stands_for) for word in _DRESS if word in subjects_in(name)]
    return _DRESS[words[0]] if words else ("", 0, "rock")


def _large_ones(tiling: Tiling, decorations: list[int], word: str, kind: TerrainType) -> list[int]:
    """Return the hex-sized models of that word. Trees are no hills, and nothing grows on snow."""
    entries = tiling.kit.entries
    words = {word, "forest"} if word == "tree" else {word}
    models = [n for n in decorations if entries[n].width >= _HEX_SIZED and words & entries[n].subjects]
    unwanted = {"hill", "mountain"} if word == "tree" else {"grass", "tree"} if "snow" in kind.stands_for else set()
    return [n for n in models if not entries[n].subjects & unwanted]


def _scatter(tiling: Tiling, cells: Ints, models: list[int], share: float) -> None:
    """Put small models towards some corners, but none beside a side that a road or a river uses."""
    luck = tiling.dressing.luck
    ways = tiling.roads | tiling.rivers
    for corner in range(6):
        sides_at_corner = 1 << corner | 1 << (corner - 1) % 6
        is_clear = ways[cells] & sides_at_corner == 0
        lucky = cells[is_clear & (luck(cells, Roll.HAS_SMALL + corner) < share)]
        reach = np.where(ways[lucky] > 0, 0.72, 0.35 + 0.3 * luck(lucky, Roll.SMALL_SPOT + corner))
        size = 0.7 + 0.3 * luck(lucky, Roll.SMALL_SIZE + corner)
        heading = size * np.exp(40j * luck(lucky, Roll.SMALL_TURN + corner))
        model = tiling.dressing.any_of(models, lucky, Roll.SMALL_MODEL + corner)
        tiling.dressing.add(lucky, model, tiling.level[lucky], heading, spot=CORNERS[corner] * reach)
