"""The settings of the stages that make the cells."""

from dataclasses import dataclass
from operator import attrgetter

from ..base.limits import MAX_EROSION_SIZE, MAX_LENGTH, MAX_PLAYERS, MAX_SEED, MAX_SIDE, MAX_WINDOW, MIN_LENGTH
from .spec import Checked, setting

SIDES = {"north": (0, 1), "south": (0, -1), "west": (-1, 0), "east": (1, 0)}  # the windows next to one
MAX_CONTINENTS = 8
POLE_TO_POLE = (-90.0, 90.0)
USUAL_HEIGHT = 12.0  # where no heightmap suggests another

# fmt: off
# From cold to hot, each row from dry to wet.
BIOME_TABLE = (
    ("tundra", "tundra", "tundra", "snow"),
    ("tundra", "tundra", "forest", "forest"),
    ("steppe", "plains", "forest", "forest"),
    ("desert", "plains", "forest", "swamp"),
    ("desert", "steppe", "plains", "jungle"),
)


@dataclass(frozen=True)
class LayoutSettings(Checked):
    """Which cells there are."""

    fit: str = setting(
        str, "crop", "Fit", "What to do when the picture and the map differ in aspect", "Source",
        choices={"crop": "Crop the picture about its center", "stretch": "Stretch the whole picture over the map"})
    window: tuple[int, int] | None = setting(
        int, None, "Window", "Build the part of an endless world that starts at this column and row", "World",
        parts=("col", "row"), low=-MAX_WINDOW, high=MAX_WINDOW, suggested=(0, 0),
        shows=lambda s: s.preset == "endless" or bool(s.node_group))
    shape: str = setting(
        str, "rectangle", "Shape", "Outline of the map", "Layout",
        choices={"rectangle": "Columns by rows", "hexagon": "Rings around a center cell",
                 "triangle": "Equal sides, each as long as Columns", "parallelogram": "Columns by rows, leaning"})
    columns: int = setting(
        int, 48, "Columns", "Cells from west to east", "Layout", low=1, high=MAX_SIDE, slider_high=256,
        shows=lambda s: s.shape != "hexagon")
    hex_km: float | None = setting(
        float, None, "Hex (km)", "Kilometers from one cell's center to the next, instead of columns or a radius",
        "Real Place", low=0.0001, high=10_000, slider_high=20, suggested=1.0, switch="To Scale")
    rows: int | None = setting(
        int, None, "Rows", "Cells from south to north; left out, it follows the picture's aspect", "Layout",
        low=1, high=MAX_SIDE, slider_high=256, suggested=48, shows_choice=True,
        shows=lambda s: s.shape in ("rectangle", "parallelogram"))
    radius: int = setting(
        int, 24, "Radius", "Rings of cells around the center of a hexagon map", "Layout",
        low=0, high=MAX_SIDE, slider_high=128,
        shows=lambda s: s.shape == "hexagon")
    orientation: str = setting(
        str, "pointy", "Orientation", "What a cell shows to the north", "Orientation",
        choices={"pointy": "A corner; rows are staggered", "flat": "An edge; columns are staggered"})
    offset: str = setting(
        str, "odd", "Offset", "Which rows shift east (pointy), or which columns shift north (flat)", "Orientation",
        choices={"odd": "The odd ones", "even": "The even ones"})


@dataclass(frozen=True)
class SizeSettings(Checked):
    """How large the finished map is, and where it lies."""

    cell_size: float = setting(
        float, 1.0, "Cell Size", "Distance from a cell's center to its corner, or to its edge", "Size",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=10, unit="length",
        shows=lambda s: s.map_width is None)
    measure: str = setting(
        str, "corner", "Measured To", "Where the cell size is measured to", "Size",
        choices={"corner": "From the center to a corner", "edge": "From the center to the middle of an edge"},
        shows=lambda s: s.map_width is None)
    map_width: float | None = setting(
        float, None, "Map Width", "Width of the whole map from west to east, instead of a cell size", "Size",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=1000, unit="length", suggested=100.0, switch="Fixed")
    stretch_x: float = setting(
        float, 1.0, "Stretch X", "Scale of the map from west to east", "Size", low=0.01, high=100, slider_high=4)
    stretch_y: float = setting(
        float, 1.0, "Stretch Y", "Scale of the map from south to north", "Size", low=0.01, high=100, slider_high=4)
    origin: str = setting(
        str, "center", "Origin", "Where the object's origin lies", "Orientation",
        choices={"center": "At the center of the map", "cell": "At cell (0, 0)"},
        shows=lambda s: s.window is None)


@dataclass(frozen=True)
class Seeded(Checked):
    """Each stage that leaves something to chance has the seed."""

    seed: int = setting(
        int, 0, "Seed", "Picks one of the possible worlds, and the chance in erosion, climate and rivers", "World",
        low=0, high=MAX_SEED, slider_high=9999)


@dataclass(frozen=True)
class GraphSettings(Seeded):
    """The node graph that gives a world its heights."""

    preset: str = setting(
        str, "none", "Preset", "A world to make from the seed, instead of a heightmap", "World",
        choices={"none": "No world", "island": "An island, of a kind that the seed picks",
                 "archipelago": "Chains of islands in shallow seas", "continents": "Large lands on drifting plates",
                 "mountains": "High ranges and their valleys", "canyons": "A dry plateau cut by gorges",
                 "endless": "Plains, ranges, mesas and seas without an edge", "ocean": "An empty sea, to sculpt"})
    continents: int | None = setting(
        int, None, "Continents", "About this many large lands; left out, the seed decides", "World",
        low=1, high=MAX_CONTINENTS, suggested=3,
        shows=lambda s: s.preset == "continents" or bool(s.node_group))
    node_group: str = setting(
        str, "", "Node Group", "Name of a Geometry Nodes group with a Height output, to use instead of a preset",
        "World")
    node_input: tuple[str, ...] = setting(
        list, (), "Node Inputs", "Values for the inputs of the preset or node group", "World", unit="inputs")

    @property
    def has_graph(self) -> bool:
        return self.preset != "none" or bool(self.node_group)


@dataclass(frozen=True)
class HeightSettings(Checked):
    """How tall the finished map is."""

    height: float | None = setting(
        float, None, "Height", "Height of white, or of an elevation file's highest point; left out, it suits the land",
        "Source", low=MIN_LENGTH, high=MAX_LENGTH, slider_high=100, unit="length", suggested=USUAL_HEIGHT,
        shows_choice=True,
        shows=lambda s: s.exaggeration is None)


@dataclass(frozen=True)
class GroundSettings(Checked):
    """How a source's values become the cells' heights and the sea."""

    exaggeration: float | None = setting(
        float, None, "True Scale", "Instead of a height: the ground's true proportions, this many times as tall",
        "Source", low=0.001, high=100_000, slider_high=20, suggested=1.0, switch="Exaggerate")
    sampling: str = setting(
        str, "average", "Sampling", "How the pixels under a cell become its height", "Source",
        choices={"average": "Their mean", "highest": "The highest, which keeps peaks",
                 "lowest": "The lowest, which keeps valleys"})
    sea_level: float | None = setting(
        float, None, "Sea Level",
        "As a share of the height; left out, it is 0 m in elevation files, and the coast that a picture shows",
        "Terrain Types", low=0, high=1, unit="factor", suggested=0.2, shows_choice=True)
    land_share: float | None = setting(
        float, None, "Land Share", "Set the sea level so that this share of the cells is land", "World",
        low=0, high=1, unit="factor", suggested=0.5)


@dataclass(frozen=True)
class ErosionSettings(Seeded):
    """How the ground is worn down."""

    erosion: bool = setting(bool, False, "Erosion", "Let water carve valleys and steep ground crumble", "Erosion")
    hydraulic: float = setting(
        float, 0.5, "Hydraulic", "How deep running water cuts", "Erosion", low=0, high=1, unit="factor",
        shows=attrgetter("erosion"))
    thermal: float = setting(
        float, 0.4, "Thermal", "How readily steep ground crumbles", "Erosion", low=0, high=1, unit="factor",
        shows=attrgetter("erosion"))
    erosion_size: int = setting(
        int, 512, "Grid Size", "The most pixels along the longer side of the grid that is eroded", "Erosion",
        low=16, high=MAX_EROSION_SIZE, slider_high=1024, shows=attrgetter("erosion"))


@dataclass(frozen=True)
class WaterSettings(Seeded):
    """Where rivers and lakes form."""

    rivers: bool = setting(bool, False, "Rivers", "Let rivers run to the sea, and hollows fill as lakes", "Rivers")
    river_share: float = setting(
        float, 0.08, "River Share", "About this share of the land's cells carry a river", "Rivers",
        low=0, high=1, slider_high=0.3, unit="factor", shows=attrgetter("rivers"))
    lake_depth: float = setting(
        float, 0.15, "Lake Depth", "Hollows shallower than this many cell sizes silt up instead of holding a lake",
        "Rivers", low=0, high=MAX_LENGTH, slider_high=2, shows=attrgetter("rivers"))


@dataclass(frozen=True)
class FeatureSettings(Checked):
    """What maps say is on a real ground."""

    features: str = setting(
        str, "", "Features", "GeoJSON files of lakes, rivers, roads, woods and towns, from OpenStreetMap or Natural "
        "Earth", "Real Place", unit="path")


@dataclass(frozen=True)
class SettlingSettings(Seeded):
    """Who lives on the map."""

    settlements: int = setting(
        int, 0, "Settlements", "Found this many named settlements on good sites, and join them by roads", "Game",
        low=0, high=50, slider_high=12)


@dataclass(frozen=True)
class RulesetSettings(Checked):
    """The game that the map is for."""

    ruleset: str = setting(
        str, "", "Ruleset", "A JSON or TOML file of a game's types, rules, layers, edges, units and resources", "Game",
        unit="path")


@dataclass(frozen=True)
class StartSettings(Seeded):
    """Who plays on the map."""

    players: int = setting(
        int, 0, "Players", "Place this many starts of equal worth, and resources", "Game",
        low=0, high=MAX_PLAYERS, slider_high=8)
    starts: str = setting(
        str, "auto", "Starts", "Which lands the players start on", "Game",
        choices={"auto": "Together, unless that would leave over half of the land empty",
                 "together": "All on the largest land", "spread": "Over the large lands"},
        shows=lambda s: s.players > 1, if_missing="together")


@dataclass(frozen=True)
class JoinSettings(Checked):
    """How the ground meets itself."""

    wrap: bool = setting(bool, False, "Wrap", "Make a world that joins from east to west, with no seam", "Game")
    symmetry: str = setting(
        str, "none", "Symmetry", "Make the world and every edit symmetric; cells with no counterpart are left out",
        "Game", choices={"none": "No symmetry", "mirror": "East and west are mirrored", "rotate-2": "Two like halves",
                         "rotate-3": "Three like thirds", "rotate-6": "Six like sixths"},
        choice_labels={"rotate-2": "Rotate 2", "rotate-3": "Rotate 3", "rotate-6": "Rotate 6"})


@dataclass(frozen=True)
class DrapeSettings(Checked):
    """A picture that takes the place of the land's colours."""

    drape: str = setting(
        str, "", "Drape", "A color picture of the same ground as the heightmap, to lay over the land", "Terrain Types",
        unit="path")


@dataclass(frozen=True)
class TypeSettings(Seeded):
    """Which terrain type each cell gets."""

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
    tree_line: float | None = setting(
        float, None, "Tree Line", "Where forest gives way to rock, as a share of the way from sea to summit; left out, "
        "it follows real altitude where that is known", "Terrain Types", low=0, high=1, unit="factor", suggested=0.46,
        shows_choice=True)
    snow_line: float | None = setting(
        float, None, "Snow Line", "Where snow starts, as a share of the way from sea to summit; left out, it follows "
        "real altitude where that is known", "Terrain Types", low=0, high=1, unit="factor", suggested=0.6,
        shows_choice=True)
    rock_slope: float | None = setting(
        float, None, "Rock Slope (°)", "Land steeper than this many degrees is rock, at the height that suits it; "
        "left out, it suits the ground", "Terrain Types", low=0, high=90, suggested=38.0, shows_choice=True)
    type_picture: str = setting(
        str, "", "Type Picture", "A picture of the same ground, in which each color stands for the nearest type's, "
        "or a GeoTIFF of land cover", "Terrain Types", unit="path")
    type_color: tuple[str, ...] = setting(
        list, (), "Type Colors", "The colors that the type picture uses for types, where not their own",
        "Terrain Types", unit="named color",
        shows=lambda s: bool(s.type_picture))
# fmt: on
