"""Laying the tiles of open ground: each type's own, then coasts, transitions and slopes, and those placed by hand."""

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL
from ...grid.coordinates import packed_sides, turned_sides
from ...map.markers import MODEL
from .choosing import NONE, choice_for
from .placings import NO_TINT, Roll
from .tiling import Tiling

_SLOPES = 0.45  # the share of even slopes that get a ramp
_UPHILL_OF_SIDE_0 = 0b100011  # that side and the two beside it
_FLATTEST_RAMP, _STEEPEST_RAMP = 0.4, 2.1  # how far a ramp may be stretched upwards


def lay_ground(tiling: Tiling) -> None:
    """A plain tile is the rule. Roads, rivers and buildings get no tile with a thing on it."""
    ground = tiling.ground
    for number, kind in enumerate(tiling.map.types):
        choice = choice_for(tiling.kit, kind)
        cells = np.flatnonzero(tiling.map.terrain == number)
        if not choice.plain or not len(cells):
            continue
        tiling.model[cells] = ground.any_of(choice.plain, cells, Roll.PLAIN_TILE)
        tiling.plain_model[cells] = tiling.kit.entries[choice.plain[0]].ground
        tiling.tint[cells] = number
        if choice.featured and tiling.settings.scenery:
            is_free = tiling.is_open[cells] | (tiling.is_wet[cells] & (tiling.roads[cells] == 0))
            featured = cells[is_free & (ground.luck(cells, Roll.IS_FEATURED) < choice.share)]
            tiling.model[featured] = ground.any_of(choice.featured, featured, Roll.FEATURED_TILE)
    if tiling.settings.turn_tiles:
        every_cell = np.arange(len(tiling.turn))
        tiling.turn = (6 * ground.luck(every_cell, Roll.TILE_TURN)).astype(np.intp)


def lay_coasts(tiling: Tiling) -> None:
    coasts = tiling.kit.with_role("coast")
    if not coasts:
        return
    faces_water = np.append(tiling.is_wet, np.False_)[tiling.around]
    cells = np.flatnonzero(tiling.is_open & faces_water.any(axis=0))
    wanted = packed_sides(faces_water[:, cells] & (tiling.rises(cells) == 0))
    tiling.lay(coasts, lambda entry, turn: turned_sides(entry.water, turn), cells, wanted)


def lay_transitions(tiling: Tiling) -> None:
    """Lay each where its two grounds meet on one level, both in the kit's own colours."""
    kit = tiling.kit
    transitions = kit.with_role("transition")
    if not transitions:
        return
    is_tinted = np.array([bool(choice_for(kit, kind).lender) for kind in tiling.map.types])
    ground = np.where(is_tinted[tiling.map.terrain], NONE, tiling.plain_model)
    ground_across = np.append(ground, np.int32(NONE))[tiling.around]
    for model in transitions:
        transition = kit.entries[model]
        cells = np.flatnonzero(tiling.is_open & ~tiling.has_thing() & (ground == transition.ground))
        wanted = packed_sides((ground_across[:, cells] == transition.other) & (tiling.rises(cells) == 0))
        tiling.lay([model], lambda entry, turn: turned_sides(entry.other_sides, turn), cells, wanted)


def lay_slopes(tiling: Tiling) -> None:
    """Put ramps on some of the open cells that have three higher neighbours on one side, and none on the other."""
    if not tiling.kit.with_role("ramp"):
        return
    is_bare = np.array([kind.density < 1 and kind.cost < 3 for kind in tiling.map.types])[tiling.map.terrain]
    cells = np.flatnonzero(tiling.is_open & is_bare & ~tiling.has_thing())
    cells = cells[tiling.ground.luck(cells, Roll.IS_SLOPE) < _SLOPES]
    rises = tiling.rises(cells)

    uphill_by_higher_sides = np.full(64, NONE)
    for side in range(6):
        uphill_by_higher_sides[turned_sides(_UPHILL_OF_SIDE_0, side)] = side
    uphill = uphill_by_higher_sides[packed_sides(rises > 0)]
    rise = rises[uphill, np.arange(len(cells))]
    is_even = (uphill != NONE) & (rise < 1.5 * tiling.kit.step * tiling.size)
    lay_ramps(tiling, cells[is_even], uphill[is_even], rise[is_even], has_road=False)


def lay_ramps(tiling: Tiling, cells: Ints, uphill: Ints, rise: Floats, *, has_road: bool) -> Mask:
    """Stretch the ramp of the nearest height over each cell. Return for which of the cells one is near enough."""
    entries = tiling.kit.entries
    ramps = [model for model in tiling.kit.with_role("ramp") if bool(entries[model].roads) == has_road]
    if not ramps:
        return np.zeros(len(cells), bool)
    ramp_rise = np.array([entries[model].rise for model in ramps])
    ramp_uphill = np.array([entries[model].uphill for model in ramps])
    nearest = np.abs(rise[:, None] / tiling.size - ramp_rise).argmin(axis=1)
    tallness = rise / tiling.size / ramp_rise[nearest]
    fits = (tallness > _FLATTEST_RAMP) & (tallness < _STEEPEST_RAMP)

    sloped = cells[fits]
    tiling.model[sloped] = np.take(ramps, nearest[fits])
    tiling.turn[sloped] = (uphill - ramp_uphill[nearest])[fits] % 6
    tiling.tallness[sloped] = tallness[fits]
    tiling.is_open[sloped] = False
    return fits


def lay_placed(tiling: Tiling) -> None:
    models = {entry.name: model for model, entry in enumerate(tiling.kit.entries)}
    for marker in (each for each in tiling.map.markers if each.kind == MODEL):
        cell = tiling.map.cells.find([marker.centre])
        if cell[0] == NO_CELL:
            continue
        tiling.is_taken[cell] = True
        tiling.is_open[cell] = False
        model = models.get(marker.model)
        if model is None:  # one of the user's own objects
            continue
        if tiling.kit.entries[model].is_tile:
            tiling.model[cell] = model
            tiling.turn[cell] = round(marker.turn / 60) % 6
            tiling.tint[cell] = NO_TINT
            tiling.tallness[cell] = 1
        else:
            tiling.dressing.add(cell, model, tiling.level[cell], np.exp(1j * np.radians(marker.turn)))
