"""The colour that the overlays give each cell."""

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints, Mask
from ...base.colors import linear_of
from ...blender.object.live import LiveMap
from ...map.fields import Field
from ...map.hex_map import HexMap
from ...map.markers import owner_color
from ...tactics.board import Board
from ...tactics.fog import FOG_COLOR, FOG_SHARES, fog_states
from ...tactics.moves import entry_costs
from ..probe import Answer

# Colours are linear. The ramp gets darker as it gets dearer, so it reads without telling red from green.
_HEAT = np.array([(1.0, 0.95, 0.45), (1.0, 0.36, 0.03), (0.45, 0.01, 0.04)])
IMPASSABLE = (0.015, 0.015, 0.03)
_REACH_NEAR = np.array((0.45, 0.85, 1.0))
_REACH_FAR = np.array((0.02, 0.22, 1.0))
_SIGHT = (1.0, 0.85, 0.25)
_PATH = (1.0, 0.45, 0.05)
_NO_PATH = (0.9, 0.03, 0.03)


class Tints:
    """`rgba` is (N, 4), premultiplied. `outlined` cells get a line round them all, and `hatched` ones stripes."""

    def __init__(
        self,
        live: LiveMap,
        answer: Answer | None,
        *,
        cost: bool,
        fog: bool,
        blocked: bool,
        types: bool = False,
        layer: Field | None = None,
        starts: Board | None = None,
    ) -> None:
        hex_map = live.board.map
        self.rgba = np.zeros((len(hex_map.cells), 4), np.float32)
        self.outlined = np.zeros(len(hex_map.cells), bool)
        self.hatched = hex_map.blocked & blocked
        if types:
            self._add(slice(None), np.array([linear_of(kind.color) for kind in hex_map.types])[hex_map.terrain], 0.92)
        if cost:
            self._add(slice(None), heat_colors(*_cheapest_entries(hex_map)), 0.85)
        if layer:
            values = hex_map.values(layer.name)
            self._add(values != layer.blank, layer_colors(layer, values, values[values != layer.blank]), 0.75)
            if not (answer or starts):  # whose own outlines would merge with it
                self.outlined |= values != layer.blank
        if starts and (standing := starts.standing):
            for number, shares in enumerate(standing.shares):
                self._add(shares > 0, linear_of(owner_color(number)), 0.5)
            self.hatched = self.hatched.copy()
            self.hatched[standing.chokepoints] = self.outlined[standing.chokepoints] = True
        if fog and live.layers.fog:
            states = fog_states(live.layers.fog, live.board.lines_of_sight)
            for state, share in FOG_SHARES.items():
                self._add(states == state, FOG_COLOR, share * 0.96)
        if answer:
            self._add_answer(answer)

    def _add_answer(self, answer: Answer) -> None:
        self.outlined[answer.cells] = answer.probe.kind != "path"
        if answer.shares is not None:
            self._add(answer.cells, _REACH_NEAR + answer.shares[:, None] * (_REACH_FAR - _REACH_NEAR), 0.42)
        elif answer.probe.kind in ("sight", "select"):
            self._add(answer.cells, _SIGHT, 0.35)
        else:
            self._add(answer.cells, _NO_PATH if answer.probe.goal and answer.cost is None else _PATH, 0.4)

    def _add(self, cells: Ints | Mask | slice, color: Floats | tuple, alpha: float) -> None:
        self.rgba[cells] *= 1 - alpha
        self.rgba[cells, :3] += np.multiply(color, alpha)
        self.rgba[cells, 3] += alpha


def layer_colors(layer: Field, every: NDArray, values: NDArray) -> Floats:
    """Return a colour for each of `values`: its own for a choice, and else one on a ramp over `every` value in use."""
    if layer.choices or layer.dtype is np.bool_:  # the first after the blank one has the first player's colour
        return np.array([linear_of(owner_color(number)) for number in range(8)])[(values.astype(int) - 1) % 8]
    return heat_colors(values.astype(np.float64), np.unique(every))


def cost_levels(hex_map: HexMap) -> Floats:
    """Return the costs that a cell can have, in order."""
    roads = [hex_map.rules.road_cost] if hex_map.roads.any() else []
    return np.unique([kind.cost for kind in hex_map.types if kind.passable] + roads)


def heat_colors(costs: Floats, levels: Floats) -> Floats:
    """Colour the costs by their rank, so that one very dear type does not make all the others look alike."""
    place = np.searchsorted(levels, costs) / max(len(levels) - 1, 1)
    colors = np.column_stack([np.interp(place, (0, 0.5, 1), channel) for channel in _HEAT.T])
    colors[np.isinf(costs)] = IMPASSABLE
    return colors


def _cheapest_entries(hex_map: HexMap) -> tuple[Floats, Floats]:
    costs = entry_costs(hex_map)
    np.minimum(costs, hex_map.rules.road_cost, out=costs, where=(hex_map.roads > 0) & ~hex_map.blocked)
    return costs, cost_levels(hex_map)
