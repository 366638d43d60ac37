"""Building node trees from code."""

from typing import Any

import bpy

from ..attributes import Attribute

_COLUMN, _ROW, _NODE_HEAD = 250, 22, 125


class NodeAdder:
    """Adds nodes with their inputs set or linked."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def __call__(self, node_type: str, *inputs: Any, **properties: Any) -> Any:
        node = self.tree.nodes.new(node_type)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs, strict=False):
            self.feed(socket, value)
        return node

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *inputs: Any) -> Any:
        return self("ShaderNodeMath", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self("ShaderNodeVectorMath", *inputs, operation=operation).outputs[0]

    def mix(self, share: Any, first: Any, second: Any) -> Any:
        node = self("ShaderNodeMix", share, data_type="RGBA")
        for socket, color in zip([each for each in node.inputs if each.type == "RGBA"], (first, second), strict=True):
            self.feed(socket, color)
        return next(each for each in node.outputs if each.type == "RGBA")

    def attribute(self, attribute: Attribute) -> Any:
        return self("GeometryNodeInputNamedAttribute", attribute.name, data_type=attribute.data_type).outputs[0]

    def geometry_input(self) -> Any:
        """Also gives the tree the sockets of a modifier."""
        for side in () if self.tree.interface.items_tree else ("OUTPUT", "INPUT"):
            self.tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        return self("NodeGroupInput").outputs[0]


def tidy(tree: Any) -> None:
    """Each node one column left of the first that it feeds, and as near to their level as there is room."""
    feeds: dict[Any, list[Any]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        feeds[link.from_node].append(link.to_node)
    column = 0
    while feeds:
        ready = [node for node, later in feeds.items() if not any(each in feeds for each in later)]
        level = {node: sum(each.location.y for each in feeds[node]) / (len(feeds[node]) or 1) for node in ready}
        free = max(level.values()) + 50 * (len(ready) - 1)
        for node in sorted(ready, key=level.__getitem__, reverse=True):
            node.location, node.select = (-column * _COLUMN, min(level[node] + 50 * (len(ready) - 1), free)), False
            node.width = 190 if node.type == "GROUP" else node.width
            rows = sum(
                each.enabled * (4 if each.type == "VECTOR" and not each.is_linked else 1) for each in node.inputs
            )
            free = node.location.y - _NODE_HEAD - _ROW * (rows + len(node.outputs) + 3 * node.type.startswith("TEX"))
            del feeds[node]
        column += 1
