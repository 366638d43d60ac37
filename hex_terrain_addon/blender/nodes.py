"""Building node trees from code."""

from typing import Any

import bpy


class NodeAdder:
    """Adds nodes with their inputs set or linked, each placed to the right of what feeds it."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def __call__(self, node_type: str, *inputs: Any, **properties: Any) -> Any:
        node = self.tree.nodes.new(node_type)
        for name, value in properties.items():
            setattr(node, name, value)
        x = 0.0
        for socket, value in zip(node.inputs, inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
                x = max(x, socket.links[0].from_node.location.x + 200)
            else:
                socket.default_value = value
        node.location = x, -260 * sum(other.location.x == x for other in self.tree.nodes if other != node)
        return node

    def math(self, operation: str, *inputs: Any) -> Any:
        return self("ShaderNodeMath", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self("ShaderNodeVectorMath", *inputs, operation=operation).outputs[0]
