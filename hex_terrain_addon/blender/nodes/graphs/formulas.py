"""Writing node groups as formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import bpy
from bpy.types import GeometryNodeIndexSwitch, Node, NodeSocket, NodeTree

from ....base.release import RELEASE
from ...typed import custom, present
from ..node_adder import GroupSocket, NodeAdder, new_tree, tidy
from .fingerprint import fingerprint

_TAG = "hex_terrain_block"
_AS_MADE = "hex_terrain_as_made"


@dataclass(frozen=True)
class Socket:
    """A node's output. Arithmetic on it adds Math nodes."""

    draft: "Draft"
    output: NodeSocket

    @property
    def node(self) -> Node:
        return present(self.output.node)

    def math(self, operation: str, *others: "Operand") -> "Socket":
        is_vector = self.output.type in ("VECTOR", "RGBA")
        kind = "ShaderNodeVectorMath" if is_vector else "ShaderNodeMath"
        if is_vector:
            others = tuple((each,) * 3 if isinstance(each, int | float) else each for each in others)
        node = self.draft.node(kind, self, *others, operation=operation)
        return Socket(self.draft, next(each for each in node.outputs if each.enabled))

    def __add__(self, other: "Operand") -> "Socket":
        return self.math("ADD", other)

    def __sub__(self, other: "Operand") -> "Socket":
        return self.math("SUBTRACT", other)

    def __mul__(self, other: "Operand") -> "Socket":
        return self.math("MULTIPLY", other)

    def __truediv__(self, other: "Operand") -> "Socket":
        return self.math("DIVIDE", other)

    def absolute(self) -> "Socket":
        return self.math("ABSOLUTE")

    def root(self) -> "Socket":
        return self.math("SQRT")

    def at_least(self, other: "Operand") -> "Socket":
        return self.math("MAXIMUM", other)

    def at_most(self, other: "Operand") -> "Socket":
        return self.math("MINIMUM", other)

    def mapped(self, start: "Span", end: "Span" = (0, 1), way: str = "LINEAR") -> "Socket":
        node = self.draft.node("ShaderNodeMapRange", self, *start, *end, interpolation_type=way, clamp=True)
        return Socket(self.draft, node.outputs[0])

    def eased(self, start: "Span", end: "Span" = (0, 1)) -> "Socket":
        return self.mapped(start, end, "SMOOTHSTEP")

    def times_plus(self, factor: "Operand", addend: "Operand") -> "Socket":
        return self.math("MULTIPLY_ADD", factor, addend)

    def power(self, exponent: "Operand") -> "Socket":
        return self.math("POWER", exponent)

    def length(self) -> "Socket":
        return self.math("LENGTH")

    def turned(self, angle: "Operand") -> "Socket":
        """Return a vector turned about the Z axis."""
        node = self.draft.node("ShaderNodeVectorRotate", self, rotation_type="Z_AXIS", label="Turn")
        return self.draft.of(self.draft.set(node, angle=angle))

    def parts(self) -> tuple["Socket", "Socket", "Socket"]:
        """Return a vector's x, y and z."""
        node = self.draft.node("ShaderNodeSeparateXYZ", self)
        return self.draft.of(node, 0), self.draft.of(node, 1), self.draft.of(node, 2)

    def output_named(self, name: str) -> "Socket":
        """Return another output of the same node."""
        return self.draft.of(self.node, name)

    def dot(self, other: "Operand") -> "Socket":
        return self.math("DOT_PRODUCT", other)

    @property
    def is_zero(self) -> bool:
        return False

    def mixed(self, first: "Operand", second: "Operand") -> "Socket":
        """Return the colour that lies this share of the way from the first to the second."""
        node = self.draft.node("ShaderNodeMix", self, data_type="VECTOR")
        ends = [each for each in node.inputs if each.type == "VECTOR" and each.name != "Factor"]
        for socket, color in zip(ends, (first, second), strict=True):
            NodeAdder(self.draft.tree).feed(socket, color.output if isinstance(color, Socket) else color)
        return Socket(self.draft, next(each for each in node.outputs if each.type == "VECTOR"))

    def named(self, label: str) -> "Socket":
        self.node.label = label
        return self


Operand = Socket | float | tuple[float, ...]
Span = tuple[Operand, Operand]


class Draft:
    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree
        self._interface = present(tree.interface)
        self._add = NodeAdder(tree)

    def node(self, node_type: str, *inputs: object, **properties: object) -> Node:
        return self._add(node_type, *(getattr(each, "output", each) for each in inputs), **properties)

    def set(self, node: Node, **values: object) -> Node:
        """Set or link the node's inputs, which are named in lower case with underscores."""
        for name, value in values.items():
            self._add.feed(node.inputs[name.replace("_", " ").title()], getattr(value, "output", value))
        return node

    def of(self, node: Node, output: int | str = 0) -> Socket:
        return Socket(self, node.outputs[output])

    def takes(
        self, name: str, text: str, default: float | tuple[float, ...] = 0.0, span: tuple[float, float] | None = None
    ) -> Socket:
        """Add an input to the group, with the type of its default. A span of (0, 1) makes it a slider."""
        kind = {float: "Float", int: "Int", tuple: "Vector"}[type(default)]
        socket = cast(GroupSocket, self._interface.new_socket(name, description=text, socket_type=f"NodeSocket{kind}"))
        socket.default_value = default
        if span:
            socket.min_value, socket.max_value = span
        if span == (0, 1):
            socket.subtype = "FACTOR"
        return self.input_named(name)

    def vector(self, x: "Operand", y: "Operand", z: "Operand" = 0) -> Socket:
        return self.of(self.node("ShaderNodeCombineXYZ", x, y, z))

    def one_of(self, index: Socket, choices: list[Socket]) -> Socket:
        """Return the number at this index. The others are not worked out."""
        node = self.node("GeometryNodeIndexSwitch", index, data_type="FLOAT")
        switch = cast(GeometryNodeIndexSwitch, node)
        while len(switch.index_switch_items) < len(choices):
            switch.index_switch_items.new()
        for socket, choice in zip(list(node.inputs)[1:], choices, strict=False):
            self._add.feed(socket, choice.output)
        return self.of(switch)

    def input_named(self, name: str) -> Socket:
        return self.of(self._only("NodeGroupInput"), name)

    def gives(self, name: str, value: Socket) -> None:
        kind = "Vector" if value.output.type == "VECTOR" else "Float"
        self._interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
        self.tree.links.new(value.output, self._only("NodeGroupOutput").inputs[name])

    def block(self, recipe: "Recipe", label: str, **values: object) -> Socket:
        """Add a node for another recipe's group, and return its first output."""
        return self.of(self.set(self.node("GeometryNodeGroup", node_tree=group_of(recipe), label=label), **values))

    def _only(self, node_type: str) -> Node:
        return next((each for each in self.tree.nodes if each.bl_idname == node_type), None) or self.node(node_type)


Recipe = Callable[[Draft], object]


def is_from_a_recipe(group: NodeTree) -> bool:
    return _TAG in custom(group)


def is_as_made(group: NodeTree) -> bool:
    return custom(group).get(_AS_MADE) == fingerprint(group).digest


def group_of(recipe: Recipe) -> NodeTree:
    """Find or make the recipe's node group. A group that the user has changed is not reused."""
    name = "Hex " + recipe.__name__.replace("_", " ").title()
    tag = f"{name} {RELEASE}"  # a file may hold the group as an earlier release made it
    for group in bpy.data.node_groups:
        if custom(group).get(_TAG) == tag and group.library is None and is_as_made(group):
            return group
    group = new_tree(name)
    group.description = (recipe.__doc__ or "").removesuffix(".")
    recipe(Draft(group))
    tidy(group)
    group[_TAG], group[_AS_MADE] = tag, fingerprint(group).digest
    return group
