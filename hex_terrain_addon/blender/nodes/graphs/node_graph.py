"""Asking a Geometry Nodes group for its outputs at many points."""

from collections.abc import Mapping
from functools import partial

import bpy
import numpy as np
from bpy.types import Mesh, NodeSocket, NodeTree
from numpy.typing import NDArray

from ....base import caches
from ....base.arrays import Floats
from ....base.errors import TerrainError
from ....base.limits import MAX_LENGTH
from ....base.progress import NODE_GRAPH, Progress, Steps
from ....generate.height_graph import FIELDS, HEIGHT, MAP_SIZE, OUTPUTS
from ....grid.chance import chance
from ....settings.map_stages import USUAL_HEIGHT
from ....settings.terrain_settings import Settings
from ...attributes import POSITION, Attribute
from ..evaluation import evaluated
from ..node_adder import NodeAdder
from .fingerprint import fingerprint
from .formulas import group_of
from .inputs import (
    CONTINENTS,
    SEED,
    fits_one_map,
    input_values,
    number_inputs,
    size_input,
    sockets_named,
    used_geometry,
)
from .presets import PRESETS

_POINTS_AT_A_TIME = 140_000
_WHOLE_IN_A_FLOAT = 2**24


def group_for(settings: Settings) -> NodeTree | None:
    if settings.preset != "none" and settings.node_group:
        raise TerrainError("Give either a preset or a node group, not both.")
    if not settings.node_group:
        return group_of(PRESETS[settings.preset]) if settings.has_graph else None
    group = bpy.data.node_groups.get(settings.node_group)
    if group is None or group.type != "GEOMETRY":
        raise TerrainError(f"There is no Geometry Nodes group named '{settings.node_group}' in this .blend.")
    return group


_results = caches.Recent[str, dict[str, Floats]]()


class NodeGraph:
    """Evaluates a node group at points. It looks the group up for each batch, since Blender runs in between."""

    def __init__(self, group: NodeTree, settings: Settings, earlier_inputs: tuple[str, ...] = ()) -> None:
        self.name = group.name
        self._uid = group.session_uid
        self.fingerprint = fingerprint(group)
        self.fields = frozenset(sockets_named(group, "INPUT", FIELDS))
        self.fits_one_map = fits_one_map(group)
        self._takes_geometry = used_geometry(group, "INPUT") is not None
        self._outputs = list(sockets_named(group, "OUTPUT", OUTPUTS))
        if HEIGHT not in self._outputs:
            raise TerrainError(f"The node group '{group.name}' needs an output named {HEIGHT} that is a number.")
        self._values = input_values(group, settings.node_input, earlier_inputs)
        self._highest = MAX_LENGTH * 1000 / (settings.height or USUAL_HEIGHT)
        # Nodes pass a seed on as a float, in which large ones that lie close would be the same.
        seed = settings.seed if settings.seed < _WHOLE_IN_A_FLOAT else int(chance(settings.seed)[0] * _WHOLE_IN_A_FLOAT)
        self._values |= {each.identifier: seed for each in number_inputs(group, SEED)}
        self.takes_continents = bool(number_inputs(group, CONTINENTS))
        self._values |= {each.identifier: settings.continents or 0 for each in number_inputs(group, CONTINENTS)}

    @property
    def group(self) -> NodeTree:
        for group in bpy.data.node_groups:
            if group.session_uid == self._uid:
                return group
        raise TerrainError(f"The node group '{self.name}' was removed.")

    def evaluating(self, x: Floats, y: Floats, fields: dict[str, NDArray]) -> Steps[dict[str, Floats]]:
        positions = np.zeros((x.size, 3), np.float32)
        positions[:, 0], positions[:, 1] = x.ravel(), y.ravel()
        values_for_all = dict(self._values)
        if MAP_SIZE in fields and (socket := size_input(self.group)):  # not as a field, so it is worked out once
            values_for_all[socket.identifier] = tuple(fields[MAP_SIZE].tolist())
        fields = {name: each.reshape(x.size, -1) for name, each in fields.items() if name in self.fields - {MAP_SIZE}}
        key = caches.key_of(self.fingerprint, values_for_all, x.shape, positions, *fields.values())
        if self.fingerprint.is_whole and (known := _results.recall(key)) is not None:
            return known
        outputs = {name: np.empty(x.size, np.float32) for name in self._outputs}
        # A group that takes the geometry may measure it, so it must get all of it at once.
        stride = x.size if self._takes_geometry else _POINTS_AT_A_TIME
        for start in range(0, x.size, stride):
            yield Progress(NODE_GRAPH, start / x.size)
            batch = slice(start, start + stride)
            build = partial(
                self._build, positions[batch], {name: each[batch] for name, each in fields.items()}, values_for_all
            )
            with evaluated(build) as mesh:
                for name, values in outputs.items():
                    values[batch] = self._read(mesh, name, len(values[batch]))
        return _results.keep(key, {name: values.reshape(x.shape) for name, values in outputs.items()})

    def _read(self, mesh: Mesh, name: str, count: int) -> Floats:
        values = Attribute(name, "FLOAT", "POINT").read(mesh)
        if values is None or len(values) != count:
            raise TerrainError(f"'{self.name}' must give back the points that it gets, with none added or removed.")
        if not (np.abs(values) <= self._highest).all():
            raise TerrainError(f"The {name} of '{self.name}' is far out of range or not a number; it should be 0 to 1.")
        return values

    def _build(
        self,
        positions: Floats,
        fields: Mapping[str, NDArray],
        values: Mapping[str, object],
        mesh: Mesh,
        add: NodeAdder,
        points: NodeSocket,
    ) -> NodeSocket:
        """Add loose points to the mesh, and nodes that store each of the group's outputs on them."""
        group = self.group
        mesh.vertices.add(len(positions))
        POSITION.write(mesh, positions)
        node = add("GeometryNodeGroup", node_tree=group)
        inputs, outputs = ({each.identifier: each for each in side} for side in (node.inputs, node.outputs))
        for identifier, value in values.items():
            add.feed(inputs[identifier], value)
        for name, socket in sockets_named(group, "INPUT", fields).items():
            layer = Attribute(name, "FLOAT_VECTOR" if fields[name].shape[1] > 1 else "FLOAT", "POINT")
            layer.write(mesh, fields[name])
            add.feed(inputs[socket.identifier], add.attribute(layer))
        if taken := used_geometry(group, "INPUT"):
            add.feed(inputs[taken.identifier], points)
            if given := used_geometry(group, "OUTPUT"):
                points = outputs[given.identifier]
        for name, socket in sockets_named(group, "OUTPUT", OUTPUTS).items():
            points = add("GeometryNodeStoreNamedAttribute", points, True, name, outputs[socket.identifier]).outputs[0]
        return points
