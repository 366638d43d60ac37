"""Writing one terrain to files, leaving the scene as it was."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import bpy
from bpy.types import Object

from ...base.errors import TerrainError, check_name
from ...base.progress import WRITING, Progress, Steps, finish
from ...base.tables import load
from ...export.formats.map_json.document import MeasuredSurface, read_map
from ...export.staging import Staging, refuse_to_overwrite, staged, writing
from ...export.surface_probe import SurfaceProbe
from ...meshing.builder import MeshStats
from ...settings.export_options import ExportOptions
from ...settings.formats import FORMATS, Format, format_for
from ...settings.targets import TARGETS
from ..images.sources import resolved
from ..object.terrain import saved_from_terrain, source_files
from ..typed import mesh_of
from .exporters import check_exporter
from .mesh_export import MeshExport, is_rebuilt
from .meshes.textures import texture_files
from .notes import notes_on_fit, notes_on_mesh, unused_options
from .prints import PrintExport
from .subject import Subject


@dataclass
class Written:
    """The result of an export. `stats` describe the first mesh file, or the terrain if there is none."""

    stats: MeshStats
    files: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextmanager
def exporting(
    paths: Sequence[Path],
    options: ExportOptions,
    *,
    warn: Callable[[str], None] | None = None,
    sources: Sequence[Path] = (),
) -> Iterator[Callable[..., Written]]:
    """Check the outputs, then yield a function that writes a terrain to all of them.

    `warn` hears of a mesh that is too large for the target before it is written. `sources` are never overwritten.
    """
    with _staged(paths, options) as staging:

        def write(obj: Object, resolution: str | None = None, surface: MeasuredSurface | None = None) -> Written:
            return finish(_writing(Subject(obj, options, staging.paths, resolution, surface), staging, warn, sources))

        yield write


def export_in_steps(
    obj: Object, paths: Sequence[Path], options: ExportOptions, resolution: str | None
) -> Steps[Written]:
    """No file has changed until the last step."""
    with _staged(paths, options) as staging:
        return (yield from _writing(Subject(obj, options, staging.paths, resolution), staging, None, ()))


def _staged(paths: Sequence[Path], options: ExportOptions) -> AbstractContextManager[Staging]:
    for path in paths:
        _checked_format(path, options)
    if options.has_textures and not options.write_uvs:
        raise TerrainError("A texture needs UVs; leave --write-uvs on.")
    return staged(paths)


def _writing(
    subject: Subject, staging: Staging, warn: Callable[[str], None] | None, sources: Sequence[Path]
) -> Steps[Written]:
    protected = [*sources, *source_files(mesh_of(subject.obj), subject.settings), *texture_files(subject.obj)]
    if subject.options.fit_file:
        protected.append(resolved(subject.options.fit_file))
    refuse_to_overwrite(protected, staging.paths)
    written = yield from _write_all(subject, list(zip(staging.paths, staging.stand_ins, strict=True)), warn)
    written.notes += [*subject.notes, *notes_on_fit(subject.options)]
    yield Progress(WRITING, 1.0)
    written.files, written.removed = staging.commit(protected), staging.removed
    return written


def check_map_is_replaceable(obj: Object, path: Path) -> None:
    """Refuse to let the map JSON that accompanies a mesh replace a file whose data would be lost."""
    check_name("write", path)
    if not path.is_file():
        return
    try:
        lost = sorted(read_map(path).own_field_names - saved_from_terrain(obj).own_field_names)
    except TerrainError as error:
        raise TerrainError(
            f"The map would replace '{path.name}'; move it away or choose another name. {error}"
        ) from error
    if lost:
        raise TerrainError(
            f"'{path.name}' has fields of its own, such as '{lost[0]}'; import it, or choose another name."
        )


def _write_all(
    subject: Subject, outputs: list[tuple[Path, Path]], warn: Callable[[str], None] | None
) -> Steps[Written]:
    """Write each (path, staging file) pair. Meshes come first, because map JSON holds measurements of one."""
    formats = {path: _checked_format(path, subject.options) for path, _ in outputs}
    meshes = {path: each.mesh for path, each in formats.items() if each.mesh}
    written = Written(subject.header.stats, notes=unused_options(list(formats.values()), subject.options))

    def warn_once(text: str) -> None:
        if text not in written.warnings:
            written.warnings.append(text)
            if warn:
                warn(text)

    has_map = any(each.has_surface for each in formats.values())
    measured = next((path for path in meshes if has_map and not meshes[path].is_printed), None)
    for path, stand_in in sorted(outputs, key=lambda output: (output[0] not in meshes, formats[output[0]].has_surface)):
        yield Progress(WRITING)
        with writing(path):
            if path not in meshes:
                cast(Callable[[Subject, Path], None], load(formats[path].writer))(subject, stand_in)
                continue
            probe = SurfaceProbe(subject.saved.ground, subject.transform) if path == measured else None
            export: MeshExport | PrintExport
            if meshes[path].is_printed:
                export = PrintExport(subject, stand_in, formats[path])
            else:
                export = MeshExport(subject, stand_in, formats[path], warn_once, probe)
            stats = yield from export.writing()
        if path == next(iter(meshes)):
            written.stats = stats
        sizes = export.sizes if isinstance(export, PrintExport) else ()
        notes = notes_on_mesh(subject, path, meshes[path], was_rebuilt=export.is_rebuilt, probe=probe, sizes=sizes)
        written.notes += [each for each in notes if each not in written.notes]
        if probe:
            subject.surface = MeasuredSurface(path.name, probe.heights * subject.options.engine.units_per_metre)
    return written


def shows_object(paths: Sequence[Path], options: ExportOptions) -> bool:
    """Return whether an output holds the terrain as Blender draws it."""
    return any(_checked_format(path, options).shows_object for path in paths)


def needs_whole_mesh(paths: Sequence[Path], options: ExportOptions, *, for_figures: bool) -> bool:
    """Return whether the terrain's own mesh is needed: for an output, or `for_figures` where no output has any.

    A single mesh file builds its own, which spares the memory of a copy.
    """
    formats = [_checked_format(path, options) for path in paths]
    rebuilt = [is_rebuilt(each.mesh, options) for each in formats if each.mesh]
    return shows_object(paths, options) or rebuilt.count(False) > 1 or (for_figures and not rebuilt)


def _checked_format(path: Path, options: ExportOptions) -> Format:
    check_name("write", path)
    if (found := format_for(path)) is None:
        raise TerrainError(f"Cannot write '{path}': the name must end in one of {', '.join(FORMATS)}.")
    if found.only_for and TARGETS[found.only_for] is not options.engine:
        target = TARGETS[found.only_for]
        raise TerrainError(
            f"Cannot write '{path}': a {found.name} is for {target.label}, so set --target {target.name}."
        )
    if found.names_companion and not path.name.isprintable():
        raise TerrainError(f"Cannot write {path.name!r}: the file names its companion, and cannot hold such a name.")
    if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
        raise TerrainError(f"Cannot write '{path}': it is the open file, and only the terrain would be left of it.")
    if found.mesh:
        check_exporter(path, found.mesh)
    return found
