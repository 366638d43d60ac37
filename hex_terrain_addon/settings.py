"""Every setting's name, default, range and help text."""

from dataclasses import dataclass

from .limits import MAX_LENGTH, MAX_SIDE, MAX_TRIANGLES
from .setting_specs import Checked, setting, specs_of

PRESET_SHARES = {"full": 1.0, "half": 1 / 2, "quarter": 1 / 4, "eighth": 1 / 8, "sixteenth": 1 / 16}
MIN_LENGTH = 0.001


# fmt: off
@dataclass(frozen=True)
class Settings(Checked):
    """What a terrain is made from."""

    heightmap: str = setting(
        str, "", "Heightmap", "PNG, JPEG, TIFF or EXR file; without one the grid is flat", "Source", unit="path")
    image: str = setting(
        str, "", "Image", "Name of an image in the open .blend, to use instead of a file", "Source")
    height: float = setting(
        float, 12.0, "Height", "Height of white, or of an elevation file's highest point", "Source",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=100, unit="length")
    range: tuple[float, float] | None = setting(
        tuple, None, "Range", "Values, in the file's own units, that become height 0 and full height", "Source",
        low=-1e9, high=1e9, suggested=(0.0, 255.0))
    sampling: str = setting(
        str, "average", "Sampling", "How the pixels under a cell become its height", "Source",
        choices={"average": "Their mean", "highest": "The highest, which keeps peaks",
                 "lowest": "The lowest, which keeps valleys"})
    fit: str = setting(
        str, "crop", "Fit", "What to do when the picture and the map differ in aspect", "Source",
        choices={"crop": "Crop the picture about its centre", "stretch": "Stretch the whole picture over the map"})

    shape: str = setting(
        str, "rectangle", "Shape", "Outline of the map", "Layout",
        choices={"rectangle": "Columns by rows", "hexagon": "Rings around a centre cell",
                 "triangle": "Equal sides, each as long as Columns", "parallelogram": "Columns by rows, leaning"})
    columns: int = setting(
        int, 48, "Columns", "Cells from west to east", "Layout", low=1, high=MAX_SIDE, slider_high=256)
    rows: int | None = setting(
        int, None, "Rows", "Cells from south to north; left out, it follows the picture's aspect", "Layout",
        low=1, high=MAX_SIDE, slider_high=256, suggested=48)
    radius: int = setting(
        int, 24, "Radius", "Rings of cells around the centre of a hexagon map", "Layout",
        low=0, high=MAX_SIDE, slider_high=128)

    cell_size: float = setting(
        float, 1.0, "Cell Size", "Distance from a cell's centre to its corner, or to its edge", "Size",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=10, unit="length")
    measure: str = setting(
        str, "corner", "Measured To", "Where the cell size is measured to", "Size",
        choices={"corner": "From the centre to a corner", "edge": "From the centre to the middle of an edge"})
    map_width: float | None = setting(
        float, None, "Map Width", "Width of the whole map from west to east, instead of a cell size", "Size",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=1000, unit="length", suggested=100.0, switch="Fixed")
    stretch_x: float = setting(
        float, 1.0, "Stretch X", "Scale of the map from west to east", "Size", low=0.01, high=100, slider_high=4)
    stretch_y: float = setting(
        float, 1.0, "Stretch Y", "Scale of the map from south to north", "Size", low=0.01, high=100, slider_high=4)

    orientation: str = setting(
        str, "pointy", "Orientation", "What a cell shows to the north", "Orientation",
        choices={"pointy": "A corner; rows are staggered", "flat": "An edge; columns are staggered"})
    offset: str = setting(
        str, "odd", "Offset", "Which rows shift east (pointy), or which columns shift north (flat)", "Orientation",
        choices={"odd": "The odd ones", "even": "The even ones"})
    origin: str = setting(
        str, "center", "Origin", "Where the object's origin lies", "Orientation",
        choices={"center": "At the centre of the map", "cell": "At cell (0, 0)"})

    sea_level: float | None = setting(
        float, None, "Sea Level",
        "As a share of the height; left out, it is 0 m in elevation files and a fifth of the way up a picture",
        "Terrain Types", low=0, high=1, unit="factor", suggested=0.2)
    tree_line: float = setting(
        float, 0.46, "Tree Line", "Where forest gives way to rock, as a share of the way from sea to summit",
        "Terrain Types", low=0, high=1, unit="factor")
    snow_line: float = setting(
        float, 0.6, "Snow Line", "Where snow starts, as a share of the way from sea to summit",
        "Terrain Types", low=0, high=1, unit="factor")
    rock_slope: float = setting(
        float, 38.0, "Rock Slope (°)", "Land steeper than this many degrees is rock", "Terrain Types", low=0, high=90)

    style: str = setting(
        str, "smooth", "Style", "How cells become geometry", "Style",
        choices={"smooth": "One displaced surface", "columns": "A flat-topped column for each cell"})
    detail: int = setting(
        int, 4, "Detail", "Smooth: a cell has 6 times this number squared triangles at Full", "Style",
        low=1, high=64, slider_high=16)
    height_step: float = setting(
        float, 0.0, "Height Step", "Columns: round heights to multiples of this; 0 leaves them as they are", "Style",
        low=0, high=MAX_LENGTH, slider_high=5, unit="length")
    bevel: float = setting(
        float, 0.0, "Bevel", "Columns: width of the chamfer around each top", "Style",
        low=0, high=MAX_LENGTH, slider_high=0.5, unit="length")
    gap: float = setting(
        float, 0.0, "Gap", "Space between tiles; they shrink and their centres stay", "Style",
        low=0, high=MAX_LENGTH, slider_high=0.5, unit="length")
    outlines: bool = setting(
        bool, True, "Outlines", "Draw the cell borders, in the viewport and in renders", "Style")
    water: bool = setting(
        bool, True, "Water", "Add a water surface at sea level; a solid is filled up to it", "Style")
    solid: bool = setting(
        bool, False, "Solid", "Close the terrain into one watertight body with a flat base", "Style")
    base: float = setting(
        float, 1.0, "Base", "Solid: thickness of the base below height 0", "Style",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=10, unit="length")
    uv: str = setting(
        str, "map", "UVs", "How a texture is laid on the terrain", "Style",
        choices={"map": "Once across the whole map", "tile": "Once on each tile"})

    resolution: str = setting(
        str, "full", "Resolution", "Share of Full's triangles to keep", "Resolution",
        choices={name: f"{share * 100:g}% of the triangles" for name, share in PRESET_SHARES.items()})
    face_budget: int | None = setting(
        int, None, "Face Budget", "Keep at most this many triangles, instead of a preset", "Resolution",
        low=1, high=MAX_TRIANGLES, slider_high=1_000_000, suggested=50_000, switch="Limit")


@dataclass(frozen=True)
class ExportOptions(Checked):
    """How a terrain is written to a mesh file."""

    faces: str = setting(
        str, "triangles", "Faces", "Kind of faces in the file", "Export",
        choices={"triangles": "Triangles only", "polygons": "Hexagons and quads stay whole"})
    write_uvs: bool = setting(bool, True, "UVs", "Write texture coordinates", "Export")
    write_normals: bool = setting(bool, True, "Normals", "Write normals", "Export")
# fmt: on


SPECS = specs_of(Settings)
EXPORT_SPECS = specs_of(ExportOptions)
# Those that only shape the mesh, and so also apply to a saved map.
MESH_SETTINGS = tuple(name for name, spec in SPECS.items() if spec.group in ("Style", "Resolution"))
