"""A node group's sockets: those that we fill and read, and those that the user sets for each terrain."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from bpy.types import NodeTree

from ....base.errors import TerrainError
from ....generate.height_graph import FIELDS, MAP_EDGE, MAP_POSITION, MAP_SIZE
from ....map.terrain_types import plain_name
from ....settings.spec import parse_input
from ...typed import present
from ..node_adder import GroupSocket

SEED, CONTINENTS = "Seed", "Continents"  # filled in from the settings of these names
_NUMBERS = ("NodeSocketFloat", "NodeSocketInt")
# By type of socket: what each number is, and how many there are.
KINDS: dict[str, tuple[type, int]] = {
    "NodeSocketFloat": (float, 1),
    "NodeSocketInt": (int, 1),
    "NodeSocketBool": (bool, 1),
    "NodeSocketVector": (float, 3),
}


def _sockets(group: NodeTree, side: str) -> list[GroupSocket]:
    items = cast(Iterable[GroupSocket], present(group.interface).items_tree)
    return [each for each in items if each.item_type == "SOCKET" and each.in_out == side]


def sockets_named(group: NodeTree, side: str, names: Iterable[str]) -> dict[str, GroupSocket]:
    """Return the group's numeric sockets that have these names, ignoring case."""
    found = {plain_name(each.name): each for each in reversed(_sockets(group, side)) if each.socket_type in KINDS}
    return {name: found[plain_name(name)] for name in names if plain_name(name) in found}


def number_inputs(group: NodeTree, *names: str) -> list[GroupSocket]:
    return [each for each in sockets_named(group, "INPUT", names).values() if each.socket_type in _NUMBERS]


def size_input(group: NodeTree) -> GroupSocket | None:
    """Return the Map Size input. A plain number of that name is one of the user's own."""
    socket = sockets_named(group, "INPUT", [MAP_SIZE]).get(MAP_SIZE)
    return socket if socket and socket.socket_type == "NodeSocketVector" else None


def used_geometry(group: NodeTree, side: str) -> GroupSocket | None:
    """Return the first geometry socket that is linked inside the group, or None."""
    is_input = side == "INPUT"
    linked = {
        present(link.from_socket if is_input else link.to_socket).identifier
        for link in group.links
        if present(link.from_node if is_input else link.to_node).type == f"GROUP_{side}"
    }
    sockets = (each for each in _sockets(group, side) if each.socket_type == "NodeSocketGeometry")
    return next((each for each in sockets if each.identifier in linked), None)


def fits_one_map(group: NodeTree) -> bool:
    """Return whether the group's output at a point can depend on where the map ends."""
    takes_place = sockets_named(group, "INPUT", (MAP_POSITION, MAP_EDGE))
    return bool(takes_place or size_input(group) or used_geometry(group, "INPUT"))


def open_inputs(group: NodeTree) -> list[GroupSocket]:
    """Return the inputs that the add-on does not fill in."""
    filled = [*number_inputs(group, SEED, CONTINENTS), size_input(group)]
    filled += sockets_named(group, "INPUT", set(FIELDS) - {MAP_SIZE}).values()
    return [each for each in _sockets(group, "INPUT") if each not in filled and hasattr(each, "default_value")]


def own_inputs(group: NodeTree) -> dict[str, GroupSocket]:
    """Return the inputs that each terrain can set, by plain name. The others keep the group's default."""
    settable = [each for each in open_inputs(group) if each.socket_type in KINDS and plain_name(each.name)]
    return {plain_name(each.name): each for each in reversed(settable)}


def given_inputs(entries: Iterable[str]) -> dict[str, tuple[float, ...]]:
    return {plain_name(name): numbers for name, numbers in (parse_input("node_input", each) for each in entries)}


def input_values(group: NodeTree, entries: Iterable[str], earlier: Iterable[str]) -> dict[str, object]:
    """Return the entries' values by socket identifier. An `earlier` entry that no longer fits the group is skipped."""
    values: dict[str, object] = {}
    for entry in entries:
        try:
            values |= (_checked(group, *each) for each in given_inputs([entry]).items())
        except TerrainError:
            if entry not in earlier:
                raise
    return values


def _checked(group: NodeTree, name: str, numbers: tuple[float, ...]) -> tuple[str, object]:
    sockets = own_inputs(group)
    if (socket := sockets.get(name)) is None:
        known = ", ".join(each.name for each in reversed(sockets.values())) or "none"
        raise TerrainError(f"'{group.name}' has no input '{name}' to set; it has {known}.")
    kind, count = KINDS[socket.socket_type]
    low = getattr(socket, "min_value", 0)
    high = getattr(socket, "max_value", 1)
    # The limits are float32, which must not put the number that they were typed as out of range.
    is_within = all(low <= np.float32(each).item() <= high and kind(each) == each for each in numbers)
    if len(numbers) != count or not is_within:
        what = "3 numbers" if count > 1 else "a number" if kind is float else "a whole number"
        raise TerrainError(f"The input {socket.name} takes {what} from {low:g} to {high:g}.")
    return socket.identifier, numbers if count > 1 else kind(numbers[0])
