"""Scenery and a kit's tiles as MultiMeshes. They never change: the shader hides what a game has replaced."""

from collections import defaultdict

import numpy as np

from ....base.arrays import Floats, Ints, Mask
from ....export.formats.godot import meshes, shaders
from ....export.formats.godot.board import Texels, to_grid
from ....export.formats.godot.ground import NEAR_THE_SIDE, side_towards
from ....export.formats.godot.text import SceneText
from ....export.formats.godot.values import Resource
from ....export.formats.godot.works import TO_GODOT
from ....export.surface_probe import SurfaceProbe
from ....map.hex_map import HexMap
from ....map.waters import NO_RIVER
from ....meshing.uvs import grid_centres
from ...instances.decoration import Batch, Dressing
from ...typed import mesh_of
from ..meshes.evaluated_objects import parented_models
from ..subject import Subject
from .files import ResourceFolder
from .materials import Materials
from .models import Models, Shape

_LEAST_PATCH, _MOST_PATCHES = 130, 4  # cells along the patches that are culled as one, and how many lie in a row
# The changes that hide a kit's model, by its role. Our own scenery is decoration.
_HIDDEN_BY = dict.fromkeys(("ground", "coast", "ramp", "decoration"), meshes.SCENERY)
_HIDDEN_BY |= {"road": meshes.ROADS, "bridge": meshes.ROADS, "building": meshes.MODEL}


def open_cells(hex_map: HexMap) -> Mask:
    """Return the cells that get a type's tile and scenery when a game changes them."""
    return (hex_map.rivers == NO_RIVER) & ~hex_map.is_wet


class Scenery:
    """Gathers the instances of each shape."""

    def __init__(self, subject: Subject, placement: Floats, models: Models) -> None:
        self._subject = subject
        self._map = subject.shown
        self._placement = placement
        self._models = models
        self._centres = grid_centres(self._map.layout, self._map.cells).T
        self._shapes: dict[str, Shape] = {}
        self._rows: dict[str, list[tuple[Ints, Floats]]] = defaultdict(list)
        self.tile_changes = np.zeros(len(self._map.cells), np.uint8)  # those that hide each cell's tile

    def gather(self, dressing: Dressing, probe: SurfaceProbe) -> None:
        """The probe measures a kit's tiles."""
        mesh = mesh_of(self._subject.obj)
        if dressing.tiles:
            self._gather_tiles(dressing, dressing.tiles.ground.cell, dressing.tiles.ground.matrix[:, 2, 3], probe)
        placed = {each.model for each in self._map.markers}
        for batch in dressing.standing(mesh):
            if batch.name in placed:
                self._add(batch, meshes.MODEL, meshes.IS_WORK)
            elif batch.role == "wall":
                sides = side_towards(self._offsets(batch.cell, batch.matrix), self._map.layout)
                self._add(batch, meshes.FIRST_SIDE << sides, meshes.IS_WORK)
            else:
                makes_way = meshes.MAKES_WAY * (batch.role == "decoration")
                self._add(batch, _HIDDEN_BY.get(batch.role, 0), meshes.IS_WORK | makes_way)
        for batch in dressing.things(mesh):
            self._add(batch, meshes.MODEL, meshes.IS_WORK)
        for copies in parented_models(self._subject.obj, self._subject.own_transform):
            cell = self._map.nearest_cells(*copies.matrices[:, :2, 3].T)
            for shape in self._models.of_mesh(copies.mesh):
                self._add_shape(shape, cell, copies.matrices, 0, meshes.IS_WORK)

    def _gather_tiles(self, dressing: Dressing, cells: Ints, levels: Floats, probe: SurfaceProbe) -> None:
        top = np.full(len(self._map.cells), -np.inf)
        np.maximum.at(top, cells, levels)
        is_open = open_cells(self._map)
        for batch in dressing.ground():
            changes = np.full(len(batch.cell), _HIDDEN_BY.get(batch.role, 0), np.uint8)
            if batch.is_tile:  # one that goes must be one that a plain tile can replace
                changes *= is_open[batch.cell] & (batch.level >= top[batch.cell])
                self.tile_changes[batch.cell] |= changes
            self._add(batch, changes, 0)
            for shape, matrix in self._models.shapes(batch.model):
                probe.add(shape.positions, shape.triangles, batch.matrix @ matrix)

    def _add(self, batch: Batch, hidden_by: Ints | int, flags: int) -> None:
        if len(batch.cell):
            for shape, matrix in self._models.shapes(batch.model):
                self._add_shape(shape, batch.cell, batch.matrix @ matrix, hidden_by, flags, batch.matrix)

    def _add_shape(
        self, shape: Shape, cell: Ints, matrices: Floats, hidden_by: Ints | int, flags: int, feet: Floats | None = None
    ) -> None:
        """All shapes of a model take the place of its foot, so that it is hidden as a whole."""
        anchors = NEAR_THE_SIDE * self._offsets(cell, matrices if feet is None else feet)
        rows = np.ones((len(cell), 20), np.float32)  # a transform, a white colour, and the custom data
        rows[:, :12] = (self._placement @ matrices @ TO_GODOT.T)[:, :3].reshape(-1, 12)
        rows[:, 16] = hidden_by
        rows[:, 17] = flags
        rows[:, 18:] = (anchors - self._offsets(cell, matrices)).round(2)
        self._shapes[shape.name] = shape
        self._rows[shape.name].append((cell, rows))

    def _offsets(self, cell: Ints, matrices: Floats) -> Floats:
        """Return (M, 2): how far each origin is from its cell's centre, on the grid that the shaders draw on."""
        return matrices[:, :, 3] @ to_grid(self._map, np.eye(4))[:2].T - self._centres[cell]

    def write(self, scene: SceneText, folder: ResourceFolder, materials: Materials) -> None:
        texels = Texels(self._map)
        size = max(_LEAST_PATCH, -(-max(texels.size) // _MOST_PATCHES))
        patch_of_cell = texels.row // size * _MOST_PATCHES + texels.column // size
        scene.node("Scenery", "Node3D", ".", {})
        batches = 0
        for name, parts in self._rows.items():
            shape = self._shapes[name]
            patch = patch_of_cell[np.concatenate([cell for cell, _ in parts])]
            rows = np.concatenate([own for _, own in parts])
            for number in np.unique(patch).tolist():
                values = {
                    "material_override": materials.material(shaders.PLAIN, shape.picture),
                    "multimesh": folder.add(f"scenery_{name}_{number}", _multimesh(shape, rows[patch == number])),
                }
                scene.node(f"Batch{batches}", "MultiMeshInstance3D", "Scenery", values)
                batches += 1


def _multimesh(shape: Shape, rows: Floats) -> Resource:
    # Without colours, the Compatibility renderer would tint each instance by its custom data.
    values = {"transform_format": 1, "use_colors": True, "use_custom_data": True, "instance_count": len(rows)}
    return Resource("MultiMesh", {**values, "mesh": shape.mesh, "buffer": rows})
