"""Showing a stroke as it is dragged. On a large terrain a patch stands in, and the mesh is rebuilt once at the end."""

from bpy.types import Mesh

from ...map.edits import LayeredMap
from ...map.game.mirroring import mirrored
from ...meshing.patches import Patch, changed_cells
from .editor import Editor

_MOST_TRIANGLES, _MOST_CELLS = 300_000, 10_000  # of a terrain that follows every step
_LARGEST_PATCH = 5000  # cells that one step may change


class StrokeEditor(Editor):
    def __init__(self, mesh: Mesh, *, one_side: bool = False) -> None:
        super().__init__(mesh, one_side=one_side)
        self.patch: Patch | None = None
        self._latest = self.live.layers

    def show(self, mesh: Mesh, layers: LayeredMap) -> None:
        if layers is self._latest:
            return
        header = self.live.header
        self._latest = layers
        if header.stats.full_triangles > _MOST_TRIANGLES or header.stats.cells > _MOST_CELLS:
            self.patch = self.patch or Patch(self.live.layers, header.settings)
            whole = mirrored(self._start, layers, self._symmetry)
            if len(changed := changed_cells(self.patch.layers, whole)) <= _LARGEST_PATCH:
                self.patch.follow(whole, changed)
                return
        self.patch = None
        self.commit(mesh, layers)

    def finish(self, mesh: Mesh) -> None:
        if self.patch is not None:
            self.patch = None
            self.commit(mesh, self._latest)

    def take_back(self, mesh: Mesh) -> None:
        self.patch = None
        if self.live.layers is not self._start:
            self.commit(mesh, self._start)
