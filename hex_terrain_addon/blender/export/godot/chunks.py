"""The ground of a Godot scene: its chunks, their levels of detail and their collision."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ....base.arrays import Floats, Ints
from ....base.colors import shades_of
from ....base.threads import in_threads
from ....export.formats.godot import shaders
from ....export.formats.godot.ground import Finish, LevelSurfaces, Surfaces, drop_level_roads, fans
from ....export.formats.godot.meshes import Patch, array_mesh, box_of
from ....export.formats.godot.text import SceneText
from ....export.surface_probe import SurfaceProbe
from ....meshing.features.rivers import RIVER
from ....meshing.lod.chunks import Chunk, chunks_of
from ....meshing.lod.levels import ChunkMesher, Level
from ....meshing.mesh_data import Faces, Part, concatenated
from ....settings.mesh_stages import PRESET_SHARES, MeshSettings
from ...instances.decoration import Dressing, room_for_tiles
from ...materials import slots
from ..meshes.rebuilder import slots_of
from ..subject import Subject
from .files import ResourceFolder
from .materials import Materials

_CHUNK = 32
_LARGE_CHUNK = 64
_MANY_CHUNKS = 64
_FIRST_SWITCH = 140  # in cell sizes; each further LOD starts at twice the distance
_WALKED_ON = (Part.SURFACE, Part.FLAT, Part.WATER, Part.ROAD, Part.RIVER)
_BARE = Finish(shaders.PLAIN)


class _Written(NamedTuple):
    label: str
    materials: list[list[tuple[str, str]]]  # of each level's surfaces


class Chunks:
    """`fog_level` is the height in the scene to which the shader flattens what is unseen."""

    def __init__(
        self, subject: Subject, dressing: Dressing, placement: Floats, materials: Materials, fog_level: float
    ) -> None:
        self._options = subject.options
        self._settings = replace(subject.settings.for_mesh, face_budget=None)
        self._placement = placement
        self._materials = materials
        self._fog_level = fog_level
        self._map = replace(subject.saved.hex_map, frame=subject.saved.hex_map.extent)
        self._undersides = dressing.tiles.bottom if dressing.tiles else None
        self._whole = ChunkMesher(self._map, self._settings)
        self._drawn = (
            ChunkMesher(dressing.library.kit.bare(self._map), self._settings) if dressing.library else self._whole
        )

        # Threads may not touch Blender's data, so the materials are read first.
        self._slots, own = slots_of(subject.obj, self._map)
        self._of_looks = {name: materials.finish(own[slot]) for name, slot in self._slots.by_look.items()}
        of_ground = [materials.finish(each, is_ground=True) for each in own]
        of_the_rest = [materials.finish(each) for each in own]
        self._finishes = list(dict.fromkeys([*of_ground, *of_the_rest]))
        by_slot = np.array([[self._finishes.index(each) for each in row] for row in (of_ground, of_the_rest)])
        is_the_rest = np.arange(slots.PARTS) > slots.WALL
        self._finish_of_cell = by_slot[is_the_rest.astype(np.intp), self._slots.of_cells(self._map)]

    @property
    def _presets(self) -> tuple[str, ...]:
        if self._undersides is not None:  # a kit's tiles stand on whole columns
            return ("full",)
        shares = [PRESET_SHARES[self._settings.resolution] / each for each in (1, 4, 16)]
        return self._options.lods or tuple(name for name, share in PRESET_SHARES.items() if share in shares)

    @property
    def _collision(self) -> str | None:
        """The preset of the collision's own mesh, or None if it is the finest level."""
        if self._options.collision != "none":
            return self._options.collision
        return None if self._undersides is None else "full"

    def write(self, scene: SceneText, folder: ResourceFolder, probe: SurfaceProbe, cell_size: float) -> None:
        is_large = len(self._map.cells) > _MANY_CHUNKS * _CHUNK**2
        chunks = chunks_of(self._map, self._options.chunk_size or (_LARGE_CHUNK if is_large else _CHUNK))
        write = partial(self._write_chunk, folder, probe)
        written = [write(next(chunks))]  # which fills the caches that the threads share
        written += in_threads(write, chunks)
        ends = [0.0, *(_FIRST_SWITCH * cell_size * 2**n for n in range(len(self._presets) - 1)), 0.0]
        scene.node("Ground", "Node3D", ".", {})
        scene.node("Collision", "StaticBody3D", ".", {})
        for label, materials in written:
            meshes = [folder.refer(f"chunk{label}_lod{number}", "ArrayMesh") for number in range(len(materials))]
            for number, mesh in enumerate(meshes):
                values = {
                    "visibility_range_begin": ends[number],
                    "visibility_range_end": ends[number + 1],
                    "mesh": mesh,
                }
                for surface, material in enumerate(materials[number]):
                    values[f"surface_material_override/{surface}"] = self._materials.material(*material)
                scene.node(f"Chunk{label}_LOD{number}", "MeshInstance3D", "Ground", values)
            solid = folder.refer(f"chunk{label}_collision", "ArrayMesh") if self._collision else meshes[0]
            scene.node(f"Chunk{label}", "CollisionShape3D", "Collision", {"metadata/mesh": solid})

    def _write_chunk(self, folder: ResourceFolder, probe: SurfaceProbe, chunk: Chunk) -> _Written:
        levels: list[Surfaces] = []
        for preset in self._presets:
            settings = replace(self._settings, resolution=preset)
            level = self._drawn.level(chunk.cells, settings, features=True)
            drop_level_roads(level)
            if self._undersides is not None:
                _make_room(level, self._undersides[level.index])
            if not levels:
                _measure(level, probe)
            finishes = partial(self._finishes_of, level.index)
            levels.append(LevelSurfaces(level, settings, self._placement).surfaces(finishes))
        # Distances are measured to the middle of a box, so all levels share one.
        box = box_of([patch for level in levels for surface in level.values() for patch in surface])
        box[:, 1] = min(box[0, 1], self._fog_level), max(box[1, 1], self._fog_level)
        for number, surfaces in enumerate(levels):
            folder.write(f"chunk{chunk.label}_lod{number}", array_mesh(list(surfaces.values()), box))
        if self._collision:
            bare = replace(self._settings, resolution=self._collision, water=False, solid=False)
            folder.write(f"chunk{chunk.label}_collision", array_mesh(self._bare_surfaces(chunk, bare)))
        return _Written(chunk.label, [list(surfaces) for surfaces in levels])

    def _bare_surfaces(self, chunk: Chunk, settings: MeshSettings) -> list[list[Patch]]:
        level = self._whole.level(chunk.cells, settings, features=False)
        surfaces = LevelSurfaces(level, settings, self._placement).surfaces(lambda _: iter([(_BARE, slice(None))]))
        return list(surfaces.values())

    def _finishes_of(self, index: Ints, block: Faces) -> Iterator[tuple[Finish, Ints | slice]]:
        """`index` has the place in the whole map of each of the block's tiles."""
        if block.look:
            usual = (
                Finish(shaders.RIVER)
                if block.look is RIVER
                else Finish(shaders.PLAIN, tuple(shades_of(block.look.color)))
            )
            yield self._of_looks.get(block.look.name, usual), slice(None)
            return
        finish = self._finish_of_cell[index[block.tiles], slots.PART_CODES[block.part]]
        numbers = np.flatnonzero(np.bincount(finish)).tolist()
        for number in numbers:
            yield self._finishes[number], np.flatnonzero(finish == number) if len(numbers) > 1 else slice(None)


def _measure(level: Level, probe: SurfaceProbe) -> None:
    data = level.built.data
    probe.add(data.positions, np.concatenate([fans(each.vertices) for each in data.faces if each.part in _WALKED_ON]))


def _make_room(level: Level, undersides: Floats) -> None:
    blocks = level.built.data.faces
    positions = level.built.data.positions
    corners = concatenated([each.vertices for each in blocks])
    part = concatenated([np.full(each.vertices.size, slots.PART_CODES[each.part]) for each in blocks])
    limit = concatenated([undersides[each.tiles].repeat(each.vertices.shape[1]) for each in blocks])
    positions[:, 2] -= room_for_tiles(positions, corners, part, limit)
