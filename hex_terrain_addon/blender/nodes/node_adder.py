"""Building node trees from code."""

from typing import Any, Protocol, cast

import bpy
from bpy.types import Node, NodesModifier, NodeSocket, NodeTree, Object

from ..attributes import Attribute
from ..typed import present, set_default

_COLUMN = 250
_ROW = 22
_NODE_HEAD = 125
_GROUP_WIDTH = 190


class GroupSocket(Protocol):
    """An input or output in a node group's interface. Only those that carry numbers have a default and limits."""

    name: str
    identifier: str
    description: str
    item_type: str
    in_out: str
    socket_type: str
    subtype: str
    default_value: Any
    min_value: float
    max_value: float


def new_tree(name: str, tree_type: str = "GeometryNodeTree") -> NodeTree:
    return bpy.data.node_groups.new(name, tree_type)  # type: ignore[arg-type]  # the stubs list no real types


def new_nodes_modifier(obj: Object, name: str) -> NodesModifier:
    return cast(NodesModifier, obj.modifiers.new(name, "NODES"))


class NodeAdder:
    """Adds nodes with their inputs set or linked."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree

    def __call__(self, node_type: str, *inputs: object, **properties: object) -> Node:
        node = self.tree.nodes.new(node_type)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs, strict=False):
            self.feed(socket, value)
        return node

    def feed(self, socket: NodeSocket, value: object) -> None:
        if isinstance(value, NodeSocket):
            self.tree.links.new(value, socket)
        else:
            set_default(socket, value)

    def math(self, operation: str, *inputs: object) -> NodeSocket:
        return self("ShaderNodeMath", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: object) -> NodeSocket:
        return self("ShaderNodeVectorMath", *inputs, operation=operation).outputs[0]

    def mix(self, share: object, first: object, second: object) -> NodeSocket:
        node = self("ShaderNodeMix", share, data_type="RGBA")
        for socket, color in zip([each for each in node.inputs if each.type == "RGBA"], (first, second), strict=True):
            self.feed(socket, color)
        return next(each for each in node.outputs if each.type == "RGBA")

    def attribute(self, attribute: Attribute) -> NodeSocket:
        return self("GeometryNodeInputNamedAttribute", attribute.name, data_type=attribute.data_type).outputs[0]

    def geometry_input(self) -> NodeSocket:
        """Add a Group Input node and return its geometry. A tree with no sockets first gets those of a modifier."""
        interface = present(self.tree.interface)
        if not interface.items_tree:
            interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
            interface.new_socket("Geometry", in_out="INPUT", socket_type="NodeSocketGeometry")
        return self("NodeGroupInput").outputs[0]


def tidy(tree: NodeTree) -> None:
    """Lay out the nodes in columns, each left of the nodes that it feeds and as level with them as there is room."""
    feeds: dict[Node, list[Node]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        feeds[present(link.from_node)].append(present(link.to_node))
    places: dict[Node, tuple[float, float]] = {}
    column = 0
    while feeds:
        ready = [node for node, later in feeds.items() if not any(each in feeds for each in later)]
        level = {node: sum(places[each][1] for each in feeds[node]) / (len(feeds[node]) or 1) for node in ready}
        lift = 50 * (len(ready) - 1)
        free = max(level.values()) + lift
        for node in sorted(ready, key=level.__getitem__, reverse=True):
            top = min(level[node] + lift, free)
            places[node] = -column * _COLUMN, top
            free = top - _height_of(node)
            del feeds[node]
        column += 1
    # Set one by one, each would make Blender update the whole tree.
    tree.nodes.foreach_set("location", [each for node in tree.nodes for each in places[node]])
    tree.nodes.foreach_set("select", [False] * len(places))
    tree.nodes.foreach_set("width", [_GROUP_WIDTH if node.type == "GROUP" else node.width for node in tree.nodes])


def _height_of(node: Node) -> float:
    rows = sum(4 if each.type == "VECTOR" and not each.is_linked else 1 for each in node.inputs if each.enabled)
    if node.type.startswith("TEX"):
        rows += 3
    return _NODE_HEAD + _ROW * (rows + len(node.outputs))
