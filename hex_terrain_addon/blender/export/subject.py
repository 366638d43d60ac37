"""The terrain that is being exported, and where the export puts it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...export.fitting import Footprint, fitted, is_fitted
from ...export.formats.map_json.document import MeasuredSurface, SavedMap
from ...export.formats.reference_map import read_reference
from ...grid.layout import Bounds
from ...map.hex_map import HexMap, as_shown
from ...settings.export_options import ExportOptions
from ..images.sources import resolved
from ..instances.modifiers import FOR_PICTURES, INSTANCES, modifiers_of
from ..object.terrain import saved_from_terrain
from ..object.upload import was_reshaped
from ..storage import stored_map
from ..typed import mesh_of
from .meshes.evaluated_objects import world_corners, world_matrix


class Subject:
    """The terrain that is being exported. A `resolution` overrides the terrain's own."""

    def __init__(
        self,
        obj: Object,
        options: ExportOptions,
        outputs: Sequence[Path],
        resolution: str | None = None,
        surface: MeasuredSurface | None = None,
    ) -> None:
        self.outputs = outputs
        self.surface = surface
        self.notes: list[str] = []  # what the writers have to tell
        self.obj = obj
        self.options = options
        self.header = stored_map.load_header(mesh_of(obj))
        own = self.header.settings
        self.settings = replace(own, resolution=resolution, face_budget=None) if resolution else own
        self.is_as_built = self.settings == own

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    @property
    def has_modifiers(self) -> bool:
        """Whether the user has given the terrain modifiers or shape keys."""
        ours = modifiers_of(self.obj, *INSTANCES, *FOR_PICTURES)
        return bool(mesh_of(self.obj).shape_keys) or any(m.show_viewport and m not in ours for m in self.obj.modifiers)

    @property
    def is_reshaped(self) -> bool:
        mesh = mesh_of(self.obj)
        return self.has_modifiers or (len(mesh.vertices) > 0 and was_reshaped(mesh, self.header.checksums))

    @cached_property
    def shown(self) -> HexMap:
        """Return the map as it is shown. Unlike `saved`, this also works after the mesh was edited."""
        return as_shown(stored_map.load_map(mesh_of(self.obj)), self.settings)

    @cached_property
    def saved(self) -> SavedMap:
        saved = saved_from_terrain(self.obj)
        return replace(
            saved,
            settings=self.settings,
            transform=self.transform,
            target=self.options.target,
            sea_height=self.options.sea_height,
        )

    @cached_property
    def own_transform(self) -> Floats:
        return world_matrix(self.obj)

    @cached_property
    def transform(self) -> Floats:
        """Return the (4, 4) matrix from the terrain's own space to its fitted place in Blender's world."""
        own = self.own_transform
        return fitted(self.shown, own, self._site(), self.options) if is_fitted(self.options) else own

    @cached_property
    def reference(self) -> Floats:
        """(V, 3): the points of the file that the export is fitted onto, in Blender's world."""
        return read_reference(resolved(self.options.fit_file), self.options.engine)

    def _site(self) -> Footprint | None:
        name = self.options.fit_object
        bounds = self.options.fit_bounds
        if name and bounds:
            raise TerrainError("Give either --fit-object or --fit-bounds, not both.")
        if self.options.fit_file:
            if name or bounds:
                raise TerrainError("With --fit-file, leave out --fit-object and --fit-bounds.")
            return Footprint.around(self.reference, np.eye(4))
        if not name:
            return Footprint(Bounds(*bounds)) if bounds else None
        if (reference := bpy.data.objects.get(name)) is None:
            raise TerrainError(f"There is no object named '{name}' in this .blend to fit the export onto.")
        matrix = world_matrix(reference)
        corners = world_corners([reference, *(each for each in reference.children_recursive if each != self.obj)])
        if not len(corners) and reference.type == "EMPTY":  # as a cube shows it
            cube = reference.empty_display_size * (2.0 * np.indices((2, 2, 2)).reshape(3, -1).T - 1)
            corners = cube @ matrix[:3, :3].T + matrix[:3, 3]
        if not len(corners):
            raise TerrainError(f"'{name}' has no bounds to fit the export onto; choose a mesh or an empty.")
        return Footprint.around(corners, matrix)
