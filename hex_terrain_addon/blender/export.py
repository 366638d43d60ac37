"""Writing one terrain to files, leaving the scene as it was."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ..errors import TerrainError
from ..export_options import EXPORT_SPECS, ExportOptions
from ..formats.chunk_index import index_path
from ..formats.heightmap import HEIGHTMAP_ENDINGS, Heightmap, heightmap_of
from ..formats.map_json import write_map
from ..formats.staging import staged, writing
from ..formats.tmx_writing import tileset_picture, write_tmx
from ..meshing.build import MeshStats
from ..meshing.raster import rasterise
from ..setting_specs import option_name
from ..settings import Settings
from . import studio
from .exports.exporters import MESH_ENDINGS, check_exporter
from .exports.mesh_export import MeshExport, is_rebuilt, options_for
from .exports.subject import Subject
from .heightmap_export import refuse_to_overwrite, write_heightmap
from .images import save_png
from .instancing import SCENERY, TILE_KIT, modifiers_of
from .terrain import NAME, saved_from_terrain, source_files

_MESH_ONLY = ("lods", "collision", "chunk_size", "chunk_vertices", "color_texture", "cell_texture")


@dataclass
class Written:
    """`stats` are those of the first mesh file, or else of the terrain."""

    stats: MeshStats
    files: list[Path] = field(default_factory=list)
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
    endings = [_ending_of(path, options) for path in paths]
    _check_options_apply([path for path in paths if _is_mesh(path)], options)
    with staged(paths) as stand_ins:

        def write(obj: Any, resolution: str | None = None) -> Written:
            subject, mesh_stats = Subject(obj, options, resolution), []
            written, protected = Written(subject.header.stats), [*sources, *source_files(obj.data, subject.settings)]
            refuse_to_overwrite(protected, paths)

            def warn_once(text: str) -> None:
                if text not in written.warnings:
                    written.warnings.append(text)
                    warn(text) if warn else None

            for path, stand_in, ending in zip(paths, stand_ins, endings, strict=True):
                with writing(path):
                    if _is_mesh(path):
                        export = MeshExport(subject, stand_in.absolute(), warn_once)
                        mesh_stats.append(export.write())
                        written.notes += _notes_on(subject, path, export.is_rebuilt)
                    else:
                        _WRITERS[ending](subject, stand_in.absolute())
                refuse_to_overwrite(protected, [path.with_name(each.name) for each in stand_in.parent.iterdir()])
                written.files += [each for each in (path, index_path(path)) if (stand_in.parent / each.name).exists()]
            written.stats, written.notes = (*mesh_stats, written.stats)[0], list(dict.fromkeys(written.notes))
            return written

        yield write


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


def _check_options_apply(meshes: Sequence[Path], options: ExportOptions) -> None:
    for name in (each for each in _MESH_ONLY if getattr(options, each) != EXPORT_SPECS[each].default):
        if not any(getattr(options_for(path, options), name) == getattr(options, name) for path in meshes):
            raise TerrainError(f"No output has a use for {option_name(name)}; add an .obj, .glb, .gltf or .fbx.")
    if options.has_textures and not options.write_uvs:
        raise TerrainError("A texture needs UVs; leave --write-uvs on.")


def _notes_on(subject: Subject, path: Path, was_rebuilt: bool) -> list[str]:
    notes, obj, options = [], subject.obj, subject.options
    if path.suffix.lower() == ".obj" and subject.settings.scenery and options.write_scenery is None:
        notes += ["The OBJ holds the ground without its scenery; --write-scenery adds a copy of every piece."] * (
            options.target != "warband"
        )
    if was_rebuilt and any(
        each.show_viewport for each in obj.modifiers if each not in modifiers_of(obj, SCENERY, TILE_KIT)
    ):
        notes.append(f"{path.name} was built from the map, so the terrain's modifiers are not in it.")
    return notes


@contextmanager
def _alone_in_a_scene(obj: Any) -> Iterator[Any]:
    """A scene of our own spares the user's selection, and exports a hidden terrain like any other."""
    scene: Any = bpy.data.scenes.new(NAME)
    context: Any = bpy.context
    try:
        scene.frame_current = context.scene.frame_current
        scene.collection.objects.link(obj)
        with _meanwhile_off(obj, "hide_viewport"):
            yield scene
    finally:
        bpy.data.scenes.remove(scene)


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
    picture = path.with_name(f"{path.stem}_tiles.png")
    write_tmx(subject.shown, picture.name, path)
    save_png(tileset_picture(subject.shown), picture)


def _write_blend(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene:
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = subject.obj
        subject.obj.select_set(True, view_layer=layer)
        bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)


def _write_picture(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene, _meanwhile_off(subject.obj, "hide_render"):
        studio.render(scene, subject.obj, path, subject.options)


def _write_heightmap(subject: Subject, path: Path) -> None:
    write_heightmap(terrain_heightmap(subject.obj, subject.options), path, subject.options)


_WRITERS: dict[str, Callable[[Subject, Path], None]] = {
    ".json": lambda subject, path: write_map(subject.saved, path),
    ".tmx": _write_tmx,
    ".blend": _write_blend,
    **{ending.replace(".png", ".height.png"): _write_heightmap for ending in HEIGHTMAP_ENDINGS},
    ".png": _write_picture,  # after .height.png, which also ends so
}
