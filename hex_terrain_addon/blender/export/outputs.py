"""Writing one terrain to files, leaving the scene as it was."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy

from ...base.errors import TerrainError
from ...export.formats.heightmap import HEIGHTMAP_ENDINGS, Heightmap, heightmap_of
from ...export.formats.map_json.document import MeasuredSurface, read_map, write_map
from ...export.formats.tiled.writer import tileset_path, tileset_picture, write_tmx
from ...export.ownership import sign
from ...export.raster import rasterise
from ...export.staging import refuse_to_overwrite, staged, writing
from ...export.surface_probe import SurfaceProbe
from ...meshing.builder import MeshStats
from ...settings.export_options import ExportOptions
from ...settings.formats import MESH_ENDINGS
from ...settings.terrain_settings import Settings
from ..images.pixels import save_png
from ..object import studio
from ..object.terrain import NAME, saved_from_terrain, source_files
from ..scratch import scene_of
from .blend_file import write_blend
from .exporters import check_exporter
from .heightmaps import write_heightmap
from .mesh_export import MeshExport, is_rebuilt
from .meshes.textures import texture_files
from .notes import notes_on_mesh, unused_options
from .subject import Subject


@dataclass
class Written:
    """`stats` are those of the first mesh file, or else of the terrain."""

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
    for path in paths:
        _ending_of(path, options)
    if options.has_textures and not options.write_uvs:
        raise TerrainError("A texture needs UVs; leave --write-uvs on.")
    with staged(paths) as staging:

        def write(obj: Any, resolution: str | None = None, surface: MeasuredSurface | None = None) -> Written:
            subject = Subject(obj, options, resolution, surface)
            protected = [*sources, *source_files(obj.data, subject.settings), *texture_files(obj)]
            refuse_to_overwrite(protected, paths)
            written = _write_all(subject, list(zip(paths, staging.stand_ins, strict=True)), warn)
            written.files, written.removed = staging.commit(protected), staging.removed
            return written

        yield write


def check_map_is_replaceable(obj: Any, path: Path) -> None:
    """For map JSON that goes with a mesh, and that the user has not named."""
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


def _write_all(subject: Subject, outputs: list[tuple[Path, Path]], warn: Callable[[str], None] | None) -> Written:
    """Each output is a path and its stand-in. Meshes come first, since map JSON has the measurements of one."""
    meshes = [path for path, _ in outputs if _is_mesh(path)]
    written = Written(subject.header.stats, notes=unused_options(meshes, subject.options))

    def warn_once(text: str) -> None:
        if text not in written.warnings:
            written.warnings.append(text)
            if warn:
                warn(text)

    has_map = any(path.suffix.lower() == ".json" for path, _ in outputs)
    measured = min(meshes, key=lambda path: path.suffix.lower() == ".stl") if meshes and has_map else None
    for path, stand_in in sorted(outputs, key=lambda output: output[0] not in meshes):
        with writing(path):
            if path not in meshes:
                _WRITERS[_ending_of(path, subject.options)](subject, stand_in)
                continue
            probe = SurfaceProbe(subject.saved.ground, subject.transform) if path == measured else None
            export = MeshExport(subject, stand_in, warn_once, probe)
            stats = export.write()
        written.stats = stats if path == meshes[0] else written.stats
        notes = notes_on_mesh(subject, path, was_rebuilt=export.is_rebuilt, probe=probe)
        written.notes += [each for each in notes if each not in written.notes]
        if probe:
            subject.surface = MeasuredSurface(path.name, probe.heights * subject.options.engine.units_per_metre)
    return written


def needs_whole_mesh(paths: Sequence[Path], options: ExportOptions, settings: Settings) -> bool:
    """Not if every mesh is built for its file, one of which then gives the figures."""
    rebuilt = [is_rebuilt(path, options, solid=settings.solid) for path in paths if _is_mesh(path)]
    shows_object = any(_ending_of(path, options) in (".blend", ".png") for path in paths)
    return shows_object or not (rebuilt and all(rebuilt))


def terrain_heightmap(obj: Any, options: ExportOptions) -> Heightmap:
    saved = saved_from_terrain(obj)
    field = rasterise(saved.hex_map, saved.settings, options)
    return heightmap_of(field, Settings(voids="omit" if saved.hex_map.frame else "fill"), options)


def _is_mesh(path: Path) -> bool:
    return path.suffix.lower() in MESH_ENDINGS


def _ending_of(path: Path, options: ExportOptions) -> str:
    endings = (*MESH_ENDINGS, *_WRITERS)
    ending = next((each for each in endings if path.name.lower().endswith(each) and path.suffix), None)
    if ending is None:
        raise TerrainError(f"Cannot write '{path}': the name must end in one of {', '.join(endings)}.")
    if ending == ".txt" and options.target != "warband":
        raise TerrainError(f"Cannot write '{path}': a .txt is a map for Warband, so set --target warband.")
    if ending in (".obj", ".tmx") and not path.name.isprintable():
        raise TerrainError(f"Cannot write {path.name!r}: the file names its companion, and cannot hold such a name.")
    if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
        raise TerrainError(f"Cannot write '{path}': it is the open file, and only the terrain would be left of it.")
    check_exporter(path)
    return ending


@contextmanager
def _alone_in_a_scene(obj: Any) -> Iterator[Any]:
    """A scene of the terrain, even if it is hidden, and the objects that are parented to it."""
    with _meanwhile_off(obj, "hide_viewport"), scene_of([obj, *obj.children_recursive], NAME) as scene:
        yield scene


@contextmanager
def _meanwhile_off(obj: Any, switch: str) -> Iterator[None]:
    if not getattr(obj, switch):
        yield
        return
    try:
        setattr(obj, switch, False)
        yield
    finally:
        setattr(obj, switch, True)


def _write_tmx(subject: Subject, path: Path) -> None:
    picture = tileset_path(path)
    write_tmx(subject.shown, picture.name, path)
    save_png(tileset_picture(subject.shown), picture)
    sign(picture)


def _write_blend(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene:
        layer = scene.view_layers[0]
        layer.objects.active = subject.obj
        subject.obj.select_set(True, view_layer=layer)
        write_blend(scene, path)


def _write_picture(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene, _meanwhile_off(subject.obj, "hide_render"):
        studio.render(scene, subject.obj, path, subject.options)


def _write_heightmap(subject: Subject, path: Path) -> None:
    write_heightmap(terrain_heightmap(subject.obj, subject.options), path, subject.options)


_WRITERS: dict[str, Callable[[Subject, Path], None]] = {
    ".json": lambda subject, path: write_map(replace(subject.saved, surface=subject.surface), path),
    ".tmx": _write_tmx,
    ".blend": _write_blend,
    **{ending.replace(".png", ".height.png"): _write_heightmap for ending in HEIGHTMAP_ENDINGS},
    ".png": _write_picture,  # after .height.png, which also ends so
}
