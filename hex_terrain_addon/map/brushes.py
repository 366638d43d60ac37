"""What each brush does to the layer of hand edits. `cells` are distinct indices; `weight` is 0 to 1 for each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import TerrainError
from ..base.limits import MAX_LENGTH, MAX_SETTLEMENTS
from ..grid.cells import NO_CELL, Cell
from ..grid.coordinates import back
from ..grid.flow import ends_of
from ..grid.regions import label_patches
from .edits import LayeredMap
from .fields import UNDRAWN, Domain
from .hex_map import HexMap
from .markers import MODEL, Marker, Settlement, next_settlement, unused_name
from .own_fields import own_text
from .terrain_types import UNPAINTED
from .territory import UNCLAIMED, check_settlements, claims
from .waters import NO_RIVER, next_cells


def paint(layers: LayeredMap, cells: Ints, kind: int) -> LayeredMap:
    return layers.with_edits(cells, painted=kind)


def fill(layers: LayeredMap, cell: int, kind: int) -> LayeredMap:
    """Paint all that hangs together with the cell and is of its type."""
    hex_map = layers.edited
    region = label_patches(hex_map.grid.neighbours, hex_map.terrain == hex_map.terrain[cell])
    return paint(layers, np.flatnonzero(region == region[cell]), kind)


def lift(layers: LayeredMap, cells: Ints, amount: Floats | float) -> LayeredMap:
    height = np.clip(layers.edits["height"][cells] + amount, -MAX_LENGTH, MAX_LENGTH)
    return _without_hills_of_water(layers, layers.with_edits(cells, height=height), cells)


def flatten(layers: LayeredMap, cells: Ints, height: Floats | float) -> LayeredMap:
    return _without_hills_of_water(layers, layers.with_edits(cells, height=height, levelled=True), cells)


def _without_hills_of_water(before: LayeredMap, after: LayeredMap, cells: Ints) -> LayeredMap:
    """Unpaint water whose bed has risen out of it. A lake stays if its shores have risen as far."""
    is_water = np.array([*(kind.water for kind in before.generated.types), False])  # the last answers for UNPAINTED
    if not is_water[before.edits["painted"][cells]].any():
        return after
    was = before.edited
    around = before.generated.grid.neighbours
    rise = after.ground_height - was.height
    has_emerged = is_water[before.edits["painted"]] & (rise > 0) & (after.ground_height > was.water_level)
    outruns_a_neighbour = ((rise[around] < 0.999 * rise) & (around != NO_CELL)).any(axis=0)
    patch = label_patches(around, has_emerged)
    is_hill = has_emerged & np.isin(patch, patch[has_emerged & outruns_a_neighbour])
    return after.with_edits(np.flatnonzero(is_hill), painted=UNPAINTED)


def smooth(layers: LayeredMap, cells: Ints, weight: Floats | float = 1.0) -> LayeredMap:
    """Move each cell towards the mean of itself and its neighbours."""
    height = layers.edited.height
    around = layers.generated.grid.neighbours[:, cells]
    own = height[cells].astype(np.float64)
    rise = np.where(around == NO_CELL, 0, height[around] - own).sum(axis=0) / ((around != NO_CELL).sum(axis=0) + 1)
    return flatten(layers, cells, own + weight * rise)


def block(layers: LayeredMap, cells: Ints, blocked: bool = True) -> LayeredMap:
    return layers.with_edits(cells, blocked=blocked)


def restore(layers: LayeredMap, cells: Ints) -> LayeredMap:
    """Take the cells back to what was generated. Markers stay."""
    for each in (*layers.edits.game.marks(Domain.LINK), *layers.edits.game.marks(Domain.EDGE)):
        layers = unlink(layers, cells, each.name)
    return layers.with_edits(cells, **{name: layers.edits.game.fields[name].blank for name in layers.edits.arrays})


def sides_between(layers: LayeredMap, start: Ints, end: Ints, what: str) -> Ints:
    leads_there = layers.generated.grid.neighbours[:, start] == end
    if len(gaps := np.flatnonzero(~leads_there.any(axis=0))):
        step = gaps[0]
        first, second = layers.generated.cells.listed(np.array((start[step], end[step])))
        raise TerrainError(f"A {what} cannot go from {first} to {second}, which are not neighbors.")
    return leads_there.argmax(axis=0)


def lay_road(layers: LayeredMap, chain: Ints) -> LayeredMap:
    """Join each cell to the next."""
    laid = link(LayeredMap.unedited(layers.generated), chain[:-1], chain[1:], "roads").edits["roads"]
    return replace(layers, edits=layers.edits.with_roads_laid(laid))


def erase_roads(layers: LayeredMap, cells: Ints) -> LayeredMap:
    return unlink(layers, cells, "roads")


def link(layers: LayeredMap, start: Ints, end: Ints, name: str) -> LayeredMap:
    """Set an edge field between each cell of `start` and its neighbour in `end`."""
    side = sides_between(layers, start, end, layers.edits.game.fields[name].key)
    links = layers.edits[name].copy()
    np.bitwise_or.at(links, start, (1 << side).astype(np.uint8))
    np.bitwise_or.at(links, end, (1 << back(side)).astype(np.uint8))
    return replace(layers, edits=layers.edits.replaced(**{name: links}))


def unlink(layers: LayeredMap, cells: Ints, name: str) -> LayeredMap:
    """Clear an edge field on every side of these cells."""
    links = layers.edits[name].copy()
    for side, beside in enumerate(layers.generated.grid.neighbours[:, cells]):
        links[beside[beside != NO_CELL]] &= np.uint8(0b111111 ^ 1 << back(side))
    links[cells] = 0
    return replace(layers, edits=layers.edits.replaced(**{name: links}))


def draw_river(layers: LayeredMap, chain: Ints) -> LayeredMap:
    """Draw a river from the chain's higher end to its lower end or the first water, cutting through any rise."""
    hex_map = layers.edited
    sides_between(layers, chain[:-1], chain[1:], "river")
    if len(np.unique(chain)) < len(chain):
        raise TerrainError("A river cannot pass through a cell twice.")
    top = hex_map.top
    is_dry = ~hex_map.is_wet
    if len(chain) < 2 or not is_dry[chain].any():
        return layers
    chain = chain[::-1] if hex_map.inlet[chain[-1]] > top[chain[0]] else chain
    chain = chain[is_dry[chain].argmax() :]
    chain = chain[: np.append(is_dry[chain], False).argmin() + 1]
    # A hollow on the way is filled to the level of the end, so that the river gets there.
    bed = np.maximum(np.minimum.accumulate(top[chain]), min(top[chain[0]], top[chain[-1]]))
    if not is_dry[chain[-1]]:
        bed[-1] = top[chain[-1]]
    layers = flatten(layers, chain[bed != top[chain]], bed[bed != top[chain]])
    # The last cell's own river stays, unless it would lead back into this one.
    layers = _stop_rivers(layers, chain[:-1])
    if _leads_into(layers, int(chain[-1]), chain[:-1]):
        layers = _stop_rivers(layers, chain[-1:])
    return lead_river(layers, chain)


def _leads_into(layers: LayeredMap, cell: int, others: Ints) -> bool:
    """Return whether the cell's river ends in one of the others."""
    drawn = layers.edits["rivers"][cell]
    if (layers.generated.rivers[cell] if drawn == UNDRAWN else drawn) == NO_RIVER:
        return False  # which spares working out the whole map
    return bool(ends_of(_next_cells(layers.edited))[cell] in others)


def lead_river(layers: LayeredMap, chain: Ints) -> LayeredMap:
    """Point each cell's river at the next cell, and leave the ground as it is."""
    sides = sides_between(layers, chain[:-1], chain[1:], "river")
    return layers.with_edits(chain[:-1], rivers=sides)


def erase_rivers(layers: LayeredMap, cells: Ints) -> LayeredMap:
    """Erase the stretches of river that leave or enter these cells."""
    entering = np.isin(_next_cells(layers.edited), cells)
    return _stop_rivers(layers, np.union1d(cells, np.flatnonzero(entering)))


def _next_cells(hex_map: HexMap) -> Ints:
    return next_cells(hex_map.grid, hex_map.rivers, hex_map.top)


def _stop_rivers(layers: LayeredMap, cells: Ints) -> LayeredMap:
    return layers.with_edits(cells, rivers=np.where(layers.generated.rivers[cells] == NO_RIVER, UNDRAWN, NO_RIVER))


def found_settlement(
    layers: LayeredMap, centre: Cell, buildings: tuple[Cell, ...] = (), **values: object
) -> LayeredMap:
    others = layers.edits.settlements
    return _settled(layers, (*others, replace(next_settlement(others, centre).changed(values), buildings=buildings)))


def change_settlement(layers: LayeredMap, number: int, **values: object) -> LayeredMap:
    settlements = list(layers.edits.settlements)
    settlements[number] = settlements[number].changed(values)
    return _settled(layers, settlements)


def move_settlement(layers: LayeredMap, number: int, centre: Cell) -> LayeredMap:
    """Move a settlement with its buildings. It stays where it is if they would not all find a free cell."""
    settlements = list(layers.edits.settlements)
    each = settlements[number]
    buildings = tuple((q + centre[0] - each.q, r + centre[1] - each.r) for q, r in each.buildings)
    settlements[number] = replace(each, q=centre[0], r=centre[1], buildings=buildings)
    with suppress(TerrainError):
        return layers if centre == each.centre else _settled(layers, settlements)
    return layers


def remove_settlement(layers: LayeredMap, number: int) -> LayeredMap:
    settlements = layers.edits.settlements
    return layers.with_settlements(settlements[:number] + settlements[number + 1 :])


def toggle_building(layers: LayeredMap, cell: Cell) -> LayeredMap:
    """Pull down the building on a cell, or put one up for the settlement that claims it."""
    settlements = list(layers.edits.settlements)
    cells = layers.generated.cells
    number = next((number for number, each in enumerate(settlements) if cell in each.buildings), None)
    if number is not None:
        buildings = tuple(each for each in settlements[number].buildings if each != cell)
    elif (number := int(claims(settlements, layers.generated.grid)[cells.require([cell])[0]])) != UNCLAIMED:
        buildings = (*settlements[number].buildings, cell)
    else:
        raise TerrainError(f"No settlement claims cell {cell}; a building needs one.")
    settlements[number] = replace(settlements[number], buildings=buildings)
    return _settled(layers, settlements)


def add_marker(layers: LayeredMap, cell: Cell, kind: str, name: str, values: Mapping[str, object]) -> LayeredMap:
    """Put a marker on a cell, in place of any of its kind there. With no name, it is numbered."""
    if not isinstance(kind, str) or kind in ("", Settlement.kind):
        raise TerrainError(f"A marker's kind must be a word other than 'settlement', not {kind!r}.")
    for key, value in values.items():
        if key in ("kind", "name", "q", "r") or not isinstance(value, str | int | float) or value != value:
            raise TerrainError(f"A marker's '{key}' must have a name of its own, and be text, a number or a switch.")
    others = [each for each in layers.edits.markers if (each.kind, each.centre) != (kind, cell)]
    if len(others) >= MAX_SETTLEMENTS:
        raise TerrainError(f"A map holds at most {MAX_SETTLEMENTS:,} markers.")
    name = name or unused_name("1", [each for each in others if each.kind == kind])
    return layers.with_markers((*others, Marker(name, *cell, kind=kind, own_fields=own_text(dict(values), ()))))


def place_model(layers: LayeredMap, cell: Cell, model: str | None, turn: float) -> LayeredMap:
    """Put the model of that name on a cell, or with None take it away."""
    markers = tuple(each for each in layers.edits.markers if (each.kind, each.centre) != (MODEL, cell))
    if model is None:
        return layers.with_markers(markers)
    if len(markers) >= MAX_SETTLEMENTS:
        raise TerrainError(f"A map holds at most {MAX_SETTLEMENTS:,} markers.")
    values = own_text({"model": model, "turn": turn % 360}, ())
    return layers.with_markers((*markers, Marker("", *cell, kind=MODEL, own_fields=values)))


def remove_markers(layers: LayeredMap, cell: Cell) -> LayeredMap:
    """Remove the markers on a cell, but for a settlement."""
    return layers.with_markers(tuple(m for m in layers.edits.markers if m.centre != cell or isinstance(m, Settlement)))


def _settled(layers: LayeredMap, settlements: Sequence[Settlement]) -> LayeredMap:
    check_settlements(settlements, layers.generated.cells)
    return layers.with_settlements(tuple(settlements))
