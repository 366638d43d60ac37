"""Writing one terrain to files, leaving the scene as it was."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..errors import TerrainError
from ..formats.heightmap import HEIGHTMAP_ENDINGS, Heightmap, heightmap_of
from ..formats.map_json import write_map
from ..formats.staging import staged, writing
from ..meshing.raster import rasterise
from ..settings import ExportOptions, Settings
from . import studio
from .heightmap_export import refuse_to_overwrite, write_heightmap
from .instancing import SCENERY, modifiers_of
from .storage import load_header
from .terrain import NAME, saved_from_terrain, source_files

Writer = Callable[[Any, Path, ExportOptions], None]


@contextmanager
def exporting(paths: Sequence[Path], options: ExportOptions) -> Iterator[Callable[[Any], None]]:
    """Check the outputs, then yield a function that writes a terrain to all of them."""
    writers = [_writer_for(path, options) for path in paths]
    with staged(paths) as stand_ins:

        def write(obj: Any) -> None:
            refuse_to_overwrite(source_files(obj.data, load_header(obj.data).settings), paths)
            for path, stand_in, writer in zip(paths, stand_ins, writers, strict=True):
                with writing(path):
                    writer(obj, stand_in.absolute(), options)

        yield write


def terrain_heightmap(obj: Any, options: ExportOptions) -> Heightmap:
    saved = saved_from_terrain(obj)
    field = rasterise(saved.hex_map, saved.settings, options)
    return heightmap_of(field, Settings(voids="omit" if saved.hex_map.frame else "fill"), options)


def _writer_for(path: Path, options: ExportOptions) -> Writer:
    writer = next((each for ending, each in _WRITERS.items() if path.name.lower().endswith(ending)), None)
    if writer is None:
        raise TerrainError(f"Cannot write '{path}': the name must end in one of {', '.join(_WRITERS)}.")
    if options.target != "blender" and writer is not _write_heightmap:
        raise TerrainError(f"Cannot write '{path}' for {options.target}: --target applies only to heightmaps.")
    if bpy.data.filepath and path.resolve() == Path(bpy.data.filepath).resolve():
        raise TerrainError(f"Cannot write '{path}': it is the open file, and only the terrain would be left of it.")
    return writer


@contextmanager
def _alone_in_a_scene(obj: Any) -> Iterator[Any]:
    """A scene of our own spares the user's selection, and exports a hidden terrain like any other."""
    scene: Any = bpy.data.scenes.new(NAME)
    context: Any = bpy.context
    try:
        scene.frame_current = context.scene.frame_current
        scene.collection.objects.link(obj)
        with _meanwhile([obj], "hide_viewport", False):
            yield scene
    finally:
        bpy.data.scenes.remove(scene)


@contextmanager
def _meanwhile(owners: Sequence[Any], switch: str, state: bool) -> Iterator[None]:
    others = [each for each in owners if getattr(each, switch) != state]
    try:
        for each in others:
            setattr(each, switch, state)
        yield
    finally:
        for each in others:
            setattr(each, switch, not state)


def _write_obj(obj: Any, path: Path, options: ExportOptions) -> None:
    scenery = [] if options.write_scenery else modifiers_of(obj, SCENERY)
    may_have_polygons = len(obj.data.loops) != 3 * len(obj.data.polygons) or len(obj.modifiers) > len(scenery)
    context: Any = bpy.context
    with (
        _meanwhile(scenery, "show_viewport", False),
        _alone_in_a_scene(obj) as scene,
        context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
    ):
        bpy.ops.wm.obj_export(
            filepath=str(path),
            export_triangulated_mesh=options.faces == "triangles" and may_have_polygons,
            export_uv=options.write_uvs,
            export_normals=options.write_normals,
            # A relative path to a texture would be worked out from the folder that the file is staged in.
            path_mode="ABSOLUTE",
        )


def _write_json(obj: Any, path: Path, options: ExportOptions) -> None:
    write_map(saved_from_terrain(obj), path)


def _write_blend(obj: Any, path: Path, options: ExportOptions) -> None:
    with _alone_in_a_scene(obj) as scene:
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = obj
        obj.select_set(True, view_layer=layer)
        bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)


def _write_picture(obj: Any, path: Path, options: ExportOptions) -> None:
    with _alone_in_a_scene(obj) as scene, _meanwhile([obj], "hide_render", False):
        studio.render(scene, obj, path, options)


def _write_heightmap(obj: Any, path: Path, options: ExportOptions) -> None:
    write_heightmap(terrain_heightmap(obj, options), path, options)


_WRITERS: dict[str, Writer] = {
    ".obj": _write_obj,
    ".json": _write_json,
    ".blend": _write_blend,
    **{ending.replace(".png", ".height.png"): _write_heightmap for ending in HEIGHTMAP_ENDINGS},
    ".png": _write_picture,  # after .height.png, which also ends so
}
