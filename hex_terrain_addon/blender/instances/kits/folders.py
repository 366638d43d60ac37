"""Importing a folder of models as a collection that is in no scene, and keeping corrections with it."""

import json
import re
from collections import defaultdict
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID, Collection, Material, Object

from ....base.errors import TerrainError, errors_about, file_errors
from ....base.limits import MAX_BATCH_FILE, check_file_size
from ....base.paths import file_name
from ....scenery.kits.names import is_part_of
from ....scenery.kits.reading import Corrections
from ....settings.kit_roles import ROLES
from ...materials.type_textures import texture_nodes
from ...nodes.node_adder import NodeAdder
from ...typed import custom, default_of, mesh_of, present
from .model_files import KitFiles, import_model, model_name
from .surfaces import base_color, plain_color, plain_material

NAME, FAILED = "hex_terrain_model", "hex_terrain_unread"  # of a model's root; and of a kit, the files that it lacks
FOLDER, _CORRECTIONS, _FILE = "hex_terrain_folder", "hex_terrain_corrections", "hex-terrain-kit.json"


def imported(folder: Path) -> Collection:
    """Return the folder's collection, which is made if this .blend lacks it."""
    folder = folder.resolve()
    kit = next((each for each in bpy.data.collections if custom(each).get(FOLDER) == str(folder)), None)
    corrections = _read_corrections(folder / _FILE)
    if kit and not len(kit.all_objects):  # as after a script that begins by removing every object
        corrections = {**corrections_of(kit), **corrections}
        bpy.data.batch_remove([kit, *kit.children_recursive])
        kit = None
    kit = kit or _import(folder)
    kit[_CORRECTIONS] = json.dumps({**corrections_of(kit), **corrections})
    return kit


def _import(folder: Path) -> Collection:
    with file_errors("read", folder):
        files = KitFiles(folder)
    layer = present(bpy.context.view_layer)
    active = layer.objects.active
    selected = [each for each in layer.objects if each.select_get()]
    earlier = set[ID]((*bpy.data.materials, *bpy.data.images, *bpy.data.collections, *bpy.data.libraries))
    kit = bpy.data.collections.new(folder.name)
    homes = {folder: kit}
    failed: dict[str, list[str]] = defaultdict(list)  # the files, by the cause
    for paths in files.models:
        path, objects, cause = _first_that_imports(paths)
        if cause:
            failed[cause].append(path.name)
        if path.parent not in homes:
            homes[path.parent] = bpy.data.collections.new(path.parent.name)
            kit.children.link(homes[path.parent])
        _find_pictures(objects, model_name(path), files)
        _take(objects, path, homes[path.parent])
    kit[FOLDER] = str(folder)
    kit[FAILED] = " ".join(f"{_some_of(names)}: {cause}." for cause, names in failed.items())
    _join_parts(kit)
    _share([each for each in bpy.data.materials if each not in earlier], earlier)
    bpy.data.batch_remove([c for c in bpy.data.collections if c not in earlier and c not in homes.values()])
    for each in selected:
        each.select_set(True)
    layer.objects.active = active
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
    own = files.picture_named_after(model)
    for image in (present(node.image) for node in nodes):
        found = files.pictures.get(file_name(image.filepath).lower(), own)
        if found and not image.packed_file and not Path(image.filepath_from_user()).is_file():
            image.filepath = str(found)
    is_unpainted = all(np.ptp(plain_color(each)) < 0.02 for mesh in meshes for each in mesh.materials)
    if own and not nodes and is_unpainted:
        material = plain_material(model, "#ffffff")
        tree = present(material.node_tree)
        picture = NodeAdder(tree)("ShaderNodeTexImage", image=bpy.data.images.load(str(own)))
        tree.links.new(picture.outputs["Color"], present(base_color(material)))
        for mesh in (each for each in meshes if each.uv_layers):
            mesh.materials.clear()
            mesh.materials.append(material)


def _join_parts(kit: Collection) -> None:
    """Put each loose part, such as a windmill's sails, on its whole, if it was saved in its place over the ground."""
    models = sorted((each for each in kit.all_objects if NAME in custom(each)), key=lambda each: len(each[NAME]))
    names = [each[NAME] for each in models]
    for part, name in zip(models, names, strict=True):
        wholes = (obj for obj, own in zip(models, names, strict=True) if name.startswith(own) and is_part_of(name, own))
        whole = next(wholes, None)
        if whole is not None and part.type == "MESH":
            heights = (np.array(part.bound_box) @ np.array(part.matrix_basis)[2, :3]) + part.location.z
            if heights.min() > 0.05 * np.ptp(heights):
                part.parent = whole
                part.matrix_parent_inverse = whole.matrix_basis.inverted_safe()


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
    if len(roots) > 1:
        home.objects.link(holder := bpy.data.objects.new(model_name(path), None))
        for each in roots:
            each.parent = holder
        roots = [holder]
    roots[0].name = roots[0][NAME] = model_name(path)
    if roots[0].data:
        roots[0].data.name = model_name(path)


def _share(materials: list[Material], earlier: set[ID]) -> None:
    """Merge the like images and materials that each file brought, and pack the images."""
    images: dict[object, ID] = {}
    for image in [each for each in bpy.data.images if each not in earlier]:
        if not image.packed_file and Path(image.filepath_from_user()).is_file():
            image.pack()
        if image.packed_file:
            image.filepath_raw = f"//{Path(image.filepath_raw).name or image.name}"
            _merge(image, images.setdefault((image.packed_file.data, present(image.colorspace_settings).name), image))
    looks: dict[object, ID] = {}
    for material in materials:
        nodes = material.node_tree.nodes if material.node_tree else ()
        colors = [tuple(default_of(node.inputs["Base Color"])) for node in nodes if node.type == "BSDF_PRINCIPLED"]
        key = re.sub(r"\.\d{3,}$", "", material.name), *colors, *(getattr(node, "image", None) for node in nodes)
        _merge(material, looks.setdefault(key, material))


def _merge(block: ID, kept: ID) -> None:
    if block != kept:
        block.user_remap(kept)
        bpy.data.batch_remove([block])


def corrections_of(kit: Collection) -> Corrections:
    return json.loads(custom(kit).get(_CORRECTIONS, "{}"))


def correct(kit: Collection, model: str, role: str, shows: str) -> None:
    """Store a correction in the kit, and in the folder that it came from if that is still there."""
    corrections = {**corrections_of(kit), model: {"role": role, "shows": shows}}
    kit[_CORRECTIONS] = json.dumps(corrections)
    if FOLDER in custom(kit) and (folder := Path(kit[FOLDER])).is_dir():
        with file_errors("write", folder / _FILE):
            (folder / _FILE).write_text(json.dumps(corrections, indent=1, ensure_ascii=False), encoding="utf-8")


def _read_corrections(path: Path) -> Corrections:
    if not path.is_file():
        return {}
    with file_errors("read", path), errors_about(f"In '{path}'"):
        check_file_size(path, MAX_BATCH_FILE)
        try:
            found = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise TerrainError(f"it is not valid JSON: {error}.") from error
        for name, each in found.items() if isinstance(found, dict) else [("the file", None)]:
            is_text = isinstance(each, dict) and all(isinstance(value, str) for value in each.values())
            if not is_text or each is None or each.get("role", "unused") not in ROLES:
                raise TerrainError(f"{name} needs a role, one of {', '.join(ROLES)}.")
        return found
