"""Importing a folder of models as a collection that is in no scene."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID, Collection, Image, Material, Mesh, Object

from ....base.errors import file_errors
from ....base.paths import file_name
from ....scenery.kits.names import is_part_of
from ...materials.type_textures import texture_nodes
from ...nodes.node_adder import NodeAdder
from ...typed import custom, default_of, mesh_of, present
from .corrections import FOLDER, add_corrections, corrections_in, corrections_of
from .model_files import KitFiles, import_model, model_name
from .surfaces import base_color, plain_color, plain_material

NAME = "hex_terrain_model"  # of a model's root
FAILED = "hex_terrain_unread"  # of a kit: the files that it lacks, and why


def imported(folder: Path) -> Collection:
    """Return the folder's collection, which is made if this .blend lacks it."""
    folder = folder.resolve()
    kit = next((each for each in bpy.data.collections if custom(each).get(FOLDER) == str(folder)), None)
    corrections = corrections_in(folder)
    if kit and not len(kit.all_objects):  # as after a script that begins by removing every object
        corrections = {**corrections_of(kit), **corrections}
        bpy.data.batch_remove([kit, *kit.children_recursive])
        kit = None
    if not kit:
        with _selection_kept():
            kit = _import(folder)
    add_corrections(kit, corrections)
    return kit


@contextmanager
def _selection_kept() -> Iterator[None]:
    """Blender's importers select what they bring."""
    layer = present(bpy.context.view_layer)
    active = layer.objects.active
    selected = [each for each in layer.objects if each.select_get()]
    yield
    for each in selected:
        each.select_set(True)
    layer.objects.active = active


def _import(folder: Path) -> Collection:
    with file_errors("read", folder):
        files = KitFiles(folder)
    earlier = set[ID]((*bpy.data.materials, *bpy.data.images, *bpy.data.collections, *bpy.data.libraries))
    kit = bpy.data.collections.new(folder.name)
    by_folder = {folder: kit}  # a folder's name can say what its models are
    failed: dict[str, list[str]] = defaultdict(list)  # the files, by the cause
    for paths in files.models:
        path, objects, cause = _first_that_imports(paths)
        if cause:
            failed[cause].append(path.name)
        if path.parent not in by_folder:
            by_folder[path.parent] = bpy.data.collections.new(path.parent.name)
            kit.children.link(by_folder[path.parent])
        _find_pictures(objects, model_name(path), files)
        _take(objects, path, by_folder[path.parent])
    kit[FOLDER] = str(folder)
    kit[FAILED] = " ".join(f"{_some_of(names)}: {cause}." for cause, names in failed.items())
    _join_parts(kit)
    _share_images([each for each in bpy.data.images if each not in earlier])
    _share_materials([each for each in bpy.data.materials if each not in earlier])
    made_by_importers = set(bpy.data.collections) - earlier - set(by_folder.values())
    bpy.data.batch_remove(list(made_by_importers))
    return kit


def _first_that_imports(paths: list[Path]) -> tuple[Path, list[Object], str]:
    """Return the file that was imported and its objects, or else the first file and why it could not be."""
    causes = []
    for path in paths:
        before = set(bpy.data.objects)
        causes.append(import_model(path))
        objects = [each for each in bpy.data.objects if each not in before]
        if not causes[-1]:
            return path, objects, ""
        bpy.data.batch_remove(objects)
    return paths[0], [], causes[0]


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")


def _find_pictures(objects: list[Object], model: str, files: KitFiles) -> None:
    """Point pictures that the file has lost at those in the kit's folder, or give it the one that is named after it."""
    meshes = [mesh_of(each) for each in objects if each.type == "MESH"]
    nodes = list(texture_nodes(material for mesh in meshes for material in mesh.materials))
    namesake = files.picture_named_after(model)
    for image in (present(node.image) for node in nodes):
        is_lost = not image.packed_file and not Path(image.filepath_from_user()).is_file()
        found = files.pictures.get(file_name(image.filepath).lower(), namesake)
        if is_lost and found:
            image.filepath = str(found)
    is_unpainted = all(np.ptp(plain_color(each)) < 0.02 for mesh in meshes for each in mesh.materials)
    if namesake and not nodes and is_unpainted:
        _paint(meshes, model, namesake)


def _paint(meshes: list[Mesh], model: str, picture: Path) -> None:
    material = plain_material(model, "#ffffff")
    tree = present(material.node_tree)
    node = NodeAdder(tree)("ShaderNodeTexImage", image=bpy.data.images.load(str(picture)))
    tree.links.new(node.outputs["Color"], present(base_color(material)))
    for mesh in (each for each in meshes if each.uv_layers):
        mesh.materials.clear()
        mesh.materials.append(material)


def _join_parts(kit: Collection) -> None:
    """Put each loose part, such as a windmill's sails, on its whole, if it was saved in its place over the ground."""
    models = [(each[NAME], each) for each in kit.all_objects if NAME in custom(each)]
    models.sort(key=lambda model: len(model[0]))  # a part goes to the whole with the shortest name
    for name, part in models:
        wholes = [whole for start, whole in models if name.startswith(start) and is_part_of(name, start)]
        if wholes and part.type == "MESH" and _is_off_the_ground(part):
            part.parent = wholes[0]
            part.matrix_parent_inverse = wholes[0].matrix_basis.inverted_safe()


def _is_off_the_ground(obj: Object) -> bool:
    heights = np.array(obj.bound_box) @ np.array(obj.matrix_basis)[2, :3] + obj.location.z
    return bool(heights.min() > 0.05 * np.ptp(heights))


def _take(objects: list[Object], path: Path, home: Collection) -> None:
    """Move a file's objects to their collection. But for a .blend, a file is one model with the file's name."""
    extras = [each for each in objects if each.type in ("CAMERA", "LIGHT")]
    objects = [each for each in objects if each not in extras]
    bpy.data.batch_remove(extras)
    for obj in objects:
        for other in obj.users_collection:
            other.objects.unlink(obj)
        home.objects.link(obj)
    roots = [each for each in objects if each.parent is None]
    if not roots or (path.suffix.lower() == ".blend" and len(roots) > 1):
        return
    root = roots[0]
    if len(roots) > 1:
        root = bpy.data.objects.new(model_name(path), None)
        home.objects.link(root)
        for each in roots:
            each.parent = root
    root.name = root[NAME] = model_name(path)
    if root.data:
        root.data.name = model_name(path)


def _share_images(images: list[Image]) -> None:
    """Pack the images, and merge the like ones that each file brought."""
    kept: dict[tuple[object, str], Image] = {}
    for image in images:
        if not image.packed_file and Path(image.filepath_from_user()).is_file():
            image.pack()
        if image.packed_file:
            image.filepath_raw = f"//{Path(image.filepath_raw).name or image.name}"
            look = image.packed_file.data, present(image.colorspace_settings).name
            _merge(image, kept.setdefault(look, image))


def _share_materials(materials: list[Material]) -> None:
    """Merge those that have the same colours and images, and the same name but for Blender's .001."""
    kept: dict[object, Material] = {}
    for material in materials:
        nodes = material.node_tree.nodes if material.node_tree else ()
        name = re.sub(r"\.\d{3,}$", "", material.name)
        colors = [tuple(default_of(node.inputs["Base Color"])) for node in nodes if node.type == "BSDF_PRINCIPLED"]
        images = [getattr(node, "image", None) for node in nodes]
        _merge(material, kept.setdefault((name, *colors, *images), material))


def _merge(block: ID, kept: ID) -> None:
    if block != kept:
        block.user_remap(kept)
        bpy.data.batch_remove([block])
