"""Writing the textures that go with a mesh file."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import bpy
from bpy.types import Material, Mesh, Object

from ....base.arrays import Ints
from ....base.errors import file_errors
from ....base.progress import Steps
from ....base.threads import meanwhile
from ....export.baking import Baker
from ....export.formats.gltf.pictures import write_stand_in
from ....export.formats.png import as_indexed_png, as_png
from ....export.ownership import TEXTURE_KEYS, is_signed, pictures_used_beside, signed, texture_names
from ....export.palette import with_palette
from ....export.staging import final_place
from ....export.textures import cell_texture, texture_shape
from ....grid.layout import Bounds
from ....meshing.features.rivers import RIVER
from ....meshing.look.formulas import Constant
from ....settings.export_options import ExportOptions
from ....settings.formats import mesh_traits_for
from ...images.pixels import save_jpeg
from ...materials import slots
from ...materials.type_materials import WATER_SURFACE, dials_of, look_of, stands_for, water_color_of
from ...materials.type_textures import texture_nodes, textures_of
from ...materials.user_slots import followed_slots
from ...scratch import unused_name
from ...storage import stored_map
from ...typed import mesh_of, present
from ..subject import Subject
from .arrays import used_slots
from .plain_materials import scratch_material
from .textured_faces import TexturedFaces

Embedded = dict[str, Future[Path]]  # the pictures of a GLB, by the names of their stand-ins
_OF_THE_LOOK = [key for key in TEXTURE_KEYS if key != "cell_texture"]
_WATERS = {"water_texture": WATER_SURFACE, "river_texture": RIVER}  # what each of these pictures shows


def _keys_beside(path: Path, options: ExportOptions) -> list[str]:
    """Return the textures that may be files of their own. `options` are as the user gave them."""
    traits = present(mesh_traits_for(path))
    keys = ["cell_texture"] if options.cell_texture else []
    is_baked = options.color_texture is not False
    if is_baked and traits.has_loose_textures and not options.engine.is_one_surface:
        return keys + _OF_THE_LOOK
    return [*keys, "color_texture"] if options.color_texture else keys


def texture_list(path: Path, options: ExportOptions) -> list[Path]:
    """Return the places that the textures of a mesh file may take."""
    places = [path.with_name(name) for key in _keys_beside(path, options) for name in texture_names(path, key)]
    return [place for place in places if options.has_textures or not _is_users_picture(place)]


def _is_users_picture(place: Path) -> bool:
    with file_errors("read", place):
        return place.is_file() and not is_signed(place)


def look_of_terrain(subject: Subject) -> tuple[list[dict[str, Constant]], Constant, Constant]:
    """Return the dials of each type's material as the user left them, and the colours of deep water and of rivers."""
    obj = subject.obj
    plan = followed_slots(mesh_of(obj), stored_map.load_slots(mesh_of(obj)))
    materials = dict(enumerate(each.material for each in obj.material_slots))
    tops = [materials.get(slot) for slot in plan.by_type[:, slots.TOP].tolist()]
    dials = [dials_of(own, look_of(kind)) for own, kind in zip(tops, subject.shown.types, strict=True)]
    deep = water_color_of(materials.get(int(plan.by_type[0, slots.WATER])), WATER_SURFACE)
    return dials, deep, water_color_of(materials.get(plan.by_look.get(RIVER.name, slots.GONE)), RIVER)


class Textures:
    """`options` are as they apply to the format. Pictures that a file only embeds are kept in the `scratch` folder."""

    def __init__(self, subject: Subject, options: ExportOptions, output: Path, scratch: Path) -> None:
        self._subject = subject
        self._options = options
        self._scratch = scratch
        name = final_place(output).with_suffix("")
        self._rewritten = {each.suffix.lower() for each in subject.outputs if each.absolute().with_suffix("") == name}
        hex_map = subject.shown
        settings = subject.settings
        # The materials of a single surface are the game's types, so its pictures are only written.
        is_shown = bool(options.color_texture) and not options.engine.is_one_surface
        wanted = {
            "color_texture": options.color_texture,
            "cell_texture": options.cell_texture,
            "water_texture": is_shown and settings.water and not settings.solid and hex_map.is_wet.any(),
            "cliff_texture": is_shown,
            "river_texture": is_shown and hex_map.has_rivers and not settings.solid,
        }
        self._keys = [key for key, is_wanted in wanted.items() if is_wanted]
        self._is_shown = is_shown

    def _keys_for(self, meshes: Sequence[Mesh]) -> list[str]:
        """Return the textures that the meshes need. A chunk may have none of the map's water."""
        shown = [mesh.materials[slot] for mesh in meshes for slot in used_slots(mesh)]
        missing = [key for key, look in _WATERS.items() if not any(stands_for(each, look) for each in shown)]
        return [key for key in self._keys if key not in missing]

    def beside(self, path: Path, meshes: Sequence[Mesh]) -> dict[str, Path]:
        """Return the meshes' textures that are files of their own.

        One gives way to a picture that another format's file reads, and unless it was asked for, to a user's picture.
        """
        subject = self._subject
        places = {}
        users = {each.name for each in texture_files(subject.obj)}
        in_use = pictures_used_beside(final_place(path), self._rewritten)
        for key in (each for each in self._keys_for(meshes) if each in _keys_beside(path, subject.options)):
            name, of_this_format = texture_names(path, key)
            is_users = name in users or _is_users_picture(final_place(path).with_name(name))
            gives_way = name.casefold() in in_use or (is_users and not subject.options.has_textures)
            places[key] = path.with_name(of_this_format if gives_way else name)
        return places

    @cached_property
    def _baker(self) -> Baker:
        settings = replace(self._subject.settings, resolution="full", face_budget=None)
        return Baker(self._subject.shown, settings, *look_of_terrain(self._subject))

    def writing(self, meshes: Sequence[Mesh], box: Bounds, path: Path, ending: ExitStack) -> Steps[Embedded]:
        """Write the textures of the mesh file at `path`, and lay them on its meshes, which are not yet moved.

        Those that a GLB embeds are still being saved on return, and it gets stand-ins. `ending` waits for them.
        """
        pictures = yield from self._painting(self._keys_for(meshes), box)
        beside = self.beside(path, meshes)
        saving = self._saving(pictures, path, beside, ending)
        traits = present(mesh_traits_for(path))
        places = {}
        embedded = {}
        for key, saved in saving.items():
            if traits.is_gltf and key not in beside:
                places[key] = self._scratch / f"{unused_name()}.png"
                write_stand_in(places[key])
                embedded[places[key].stem] = saved
            else:
                places[key] = saved.result()
        shown = [key for key in places if self._is_shown and key in _OF_THE_LOOK]
        materials = {key: _material_of(key, places[key], path) for key in shown}
        for mesh in meshes:
            if not self._keys and not any(each and textures_of(each) for each in mesh.materials):
                continue
            faces = TexturedFaces(mesh, box, has_pictures=bool(self._keys))
            if materials:
                faces.show_look(materials, self._baker, self._subject.shown)
            faces.write_uvs()
        return embedded

    def _painting(self, keys: list[str], box: Bounds) -> Steps[dict[str, Ints]]:
        """Return the picture of each key."""
        if not keys:
            return {}
        subject = self._subject
        shape = texture_shape(subject.shown, box, self._options.texture_size)
        pictures = {}
        if "cell_texture" in keys:
            pictures["cell_texture"] = cell_texture(subject.shown, subject.settings, box, shape)
        if "color_texture" in keys:
            ground, water = yield from self._baker.from_above(box, shape, water="water_texture" in keys)
            pictures["color_texture"] = ground
            if water is not None:
                pictures["water_texture"] = water
        if "cliff_texture" in keys:
            pictures["cliff_texture"] = self._baker.cliffs
        if "river_texture" in keys:
            pictures["river_texture"] = self._baker.river()
        return pictures

    def _saving(
        self, pictures: dict[str, Ints], path: Path, beside: dict[str, Path], ending: ExitStack
    ) -> dict[str, Future[Path]]:
        """Files of their own are exact. The large pictures that a file only embeds are made small."""
        places = {key: beside.get(key) or self._scratch / texture_names(path, key)[0] for key in pictures}

        def save_png(key: str) -> Path:
            is_indexed = key == "water_texture" and key not in beside
            encoded = as_indexed_png(*with_palette(pictures[key])) if is_indexed else as_png(pictures[key])
            places[key].write_bytes(signed(encoded, ".png"))
            return places[key]

        as_jpeg = [key for key in pictures if key == "color_texture" and key not in beside]
        others = [key for key in pictures if key not in as_jpeg]
        running = ending.enter_context(meanwhile(save_png, others))
        saving = dict(zip(others, running, strict=True))
        for key in as_jpeg:  # which takes bpy, and so this thread
            jpeg = places[key].with_suffix(".jpg")
            save_jpeg(pictures[key], jpeg)
            saving[key] = Future()
            saving[key].set_result(jpeg)
        return saving


def _material_of(key: str, picture: Path, mesh_file: Path) -> Material:
    part = "ground" if key == "color_texture" else TEXTURE_KEYS[key]
    image = bpy.data.images.load(str(picture))
    return scratch_material(f"{mesh_file.stem}_{part}", "#ffffff", image, is_water=key in _WATERS)


def texture_files(obj: Object) -> list[Path]:
    """Return the image files that the object's materials read."""
    images = [present(node.image) for node in texture_nodes(slot.material for slot in obj.material_slots)]
    return [Path(bpy.path.abspath(each.filepath, library=each.library)) for each in images if each.filepath]
