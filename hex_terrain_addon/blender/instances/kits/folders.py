"""Importing a folder of models as a collection that is in no scene, and keeping corrections with it."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import ID, Collection, Material, Object

from ....base.errors import TerrainError, errors_about, file_errors
from ....base.limits import MAX_BATCH_FILE, MAX_KIT_FILES, check_file_size
from ....scenery.kits.reading import Corrections
from ....settings.kit_roles import ROLES
from ...typed import custom, default_of, present

NAME, FAILED = "hex_terrain_model", "hex_terrain_unread"  # of a model's root; and of a kit, the files that it lacks
FOLDER, _CORRECTIONS, _FILE = "hex_terrain_folder", "hex_terrain_corrections", "hex-terrain-kit.json"


def _append(filepath: str) -> None:
    with bpy.data.libraries.load(filepath) as (source, target):  # type: ignore[attr-defined]
        target.objects = source.objects


# A download often has each model in several formats. The first of these is taken.
_IMPORTERS: dict[str, Callable[[str], object]] = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".gltf": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".blend": _append,
    ".fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_import(filepath=path),
}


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


def _model_files(folder: Path) -> list[Path]:
    chosen: dict[str, Path] = {}
    for count, path in enumerate(folder.rglob("*")):
        if len(chosen) > MAX_KIT_FILES or count > 50 * MAX_KIT_FILES:
            raise TerrainError(f"'{folder}' holds too much for a tile kit, which has at most {MAX_KIT_FILES:,} models.")
        if path.suffix.lower() in _IMPORTERS and not path.name.startswith("."):
            rivals = (path, chosen.get(path.stem.lower(), path))
            chosen[path.stem.lower()] = min(
                rivals, key=lambda each: (list(_IMPORTERS).index(each.suffix.lower()), each)
            )
    if not chosen:
        raise TerrainError(f"'{folder}' has no glTF, FBX, OBJ or .blend file to use as a tile kit.")
    return sorted(chosen.values())


def _import(folder: Path) -> Collection:
    with file_errors("read", folder):
        paths = _model_files(folder)
    layer = present(bpy.context.view_layer)
    active, selected = layer.objects.active, [each for each in layer.objects if each.select_get()]
    earlier = set[ID]((*bpy.data.materials, *bpy.data.images, *bpy.data.collections, *bpy.data.libraries))
    kit, homes, failed = bpy.data.collections.new(folder.name), dict[Path, Collection](), []
    for path in paths:
        before = set(bpy.data.objects)
        try:
            _IMPORTERS[path.suffix.lower()](str(path))
        except (RuntimeError, OSError):
            failed.append(path.name)
        if path.parent not in homes:
            homes[path.parent] = kit if path.parent == folder else bpy.data.collections.new(path.parent.name)
            if path.parent != folder:
                kit.children.link(homes[path.parent])
        _take([each for each in bpy.data.objects if each not in before], path, homes[path.parent])
    kit[FOLDER], kit[FAILED] = str(folder), ", ".join(failed)
    _share([each for each in bpy.data.materials if each not in earlier], earlier)
    bpy.data.batch_remove([c for c in bpy.data.collections if c not in earlier and c not in (kit, *homes.values())])
    for each in selected:
        each.select_set(True)
    layer.objects.active = active
    return kit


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
        home.objects.link(holder := bpy.data.objects.new(path.stem, None))
        for each in roots:
            each.parent = holder
        roots = [holder]
    roots[0].name = roots[0][NAME] = path.stem
    if roots[0].data:
        roots[0].data.name = path.stem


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
