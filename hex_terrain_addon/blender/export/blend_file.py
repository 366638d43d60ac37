"""Writing a terrain as a .blend of its own, with its textures packed and no name of a folder outside its own."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeGuard

import bpy
from bpy.types import ID, Image, Mesh, Object, Scene

from ...base.paths import file_name, joined_paths, split_paths
from ...export.staging import final_place
from ...settings.terrain_settings import PATH_SETTINGS
from ..images.sources import resolved
from ..instances.kits.corrections import FOLDER
from ..scratch import named, unused_name
from ..storage.terrain_mark import MAP, is_terrain
from ..typed import custom, mesh_of, present
from .meshes.carried_textures import image_bytes

# The texts in a terrain's custom properties that hold paths: the property, the key in it, and the keys in its JSON.
_PATHS = (
    (MAP, "header", tuple(("settings", name) for name in PATH_SETTINGS)),
    ("hex_terrain_source", "about", (("reading", "path"),)),
    ("hex_terrain_type_picture", "path", ()),
    ("hex_terrain_features", "path", ()),
)
_UNSAVED = ("hex_terrain_changes", "hex_terrain_problem")


def write_blend(scene: Scene, path: Path) -> None:
    """Write the scene to `path`, which is a staging file. The open .blend is left as it was."""
    used = _used_by(scene)
    folder = final_place(path).parent
    # Blender works out the paths of linked files from where it writes, so that has to be the final folder.
    aside = folder / f"{path.parent.name}.blend"
    with ExitStack() as stack:
        stack.callback(aside.unlink, missing_ok=True)
        for mesh in {mesh_of(obj) for obj in used if isinstance(obj, Object) and is_terrain(obj)}:
            stack.enter_context(_with_relative_sources(mesh, folder))
        for kit in (each for each in used if FOLDER in custom(each) and not each.library):
            stack.callback(kit.__setitem__, FOLDER, custom(kit).pop(FOLDER))
        for image in filter(_can_be_packed, used):
            stack.enter_context(_packed(image, path.parent))
        has_links = any(each.library or (_names_a_file(each) and not _can_be_packed(each)) for each in used)
        bpy.data.libraries.write(str(aside), {scene}, path_remap="RELATIVE_ALL" if has_links else "NONE", compress=True)
        aside.replace(path)


def _names_a_file(block: ID) -> bool:
    return getattr(block, "filepath", "") not in ("", "<builtin>")


def _can_be_packed(block: ID) -> TypeGuard[Image]:
    if not isinstance(block, Image) or block.library:
        return False
    return block.source == "FILE" or (block.source == "GENERATED" and block.is_dirty)


def _used_by(scene: Scene) -> set[ID]:
    uses: dict[ID, set[ID]] = {}
    for block, users in bpy.data.user_map().items():  # type: ignore[call-arg]
        for user in users:
            uses.setdefault(user, set()).add(block)
    found: set[ID] = set()
    pending: set[ID] = {scene}
    while pending:
        found |= pending
        pending = set().union(*(uses.get(each, ()) for each in pending)) - found
    return found


def _relative(paths: str, folder: Path) -> str:
    """Make the paths relative to the folder. A file outside the folder keeps only its name."""

    def relative(path: str) -> str:
        full = Path(os.path.normpath(resolved(path).absolute()))
        return "//" + (full.relative_to(folder).as_posix() if full.is_relative_to(folder) else file_name(path))

    return joined_paths(map(relative, split_paths(paths)))


@contextmanager
def _with_relative_sources(mesh: Mesh, folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        for name in (each for each in _UNSAVED if each in custom(mesh)):
            stack.callback(mesh.__setitem__, name, custom(mesh).pop(name))
        for name, key, places in _PATHS:
            if (text := custom(mesh).get(name, {}).get(key)) is None:
                continue
            stack.callback(mesh[name].__setitem__, key, text)
            document = json.loads(text) if places else {}
            for group, field in places:
                if field in document.get(group, ()):
                    document[group][field] = _relative(document[group][field], folder)
            mesh[name][key] = json.dumps(document) if places else _relative(text, folder)
        yield


@contextmanager
def _packed(image: Image, folder: Path) -> Iterator[None]:
    """Swap in a packed copy of the image. Shortening the original's path would leave its tail in Blender's buffer."""
    name, data = image_bytes(image, folder)
    stand_in = bpy.data.images.new(unused_name(), 1, 1)
    try:
        stand_in.filepath_raw = f"//{name}"
        if data:
            stand_in.pack(data=data, data_len=len(data))  # type: ignore[arg-type]  # the stubs ask for a str
        stand_in.source, stand_in.alpha_mode = "FILE", image.alpha_mode
        present(stand_in.colorspace_settings).name = present(image.colorspace_settings).name
        image.user_remap(stand_in)
        with named(bpy.data.images, [(stand_in, image.name)]):
            yield
    finally:
        stand_in.user_remap(image)
        bpy.data.images.remove(stand_in)
