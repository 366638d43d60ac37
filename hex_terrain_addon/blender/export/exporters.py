"""Handing bundles to Blender's exporters."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Matrix

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...base.memory import check_memory
from ...base.names import distinct_names, mesh_file_name
from ...base.tables import load
from ...export.formats.fbx import instances as fbx_instances
from ...export.formats.fbx.paths import strip_folders
from ...export.formats.fbx.transparency import move_alpha_textures
from ...export.formats.fbx.tree import editing
from ...export.formats.gltf import document as gltf
from ...export.formats.gltf import instances as gltf_instances
from ...export.formats.gltf.pictures import replace_stand_ins
from ...export.formats.gltf.shrinking import shrink_meshes
from ...export.formats.mtl import add_values_of_pictures
from ...export.formats.warband_map import write_warband_map
from ...export.ownership import sign
from ...settings.export_options import ExportOptions
from ...settings.formats import Format, MeshTraits
from ...settings.targets import WARBAND_TYPES
from .. import attributes
from ..scratch import named, scene_of, unused_name
from ..typed import mesh_of, present
from .meshes.arrays import corner_vertices, face_values, positions_of, triangle_count, triangle_vertices
from .meshes.bundles import Bundle, Copies
from .meshes.carried_textures import carry_beside, settle_gltf_textures
from .meshes.plain_materials import drop_unused_slots, name_in_file, swap_for_plain
from .meshes.reshaping import triangulate
from .meshes.textures import Embedded, texture_list

_BYTES_TO_SPLIT = 100  # a triangle, where polygons are split
_BYTES_A_NODE = 2_000
_MOST_JOINED = 600_000  # triangles of scenery; beyond this a file is smaller and quicker with a node for each piece


def check_exporter(path: Path, traits: MeshTraits) -> None:
    operator, name = traits.add_on or (None, "")
    if operator and operator not in dir(bpy.ops.export_scene):
        raise TerrainError(f"Cannot write '{path}': enable Blender's add-on '{name} format' in the preferences.")


def piece_names(bundle: Bundle, options: ExportOptions) -> list[str]:
    suffixes = [f"_LOD{number}" for number in range(len(bundle.levels))] if options.lods else [""]
    if bundle.collision is not None:
        suffixes.append(options.engine.collision_suffix)
    return [bundle.name + suffix for suffix in suffixes]


def write_bundles(
    bundles: Sequence[Bundle], path: Path, file_format: Format, options: ExportOptions, embedded: Embedded
) -> None:
    traits = file_format.mesh
    writer = cast(Callable[..., None], load(file_format.writer))
    assert traits is not None
    if traits.is_game_file:
        writer(path, bundles[0].levels[0].mesh)
        return
    data = bpy.data
    collection = data.collections.new(unused_name())
    objects = dict[Object, str]()
    meshes = dict[Mesh, str]()
    for bundle in bundles:
        _add_pieces(collection, bundle, options, objects, meshes)
    instances = _add_copies(collection, _by_model(bundles, traits, options), traits, objects, meshes)
    if not options.write_uvs:
        for mesh in meshes:
            while mesh.uv_layers:
                mesh.uv_layers.remove(mesh.uv_layers[0])
    must_triangulate = traits.has_polygons and (options.faces == "triangles" or options.engine.is_one_surface)
    polygonal = [mesh for mesh in meshes if must_triangulate and triangle_count(mesh) > len(mesh.polygons)]
    _check_room_for_objects(file_format.name, traits, list(collection.objects), polygonal)
    for mesh in polygonal:
        triangulate(mesh)
    if options.color_texture or traits.is_fbx:
        for mesh in meshes:
            drop_unused_slots(mesh)
    materials = swap_for_plain(meshes, in_srgb=traits.has_mtl and options.engine.reads_obj_colors_as_srgb)
    if traits.has_mtl:
        carry_beside((material for material, _ in materials), path.parent)
    with (
        named(data.objects, objects.items()),
        named(data.meshes, zip(meshes, distinct_names(meshes.values()), strict=True)),
        named(data.materials, materials),
        named(data.collections, [(collection, mesh_file_name(path.stem))]),
        (_in_the_open_scene if traits.is_gltf else _in_a_scene_of_its_own)(collection),
    ):
        writer(path, options)
    if traits.is_fbx:
        with editing(path) as root:
            strip_folders(root)
            move_alpha_textures(root)
            fbx_instances.add_instances(root, instances)
    elif traits.is_gltf:
        with gltf.editing(path) as document:
            if options.color_texture:
                shrink_meshes(document)
            gltf_instances.add_instances(document, instances, as_nodes=not options.engine.reads_gltf_instances)
            replace_stand_ins(document, {name: saving.result() for name, saving in embedded.items()})
    if traits.has_loose_textures and not traits.has_mtl:
        settle_gltf_textures(path, texture_list(path, options))


@contextmanager
def _in_a_scene_of_its_own(collection: Collection) -> Iterator[None]:
    context = bpy.context
    with scene_of(collection.objects) as scene, context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        yield


@contextmanager
def _in_the_open_scene(collection: Collection) -> Iterator[None]:
    """Link the collection into the open scene. The glTF exporter switches the window to the scene that it writes."""
    context: Any = bpy.context
    with context.temp_override(window=context.window or context.window_manager.windows[0]):
        context.scene.collection.children.link(collection)
        context.view_layer.update()
        yield


def _check_room_for_objects(ending: str, traits: MeshTraits, objects: list[Object], to_triangulate: list[Mesh]) -> None:
    uses = Counter(mesh_of(each) for each in objects if each.data)
    triangles = sum(triangle_count(mesh) * (1 if traits.has_instances else times) for mesh, times in uses.items())
    splitting = _BYTES_TO_SPLIT * max(map(triangle_count, to_triangulate), default=0)
    check_room_to_write(ending, traits, triangles, splitting)


def check_room_to_write(ending: str, traits: MeshTraits, triangles: int, more_bytes: int = 0) -> None:
    advice = "set --chunk-size or a lower --resolution"
    size = traits.bytes_a_triangle * triangles + more_bytes
    check_memory(size, f"Writing {triangles:,} triangles as {ending} needs", advice)


def _add_object(collection: Collection, name: str, mesh: Mesh | None) -> Object:
    obj = bpy.data.objects.new(name, mesh)
    collection.objects.link(obj)
    return obj


def _add_pieces(
    collection: Collection, bundle: Bundle, options: ExportOptions, objects: dict[Object, str], meshes: dict[Mesh, str]
) -> None:
    """Add an object for each piece. LODs share a parent, so that Unity and Unreal treat them as one object."""
    group = _add_lod_group(collection, bundle.name, options, objects) if options.lods else None
    has_water_group = group is not None and options.engine.takes_one_mesh_a_level
    for piece, name in zip(bundle.pieces, piece_names(bundle, options), strict=True):
        obj = _add_object(collection, unused_name(), piece.mesh)
        obj.parent = None if piece is bundle.collision else group
        objects[obj] = meshes[piece.mesh] = name
        if piece.water and not has_water_group:
            water = _add_object(collection, unused_name(), piece.water)
            water.parent = obj if group else None
            objects[water] = meshes[piece.water] = mesh_file_name(name, "_Water")
    waters = [each.water for each in bundle.levels if each.water]
    if has_water_group and waters:
        group = _add_lod_group(collection, mesh_file_name(bundle.name, "_Water"), options, objects)
        for number, mesh in enumerate(waters):
            water = _add_object(collection, unused_name(), mesh)
            water.parent = group
            objects[water] = meshes[mesh] = mesh_file_name(bundle.name, f"_Water_LOD{number}")


def _add_lod_group(collection: Collection, name: str, options: ExportOptions, objects: dict[Object, str]) -> Object:
    group = _add_object(collection, unused_name(), None)
    objects[group] = name
    for key, value in options.engine.lod_group_properties:
        group[key] = value
    return group


def _by_model(bundles: Sequence[Bundle], traits: MeshTraits, options: ExportOptions) -> list[Copies]:
    """Gather the copies of each model from all chunks. Where a reader would draw them one by one, they are joined."""
    models: dict[tuple, list[Copies]] = {}
    for copies in (each for bundle in bundles for each in bundle.copies):
        own = copies.mesh
        key = (
            copies.name,
            copies.object_name,
            positions_of(own).tobytes(),
            corner_vertices(own).tobytes(),
            *own.materials,
        )
        models.setdefault(key, []).append(copies)
    gathered = [replace(each[0], matrices=np.concatenate([one.matrices for one in each])) for each in models.values()]
    triangles = sum(triangle_count(each.mesh) * len(each.matrices) for each in gathered)
    if traits.is_gltf and options.engine.reads_gltf_instances:
        return gathered
    if traits.has_instances and triangles > _MOST_JOINED:
        return gathered
    check_memory(traits.bytes_a_triangle * triangles, "Writing the scenery needs", "lower --scenery-density")
    return [each.as_one_mesh() if len(each.matrices) > 1 else each for each in gathered]


def _add_copies(
    collection: Collection,
    models: list[Copies],
    traits: MeshTraits,
    objects: dict[Object, str],
    meshes: dict[Mesh, str],
) -> dict[str, Floats]:
    """Add an object for each model. Return the matrices of those with many copies, by their names in the file."""
    pieces = sum(len(each.matrices) for each in models)
    check_memory(_BYTES_A_NODE * pieces, f"Writing {pieces:,} pieces of scenery needs", "lower --scenery-density")
    wanted = [mesh_file_name(each.object_name or each.name, " " * 8).rstrip() for each in models]
    names = distinct_names([*objects.values(), *wanted])[len(objects) :]
    instances = {}
    for copies, name in zip(models, names, strict=True):
        meshes[copies.mesh] = copies.name
        obj = _add_object(collection, unused_name(), copies.mesh)
        objects[obj] = name
        if len(copies.matrices) == 1:
            obj.matrix_basis = Matrix(copies.matrices[0].tolist())
            continue
        instances[name] = copies.matrices
        if traits.is_fbx:
            obj.parent = group = _add_object(collection, unused_name(), None)
            objects |= {group: name, obj: name + fbx_instances.FIRST_COPY}
    return instances


def export_warband_map(path: Path, mesh: Mesh) -> None:
    triangles, faces = triangle_vertices(mesh)
    by_slot = np.array([WARBAND_TYPES[name_in_file(present(each))] for each in mesh.materials])
    codes = by_slot[face_values(mesh, attributes.SLOT)]
    write_warband_map(positions_of(mesh), triangles, codes[faces], path)


def export_obj(path: Path, options: ExportOptions) -> None:
    unconverted = {"forward_axis": "Y", "up_axis": "Z", "global_scale": options.engine.units_per_metre}
    space: dict[str, Any] = unconverted if options.engine.reads_obj_unconverted else {}
    bpy.ops.wm.obj_export(
        filepath=str(path),
        export_uv=options.write_uvs,
        export_normals=options.write_normals,
        path_mode="STRIP",
        **space,
    )
    library = path.with_suffix(".mtl")
    if library.exists():
        add_values_of_pictures(library)
        sign(library)


def export_glb(path: Path, options: ExportOptions) -> None:
    _run_gltf_exporter(path, options, "GLB")


def export_gltf(path: Path, options: ExportOptions) -> None:
    _run_gltf_exporter(path, options, "GLTF_SEPARATE")


def _run_gltf_exporter(path: Path, options: ExportOptions, form: str) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format=form,
        use_active_scene=True,
        collection=mesh_file_name(path.stem),
        export_current_frame=True,
        export_normals=options.write_normals,
        export_animations=False,
        export_extras=False,
        export_attributes=False,
    )


def export_fbx(path: Path, options: ExportOptions) -> None:
    """Write an FBX in centimetres with the axes baked in, so that no object arrives rotated or scaled."""
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        bake_space_transform=True,
        mesh_smooth_type="FACE",
        bake_anim=False,
        path_mode="COPY",
        embed_textures=True,
    )
