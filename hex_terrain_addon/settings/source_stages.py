"""The settings of the stages that read and prepare a heightmap."""

from dataclasses import dataclass

from ..base.limits import MAX_PIXELS
from .spec import LOW_AND_HIGH, Checked, setting

BYTE_ORDERS = {"little": "Low byte first, as on Windows", "big": "High byte first, which Unity calls Mac"}


# fmt: off
@dataclass(frozen=True)
class ReadingSettings(Checked):
    """Which heightmap to read, and how."""

    heightmap: str = setting(
        str, "", "Heightmap", "A picture or an elevation file, or several georeferenced tiles; without one the grid is "
        "flat", "Source", unit="path")
    image: str = setting(
        str, "", "Image", "Name of an image in the open .blend, to use instead of a file", "Source")
    object: str = setting(
        str, "", "Object", "Name of an object in the open .blend, whose shape from above gives the heights", "Source")
    encoding: str = setting(
        str, "auto", "Encoding", "How a pixel holds its height", "Reading",
        choices={"auto": "As its value, unless its colors are plainly those of an elevation tile",
                 "plain": "As its value", "metres": "As its value, which is meters even in a picture or RAW",
                 "terrain-rgb": "In its color, as in Mapbox tiles", "terrarium": "In its color, as in Mapzen tiles"},
        choice_labels={"plain": "Plain Value", "metres": "Meters", "terrain-rgb": "Terrain-RGB"},
        if_missing="plain")
    grey: str = setting(
        str, "auto", "Gray From", "What counts as the height in a color picture", "Reading",
        choices={"auto": "The land that a colored map shows", "brightness": "Brightness",
                 "red": "The red channel", "green": "The green channel", "blue": "The blue channel"},
        shows=lambda s: s.encoding in ("auto", "plain", "metres"))
    raw_size: tuple[int, int] | None = setting(
        int, None, "RAW Size", "RAW: width and height in pixels; left out, they are worked out from the data",
        "Reading", parts=("width", "height"), low=1, high=MAX_PIXELS, slider_high=8193, suggested=(1025, 1025))
    raw_depth: str = setting(
        str, "auto", "RAW Depth", "RAW: the kind of number in each pixel", "Reading",
        choices={"auto": "Worked out from the name and the data", "8": "Unsigned 8-bit", "16": "Unsigned 16-bit",
                 "16-signed": "Signed 16-bit, in meters", "32": "32-bit float"},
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


@dataclass(frozen=True)
class PreparationSettings(Checked):
    """What is done to a heightmap before any cell is laid on it."""

    range: tuple[float, float] | None = setting(
        float, None, "Range", "Values, in the file's own units, that become height 0 and full height", "Source",
        parts=LOW_AND_HIGH, low=-1e9, high=1e9, suggested=(0.0, 255.0))
    voids: str = setting(
        str, "auto", "Voids", "What becomes of pixels that are transparent or hold no data", "Source",
        choices={"auto": "Fill holes and wild pixels; outside the data, make sea at a coast and leave out the rest",
                 "fill": "Fill them smoothly from the ground around", "omit": "Leave out the cells that lie on them",
                 "sea": "Make them sea"},
        if_missing="fill")
    pixel_size: float | None = setting(
        float, None, "Pixel Size (m)", "Meters of ground across a square pixel; left out, it is what the file says",
        "Reading", low=1e-6, high=1e7, slider_high=1000, suggested=30.0)
    sea_color: tuple[str, ...] = setting(
        list, (), "Sea Colors", "Pixels near any of these colors become sea, and all others land", "Prepare",
        unit="color")
    sea_tolerance: float = setting(
        float, 0.1, "Tolerance", "How far from a sea color a pixel may be; black to white is 0.5", "Prepare",
        low=0, high=1, slider_high=0.5, unit="factor",
        shows=lambda s: bool(s.sea_color))
    coast_marks: tuple[str, ...] = setting(
        list, (), "Coast Marks", "Pixels that are sea or land, counted from the picture's top left, such as "
        "sea=120,45 land=30,80; the coast moves to agree", "Prepare", unit="marks")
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
    bounds: tuple[float, ...] | None = setting(
        float, None, "Bounds (°)", "The part of a georeferenced heightmap to use, in degrees", "Real Place",
        parts=("west", "south", "east", "north"), low=-360, high=360, suggested=(-180.0, -90.0, 180.0, 90.0),
        switch="Part")
    flip: str = setting(
        str, "none", "Flip", "Mirror the picture, before any turn", "Prepare",
        choices={"none": "Leave it", "horizontal": "Swap west and east", "vertical": "Swap north and south"})
    turn: str = setting(
        str, "0", "Turn (°)", "Turn the picture clockwise", "Prepare",
        choices={"0": "Leave it", "90": "North goes to the east", "180": "North goes to the south",
                 "270": "North goes to the west"})
    pad: bool = setting(
        bool, False, "Pad to Square", "Add the lowest height on both sides until the ground is square", "Prepare")
# fmt: on
