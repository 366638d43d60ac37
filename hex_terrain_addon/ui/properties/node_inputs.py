"""A node group's inputs in the panel. Properties cannot be made while it draws, so there is a stock of each kind."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy
from bpy.types import NodeTree, PropertyGroup, UILayout

from ...map.terrain_types import plain_name
from ...settings.spec import spell_input
from .. import draft, following
from ..translation import tr
from ..typed import Owner, properties_of

_IN_STOCK = 32
_MAKERS: dict[str, tuple[Callable[..., object], dict[str, object]]] = {
    "NodeSocketFloat": (bpy.props.FloatProperty, {"step": 1, "precision": 3}),
    "NodeSocketFloatFactor": (bpy.props.FloatProperty, {"subtype": "FACTOR", "soft_min": 0, "soft_max": 1}),
    "NodeSocketInt": (bpy.props.IntProperty, {}),
    "NodeSocketBool": (bpy.props.BoolProperty, {}),
    "NodeSocketVector": (bpy.props.FloatVectorProperty, {"subtype": "XYZ"}),
}


def group_shown(owner: Owner) -> NodeTree | None:
    """Return the node group that the settings name. A preset has none until it has been built."""
    from ...blender.object.inputs import graph_of

    preset = draft.value_of(owner, "preset")
    name = draft.value_of(owner, "node_group")
    group = graph_of(owner, preset, name) if draft.has_map(owner) else None
    return group or bpy.data.node_groups.get(name)


def _property(index: int, kind: str) -> object:
    def socket_of(owner: Owner) -> Any:
        from ...blender.nodes.graphs.inputs import own_inputs

        sockets = list(own_inputs(group).values()) if (group := group_shown(owner)) else []
        return next((each for each in sockets[index : index + 1] if _kind(each) == kind), None)

    def get(self: PropertyGroup) -> object:
        import numpy as np

        from ...blender.nodes.graphs.inputs import KINDS, given_inputs

        number, count = KINDS[kind.removesuffix("Factor")]
        numbers: list[float] = [0] * count
        if socket := socket_of(self.id_data):
            given = given_inputs(draft.entries_of(self.id_data, "node_input"))
            numbers = np.resize(given.get(plain_name(socket.name), socket.default_value), count).tolist()
        return numbers if count > 1 else number(numbers[0])

    def put(self: PropertyGroup, value: float | Sequence[float]) -> None:
        import numpy as np

        from ...blender.nodes.graphs.inputs import given_inputs

        if socket := socket_of(self.id_data):
            within = np.clip(np.ravel(value), getattr(socket, "min_value", 0), getattr(socket, "max_value", 1))
            numbers = [float(f"{each:.7g}") if "Int" not in kind else each for each in within.tolist()]
            entries = draft.entries_of(self.id_data, "node_input")
            others = [each for each in entries if plain_name(socket.name) not in given_inputs([each])]
            draft.change(self.id_data, "node_input", [*others, spell_input(socket.name, numbers)])

    make, details = _MAKERS[kind]
    text = "An input of the node group, with this terrain's own value"
    return make(
        name="Node Input", description=text, options=set(), get=get, set=put, update=following.changed, **details
    )


def _kind(socket: Any) -> str:
    is_share = socket.socket_type == "NodeSocketFloat" and (socket.min_value, socket.max_value) == (0, 1)
    return f"{socket.socket_type}Factor" if is_share else socket.socket_type


def _name(index: int, kind: str) -> str:
    return f"node_{kind.removeprefix('NodeSocket').lower()}_{index}"


PROPERTIES = {_name(index, kind): _property(index, kind) for index in range(_IN_STOCK) for kind in _MAKERS}


def draw_inputs(layout: UILayout, owner: Owner, group: NodeTree) -> None:
    from ...blender.nodes.graphs.inputs import open_inputs, own_inputs

    stocked = list(own_inputs(group).values())[:_IN_STOCK]
    column = layout.column()
    for socket in open_inputs(group):
        if socket in stocked:
            column.prop(properties_of(owner), _name(stocked.index(socket), _kind(socket)), text=tr(socket.name))
        else:
            column.prop(socket, "default_value", text=tr(socket.name))
