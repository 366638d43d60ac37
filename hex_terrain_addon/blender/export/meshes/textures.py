"""Writing the textures that go with a mesh file, and laying them on its meshes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ....base.arrays import Floats, Ints, Mask
from ....base.errors import file_errors
from ....base.progress import Steps
from ....base.threads import meanwhile
from ....export.baking import Baker, river_uvs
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
from ... import attributes
from ...images.pixels import save_jpeg
from ...materials import slots
from ...materials.type_materials import WATER_SURFACE, dials_of, look_of, stands_for, water_color_of
from ...materials.type_textures import texture_nodes, textures_of
from ...materials.user_slots import followed_slots
from ...storage import stored_map
from ...typed import mesh_of, present
from ..subject import Subject
from .arrays import corner_vertices, face_values, positions_of, used_slots
from .plain_materials import is_plain_color, scratch_material

_STEEPEST_TOP = 0.5  # a flat face that is steeper shows rock, as in the viewport
_GENTLE, _HAZY = 0.012, 0.25  # facets do not show on ground less steep than this, or this many cell sizes under the sea
_OF_THE_LOOK = [key for key in TEXTURE_KEYS if key != "cell_texture"]
_WATERS = {"water_texture": WATER_SURFACE, "river_texture": RIVER}  # what each of these pictures shows


def _keys_beside(path: Path, options: ExportOptions) -> list[str]:
    """Return the textures that may be files of their own. `options` are as the user gave them."""
    traits, keys = present(mesh_traits_for(path)), ["cell_texture"] if options.cell_texture else []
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
        self._subject, self._options, self._scratch = subject, options, scratch
        name = final_place(output).with_suffix("")
        self._rewritten = {each.suffix.lower() for each in subject.outputs if each.absolute().with_suffix("") == name}
        hex_map, settings = subject.shown, subject.settings
        is_shown = (
            bool(options.color_texture) and not options.engine.is_one_surface
        )  # its materials are the game's types
        wanted = {
            "color_texture": options.color_texture,
            "cell_texture": options.cell_texture,
            "water_texture": is_shown and settings.water and not settings.solid and hex_map.is_wet.any(),
            "cliff_texture": is_shown,
            "river_texture": is_shown and hex_map.has_rivers and not settings.solid,
        }
        self._keys, self._is_shown = [key for key, is_wanted in wanted.items() if is_wanted], is_shown

    def _keys_for(self, meshes: Sequence[Mesh]) -> list[str]:
        """Return the textures that the meshes need. A chunk may have none of the map's water."""
        shown = [mesh.materials[slot] for mesh in meshes for slot in used_slots(mesh)]
        missing = [key for key, look in _WATERS.items() if not any(stands_for(each, look) for each in shown)]
        return [key for key in self._keys if key not in missing]

    def beside(self, path: Path, meshes: Sequence[Mesh]) -> dict[str, Path]:
        """Return the meshes' textures that are files of their own.

        One gives way to a picture that another format's file reads, and unless it was asked for, to a user's picture.
        """
        subject, places = self._subject, {}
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

    def writing(self, meshes: Sequence[Mesh], box: Bounds, path: Path) -> Steps[None]:
        """Write the textures of the mesh file at `path`, and lay them on its meshes, which are not yet moved."""
        subject, pictures, materials = self._subject, dict[str, Ints](), {}
        keys = self._keys_for(meshes)
        shape = texture_shape(subject.shown, box, self._options.texture_size) if keys else (0, 0)
        if "cell_texture" in keys:
            pictures["cell_texture"] = cell_texture(subject.shown, subject.settings, box, shape)
        if "color_texture" in keys:
            ground, water = yield from self._baker.from_above(box, shape, water="water_texture" in keys)
            pictures |= {"color_texture": ground} | ({} if water is None else {"water_texture": water})
        if "cliff_texture" in keys:
            pictures["cliff_texture"] = self._baker.cliffs
        if "river_texture" in keys:
            pictures["river_texture"] = self._baker.river()
        for key, place in self._saved(pictures, path, self.beside(path, meshes)).items():
            if self._is_shown and key in _OF_THE_LOOK:
                name = f"{path.stem}_{'ground' if key == 'color_texture' else TEXTURE_KEYS[key]}"
                materials[key] = scratch_material(
                    name, "#ffffff", bpy.data.images.load(str(place)), is_water=key in _WATERS
                )
        for mesh in meshes:
            if self._keys or any(each and textures_of(each) for each in mesh.materials):
                self._lay(mesh, box, materials)

    def _saved(self, pictures: dict[str, Ints], path: Path, beside: dict[str, Path]) -> dict[str, Path]:
        """Files of their own are exact. The large pictures that a file only embeds are made small."""
        places = {key: beside.get(key) or self._scratch / texture_names(path, key)[0] for key in pictures}
        as_jpeg = [key for key in pictures if key == "color_texture" and key not in beside]
        # Blender lets no Python run while it saves a JPEG, so only the packing is left to the threads.
        indexed = {key: with_palette(pictures[key]) for key in pictures if key == "water_texture" and key not in beside}

        def save(key: str) -> None:
            encoded = as_indexed_png(*indexed[key]) if key in indexed else as_png(pictures[key])
            places[key].write_bytes(signed(encoded, ".png"))

        with meanwhile(save, [key for key in pictures if key not in as_jpeg]) as saving:
            for key in as_jpeg:
                places[key] = places[key].with_suffix(".jpg")
                save_jpeg(pictures[key], places[key])
            for each in saving:
                each.result()
        return places

    def _lay(self, mesh: Mesh, box: Bounds, materials: dict[str, Material]) -> None:
        """Faces with a user's material keep it, and their UVs."""
        slot, part, sizes = (
            face_values(mesh, attributes.SLOT),
            face_values(mesh, attributes.PART),
            attributes.face_sizes(mesh),
        )
        own, vertices = list(mesh.materials) or [None], corner_vertices(mesh)
        positions = positions_of(mesh)[vertices]

        def faces_whose_material(is_so: list[bool]) -> Mask:
            return np.array(is_so).take(slot, mode="clip")

        is_plain = faces_whose_material([bool(self._keys) and (not each or is_plain_color(each)) for each in own])
        is_water = faces_whose_material([stands_for(each, WATER_SURFACE) for each in own]) & bool(self._keys)
        repeats = faces_whose_material([bool(each and textures_of(each)) for each in own])
        uvs = (positions[:, :2] - np.array((box.west, box.south), np.float32)) / np.array(
            (box.width, box.depth), np.float32
        )
        uvs[repeats.repeat(sizes)] = positions[repeats.repeat(sizes), :2]
        is_laid = is_plain | is_water | repeats
        if materials:
            steepness = _steepness(mesh)
            is_top = is_plain & (part == slots.TOP)
            is_steep = is_top & (steepness > _STEEPEST_TOP) & face_values(mesh, attributes.SHARP).astype(bool)
            faces = {
                "color_texture": is_top & ~is_steep,
                "water_texture": is_water,
                "cliff_texture": is_steep | (is_plain & (part == slots.WALL)),
                "river_texture": faces_whose_material([stands_for(each, RIVER) for each in own])
                & (part == slots.RIVER),
            }
            corner = np.flatnonzero(faces["cliff_texture"].repeat(sizes))
            kind = face_values(mesh, attributes.TYPE).repeat(sizes)[corner]
            uvs[corner] = self._baker.cliff_uvs(positions[corner], kind)
            if "river_texture" in materials and (coast := attributes.COAST.read(mesh)) is not None:
                corner = np.flatnonzero(faces["river_texture"].repeat(sizes))
                across, gone = coast[vertices[corner]].T
                uvs[corner] = river_uvs(
                    across, gone, _least_by_vertex(steepness.repeat(sizes)[corner], vertices[corner])
                )
                is_laid |= faces["river_texture"]
            for key, material in materials.items():
                slot[faces[key]] = slots.append_slot(mesh, material)
            attributes.SLOT.write(mesh, slot)
            _narrow_borders(mesh)
            depth = self._subject.shown.sea_level - np.maximum.reduceat(positions[:, 2], np.cumsum(sizes) - sizes)
            is_deep = (depth > _HAZY * self._subject.shown.layout.cell_size) & ("water_texture" in materials)
            _shade_smooth(
                mesh, faces["river_texture"] | (is_top & is_deep) | (faces["color_texture"] & (steepness < _GENTLE))
            )
        # An OBJ gets the active layer, and a material reads the one that renders.
        for name in [each.name for each in mesh.uv_layers if each.active or each.active_render] or [attributes.UV.name]:
            layer = replace(attributes.UV, name=name)
            earlier = layer.read(mesh)
            layer.write(mesh, uvs if earlier is None else np.where(is_laid.repeat(sizes)[:, None], uvs, earlier))


def _least_by_vertex(values: Floats, vertices: Ints) -> Floats:
    """Return for each corner the least of the values at its vertex, so that the corners can share that."""
    least = np.full(vertices.max(initial=0) + 1, np.inf, values.dtype)
    np.minimum.at(least, vertices, values)
    return least[vertices]


def _shade_smooth(mesh: Mesh, faces: Mask) -> None:
    """In an engine, each flat face has vertices of its own. Where its facets do not show, sharing halves a file."""
    if not mesh.has_custom_normals:
        attributes.SHARP.write(mesh, face_values(mesh, attributes.SHARP).astype(bool) & ~faces)


def _narrow_borders(mesh: Mesh) -> None:
    """Cut the soft edge off a settlement's border, since its plain material would show that as solid."""
    sizes, is_border = attributes.face_sizes(mesh), face_values(mesh, attributes.PART) == slots.BORDER
    quads = corner_vertices(mesh)[(is_border & (sizes == 4)).repeat(sizes)].reshape(-1, 4)
    if len(quads) and attributes.COAST.name in mesh.attributes:
        positions = positions_of(mesh)
        positions[quads[:, ::3]] = (positions[quads[:, ::3]] + positions[quads[:, 1:3]]) / 2
        attributes.POSITION.write(mesh, positions)
        mesh.update()


def _steepness(mesh: Mesh) -> Floats:
    normals = np.empty((len(mesh.polygons), 3), np.float32)
    mesh.polygon_normals.foreach_get("vector", normals.ravel())
    return 1 - normals[:, 2]


def texture_files(obj: Object) -> list[Path]:
    """Return the image files that the object's materials read."""
    images = [present(node.image) for node in texture_nodes(slot.material for slot in obj.material_slots)]
    return [Path(bpy.path.abspath(each.filepath, library=each.library)) for each in images if each.filepath]
