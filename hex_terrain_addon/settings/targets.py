"""Each target's world, and how a mesh file must lie to arrive in it. docs/engines/ has the sources."""

from dataclasses import dataclass

_EAST, _NORTH, _SOUTH, _UP = (1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1)
_MILLION = 1_000_000


@dataclass(frozen=True, eq=False)
class Target:
    label: str
    help: str
    axes: tuple[tuple[int, int, int], ...]  # the engine's X, Y and Z, as directions in Blender
    units_per_metre: float = 1.0
    # Its importers negate the X of a Y-up file, which would turn the map by half a circle.
    turns_files: bool = False
    # Its importer takes an OBJ's numbers as they are, with Z up and in its own units.
    reads_obj_unconverted: bool = False
    reads_obj_colors_as_srgb: bool = False  # Blender writes and reads them as linear
    face_limit: int | None = None  # of one mesh; more load, but badly
    collision_suffix: str = "_Collision"
    sea_height: float | None = None  # where the game expects its sea

    @property
    def up_axis(self) -> int:
        return self.axes.index(_UP)


# fmt: off
TARGETS = {
    "blender": Target(
        "Blender", "Blender, and any program that follows each format's convention",
        (_EAST, _NORTH, _UP)),
    "unity": Target(
        "Unity", "Y up and Z north; a heightmap is square, 2^n + 1 pixels wide, and a RAW starts in the south",
        (_EAST, _UP, _NORTH), turns_files=True, face_limit=_MILLION),
    "godot": Target(
        "Godot", "Y up and Z south",
        (_EAST, _UP, _SOUTH), reads_obj_colors_as_srgb=True, face_limit=_MILLION,
        collision_suffix="-colonly"),
    "unreal": Target(
        "Unreal", "Z up and Y south, in centimetres",
        (_EAST, _SOUTH, _UP), units_per_metre=100.0, reads_obj_unconverted=True, face_limit=_MILLION),
    "warband": Target(
        "Warband", "One surface of triangles in the terrain types of Mount & Blade Warband",
        (_EAST, _NORTH, _UP), turns_files=True, face_limit=100_000, sea_height=0.0),
}
# fmt: on

# The game's terrain types, and their numbers in map.txt.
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
