"""The cells that a stroke has changed, as coloured triangles. They stand in for a large mesh until the stroke ends."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.colors import linear_of
from ..grid.cells import NO_CELL
from ..map.cutout import cut_out_layers, with_rings
from ..map.edits import LayeredMap
from ..map.hex_map import as_shown
from ..settings.mesh_stages import MeshSettings
from .builder import build_mesh
from .mesh_data import Part

_WATER = linear_of("#4aa0cd")
_MARKED = linear_of("#ff7a1e")
_LIGHT = np.array((-0.6, -0.45, 0.66))


def changed_cells(before: LayeredMap, after: LayeredMap) -> Ints:
    old = before.edits
    new = after.edits
    cells = after.generated.cells
    found = [
        np.flatnonzero(values != (old.arrays[name] if old.holds(name) else new.game.fields[name].blank))
        for name, values in new.arrays.items()
        if values is not old.arrays.get(name)
    ]
    places = {cell for each in set(old.markers) ^ set(new.markers) for cell in (each.centre, *each.built_on)}
    places |= set(before.fog.observers if before.fog else ()) ^ set(after.fog.observers if after.fog else ())
    return np.unique(np.concatenate([*found, cells.find(places)]))


class Patch:
    """`corners` are (T, 3, 3) and `colors` are (T, 3)."""

    def __init__(self, start: LayeredMap, settings: MeshSettings) -> None:
        self._start = self.layers = start
        self._settings = replace(settings, resolution="full", face_budget=None, solid=False)
        self._cell: Ints = np.zeros(0, np.intp)
        self.corners = np.zeros((0, 3, 3), np.float32)
        self.colors = np.zeros((0, 3), np.float32)

    def follow(self, layers: LayeredMap, changed: Ints) -> None:
        """Build the cells around those that differ from the last layers."""
        self.layers = layers
        if not len(changed):
            return
        shown = with_rings(layers.generated.cells, changed, 1)
        index = with_rings(layers.generated.cells, shown, 1)
        after = cut_out_layers(layers, index)
        before = cut_out_layers(self._start, index)
        hex_map = as_shown(after.edited, self._settings)
        data = build_mesh(hex_map, self._settings).data
        tints = np.array([linear_of(kind.color) for kind in hex_map.types])[hex_map.terrain]
        # What has no geometry of its own, such as a layer's value or a marker, shows as a tint.
        plain = [each.name for each in hex_map.game.marks() if not each.shapes_mesh]
        marked = [
            replace(each, edits=replace(each.edits, arrays={n: each.edits[n] for n in plain if each.edits.holds(n)}))
            for each in (before, after)
        ]
        own = np.append(changed_cells(*marked), hex_map.cells.find(layers.fog.observers if layers.fog else ()))
        tints[own[own != NO_CELL]] += 0.6 * (_MARKED - tints[own[own != NO_CELL]])

        is_kept = ~np.isin(self._cell, shown)
        is_shown = np.isin(index, shown)
        cells: list[Ints] = [self._cell[is_kept]]
        corners = [self.corners[is_kept]]
        colors = [self.colors[is_kept]]
        for block in data.faces:
            faces = block.vertices[is_shown[block.tiles]]
            tiles = block.tiles[is_shown[block.tiles]]
            fans = [(0, n, n + 1) for n in range(1, faces.shape[1] - 1)]
            points = data.positions[faces[:, fans].reshape(-1, 3)]
            tiles = tiles.repeat(len(fans))
            color = (
                linear_of(block.look.color)
                if block.look
                else _WATER
                if block.part in (Part.WATER, Part.WATER_WALL)
                else tints[tiles]
            )
            cells.append(index[tiles])
            corners.append(points)
            colors.append((_lit(points) * color).astype(np.float32))
        self._cell, self.corners, self.colors = np.concatenate(cells), np.concatenate(corners), np.concatenate(colors)


def _lit(corners: Floats) -> Floats:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return 0.15 + 0.8 * np.abs(normals @ _LIGHT[:, None]) / np.maximum(
        np.linalg.norm(normals, axis=1, keepdims=True), 1e-12
    )
