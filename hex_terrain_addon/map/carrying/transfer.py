"""Taking hand edits along to another map: areas by area, settlements by place, and roads and rivers joined up again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Ints, Mask
from ...base.limits import MAX_BRUSH_RADIUS
from ...grid.cells import NO_CELL, Cell
from ...grid.symmetry import Symmetry
from .. import brushes
from ..edits import Fog, LayeredMap
from ..fields import Domain
from ..game.mirroring import mirrored
from ..hex_map import HexMap
from ..markers import Marker
from ..strokes import without_loops
from ..terrain_types import UNPAINTED
from ..waters import NO_RIVER
from .relayout import Relayout
from .rooms import MovedRooms, has_barriers, is_painted_shut
from .walls import Walls

# In cell sizes: how much further something goes to stay on dry land or on its river, and to stay in its room.
_WORTH_A_STEP, _WORTH_A_ROOM = 2.0, 10.0
_LONGEST_SPUR = 3


def carried(layers: LayeredMap, relayout: Relayout, rise: float) -> tuple[LayeredMap, int]:
    """Return the edits on the relayout's new map, and how many cells' edits did not fit.

    `rise` is how many times as tall the ground has become. A room that would open counts as not fitting.
    """
    if relayout.matrix is None or not (len(layers.edits.touched) or layers.edits.markers or layers.fog):
        result = layers.over(relayout.new, rise)
        lost = layers.count_lost(relayout.new)
        if relayout.new.grid.is_like(relayout.old.grid) or not has_barriers(layers):
            return result, lost
        return result, max(lost, int(MovedRooms(layers, result, relayout.under).breached.sum()))
    carrier = _Carrier(layers, relayout)
    carrier.carry_areas(rise)
    carrier.carry_barriers()
    carrier.carry_markers()
    for each in relayout.new.game.marks(Domain.LINK):
        carrier.carry_links(each.name)
    carrier.carry_rivers()
    carrier.carry_fog()
    return carrier.result, int(np.count_nonzero(carrier.is_lost))


class _Carrier:
    def __init__(self, layers: LayeredMap, relayout: Relayout) -> None:
        self._layers = layers
        self._edits = layers.edits
        self._relayout = relayout
        self._places = relayout.over.copy()  # for each old cell, the new one that its building and roads go to
        self._rooms: MovedRooms | None = None
        self.result = LayeredMap.unedited(relayout.new)
        self.is_lost = np.zeros(len(layers.generated.cells), bool)

    def _by_area(self, labels: Ints | Mask) -> tuple[Ints, Ints]:
        """Return the new cells that get a label other than 0, and the old ones that they get it from."""
        if not labels.any():
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        source, lost = self._relayout.by_area(labels.astype(np.int32))
        self.is_lost[lost] = True
        target = np.flatnonzero((source != NO_CELL) & (labels[source] > 0))
        return target, source[target]

    def carry_areas(self, rise: float) -> None:
        edits = self._edits
        target, source = self._by_area(edits["painted"] - UNPAINTED)
        self.result = self.result.with_edits(target, painted=edits["painted"][source])
        target, source = self._by_area(np.where(edits["levelled"], 2, edits["height"] != 0))
        self.result = self.result.with_edits(
            target, height=edits["height"][source] * rise, levelled=edits["levelled"][source]
        )
        if edits.holds("sculpted"):
            self.result = self.result.with_edits(target, sculpted=edits["sculpted"][source])
        for each in edits.game.marks(Domain.CELL):
            if edits.holds(each.name):
                values = edits[each.name]
                labels = np.where(values == each.blank, 0, np.unique(values, return_inverse=True)[1] + 1)
                target, source = self._by_area(labels)
                self.result = self.result.with_edits(target, **{each.name: values[source]})
        self.result = self.result.with_edits(self._by_area(edits["rivers"] == NO_RIVER)[0], rivers=NO_RIVER)

    def carry_barriers(self) -> None:
        """Carry the edges, and close the gaps in lines of shut cells, which are too thin to go by area."""
        if not has_barriers(self._layers):
            return
        walls = Walls(self._layers, self._relayout)
        self.result = walls.put_on(self.result).with_edits(self._lines_of(self._edits["blocked"]), blocked=True)
        self._rooms = MovedRooms(self._layers, self.result, walls.source)
        if self._rooms.breached.any():  # otherwise a painted lake keeps to its area
            painted = self._edits["painted"]
            for kind in np.unique(painted[is_painted_shut(self._layers)]).tolist():
                line = self._lines_of(painted == kind)
                self.result = self.result.with_edits(
                    line[self.result.edits["painted"][line] == UNPAINTED], painted=kind
                )
            self._rooms = MovedRooms(self._layers, self.result, walls.source)
        self.is_lost |= self._rooms.breached
        self.is_lost[walls.lost] = True

    def _lines_of(self, is_part: Mask) -> Ints:
        """Return the new cells that keep these old ones joined to their neighbours among them."""
        ahead = self._layers.generated.grid.neighbours[:3]
        side, start = np.nonzero(is_part & is_part[ahead] & (ahead != NO_CELL))
        return self._relayout.traced_lines(start, side, self._relayout.over)[0].ravel()

    def _choices(self, cells: Ints, was: Mask, now: Mask) -> Ints:
        """Return the new cells near each old one, or NO_CELL, best first.

        Those in its room are favoured, and then those whose `now` equals its `was`.
        """
        index, apart = self._relayout.places_near(cells)
        apart += _WORTH_A_STEP * (now[index] != was[cells, None])
        if self._rooms is not None:
            apart += _WORTH_A_ROOM * (self._rooms.new[index] != self._rooms.of_old(cells)[:, None])
        return np.take_along_axis(index, np.argsort(apart, axis=1, kind="stable"), axis=1)

    def carry_markers(self) -> None:
        old, new = self._layers.generated.cells, self._relayout.new.cells
        was_wet = self._layers.edited.is_wet
        is_wet = self.result.edited.is_wet
        on_road = np.flatnonzero(self._edits["roads"])
        self._places[on_road] = self._choices(on_road, was_wet, is_wet)[:, 0]

        settlements = self._edits.settlements
        taken = {NO_CELL}
        moved = dict[Cell, Cell]()
        centres = self._with_twins_together([each.centre for each in settlements])
        built = centres + self._with_twins_together([cell for each in settlements for cell in each.buildings])
        index = old.find(built)
        for cell, own, choices in zip(built, index, self._choices(index, was_wet, is_wet).tolist(), strict=True):
            if (place := next((each for each in choices if each not in taken), None)) is None:
                self.is_lost[own] = True
            else:
                taken.add(place)
                self._places[own], moved[cell] = place, new.listed(np.array([place]))[0]
        kept = []
        had_twins = []
        for each, is_paired in zip(
            self._edits.markers, _are_paired(self._edits.markers, self._relayout.old_symmetry), strict=True
        ):
            own = old.find([each.centre])
            if each.built_on:
                places = moved
            elif (nearest := self._choices(own, was_wet, is_wet)[:, 0])[0] != NO_CELL:
                places = {each.centre: new.listed(nearest)[0]}
            else:
                places = {}
                self.is_lost[own] = True
            if each.centre in places:
                kept.append(each.on_cells(places, self._radius))
                had_twins.append(is_paired)
        self._put_markers(kept, had_twins)

    def _put_markers(self, markers: list[Marker], had_twins: list[bool]) -> None:
        """One that has come off the axis, or whose twin has come onto it, gets a new twin."""
        has_twins = _are_paired(markers, self._relayout.new_symmetry)
        as_before = (each for each, had, has in zip(markers, had_twins, has_twins, strict=True) if has or not had)
        before = self.result.with_markers(tuple(as_before))
        self.result = mirrored(before, self.result.with_markers(tuple(markers)), self._relayout.symmetry)

    def _with_twins_together(self, cells: list[Cell]) -> list[Cell]:
        """Return the cells in an order in which each finds the same places free as its twins do."""
        leaders = self._relayout.old_symmetry.leaders[0][self._layers.generated.cells.find(cells)]
        _, first, family = np.unique(leaders, return_index=True, return_inverse=True)
        return [cells[number] for number in np.argsort(first[family], kind="stable")]

    def _radius(self, rings: int) -> int:
        return min(max(round(rings * self._relayout.scale), min(rings, 1)), max(rings, MAX_BRUSH_RADIUS))

    def carry_links(self, name: str) -> None:
        """Trace the lines of an edge field, such as the roads, through the new cells."""
        links = self._edits[name]
        ahead = self._layers.generated.grid.neighbours[:3]
        side, start = np.nonzero((links >> np.arange(3)[:, None] & 1).astype(bool) & (ahead != NO_CELL))
        if not len(start):
            return
        chains, is_whole = self._relayout.traced_lines(start, side, self._places)
        self.is_lost[start[~is_whole]] = True
        first, second = chains[:, :-1].ravel(), chains[:, 1:].ravel()
        self.result = brushes.link(self.result, first[first != second], second[first != second], name)

        # In larger cells a road can dip into one and come straight back.
        built = self._layers.generated.cells.find([cell for each in self._edits.settlements for cell in each.built_on])
        ends = self._places[np.append(np.flatnonzero(_is_dead_end(links)), built)]
        for _ in range(_LONGEST_SPUR):
            spurs = np.setdiff1d(np.flatnonzero(_is_dead_end(self.result.edits[name])), ends)
            self.result = brushes.unlink(self.result, spurs, name) if is_whole.all() else self.result
        self.is_lost |= (links > 0) & ~self._is_near_a_link(name)

    def _is_near_a_link(self, name: str) -> Mask:
        has_link = np.append(self.result.edits[name] > 0, False)
        is_near = has_link[:-1] | has_link[self._relayout.new.cells.neighbours].any(axis=0)
        return np.append(is_near, False)[self._places]

    def carry_rivers(self) -> None:
        drawn = self._edits["rivers"]
        before = self._layers.edited
        if not len(start := np.flatnonzero(drawn > NO_RIVER)):
            return
        end = before.grid.neighbours[drawn[start], start]
        start, end = start[end != NO_CELL], end[end != NO_CELL]
        mouths = np.setdiff1d(end, start)
        places = self._relayout.over.copy()
        places[start] = self._choices(start, before.is_wet, self.result.edited.is_wet)[:, 0]
        places[mouths] = self._choices(mouths, _waters(before), _waters(self.result.edited))[:, 0]
        chains, is_whole = self._relayout.traced(start, drawn[start], places)
        self.is_lost[start[~is_whole]] = True

        onward = {
            cell: (to, chain) for cell, to, chain in zip(start[is_whole], end[is_whole], chains[is_whole], strict=True)
        }
        symmetry = self._relayout.old_symmetry
        has_twins = symmetry.is_even(drawn > NO_RIVER)
        for spring in (*np.setdiff1d(start, end), *start):  # from the springs, and then whatever is left
            cell = spring
            cells = list[int]()
            trail = list[int]()
            while cell in onward:
                cells.append(cell)
                cell, chain = onward.pop(cell)
                trail += chain.tolist()
            course = np.array(without_loops(trail))
            without_it = self.result
            if len(course) < 2:
                continue
            # One that ran uphill was waiting for the ground to allow it, and must not cut its way now.
            flows = (before.rivers[cells] == drawn[cells]).all()
            self.result = (brushes.draw_river if flows else brushes.lead_river)(self.result, course)
            if has_twins[cells].all():
                self.result = mirrored(without_it, self.result, self._relayout.symmetry)
                for twin in symmetry.images[:, cells].ravel():
                    onward.pop(twin, None)

    def carry_fog(self) -> None:
        if (fog := self._layers.fog) is None:
            return
        relayout = self._relayout
        places = relayout.over[relayout.old.cells.find(fog.observers)]
        observers = {
            cell: self._radius(radius)
            for cell, radius, place in zip(
                relayout.new.cells.listed(places), fog.observers.values(), places, strict=True
            )
            if place != NO_CELL
        }
        self.result = replace(self.result, fog=Fog(observers, np.append(fog.explored, False)[relayout.under]))


def _are_paired(markers: Sequence[Marker], symmetry: Symmetry) -> list[bool]:
    """Return for each marker whether one of its kind stands on every image of its cell."""
    cells = symmetry.cells.find([each.centre for each in markers])
    standing = {(each.kind, cell) for each, cell in zip(markers, cells.tolist(), strict=True)}
    images = symmetry.images[:, cells].T.tolist()
    return [all((each.kind, cell) in standing for cell in own) for each, own in zip(markers, images, strict=True)]


def _is_dead_end(links: Ints) -> Mask:
    return np.isin(links, 1 << np.arange(6))


def _waters(hex_map: HexMap) -> Mask:
    return hex_map.is_wet | (hex_map.rivers != NO_RIVER)
