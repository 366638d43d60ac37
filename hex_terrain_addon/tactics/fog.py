"""Fog of war."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints
from ..grid.cells import Cell
from ..map.edits import Fog, LayeredMap
from .sight import Sight

# The values of the `hex_fog` attribute. A shader reads a missing attribute as 0.
VISIBLE, EXPLORED, UNSEEN = range(3)
# The colour of fog, and how much of the ground's it replaces.
FOG_COLOR, FOG_SHARES = (0.012, 0.016, 0.028), {EXPLORED: 0.76, UNSEEN: 1.0}


def fog_states(fog: Fog, sight: Sight) -> Ints:
    states = np.where(fog.explored, EXPLORED, UNSEEN).astype(np.int32)
    for cell, radius in fog.observers.items():
        states[sight.seen_from(cell, radius)] = VISIBLE
    return states


def with_observer(layers: LayeredMap, sight: Sight, trail: list[Cell], radius: int) -> LayeredMap:
    """Walk an observer along the trail, exploring as it goes. If one stands at the start, that one walks."""
    fog = layers.fog or Fog({}, np.zeros(len(layers.generated.cells), bool))
    observers = dict(fog.observers)
    explored = fog.explored.copy()
    observers.pop(trail[0], None)
    for cell in trail:
        explored[sight.seen_from(cell, radius)] = True
    return replace(layers, fog=Fog(observers | {trail[-1]: radius}, explored))


def without_observer(layers: LayeredMap, cell: Cell) -> LayeredMap:
    if layers.fog is None:
        return layers
    observers = {place: radius for place, radius in layers.fog.observers.items() if place != cell}
    return replace(layers, fog=replace(layers.fog, observers=observers))


def unexplored(layers: LayeredMap) -> LayeredMap:
    return replace(layers, fog=layers.fog and replace(layers.fog, explored=np.zeros_like(layers.fog.explored)))
