"""Laying shapes on the surface as it is built. They are drawn as in `courses.py`."""

import numpy as np

from ...base.arrays import Floats, Ints, Points
from ...map.hex_map import HexMap
from ..mesh_data import Look, MeshData, Part
from ..surface import Surface
from .courses import to_world
from .tubes import add_tubes

SINK = 0.1  # in cell sizes: how far a body reaches into the ground
_HALF_SECTION = 0.11
Across = tuple[
    float, ...
]  # at each point from a ribbon's left edge to its right; it fades out from 0.6 to 1 either way
BOTH: Across = -1.0, 1.0


class Drawing:
    def __init__(
        self, mesh: MeshData, hex_map: HexMap, surface: Surface, solid: bool, *, thinned: bool = False
    ) -> None:
        self.mesh = mesh
        self.map = hex_map
        self.surface = surface
        self.solid = solid
        self.has_stairs = not (thinned or surface.is_curved)
        layout = hex_map.layout
        self.size = layout.cell_size * min(layout.stretch_x, layout.stretch_y)

    @property
    def sections(self) -> Floats:
        """The shares of the way across a cell at which a ribbon bends. Terraces have steps to climb."""
        return np.linspace(0, 1, 9 if self.surface.has_steps and self.has_stairs else 5)

    def ground(self, cells: Ints, shape: Points, *, under_water: bool = False) -> Floats:
        x, y = to_world(self.map, cells, shape)
        return self.surface.heights_at(x, y, self.map.height[cells, None, None], under_water=under_water)

    def ahead(self, cells: Ints, edges: Points, distance: float, *, under_water: bool = False) -> Floats:
        """Return the ground's height `distance` ahead of the middle of each of a ribbon's sections."""
        middle = edges.mean(axis=2, keepdims=True)
        stride = np.gradient(middle, axis=1)
        return self.ground(cells, middle * 0.99 + stride * (distance / np.abs(stride)), under_water=under_water)

    def drape(self, part: Part, look: Look, cells: Ints, edges: Points, lift: float, across: Across = BOTH) -> None:
        """Lay ribbons over the ground. `edges` is (ribbons, along, 2), with the left edge first."""
        self.add_ribbons(part, look, cells, edges, self.draped(part, cells, edges), lift, across)

    def draped(self, part: Part, cells: Ints, edges: Points) -> Floats:
        """Return the heights at which ribbons clear the ground."""

        def ahead(strides: int) -> Floats:
            return self.ahead(cells, edges, strides * _HALF_SECTION)

        if self.surface.has_steps:
            z = np.maximum(np.maximum(ahead(-1), ahead(1)), self.ground(cells, edges * 0.99))
        elif not self.surface.is_curved:
            # A road ramps up to a step; a border only keeps to its own cell's top.
            z = np.maximum(ahead(-1), ahead(1)) if part is Part.ROAD else ahead(0)
        else:
            # A ridge under the middle or between two sections would show through, so they rise by its height.
            z = self.ground(cells, edges)
            here = ahead(0)
            z += np.maximum(here - z.mean(axis=2, keepdims=True), 0)
            z += np.maximum(*(ahead(way) - (here + ahead(2 * way)) / 2 for way in (-1, 1))).clip(0)
        return z

    def add_ribbons(
        self,
        part: Part,
        look: Look,
        cells: Ints,
        edges: Points,
        z: Floats,
        lift: float,
        across: Across = BOTH,
        gone: Floats | float = 0.0,
    ) -> None:
        """A soft look fades by `across`, and where `gone` is 1 at a section it has faded out altogether."""
        sections = np.stack(np.broadcast_arrays(*to_world(self.map, cells, edges), z + lift * self.size), axis=-1)
        if self.solid:
            sections = np.concatenate((sections, sections[:, :, ::-1] - (0, 0, (lift + SINK) * self.size)), axis=2)
        points = add_tubes(self.mesh, part, look, sections, cells, closed=self.solid)
        if look.is_soft and not self.solid:
            self.mesh.coasts.append((points, np.stack(np.broadcast_arrays(across, np.expand_dims(gone, -1)), axis=-1)))

    def add_prisms(self, part: Part, look: Look, cells: Ints, outline: Points, z: Floats) -> None:
        """Add closed bodies. `outline` and `z` broadcast to (bodies, along, around), ordered as for `add_tubes`."""
        sections = np.stack(np.broadcast_arrays(*to_world(self.map, cells, outline), z), axis=-1)
        add_tubes(self.mesh, part, look, sections, cells, closed=True)
