"""The writers of the formats that hold no mesh."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bpy.types import Object, Scene

from ...export.engine_code import engine_text
from ...export.formats.geojson import write_geojson
from ...export.formats.heightmap import Heightmap, heightmap_of
from ...export.formats.map_json.document import write_map
from ...export.formats.tiled.writer import tileset_path, tileset_picture, write_tmx
from ...export.ownership import sign
from ...export.raster import rasterise, scale_of
from ...meshing.builder import surface_of
from ...scenery.instances import Pieces
from ...settings.export_options import ExportOptions
from ...settings.terrain_settings import Settings
from ..images.pixels import save_png
from ..instances.decoration import Dressing
from ..object.live import live_map
from ..object.terrain import NAME, saved_from_terrain
from ..scratch import leaving_nothing, scene_of
from ..shots import studio
from ..storage import stored_making
from ..typed import mesh_of
from .blend_file import write_blend
from .heightmaps import write_heightmap
from .subject import Subject


def write_map_json(subject: Subject, path: Path) -> None:
    placed = stored_making.load_placed(mesh_of(subject.obj), subject.saved.layers)
    write_map(replace(subject.saved, surface=subject.surface, pieces=_pieces_of(subject), placed=placed), path)


def _pieces_of(subject: Subject) -> Pieces | None:
    mesh = mesh_of(subject.obj)
    options = subject.options
    settings = subject.settings
    settings = replace(settings, scenery=settings.scenery and options.write_scenery is not False)
    has_things = any(each.model for each in subject.header.markers)
    if options.engine.is_one_surface or not (settings.scenery or settings.tile_kit or has_things):
        return None
    if options.lods:  # scenery stands on the finest
        settings = replace(settings, resolution=options.lods[0], face_budget=None)
    is_shown = settings == subject.header.settings and len(mesh.polygons)
    surface = live_map(mesh).surface if is_shown else surface_of(subject.shown, settings.for_mesh)
    with leaving_nothing():
        dressing = Dressing.of(mesh, subject.shown, settings, None, lambda: surface)
        return dressing.pieces(mesh)


def write_cell_polygons(subject: Subject, path: Path) -> None:
    write_geojson(subject.shown, path)


def write_tiled_map(subject: Subject, path: Path) -> None:
    picture = tileset_path(path)
    write_tmx(subject.shown, picture.name, path)
    save_png(tileset_picture(subject.shown), picture)
    sign(picture)


def tiled_pictures(path: Path, options: ExportOptions) -> list[Path]:
    return [tileset_path(path)]


def write_blend_file(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene:
        layer = scene.view_layers[0]
        layer.objects.active = subject.obj
        subject.obj.select_set(True, view_layer=layer)
        write_blend(scene, path)


def write_render(subject: Subject, path: Path) -> None:
    with _alone_in_a_scene(subject.obj) as scene, _meanwhile_off(subject.obj, "hide_render"):
        studio.render(scene, subject.obj, path, subject.options)


def write_ground_heights(subject: Subject, path: Path) -> None:
    heightmap = terrain_heightmap(subject.obj, subject.options)
    write_heightmap(heightmap, path, subject.options)
    subject.notes += [each for each in heightmap.notes if each not in subject.notes]


def terrain_heightmap(obj: Object, options: ExportOptions) -> Heightmap:
    saved = saved_from_terrain(obj)
    field = rasterise(saved.hex_map, saved.settings, options)
    return heightmap_of(
        field, Settings(voids="omit" if saved.hex_map.frame else "fill"), options, scale_of(saved.transform)
    )


@contextmanager
def _alone_in_a_scene(obj: Object) -> Iterator[Scene]:
    """Yield a scene of the terrain, even if it is hidden, and the objects that are parented to it."""
    with _meanwhile_off(obj, "hide_viewport"), scene_of([obj, *obj.children_recursive], NAME) as scene:
        yield scene


@contextmanager
def _meanwhile_off(obj: Object, switch: str) -> Iterator[None]:
    if not getattr(obj, switch):
        yield
        return
    try:
        setattr(obj, switch, False)
        yield
    finally:
        setattr(obj, switch, True)


def write_csharp(subject: Subject, path: Path) -> None:
    path.write_text(engine_text("csharp/HexMap.cs"), encoding="utf-8", newline="\n")
