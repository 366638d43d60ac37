"""Asking a Geometry Nodes group for its outputs at many points."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import stage_cache
from ...errors import TerrainError
from ...grid.chance import chance
from ...limits import MAX_LENGTH
from ...progress import NODE_GRAPH, Progress, Steps
from ...settings import Settings
from ...world.height_graph import FIELDS, HEIGHT, OUTPUTS
from ..attributes import POSITION, Attribute
from ..nodes import NodeAdder
from .drafting import group_of
from .fingerprint import fingerprint
from .inputs import SEED, input_values, sockets_named
from .presets import PRESETS

_POINTS_AT_A_TIME = 140_000
_WHOLE_IN_A_FLOAT = 2**24
_NAME = "Hex Terrain Graph"


def group_for(settings: Settings) -> Any:
    if settings.preset != "none" and settings.node_group:
        raise TerrainError("Give either a preset or a node group, not both.")
    if not settings.node_group:
        return group_of(PRESETS[settings.preset]) if settings.has_graph else None
    group = bpy.data.node_groups.get(settings.node_group)
    if group is None or group.type != "GEOMETRY":
        raise TerrainError(f"There is no Geometry Nodes group named '{settings.node_group}' in this .blend.")
    return group


class NodeGraph:
    """The group is looked up anew for each batch of points, since Blender handles events between them."""

    def __init__(self, group: Any, settings: Settings, earlier_inputs: tuple[str, ...] = ()) -> None:
        self.name, self._uid, self.fingerprint = group.name, group.session_uid, fingerprint(group)
        self.fields = frozenset(sockets_named(group, "INPUT", FIELDS))
        self._outputs = list(sockets_named(group, "OUTPUT", OUTPUTS))
        if HEIGHT not in self._outputs:
            raise TerrainError(f"The node group '{group.name}' needs an output named {HEIGHT} that is a number.")
        self._values = input_values(group, settings.node_input, earlier_inputs)
        self._highest = MAX_LENGTH * 1000 / settings.height
        # Nodes pass a seed on as a float, in which large ones that lie close would be the same.
        seed = settings.seed if settings.seed < _WHOLE_IN_A_FLOAT else int(chance(settings.seed)[0] * _WHOLE_IN_A_FLOAT)
        self._values |= {each.identifier: seed for each in sockets_named(group, "INPUT", [SEED]).values()}

    @property
    def group(self) -> Any:
        for group in bpy.data.node_groups:
            if group.session_uid == self._uid:
                return group
        raise TerrainError(f"The node group '{self.name}' was removed.")

    def evaluating(self, x: NDArray, y: NDArray, fields: dict[str, NDArray]) -> Steps[dict[str, NDArray]]:
        positions = np.zeros((x.size, 3), np.float32)
        positions[:, 0], positions[:, 1] = x.ravel(), y.ravel()
        fields = {name: each.reshape(x.size, -1) for name, each in fields.items() if name in self.fields}
        key = stage_cache.key_of(self.fingerprint, self._values, x.shape, positions, *fields.values())
        if self.fingerprint.is_whole and (known := stage_cache.recall(key)) is not None:
            return known
        outputs = {name: np.empty(x.size, np.float32) for name in self._outputs}
        for start in range(0, x.size, _POINTS_AT_A_TIME):
            yield Progress(NODE_GRAPH, start / x.size)
            batch = slice(start, start + _POINTS_AT_A_TIME)
            with self._evaluated(positions[batch], {name: each[batch] for name, each in fields.items()}) as mesh:
                for name, values in outputs.items():
                    values[batch] = self._checked(name, Attribute(name, "FLOAT", "POINT").read(mesh))
        return stage_cache.keep(key, {name: values.reshape(x.shape) for name, values in outputs.items()})

    def _checked(self, name: str, values: NDArray | None) -> NDArray:
        if values is None or not (np.abs(values) <= self._highest).all():
            raise TerrainError(f"The {name} of '{self.name}' is far out of range or not a number; it should be 0 to 1.")
        return values

    @contextmanager
    def _evaluated(self, positions: NDArray, fields: Mapping[str, NDArray]) -> Iterator[Any]:
        data: Any = bpy.data
        group, frame = self.group, getattr(bpy.context.scene, "frame_current", 1)
        mesh, scene, tree = data.meshes.new(_NAME), data.scenes.new(_NAME), data.node_groups.new(_NAME, group.bl_idname)
        obj = data.objects.new(_NAME, mesh)
        try:
            mesh.vertices.add(len(positions))
            POSITION.write(mesh, positions)
            layers = [
                Attribute(name, "FLOAT_VECTOR" if each.shape[1] > 1 else "FLOAT", "POINT")
                for name, each in fields.items()
            ]
            for layer in layers:
                layer.write(mesh, fields[layer.name])
            self._wrap(tree, group, layers)
            obj.modifiers.new(_NAME, "NODES").node_group = tree
            scene.frame_current = frame
            scene.collection.objects.link(obj)
            scene.view_layers[0].update()
            yield obj.evaluated_get(scene.view_layers[0].depsgraph).data
        finally:
            data.batch_remove([scene, obj, mesh, tree])

    def _wrap(self, tree: Any, group: Any, layers: list[Attribute]) -> None:
        """A modifier that stores each of the group's outputs on its points."""
        add = NodeAdder(tree)
        geometry, node = add.geometry_input(), add("GeometryNodeGroup", node_tree=group)
        inputs, outputs = ({each.identifier: each for each in side} for side in (node.inputs, node.outputs))
        for identifier, value in self._values.items():
            inputs[identifier].default_value = value
        for layer in layers:
            socket = sockets_named(group, "INPUT", [layer.name])[layer.name]
            tree.links.new(add.attribute(layer), inputs[socket.identifier])
        for name, socket in sockets_named(group, "OUTPUT", OUTPUTS).items():
            geometry = add("GeometryNodeStoreNamedAttribute", geometry, True, name, outputs[socket.identifier]).outputs[
                0
            ]
        add("NodeGroupOutput", geometry)
