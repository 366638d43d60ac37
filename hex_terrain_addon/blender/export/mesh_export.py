"""Writing a terrain to one mesh file, or to a file for each chunk."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bpy.types import Mesh, Object

from ...base.arrays import Floats
from ...base.names import mesh_file_name
from ...base.progress import MESH, WRITING, Progress, Steps
from ...export.surface_probe import SurfaceProbe
from ...export.targets.face_limits import over_limit
from ...export.targets.spaces import file_turn_of
from ...grid.layout import Bounds
from ...meshing.builder import MeshStats, surface_of
from ...meshing.mesher import mesher_for
from ...meshing.seams import SeamNormals
from ...settings.export_options import ExportOptions
from ...settings.formats import Format, MeshTraits
from .. import normals
from ..instances.decoration import Dressing
from ..instances.modifiers import INSTANCES, SCENERY, modifiers_of
from ..object.upload import was_reshaped
from ..scratch import leaving_nothing
from ..storage import stored_map
from ..typed import mesh_of
from .chunk_export import ChunkExport
from .exporters import check_room_to_write, write_bundles
from .meshes.arrays import triangle_count
from .meshes.bundles import Bundle, Piece, bundle_name
from .meshes.evaluated_objects import evaluated_copy, kit_tiles, parented_models
from .meshes.rebuilder import Rebuilder
from .meshes.textures import Textures
from .subject import Subject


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


class MeshExport:
    """Writes a terrain in one mesh format. If there is a `probe`, it measures the finest level of every mesh."""

    def __init__(
        self, subject: Subject, path: Path, file_format: Format, warn: Callable[[str], None], probe: SurfaceProbe | None
    ) -> None:
        assert file_format.mesh is not None
        self._subject = subject
        self._path = path
        self._format = file_format
        self._traits = file_format.mesh
        self._warn = warn
        self._probe = probe
        self._options = options_for(self._traits, subject.options, has_own_uvs=subject.settings.uv != "map")
        is_mesh_usable = subject.is_as_built and subject.header.stats.triangles
        self.is_rebuilt = is_rebuilt(self._traits, subject.options) or not is_mesh_usable
        self._stats: list[MeshStats] = []
        self._has_warned = False

    def writing(self) -> Steps[MeshStats]:
        """Write the files, and return the statistics of the finest level over all chunks."""
        subject = self._subject
        options = self._options
        with leaving_nothing(), TemporaryDirectory() as scratch:
            textures = Textures(subject, options, self._path, Path(scratch))
            write = partial(self._writing_file, textures)
            yield Progress(MESH)
            models = [] if options.engine.is_one_surface else parented_models(subject.obj, subject.own_transform)
            if options.is_chunked:
                chunks = ChunkExport(subject, options, self._path, models, textures, write)
                yield from chunks.writing()
            else:
                bundle = self._whole()
                bundle.copies += models
                yield from write([bundle], self._path, subject.shown.extent)
        return MeshStats(
            cells=sum(each.cells for each in self._stats),
            triangles=sum(each.triangles for each in self._stats),
            full_triangles=sum(each.full_triangles for each in self._stats),
            height_error=max(each.height_error for each in self._stats),
        )

    def _whole(self) -> Bundle:
        subject = self._subject
        options = self._options
        has_several_meshes = options.lods or options.collision != "none"
        name = bundle_name(self._path) if has_several_meshes else mesh_file_name(subject.obj.name)
        if self.is_rebuilt:
            rebuilder = Rebuilder(subject.obj, subject.saved.hex_map, subject.settings, options)
            return rebuilder.bundle(name, None, scenery=bool(options.write_scenery))
        obj = self._without_fog()
        mesh, copies = evaluated_copy(obj, without=() if options.write_scenery else (SCENERY,))
        tiles = kit_tiles(obj) if self._probe else []
        piece = Piece(mesh, subject.header.stats, subject.settings.resolution, self._seam_normals(mesh))
        return Bundle(name, [piece], copies, kit_tiles=tiles)

    def _seam_normals(self, mesh: Mesh) -> SeamNormals | None:
        """Return the normals along the edges of a window or a wrapped world, unless the user has shaped this copy."""
        subject = self._subject
        seams = mesher_for(subject.shown, subject.settings.for_mesh).seam_normals()
        if seams is None or was_reshaped(mesh, subject.header.checksums):
            return None
        if not subject.has_modifiers and normals.are_ours(mesh_of(subject.obj)):
            normals.clear(mesh)  # they are much quicker to set at the end than to carry through every step
        return None if mesh.has_custom_normals else seams

    def _without_fog(self) -> Object:
        """Return the terrain, or a copy without fog of war if the fog hides scenery or kit tiles."""
        subject = self._subject
        obj = subject.obj
        if not stored_map.has_fog(mesh_of(obj)) or not modifiers_of(obj, *INSTANCES):
            return obj
        clear = obj.copy()
        clear.data = mesh_of(obj).copy()
        surface = partial(surface_of, subject.shown, subject.settings.for_mesh)
        Dressing.of(mesh_of(obj), subject.shown, subject.settings, None, surface).show(mesh_of(clear))
        return clear

    def _writing_file(self, textures: Textures, bundles: list[Bundle], path: Path, box: Bounds) -> Steps[None]:
        """Measure and texture the bundles where they were built, then move them to the file's space and write them."""
        levels = [each for bundle in bundles for each in bundle.levels]
        # The ground alone may be too much, and baking its textures would use up what memory there is.
        check_room_to_write(self._format.name, self._traits, sum(triangle_count(each.mesh) for each in levels))
        for bundle in bundles:
            self._measure(bundle)
        with ExitStack() as ending:
            embedded = yield from textures.writing([each.mesh for each in levels], box, path, ending)
            yield Progress(WRITING)
            if self._traits.has_instances or self._options.color_texture:
                for each in levels:
                    each.split_off_water()
            for bundle in bundles:
                bundle.move(self._matrix())
            write_bundles(bundles, path, self._format, self._options, embedded)

    def _measure(self, bundle: Bundle) -> None:
        finest = bundle.levels[0]
        self._stats.append(finest.stats)
        problem = over_limit(triangle_count(finest.mesh), finest.stats.full_triangles, self._options)
        if problem and not self._has_warned:
            self._has_warned = True
            self._warn(problem.advice)
        if self._probe:
            bundle.measure(self._probe)

    def _matrix(self) -> Floats:
        """Return the matrix from the terrain's own space to the exported scene."""
        if self._traits.is_game_file:
            return self._subject.transform
        return file_turn_of(self._options.engine) @ self._subject.transform
