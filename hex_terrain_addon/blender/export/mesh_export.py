"""Writing a terrain to one mesh file, or to a file for each chunk."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bpy.types import Object

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...base.names import mesh_file_name
from ...base.progress import MESH, WRITING, Progress, Steps
from ...export.formats.chunk_index import chunk_entry, write_index
from ...export.surface_probe import SurfaceProbe
from ...export.targets.face_limits import over_limit
from ...export.targets.spaces import file_turn_of, world_of
from ...grid.layout import Bounds
from ...map.hex_map import HexMap
from ...meshing.builder import MeshStats, surface_of
from ...meshing.lod.chunks import Chunk, chunks_of, size_for_vertices
from ...settings.export_options import ExportOptions
from ...settings.formats import Format, MeshTraits
from ..instances.decoration import Dressing
from ..instances.modifiers import INSTANCES, SCENERY, modifiers_of
from ..scratch import leaving_nothing
from ..storage import stored_map
from ..typed import mesh_of
from .exporters import piece_names, write_bundles
from .meshes.arrays import engine_vertices, triangle_count
from .meshes.bundles import Bundle, Copies, Piece
from .meshes.evaluated_objects import evaluated_copy, kit_tiles, parented_models
from .meshes.rebuilder import Rebuilder
from .meshes.textures import Textures
from .subject import Subject

_LONGEST_SUFFIX = "_Collision"


def options_for(traits: MeshTraits, options: ExportOptions, *, has_own_uvs: bool = False) -> ExportOptions:
    """Return the options as they apply to a mesh format."""
    if options.color_texture is None:
        options = replace(options, color_texture=options.bakes_unasked(has_own_uvs=has_own_uvs))
    if options.write_scenery is None:
        options = replace(options, write_scenery=traits.has_instances)
    if options.engine.is_one_surface:
        options = replace(options, write_scenery=False)
    return options.changed(traits.overrules)


def is_rebuilt(traits: MeshTraits, options: ExportOptions) -> bool:
    """Return whether a file's meshes are built from the map."""
    options = options_for(traits, options)
    wants_other = options.is_chunked or options.lods or options.collision != "none" or options.engine.is_one_surface
    return bool(wants_other or traits.is_printed)


def _box_of(hex_map: HexMap, cells: Ints) -> Bounds:
    return hex_map.layout.bounds(hex_map.cells.q[cells], hex_map.cells.r[cells])


class MeshExport:
    """Writes a terrain in one mesh format. If there is a `probe`, it measures the finest level of every mesh."""

    def __init__(
        self, subject: Subject, path: Path, file_format: Format, warn: Callable[[str], None], probe: SurfaceProbe | None
    ) -> None:
        assert file_format.mesh is not None
        self._subject, self._path, self._warn, self._probe = subject, path, warn, probe
        self._format, self._traits = file_format, file_format.mesh
        self._options = options_for(self._traits, subject.options, has_own_uvs=subject.settings.uv != "map")
        wants_other = is_rebuilt(self._traits, subject.options)
        self.is_rebuilt = wants_other or not subject.is_as_built or not subject.header.stats.triangles
        self._stats: list[MeshStats] = []
        self._entries: list[dict[str, object]] = []
        self._waiting: list[Bundle] = []  # chunks that share a file
        self._models: list[Copies] = []
        self._has_warned = False

    def writing(self) -> Steps[MeshStats]:
        """Write the files, and return the statistics of the finest level over all chunks."""
        subject = self._subject
        with leaving_nothing(), TemporaryDirectory() as scratch:
            self._textures = Textures(subject, self._options, self._path, Path(scratch))
            yield Progress(MESH)
            if not self._options.engine.is_one_surface:
                self._models = parented_models(subject.obj, subject.own_transform)
            if self._options.is_chunked:
                yield from self._write_chunks()
            else:
                bundle = self._whole()
                bundle.copies += self._models
                yield from self._finish([bundle], self._path, None)
        sums = (sum(getattr(each, name) for each in self._stats) for name in ("cells", "triangles", "full_triangles"))
        cells, triangles, full = sums
        return MeshStats(cells, triangles, full, max(each.height_error for each in self._stats))

    @cached_property
    def _rebuilder(self) -> Rebuilder:
        subject = self._subject
        return Rebuilder(subject.obj, subject.saved.hex_map, subject.settings, self._options)

    def _name(self, label: str = "") -> str:
        return mesh_file_name(self._path.stem, label + _LONGEST_SUFFIX).removesuffix(_LONGEST_SUFFIX)

    def _whole(self) -> Bundle:
        subject, options = self._subject, self._options
        name = self._name() if options.lods or options.collision != "none" else mesh_file_name(subject.obj.name)
        if self.is_rebuilt:
            return self._rebuilder.bundle(name, None, scenery=bool(options.write_scenery))
        without: tuple[str, ...] = () if options.write_scenery else (SCENERY,)
        obj = self._without_fog()
        mesh, copies = evaluated_copy(obj, without=without)
        tiles = kit_tiles(obj) if self._probe else []
        return Bundle(name, [Piece(mesh, subject.header.stats, subject.settings.resolution)], copies, kit_tiles=tiles)

    def _without_fog(self) -> Object:
        """Return the terrain, or a copy without fog of war if the fog hides scenery or kit tiles."""
        subject, obj = self._subject, self._subject.obj
        if not stored_map.has_fog(mesh_of(obj)) or not modifiers_of(obj, *INSTANCES):
            return obj
        clear, shown, settings = obj.copy(), subject.shown, subject.settings
        clear.data = mesh_of(obj).copy()
        surface = partial(surface_of, shown, settings.for_mesh)
        Dressing.of(mesh_of(obj), shown, settings, None, surface).show(mesh_of(clear))
        return clear

    def _write_chunks(self) -> Steps[None]:
        options = self._options
        settings = self._subject.settings
        finest = (*options.lods, settings.resolution)[0]
        size = options.chunk_size or size_for_vertices(settings, options.chunk_vertices or 0, finest)
        done, cells = 0, len(self._rebuilder.map.cells)
        for chunk in chunks_of(self._rebuilder.map, size):
            with closing(self._add_chunk(chunk)) as steps:
                yield from (Progress(WRITING, done / cells) for _ in steps)
            done += len(chunk.cells)
        if options.one_file:
            yield from self._finish(self._waiting, self._path, None)
        write_index(options.target, self._entries, self._path)

    def _add_chunk(self, chunk: Chunk) -> Steps[None]:
        """Export a chunk. One that has too many vertices is split in half, and each half is tried again."""
        options, limit = self._options, self._options.chunk_vertices
        path = self._path if options.one_file else self._path.with_stem(self._path.stem + chunk.label)
        yield Progress(MESH)
        with nullcontext() if options.one_file else leaving_nothing():
            bundle = self._rebuilder.bundle(self._name(chunk.label), chunk.cells, scenery=bool(options.write_scenery))
            if not limit or (most := max(engine_vertices(each.mesh) for each in bundle.pieces)) <= limit:
                bundle.copies += self._models_on(chunk)
                self._entries.append(self._entry(chunk, bundle, path))
                if options.one_file:
                    self._waiting.append(bundle)
                else:
                    yield from self._finish([bundle], path, chunk)
                return
            bpy.data.batch_remove([each.mesh for each in bundle.pieces])
        if len(chunk.cells) == 1:
            raise TerrainError(f"One cell alone needs {most:,} vertices; raise --chunk-vertices.")
        for half in chunk.halves():
            yield from self._add_chunk(half)

    @cached_property
    def _cells_of_models(self) -> list[Ints]:
        """Return the cell that is nearest to the origin of each copy of each model."""
        hex_map = self._subject.shown
        return [hex_map.nearest_cells(*each.matrices[:, :2, 3].T) for each in self._models]

    def _models_on(self, chunk: Chunk) -> list[Copies]:
        """Return the models that stand on the chunk. Their meshes are copied, because writing a file changes them."""
        inside = (np.isin(cells, chunk.cells) for cells in self._cells_of_models)
        return [
            replace(each, mesh=each.mesh.copy(), matrices=each.matrices[own])
            for each, own in zip(self._models, inside, strict=True)
            if own.any()
        ]

    def _entry(self, chunk: Chunk, bundle: Bundle, path: Path) -> dict[str, object]:
        options = self._options
        matrix = world_of(options.engine) @ self._subject.transform
        entry = chunk_entry(chunk, bundle.name, path.name, bundle.extremes(matrix))
        meshes = [
            {"name": name, "preset": each.preset, "triangles": triangle_count(each.mesh)}
            | {"vertices": engine_vertices(each.mesh)}
            for each, name in zip(bundle.pieces, piece_names(bundle, options), strict=True)
        ]
        entry |= {"lods": meshes[: len(bundle.levels)]} | ({"collision": meshes[-1]} if bundle.collision else {})
        textures = self._textures.beside(path, [each.mesh for each in bundle.levels])
        return entry | {name: each.name for name, each in textures.items()}

    def _matrix(self) -> Floats:
        """Return the matrix from the terrain's own space to the exported scene."""
        subject = self._subject
        if self._traits.is_game_file:
            return subject.transform
        return file_turn_of(self._options.engine) @ subject.transform

    def _finish(self, bundles: list[Bundle], path: Path, chunk: Chunk | None) -> Steps[None]:
        subject, options = self._subject, self._options
        for first in (bundle.levels[0] for bundle in bundles):
            self._stats.append(first.stats)
            problem = over_limit(triangle_count(first.mesh), first.stats.full_triangles, options)
            if problem and not self._has_warned:
                self._has_warned = True
                self._warn(problem.advice)
        if self._probe:
            for bundle in bundles:
                bundle.measure(self._probe)
        box = subject.shown.extent if chunk is None else _box_of(subject.shown, chunk.cells)
        levels = [each for bundle in bundles for each in bundle.levels]
        yield from self._textures.writing([each.mesh for each in levels], box, path)
        yield Progress(WRITING)
        if self._traits.has_instances or options.color_texture:
            for each in levels:
                each.split_off_water()
        for bundle in bundles:
            bundle.move(self._matrix())
        write_bundles(bundles, path, self._format, options)
