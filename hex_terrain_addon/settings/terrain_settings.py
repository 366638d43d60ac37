"""Every setting's name, default, range and help text."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..base.limits import MAX_EROSION_SIZE, MAX_LENGTH, MAX_PIXELS, MAX_SEED, MAX_SIDE, MAX_TRIANGLES, MAX_WINDOW
from .spec import LOW_AND_HIGH, Checked, Spec, setting, specs_of

PRESET_SHARES = {"full": 1.0, "half": 1 / 2, "quarter": 1 / 4, "eighth": 1 / 8, "sixteenth": 1 / 16}
SIDES = {"north": (0, 1), "south": (0, -1), "west": (-1, 0), "east": (1, 0)}  # the windows next to one
MIN_LENGTH = 0.001
USUAL_HEIGHT = 12.0  # where no heightmap suggests another
_BETWEEN_PATHS = " | "
BYTE_ORDERS = {"little": "Low byte first, as on Windows", "big": "High byte first, which Unity calls Mac"}


# fmt: off
# From cold to hot, each row from dry to wet.
BIOME_TABLE = (
    ("tundra", "snow",   "snow",   "snow"),
    ("tundra", "tundra", "forest", "forest"),
    ("steppe", "plains", "forest", "forest"),
    ("steppe", "plains", "forest", "swamp"),
    ("desert", "steppe", "jungle", "jungle"),
)


@dataclass(frozen=True)
class Settings(Checked):
    """What a terrain is made from."""

    heightmap: str = setting(
        str, "", "Heightmap", "A picture or an elevation file, or several georeferenced tiles; without one the grid is "
        "flat", "Source", unit="path")
    image: str = setting(
        str, "", "Image", "Name of an image in the open .blend, to use instead of a file", "Source")
    height: float | None = setting(
        float, None, "Height", "Height of white, or of an elevation file's highest point; left out, it suits the land",
        "Source", low=MIN_LENGTH, high=MAX_LENGTH, slider_high=100, unit="length", suggested=USUAL_HEIGHT,
        shows_choice=True)
    exaggeration: float | None = setting(
        float, None, "True Scale", "Instead of a height: the ground's true proportions, this many times as tall",
        "Source", low=0.001, high=100_000, slider_high=20, suggested=1.0, switch="Exaggerate")
    range: tuple[float, float] | None = setting(
        float, None, "Range", "Values, in the file's own units, that become height 0 and full height", "Source",
        parts=LOW_AND_HIGH, low=-1e9, high=1e9, suggested=(0.0, 255.0))
    voids: str = setting(
        str, "auto", "Voids", "What becomes of pixels that are transparent or hold no data", "Source",
        choices={"auto": "Fill holes and wild pixels; outside the data, make sea at a coast and leave out the rest",
                 "fill": "Fill them smoothly from the ground around", "omit": "Leave out the cells that lie on them",
                 "sea": "Make them sea"})
    sampling: str = setting(
        str, "average", "Sampling", "How the pixels under a cell become its height", "Source",
        choices={"average": "Their mean", "highest": "The highest, which keeps peaks",
                 "lowest": "The lowest, which keeps valleys"})
    fit: str = setting(
        str, "crop", "Fit", "What to do when the picture and the map differ in aspect", "Source",
        choices={"crop": "Crop the picture about its centre", "stretch": "Stretch the whole picture over the map"})

    preset: str = setting(
        str, "none", "Preset", "A world to make from the seed, instead of a heightmap", "World",
        choices={"none": "No world", "island": "One island with a mountainous heart",
                 "archipelago": "Many islands in shallow seas", "continents": "Large lands from pole to pole",
                 "mountains": "High ranges and their valleys", "canyons": "A dry plateau cut by gorges",
                 "endless": "Plains, ranges, mesas and seas without an edge"})
    node_group: str = setting(
        str, "", "Node Group", "Name of a Geometry Nodes group with a Height output, to use instead of a preset",
        "World")
    seed: int = setting(
        int, 0, "Seed", "Picks one of the possible worlds, and the chance in erosion, climate and rivers", "World",
        low=0, high=MAX_SEED, slider_high=9999)
    node_input: tuple[str, ...] = setting(
        list, (), "Node Inputs", "Values for the inputs of the preset or node group", "World", unit="inputs")
    land_share: float | None = setting(
        float, None, "Land Share", "Set the sea level so that this share of the cells is land", "World",
        low=0, high=1, unit="factor", suggested=0.5)
    window: tuple[int, int] | None = setting(
        int, None, "Window", "Build the part of an endless world that starts at this column and row", "World",
        parts=("col", "row"), low=-MAX_WINDOW, high=MAX_WINDOW, suggested=(0, 0))

    erosion: bool = setting(bool, False, "Erosion", "Let water carve valleys and steep ground crumble", "Erosion")
    hydraulic: float = setting(
        float, 0.5, "Hydraulic", "How deep running water cuts", "Erosion", low=0, high=1, unit="factor")
    thermal: float = setting(
        float, 0.4, "Thermal", "How readily steep ground crumbles", "Erosion", low=0, high=1, unit="factor")
    erosion_size: int = setting(
        int, 512, "Grid Size", "The most pixels along the longer side of the grid that is eroded", "Erosion",
        low=16, high=MAX_EROSION_SIZE, slider_high=1024)

    rivers: bool = setting(bool, False, "Rivers", "Let rivers run to the sea, and hollows fill as lakes", "Rivers")
    river_share: float = setting(
        float, 0.08, "River Share", "About this share of the land's cells carry a river", "Rivers",
        low=0, high=1, slider_high=0.3, unit="factor")
    lake_depth: float = setting(
        float, 0.15, "Lake Depth", "Hollows shallower than this many cell sizes silt up instead of holding a lake",
        "Rivers", low=0, high=MAX_LENGTH, slider_high=2)

    biomes: bool = setting(bool, False, "Biomes", "Choose the land's types by its climate", "Climate")
    latitude: tuple[float, float] = setting(
        float, (15.0, 62.0), "Latitude (°)", "Of the map's south and north edges", "Climate",
        parts=("south", "north"), low=-90, high=90)
    warmth: float = setting(
        float, 0.0, "Warmth", "Added to the temperature, which runs from 0 to 1", "Climate",
        low=-1, high=1, unit="factor")
    rainfall: float = setting(
        float, 0.0, "Rainfall", "Added to the moisture, which runs from 0 to 1", "Climate",
        low=-1, high=1, unit="factor")
    wind: float = setting(
        float, 270.0, "Wind From (°)", "The compass bearing that the wind comes from; 270 is west", "Climate",
        low=0, high=360)
    biome_table: tuple[str, ...] = setting(
        list, sum(BIOME_TABLE, ()), "Biome Table", "Five rows from cold to hot, each of four biomes from dry to wet",
        "Climate", unit="biomes")

    encoding: str = setting(
        str, "auto", "Encoding", "How a pixel holds its height", "Reading",
        choices={"auto": "As its value, unless its colours are plainly those of an elevation tile",
                 "plain": "As its value", "metres": "As its value, which is metres even in a picture or RAW",
                 "terrain-rgb": "In its colour, as in Mapbox tiles", "terrarium": "In its colour, as in Mapzen tiles"},
        choice_labels={"plain": "Plain Value", "terrain-rgb": "Terrain-RGB"})
    grey: str = setting(
        str, "auto", "Grey From", "What counts as the height in a colour picture", "Reading",
        choices={"auto": "The land that a coloured map shows", "brightness": "Brightness",
                 "red": "The red channel", "green": "The green channel", "blue": "The blue channel"})
    pixel_size: float | None = setting(
        float, None, "Pixel Size (m)", "Metres of ground across a square pixel; left out, it is what the file says",
        "Reading", low=1e-6, high=1e7, slider_high=1000, suggested=30.0)
    raw_size: tuple[int, int] | None = setting(
        int, None, "RAW Size", "RAW: width and height in pixels; left out, they are worked out from the data",
        "Reading", parts=("width", "height"), low=1, high=MAX_PIXELS, slider_high=8193, suggested=(1025, 1025))
    raw_depth: str = setting(
        str, "auto", "RAW Depth", "RAW: the kind of number in each pixel", "Reading",
        choices={"auto": "Worked out from the name and the data", "8": "Unsigned 8-bit", "16": "Unsigned 16-bit",
                 "16-signed": "Signed 16-bit, in metres", "32": "32-bit float"},
        choice_labels={"8": "8-bit", "16": "16-bit", "16-signed": "16-bit Signed", "32": "32-bit Float"})
    byte_order: str = setting(
        str, "auto", "Byte Order", "RAW: the order of the bytes in each pixel", "Reading",
        choices={"auto": "Worked out from the data", **BYTE_ORDERS})
    first_row: str = setting(
        str, "auto", "First Row", "RAW: the edge of the map that the file starts with", "Reading",
        choices={"auto": "South for a .raw of one of Unity's sizes, or else north",
                 "north": "As in a picture", "south": "As in Unity"})
    raw_header: int = setting(
        int, 0, "Header Bytes", "RAW: bytes to skip before the first pixel", "Reading",
        low=0, high=1_000_000_000, slider_high=1024)

    sea_color: tuple[str, ...] = setting(
        list, (), "Sea Colours", "Pixels near any of these colours become sea, and all others land", "Prepare",
        unit="color")
    sea_tolerance: float = setting(
        float, 0.1, "Tolerance", "How far from a sea colour a pixel may be; black to white is 0.5", "Prepare",
        low=0, high=1, slider_high=0.5, unit="factor")
    invert: bool = setting(bool, False, "Invert", "Make low ground high and high ground low", "Prepare")
    smooth_stairs: bool = setting(
        bool, False, "Smooth Stairs", "Turn the steps of 8-bit heights into slopes, moving none by more than a step",
        "Prepare")
    blur: float = setting(
        float, 0.0, "Blur", "Standard deviation of a Gaussian blur, in pixels", "Prepare",
        low=0, high=1000, slider_high=20)
    levels: tuple[float, float] | None = setting(
        float, None, "Levels", "The shades, from 0 to 1, that become black and white", "Prepare",
        parts=LOW_AND_HIGH, low=0, high=1, unit="factor", suggested=(0.0, 1.0))
    curve: tuple[float, ...] | None = setting(
        float, None, "Curve", "What the shades 0, 0.25, 0.5, 0.75 and 1 become; a smooth curve joins them", "Prepare",
        parts=("black", "dark", "middle", "light", "white"), low=0, high=1, unit="factor",
        suggested=(0.0, 0.25, 0.5, 0.75, 1.0))
    crop: tuple[int, ...] | None = setting(
        int, None, "Crop", "Pixels to cut from each side, before any flip or turn", "Prepare",
        parts=("left", "top", "right", "bottom"), low=0, high=MAX_PIXELS, slider_high=4096, suggested=(0, 0, 0, 0),
        switch="Cut")
    flip: str = setting(
        str, "none", "Flip", "Mirror the picture, before any turn", "Prepare",
        choices={"none": "Leave it", "horizontal": "Swap west and east", "vertical": "Swap north and south"})
    turn: str = setting(
        str, "0", "Turn (°)", "Turn the picture clockwise", "Prepare",
        choices={"0": "Leave it", "90": "North goes to the east", "180": "North goes to the south",
                 "270": "North goes to the west"})
    pad: bool = setting(
        bool, False, "Pad to Square", "Add the lowest height on both sides until the ground is square", "Prepare")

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
    tree_line: float | None = setting(
        float, None, "Tree Line", "Where forest gives way to rock, as a share of the way from sea to summit; left out, "
        "it follows real altitude where that is known", "Terrain Types", low=0, high=1, unit="factor", suggested=0.46,
        shows_choice=True)
    snow_line: float | None = setting(
        float, None, "Snow Line", "Where snow starts, as a share of the way from sea to summit; left out, it follows "
        "real altitude where that is known", "Terrain Types", low=0, high=1, unit="factor", suggested=0.6,
        shows_choice=True)
    rock_slope: float | None = setting(
        float, None, "Rock Slope (°)", "Land steeper than this many degrees is rock; left out, it suits the ground",
        "Terrain Types", low=0, high=90, suggested=38.0, shows_choice=True)
    type_picture: str = setting(
        str, "", "Type Picture", "A picture of the same ground, in which each colour stands for the nearest type's",
        "Terrain Types", unit="path")
    type_color: tuple[str, ...] = setting(
        list, (), "Type Colours", "The colours that the type picture uses for types, where not their own",
        "Terrain Types", unit="named color")

    style: str = setting(
        str, "smooth", "Style", "How cells become geometry", "Style",
        choices={"smooth": "One displaced surface", "columns": "A flat-topped column for each cell",
                 "terraced": "Flat tops joined by slopes, steps and cliffs"})
    detail: int = setting(
        int, 4, "Detail", "Smooth: a cell has 6 times this number squared triangles at Full", "Style",
        low=1, high=64, slider_high=16)
    height_step: float = setting(
        float, 0.0, "Height Step", "Columns and Terraced: round heights to multiples of this, unless it is 0", "Style",
        low=0, high=MAX_LENGTH, slider_high=5, unit="length")
    bevel: float = setting(
        float, 0.0, "Bevel", "Columns: width of the chamfer around each top", "Style",
        low=0, high=MAX_LENGTH, slider_high=0.5, unit="length")
    joins: str = setting(
        str, "steps", "Joins", "Terraced: what lies between tops that are too near in height for a cliff", "Style",
        choices={"steps": "Steps, or a slope where the tops are nearly level", "slopes": "Always a slope"})
    cliff_height: float = setting(
        float, 0.9, "Cliff Height", "Terraced: tops further apart than this many cell sizes meet in a cliff", "Style",
        low=0, high=MAX_LENGTH, slider_high=5)
    irregularity: float = setting(
        float, 0.0, "Irregularity", "Terraced: how far the corners of the cells stray", "Style",
        low=0, high=1, unit="factor")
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

    scenery: bool = setting(bool, False, "Scenery", "Scatter each terrain type's trees, rocks and houses", "Scenery")
    scenery_density: float = setting(
        float, 1.0, "Density", "Multiplies every type's own density", "Scenery", low=0, high=10, slider_high=3)
    scenery_seed: int = setting(
        int, 0, "Scenery Seed", "Picks where scenery stands, and each tile's variant and turn", "Scenery",
        low=0, high=MAX_SEED, slider_high=9999)
    tile_kit: str = setting(
        str, "", "Tile Kit", "Name of a collection of hex models, named after the types whose tiles they replace",
        "Scenery")
    turn_tiles: bool = setting(bool, True, "Turn Tiles", "Turn the kit's tiles by random multiples of 60°", "Scenery")

    resolution: str = setting(
        str, "full", "Resolution", "Share of Full's triangles to keep", "Resolution",
        choices={name: f"{share * 100:g}% of the triangles" for name, share in PRESET_SHARES.items()})
    face_budget: int | None = setting(
        int, None, "Face Budget", "Keep at most this many triangles, instead of a preset", "Resolution",
        low=1, high=MAX_TRIANGLES, slider_high=1_000_000, suggested=50_000, switch="Limit")

    @property
    def is_thinned(self) -> bool:
        return self.resolution != "full" or self.face_budget is not None

    @property
    def has_graph(self) -> bool:
        return self.preset != "none" or bool(self.node_group)
# fmt: on


SPECS = specs_of(Settings)
LAYER = Spec(
    str, "", "Layer", "Of a Tiled map: the tile layer to read; left out, each cell is its lowest visible tile", ""
)


def split_paths(text: str) -> list[str]:
    """The heightmap setting holds one file's path, or those of several tiles."""
    return text.split(_BETWEEN_PATHS) if text else []


def joined_paths(paths: Iterable[str]) -> str:
    return _BETWEEN_PATHS.join(paths)


def names_in(*groups: str) -> tuple[str, ...]:
    return tuple(name for name, spec in SPECS.items() if spec.group in groups)


# Those that only shape the mesh, and so also apply to a saved map.
MESH_SETTINGS = names_in("Style", "Scenery", "Resolution")
CELL_SETTINGS = tuple(name for name in SPECS if name not in MESH_SETTINGS)
PATH_SETTINGS = ("heightmap", "type_picture")
SOURCE_SETTINGS = ("heightmap", "image", "preset", "node_group")
# Those that the stored copy of a heightmap cannot answer for, so that its file is read again.
FILE_SETTINGS = ("heightmap", "image", *(name for name in names_in("Reading") if name != "pixel_size"))
