"""What engine code needs to play on a map and to change it. Godot's scene and Unity's JSON hold the same."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...grid.coordinates import set_sides
from ...grid.topology import WrappedCells
from ...map.fields import Field
from ...map.game.kinds import CANNOT_ENTER, USUAL_EDGES, EdgeKind, Unit, merged_by_name, usual_units
from ...map.hex_map import HexMap
from ...tactics.moves import ON_FOOT, Moves, highest_step, river_sides, takes_roads
from ...tactics.sight import Sight

PLAY = "play"
_ENDLESS = 1e30  # JSON has no infinity


def period_of(hex_map: HexMap) -> tuple[int, int]:
    return hex_map.grid.period if isinstance(hex_map.grid, WrappedCells) else (0, 0)


def edge_kinds_of(hex_map: HexMap) -> tuple[EdgeKind, ...]:
    """A game may build the usual kinds too, as a person may."""
    return merged_by_name(hex_map.game.edge_kinds, USUAL_EDGES)


def play_data(hex_map: HexMap, transform: Floats, up_axis: int) -> dict[str, object]:
    """`transform` takes the terrain's own space to the target's world. docs/map-json.md describes the result."""
    game = hex_map.game
    rules = hex_map.rules
    units = (ON_FOOT, *merged_by_name(game.units, usual_units(hex_map.types)))
    layers = ("blocked", "roads", "resource", *(each.name for each in game.layers))
    return {
        "period": dict(zip("qr", period_of(hex_map), strict=True)),
        "plane": _plane(hex_map, transform, up_axis),
        "climb_cost": float(rules.climb_cost),
        "highest_step": min(highest_step(hex_map), _ENDLESS),
        "river_cost": float(rules.river_cost),
        "eye_height": float(rules.eye_height),
        "covers": np.minimum(Sight(hex_map).covers, _ENDLESS),
        "edge_kinds": [_edge_entry(each) for each in edge_kinds_of(hex_map)],
        "links": hex_map.grid.neighbours.T.ravel().astype(np.int32),
        "edges": _edges(hex_map).ravel(),
        "footing": hex_map.footing.astype(np.float32),
        "rivers": hex_map.rivers.astype(np.int32),
        "river_sides": river_sides(hex_map),
        "layers": [_layer_entry(hex_map, game.fields[name]) for name in layers],
        "steps": [_steps_entry(hex_map, unit) for unit in units],
    }


def _plane(hex_map: HexMap, transform: Floats, up_axis: int) -> Floats:
    """Return (6,), as seen from above: where cell (0, 0) lies, a step in q, and a step in r."""
    x, y = hex_map.layout.to_world(np.array((0, 1, 0)), np.array((0, 0, 1)))
    in_world = transform[:3, [0, 1, 3]] @ np.array((x, y, np.ones(3)))
    origin, along_q, along_r = np.delete(in_world, up_axis, axis=0).T
    return np.concatenate((origin, along_q - origin, along_r - origin)) + 0.0


def _edge_entry(kind: EdgeKind) -> dict[str, object]:
    cost = float(kind.cost) if kind.passable else CANNOT_ENTER
    return {"name": kind.name, "cost": cost, "blocks_sight": kind.blocks_sight}


def _edges(hex_map: HexMap) -> Ints:
    """Return uint8 (N, 6): 0 for a side with no edge, or else 1 more than the index of its kind."""
    edges = np.zeros((len(hex_map.cells), 6), np.uint8)
    for number, kind in enumerate(hex_map.game.edge_kinds, 1):
        edges[set_sides(hex_map.values(kind.field.name))] = number
    return edges


def _layer_entry(hex_map: HexMap, layer: Field) -> dict[str, object]:
    is_choice = layer.choices or layer.name == "resource"
    return {
        "name": layer.name,
        "kind": "choice" if is_choice else layer.spec.kind.__name__,
        "choices": list(layer.choices),
        "values": hex_map.values(layer.name).astype(np.float32 if layer.is_float else np.int32),
    }


def _steps_entry(hex_map: HexMap, unit: Unit) -> dict[str, object]:
    """The costs are what searches look up. The rest lets a reader work one out again after a change."""
    costs = Moves(hex_map, unit).costs.ravel().astype(np.float32)
    costs[np.isinf(costs)] = CANNOT_ENTER
    return {
        "unit": unit.name,
        "flies": unit.flies,
        "road_cost": float(hex_map.rules.road_cost) if takes_roads(unit, hex_map) else CANNOT_ENTER,
        "river_cost": CANNOT_ENTER if unit.river_cost is None else float(unit.river_cost),
        "entry": np.array(unit.costs_on(hex_map.types), np.float64),
        "costs": costs,
    }
