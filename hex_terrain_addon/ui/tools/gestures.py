"""What a drag means to each tool that edits the map: the layers that it leads to, from those at its start."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...blender.instances.models import check_placeable
from ...blender.object.live import LiveMap
from ...grid.cells import Cell
from ...map import brushes
from ...map.edits import LayeredMap
from ...map.game import sides
from ...map.game.stamps import pasted
from ...map.own_fields import parse_values
from ...map.strokes import Stroke, without_loops, without_wobbles
from ...map.territory import UNCLAIMED
from ...tactics import fog
from ..properties.game_options import chosen_layer, chosen_name, kit_models
from ..properties.options import chosen, options
from ..translation import tr
from . import selection


@dataclass
class Drag:
    start: LiveMap
    stroke: Stroke
    ctrl: bool
    shift: bool
    warning: str = ""  # for when the drag ends like this
    points: list[tuple[float, float]] = field(default_factory=list)  # axial, for a tool that follows cells' sides
    filled: LayeredMap | None = None  # which depends only on where the drag began

    @property
    def layers(self) -> LayeredMap:
        return self.start.layers

    @property
    def first_index(self) -> int:
        return int(self.layers.generated.cells.find([self.stroke.first])[0])

    @property
    def weight(self) -> Floats | float:
        return self.stroke.falloff if options().soft else 1.0


def _paint_type(drag: Drag) -> int:
    """Return the type to paint with. With Ctrl, it is first picked from the map."""
    if drag.ctrl:
        options().type_index = int(drag.start.board.map.terrain[drag.first_index])
    return chosen("type_index", drag.layers.generated.types)


def paint(drag: Drag) -> LayeredMap:
    kind = _paint_type(drag)
    return drag.layers if drag.ctrl else brushes.paint(drag.layers, drag.stroke.covered, kind)


def fill(drag: Drag) -> LayeredMap:
    kind = _paint_type(drag)
    if drag.ctrl:
        return drag.layers
    drag.filled = drag.filled or brushes.fill(drag.layers, drag.first_index, kind)
    return drag.filled


def lift(drag: Drag, upwards: bool) -> LayeredMap:
    header = drag.start.header
    amount = options().amount * header.layout.cell_size * drag.weight
    if step := header.settings.in_style("height_step"):  # less than a step would not show
        amount = np.ceil(amount / step - 1e-6) * step
    return brushes.lift(drag.layers, drag.stroke.covered, amount if upwards != drag.ctrl else -amount)


def flatten(drag: Drag) -> LayeredMap:
    return brushes.flatten(drag.layers, drag.stroke.covered, drag.layers.edited.height[drag.first_index])


def smooth(drag: Drag) -> LayeredMap:
    return brushes.smooth(drag.layers, drag.stroke.covered, drag.weight)


def block(drag: Drag) -> LayeredMap:
    return brushes.block(drag.layers, drag.stroke.covered, not drag.ctrl)


def restore(drag: Drag) -> LayeredMap:
    return brushes.restore(drag.layers, drag.stroke.covered)


def road(drag: Drag) -> LayeredMap:
    layers = drag.layers
    stroke = drag.stroke
    if drag.ctrl:
        return brushes.erase_roads(layers, stroke.covered)
    chains = [without_wobbles(trail) for trail in stroke.trails]
    if drag.shift != (options().road_mode == "CHEAPEST"):
        chains = [drag.start.board.path(stroke.first, stroke.last).cells]
        drag.warning = "" if chains[0] else tr("There is no path between those cells.")
    for chain in (each for each in chains if len(each) > 1):
        layers = brushes.lay_road(layers, layers.generated.cells.find(chain))
    return layers


def river(drag: Drag) -> LayeredMap:
    layers = drag.layers
    if drag.ctrl:
        return brushes.erase_rivers(layers, drag.stroke.covered)
    for trail in drag.stroke.trails:
        layers = brushes.draw_river(layers, layers.generated.cells.find(without_wobbles(without_loops(trail))))
    return layers


def settle(drag: Drag) -> LayeredMap:
    layers = drag.layers
    stroke = drag.stroke
    settlements = drag.layers.edits.settlements
    number = next((n for n, each in enumerate(settlements) if stroke.first in each.built_on), None)
    is_centre = number is not None and settlements[number].centre == stroke.first
    if number is not None:
        options().settlement_index = number
        if drag.ctrl and is_centre:
            return brushes.remove_settlement(layers, number)
        if drag.ctrl or (drag.shift and not is_centre):
            return brushes.toggle_building(layers, stroke.first)
        return brushes.move_settlement(layers, number, _last_on_land(drag)) if is_centre else layers
    if drag.ctrl:
        return layers
    if drag.start.board.map.is_wet[drag.first_index]:
        drag.warning = tr("That cell is under water; build on land.")
        return layers
    if drag.shift:
        if (owner := drag.start.board.claims[drag.first_index]) != UNCLAIMED:
            options().settlement_index = int(owner)
        return brushes.toggle_building(layers, stroke.first)
    options().settlement_index = len(settlements)
    return brushes.move_settlement(
        brushes.found_settlement(layers, stroke.first), len(settlements), _last_on_land(drag)
    )


def _last_on_land(drag: Drag) -> Cell:
    """Return the last dry cell that the drag has passed over, or else its first."""
    hex_map = drag.start.board.map
    trail = [cell for each in drag.stroke.trails for cell in each]
    dry = np.flatnonzero(~hex_map.is_wet[hex_map.cells.find(trail)])
    return trail[dry.max(initial=0)]


def observe(drag: Drag) -> LayeredMap:
    if drag.ctrl:
        return fog.without_observer(drag.layers, drag.stroke.first)
    trail = [cell for each in drag.stroke.trails for cell in each]
    return fog.with_observer(drag.layers, drag.start.board.lines_of_sight, trail, options().sight_radius)


def layer(drag: Drag) -> LayeredMap:
    header = drag.start.header
    if (own := chosen_layer(header)) is None:
        raise TerrainError("This map has no layers; add one under Game.")
    typed = options().layer_value
    value = (
        chosen_name("layer_choice", header)
        if own.choices
        else {bool: True, int: round(typed)}.get(own.spec.kind, typed)
    )
    options().show_layer = True
    return drag.layers.with_edits(
        drag.stroke.covered, **{own.name: own.blank if drag.ctrl else own.check(own.name, value)}
    )


def edge(drag: Drag) -> LayeredMap:
    if not drag.points:
        return drag.layers
    cell, side = sides.sides_along(drag.layers.generated, *np.transpose(drag.points))
    return sides.set_edges(drag.layers, cell, side, None if drag.ctrl else chosen_name("edge_kind", drag.start.header))


def marker(drag: Drag) -> LayeredMap:
    if drag.ctrl:
        return brushes.remove_markers(drag.layers, drag.stroke.last)
    own = options()
    return brushes.add_marker(
        drag.layers, drag.stroke.last, own.marker_kind, own.marker_name, parse_values(own.marker_values)
    )


def place(drag: Drag) -> LayeredMap:
    cell = drag.stroke.last
    if drag.ctrl:
        return brushes.place_model(drag.layers, cell, None, 0)
    model = options().model
    turn = 60.0 * options().stamp_turn
    if not model:
        raise TerrainError("Choose a Model to place first.")
    if model not in kit_models(drag.start.header):
        check_placeable(None, model)
    for each in drag.layers.edits.markers:
        if (each.centre, each.model) == (cell, model):
            turn = each.turn + 60
    return brushes.place_model(drag.layers, cell, model, turn)


def stamp(drag: Drag) -> LayeredMap:
    return pasted(
        drag.layers, selection.stamp(), drag.stroke.last, options().stamp_turn, mirrored=options().stamp_mirror
    )


BY_TOOL: dict[str, Callable[[Drag], LayeredMap]] = {
    **{
        each.__name__: each
        for each in (paint, fill, block, restore, flatten, smooth, road, river, layer, edge, marker, place, stamp)
    },
    "raise": partial(lift, upwards=True),
    "lower": partial(lift, upwards=False),
    "settlement": settle,
    "fog": observe,
}
