"""Writing a terrain for a 3D printer: whole, or as a file for each piece."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np
from mathutils import Vector
from mathutils.geometry import delaunay_2d_cdt

from ...base.arrays import Floats, Ints, Points
from ...base.memory import check_memory
from ...base.progress import MESH, WRITING, Progress, Steps
from ...base.tables import load
from ...export.formats.chunk_index import chunk_entry, write_index
from ...export.prints.filaments import filaments_of
from ...export.prints.plates import PLATE, Plates
from ...export.prints.sizes import Plan
from ...export.prints.solids import GroundBuilder, Solid
from ...meshing.builder import MeshStats
from ...meshing.lod.chunks import size_for_vertices
from ...settings.formats import Format
from ...settings.targets import DEFAULT_TARGET
from ..instances.modifiers import PLACED, SCENERY, TILE_KIT
from ..scratch import leaving_nothing
from .meshes.arrays import positions_of, triangle_vertices
from .meshes.evaluated_objects import evaluated_copy
from .subject import Subject

_THIN_PLATE = 1.0  # under a whole map in colours, so that its first layers need one filament
_INTO_THE_PLATE = 0.05  # an STL's shells must overlap, or a reader would join them where they touch


class PrintExport:
    def __init__(self, subject: Subject, path: Path, file_format: Format) -> None:
        assert file_format.mesh is not None
        self._subject = subject
        self._path = path
        self._traits = file_format.mesh
        self._write = cast(Callable[[Sequence[Solid], Path], None], load(file_format.writer))
        options = subject.options
        own_scale = np.linalg.norm(subject.own_transform[:3, :3], axis=0)
        if options.chunk_vertices and not options.chunk_size:
            size = size_for_vertices(subject.settings, options.chunk_vertices, subject.settings.resolution)
            options = replace(options, chunk_size=size)
        self._plan = Plan.of(subject.shown, subject.settings, options, own_scale)
        self._pieces = [each.cells for each in self._plan.pieces] or [np.arange(len(subject.shown.cells))]
        self._filaments, self._filament_of = filaments_of(subject.shown)
        is_users_solid = subject.settings.solid and subject.is_reshaped
        self.is_rebuilt = not is_users_solid or bool(self._plan.pieces) or self._traits.has_colors
        self.sizes: list[Floats] = []  # of each file's bodies together

    def writing(self) -> Steps[MeshStats]:
        subject = self._subject
        plan = self._plan
        yield Progress(MESH)
        if not self.is_rebuilt:
            self._save([self._users_solid()], self._path)
            return subject.header.stats
        if len(plan.pieces) > 1:
            foot = PLATE if self._traits.has_colors else PLATE - _INTO_THE_PLATE
        else:
            foot = _THIN_PLATE if self._traits.has_colors else 0.0
        builder = GroundBuilder(subject.saved.hex_map, subject.settings, plan.scale, foot)
        if plan.pieces:
            yield from self._write_pieces(builder)
        else:
            self._save(self._bodies(builder, 0), self._path)
        if self._traits.has_colors:
            subject.note(f"The filaments of {self._path.name} are {', '.join(each.name for each in self._filaments)}.")
        cells, triangles, full = (
            sum(getattr(each, n) for each in builder.stats) for n in ("cells", "triangles", "full_triangles")
        )
        return MeshStats(cells, triangles, full, max(each.height_error for each in builder.stats))

    @cached_property
    def _plates(self) -> Plates:
        return Plates(self._subject.shown, self._pieces, self._plan.scale, _triangulated)

    def _bodies(self, builder: GroundBuilder, number: int) -> list[Solid]:
        cells = self._pieces[number]
        is_split = len(self._pieces) > 1
        filament = self._filament_of[cells] * self._traits.has_colors
        used = np.unique(filament).tolist()
        bodies = [builder.body(self._filaments[n], cells[filament == n], cells if is_split else None) for n in used]
        if not (is_split or self._traits.has_colors):
            return bodies
        points, triangles = self._plates.solid(number)
        if not is_split:
            points[:, 2] *= _THIN_PLATE / PLATE
        return [Solid(bodies[0].filament, points, triangles, "base"), *bodies]

    def _write_pieces(self, builder: GroundBuilder) -> Steps[None]:
        pieces = self._plan.pieces
        entries = []
        for number, piece in enumerate(pieces):
            yield Progress(WRITING, number / len(pieces))
            bodies = self._bodies(builder, number)
            path = self._path.with_stem(self._path.stem + piece.label)
            entry = chunk_entry(piece, path.stem, path.name, self._save(bodies, path))
            mesh = {"name": path.stem, "preset": self._subject.settings.resolution}
            counts = {
                "triangles": sum(len(each.triangles) for each in bodies),
                "vertices": sum(len(each.points) for each in bodies),
            }
            entries.append(entry | {"number": number + 1, "lods": [mesh | counts]})
        write_index(DEFAULT_TARGET, entries, self._path)
        self._subject.note(f"Lay the {len(pieces):,} pieces in the order of the numbers under them.")

    def _users_solid(self) -> Solid:
        with leaving_nothing():
            mesh, _ = evaluated_copy(self._subject.obj, without=(SCENERY, TILE_KIT, PLACED))
            points = positions_of(mesh) * self._plan.scale
            triangles = triangle_vertices(mesh)[0]
        points[:, 2] -= points[:, 2].min(initial=np.inf)
        return Solid(self._filaments[0], points, triangles)

    def _save(self, bodies: Sequence[Solid], path: Path) -> Floats:
        """Return (2, 3): the corners of the box around the bodies."""
        triangles = sum(len(each.triangles) for each in bodies)
        check_memory(
            self._traits.bytes_a_triangle * triangles, f"Writing {triangles:,} triangles needs", "use fewer cells"
        )
        self._write(bodies, path)
        points = np.vstack([each.points for each in bodies])
        extremes = np.array((points.min(axis=0), points.max(axis=0))) if len(points) else np.zeros((2, 3))
        self.sizes.append(np.ptp(extremes, axis=0))
        return extremes


def _triangulated(points: Points, edges: Ints) -> Ints:
    places = [Vector((each.real, each.imag)) for each in (points - points.mean()).tolist()]
    triangulate = cast(Callable[..., tuple[list[list[int]], ...]], delaunay_2d_cdt)  # which its stub gives no result
    _, _, faces, origins, _, _ = triangulate(places, edges.tolist(), [], 0, 1e-5)
    return np.array([each[0] for each in origins])[np.array(faces)]
