"""Each target's world, and how a mesh file must lie to arrive in it. docs/engines/ has the sources."""

from dataclasses import dataclass

from ..base.tables import Table

_EAST = (1, 0, 0)
_NORTH = (0, 1, 0)
_SOUTH = (0, -1, 0)
_UP = (0, 0, 1)
_MILLION = 1_000_000
UNITY_SIDES = tuple(2**power + 1 for power in range(5, 13))


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    help: str
    axes: tuple[tuple[int, int, int], ...]  # the engine's X, Y and Z, as directions in Blender
    units_per_metre: float = 1.0
    turns_files: bool = False  # its importers negate the X of a Y-up file, which would turn the map by half a circle
    reads_obj_unconverted: bool = False  # it takes an OBJ's numbers as they are, with Z up and in its own units
    reads_obj_colors_as_srgb: bool = False  # Blender writes and reads them as linear
    joins_obj_meshes: bool = False  # it imports an OBJ as one mesh
    reads_gltf_instances: bool = False  # its importer has EXT_mesh_gpu_instancing
    reads_steps: bool = False  # its engine code takes the steps' costs from map JSON
    face_limit: int | None = None  # of one mesh; more load, but badly
    collision_suffix: str = "_Collision"
    lod_group_properties: tuple[tuple[str, str], ...] = ()  # that mark the parent of a mesh's LODs
    takes_one_mesh_a_level: bool = False  # of a LOD group, so that the water needs a group of its own
    sea_height: float | None = None  # where the game expects its sea
    # Its map is one surface of triangles in the game's own types, with the water as part of it and nothing on it.
    is_one_surface: bool = False
    terrain_sides: tuple[int, ...] = ()  # if it imports only square heightmaps, their sizes
    terrain_settings: str | None = None  # refers to the function that says what to type in as one is imported
    starts_raw_south: bool = False
    needs_raw_sidecar: bool = False  # it reads a .raw's size from a .json of the same name
    tile_map: str | None = None  # refers to the function that numbers the cells as its own tile maps do

    @property
    def label(self) -> str:
        return self.name.title()

    @property
    def up_axis(self) -> int:
        return self.axes.index(_UP)


TARGETS = Table(
    Target(
        "blender",
        "Blender, and any program that follows each format's convention",
        (_EAST, _NORTH, _UP),
        reads_gltf_instances=True,
    ),
    Target(
        "unity",
        "Y up and Z north; a heightmap is square, 2^n + 1 pixels wide, and a RAW starts in the south",
        (_EAST, _UP, _NORTH),
        turns_files=True,
        face_limit=_MILLION,
        reads_gltf_instances=True,
        reads_steps=True,
        terrain_sides=UNITY_SIDES,
        terrain_settings=".export.targets.landscapes:unity_terrain",
        starts_raw_south=True,
        tile_map=".export.targets.tile_maps:unity_grid",
    ),
    Target(
        "godot",
        "Y up and Z south",
        (_EAST, _UP, _SOUTH),
        reads_obj_colors_as_srgb=True,
        joins_obj_meshes=True,
        face_limit=_MILLION,
        collision_suffix="-colonly",
        tile_map=".export.targets.tile_maps:godot_tile_set",
    ),
    Target(
        "unreal",
        "Z up and Y south, in centimeters",
        (_EAST, _SOUTH, _UP),
        units_per_metre=100.0,
        reads_obj_unconverted=True,
        face_limit=_MILLION,
        lod_group_properties=(("fbx_type", "LodGroup"),),
        takes_one_mesh_a_level=True,
        terrain_settings=".export.targets.landscapes:unreal_landscape",
        terrain_sides=(127, 253, 505, 1009, 2017, 4033, 8129),
        needs_raw_sidecar=True,
    ),
    Target(
        "warband",
        "One surface of triangles in the terrain types of Mount & Blade Warband",
        (_EAST, _NORTH, _UP),
        turns_files=True,
        face_limit=100_000,
        sea_height=0.0,
        is_one_surface=True,
    ),
)
DEFAULT_TARGET = next(iter(TARGETS))

# Warband's terrain types, and their numbers in map.txt.
WARBAND_TYPES = {
    "water": 0,
    "mountain": 1,
    "steppe": 2,
    "plain": 3,
    "snow": 4,
    "desert": 5,
    "bridge": 7,
    "river": 8,
    "mountain_forest": 9,
    "steppe_forest": 10,
    "forest": 11,
    "snow_forest": 12,
    "desert_forest": 13,
}
