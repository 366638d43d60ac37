"""Cutting a terrain into chunks for a mesh format, and writing their index."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ...base.errors import TerrainError
from ...base.progress import MESH, WRITING, Progress, Steps
from ...export.formats.chunk_index import chunk_entry, write_index
from ...export.targets.spaces import world_of
from ...grid.layout import Bounds
from ...meshing.lod.chunks import Chunk, chunks_of, size_for_vertices
from ...settings.export_options import ExportOptions
from ..scratch import leaving_nothing
from .exporters import piece_names
from .meshes.arrays import engine_vertices, triangle_count
from .meshes.bundles import Bundle, Copies, bundle_name
from .meshes.rebuilder import Rebuilder
from .meshes.textures import Textures
from .subject import Subject

WriteFile = Callable[[list[Bundle], Path, Bounds], Steps[None]]  # the box is the one that its textures cover


class ChunkExport:
    """`options` are as they apply to the format, and `models` are the user's own that stand on the terrain."""

    def __init__(
        self,
        subject: Subject,
        options: ExportOptions,
        path: Path,
        models: list[Copies],
        textures: Textures,
        write: WriteFile,
    ) -> None:
        self._subject = subject
        self._options = options
        self._path = path
        self._models = models
        self._cells_of_models = [subject.shown.nearest_cells(*each.matrices[:, :2, 3].T) for each in models]
        self._textures = textures
        self._write = write
        self._rebuilder = Rebuilder(subject.obj, subject.saved.hex_map, subject.settings, options)
        self._entries: list[dict[str, object]] = []
        self._waiting: list[Bundle] = []  # chunks that share a file

    def writing(self) -> Steps[None]:
        options = self._options
        hex_map = self._rebuilder.map
        done = 0
        for chunk in chunks_of(hex_map, self._size()):
            with closing(self._adding(chunk)) as steps:
                for _ in steps:
                    yield Progress(WRITING, done / len(hex_map.cells))
            done += len(chunk.cells)
        if options.one_file:
            yield from self._write(self._waiting, self._path, self._subject.shown.extent)
        write_index(options.target, self._entries, self._path)

    def _size(self) -> int:
        options = self._options
        settings = self._subject.settings
        finest = options.lods[0] if options.lods else settings.resolution
        return options.chunk_size or size_for_vertices(settings, options.chunk_vertices or 0, finest)

    def _adding(self, chunk: Chunk) -> Steps[None]:
        """Export a chunk. One that has too many vertices is split in half, and each half is tried again."""
        options = self._options
        limit = options.chunk_vertices
        name = bundle_name(self._path, chunk.label)
        yield Progress(MESH)
        # A chunk with a file of its own is freed before the next is built, which keeps memory level.
        with nullcontext() if options.one_file else leaving_nothing():
            bundle = self._rebuilder.bundle(name, chunk.cells, scenery=bool(options.write_scenery))
            vertices = max(engine_vertices(each.mesh) for each in bundle.pieces) if limit else 0
            if not limit or vertices <= limit:
                yield from self._keeping(chunk, bundle)
                return
            bpy.data.batch_remove([each.mesh for each in bundle.pieces])
        if len(chunk.cells) == 1:
            raise TerrainError(f"One cell alone needs {vertices:,} vertices; raise --chunk-vertices.")
        for half in chunk.halves():
            yield from self._adding(half)

    def _keeping(self, chunk: Chunk, bundle: Bundle) -> Steps[None]:
        bundle.copies += self._models_on(chunk)
        if self._options.one_file:
            self._entries.append(self._entry(chunk, bundle, self._path))
            self._waiting.append(bundle)
            return
        path = self._path.with_stem(self._path.stem + chunk.label)
        self._entries.append(self._entry(chunk, bundle, path))
        hex_map = self._subject.shown
        box = hex_map.layout.bounds(hex_map.cells.q[chunk.cells], hex_map.cells.r[chunk.cells])
        yield from self._write([bundle], path, box)

    def _models_on(self, chunk: Chunk) -> list[Copies]:
        """Return the models that stand on the chunk. Their meshes are copied, because writing a file changes them."""
        found = []
        for model, cells in zip(self._models, self._cells_of_models, strict=True):
            is_inside = np.isin(cells, chunk.cells)
            if is_inside.any():
                found.append(replace(model, mesh=model.mesh.copy(), matrices=model.matrices[is_inside]))
        return found

    def _entry(self, chunk: Chunk, bundle: Bundle, path: Path) -> dict[str, object]:
        """Return what the index says of a chunk."""
        matrix = world_of(self._options.engine) @ self._subject.transform
        entry = chunk_entry(chunk, bundle.name, path.name, bundle.extremes(matrix))
        meshes = [
            {
                "name": name,
                "preset": piece.preset,
                "triangles": triangle_count(piece.mesh),
                "vertices": engine_vertices(piece.mesh),
            }
            for piece, name in zip(bundle.pieces, piece_names(bundle, self._options), strict=True)
        ]
        entry["lods"] = meshes[: len(bundle.levels)]
        if bundle.collision:
            entry["collision"] = meshes[-1]
        for key, picture in self._textures.beside(path, [each.mesh for each in bundle.levels]).items():
            entry[key] = picture.name
        return entry
