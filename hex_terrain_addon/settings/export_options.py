"""Every export option's name, default, range and help text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from ..base.limits import MAX_LENGTH, MAX_PIXELS, MAX_SIDE, MAX_TEXTURE_SIZE, MAX_TRIANGLES
from ..base.tables import Descriptions
from .source_stages import BYTE_ORDERS
from .spec import Checked, setting, specs_of
from .targets import DEFAULT_TARGET, TARGETS, Target
from .terrain_settings import SPECS

Value = TypeVar("Value")

USUAL_HEX_WIDTH = 10.0
_PRESETS = SPECS["resolution"].choices


# fmt: off
@dataclass(frozen=True)
class ExportOptions(Checked):
    """How a terrain is written to a mesh file, a map, a picture or a heightmap."""

    target: str = setting(
        str, DEFAULT_TARGET, "Target", "The program whose axes, units and names the files follow", "Target",
        choices=Descriptions(TARGETS))

    faces: str = setting(
        str, "triangles", "Faces", "Kind of faces in an OBJ or FBX", "Export",
        choices={"triangles": "Triangles only", "polygons": "Hexagons and quads stay whole"})
    write_uvs: bool = setting(bool, True, "UVs", "Write texture coordinates", "Export")
    write_normals: bool = setting(bool, True, "Normals", "Write normals; FBX always has them", "Export")
    write_scenery: bool | None = setting(
        bool, None, "Scenery", "Write scattered scenery; left out, glTF and FBX have it, and OBJ, which cannot "
        "instance it, does not", "Export", suggested=False)
    hex_width: float | None = setting(
        float, None, "Hex Width (mm)", "Paper and prints: millimeters across a hex's flats; left out, 10, or in a "
        "print what the bed or the map's width gives", "Export", low=0.01, high=10_000, slider_high=100,
        suggested=USUAL_HEX_WIDTH, switch="Given")
    bed: float | None = setting(
        float, None, "Bed (mm)", "Prints: fit a square bed of this side; with a hex width, split the map into "
        "pieces that do", "Export", low=10, high=10_000, slider_high=400, suggested=220.0, switch="Fit")
    warband_type: tuple[str, ...] = setting(
        list, (), "Mapping", "The Warband type of a terrain type, or of the cells that rivers run through", "Export",
        unit="pairs")

    lods: tuple[str, ...] = setting(
        list, (), "LODs", "Presets to write as levels of detail, instead of the terrain's own", "Chunks and LODs",
        choices=_PRESETS)
    collision: str = setting(
        str, "none", "Collision", "Add a mesh of the bare ground at this preset", "Chunks and LODs",
        choices={"none": "No collision mesh", **_PRESETS})
    chunk_size: int | None = setting(
        int, None, "Chunk Size", "Split the map into chunks of this many columns and rows", "Chunks and LODs",
        low=1, high=MAX_SIDE, slider_high=128, suggested=32, switch="Split")
    chunk_vertices: int | None = setting(
        int, None, "Chunk Vertices", "Split the map until no mesh has more vertices than this in an engine",
        "Chunks and LODs", low=100, high=3 * MAX_TRIANGLES, slider_high=200_000, suggested=65_535, switch="Limit")
    one_file: bool = setting(
        bool, False, "One File", "Put all chunks in one file, for which all must be in memory", "Chunks and LODs")

    color_texture: bool | None = setting(
        bool, None, "Color Texture", "Bake the look into textures, instead of a plain material for each type; left "
        "out, it is on except for Warband or UVs by tile", "Textures", suggested=True)
    cell_texture: bool = setting(
        bool, False, "Cell Texture", "Write a texture whose colors are the cells' indices", "Textures")
    texture_size: int | None = setting(
        int, None, "Texture Size", "Pixels along the longer side; left out, it follows the number of cells", "Textures",
        low=16, high=MAX_TEXTURE_SIZE, slider_high=4096, suggested=2048)

    fit_file: str = setting(
        str, "", "Game's Map", "An OBJ or a Warband map.txt, in the target's own axes, onto which the export is put",
        "Fitting", unit="path")
    fit_object: str = setting(str, "", "Object", "Name of an object onto whose bounds the export is put", "Fitting")
    fit_bounds: tuple[float, ...] | None = setting(
        float, None, "Bounds", "Bounds to put the export onto, in Blender's axes and units", "Fitting",
        parts=("west", "south", "east", "north"), low=-MAX_LENGTH, high=MAX_LENGTH,
        suggested=(-100.0, -100.0, 100.0, 100.0), switch="Given")
    fit_turn: float = setting(
        float, 0.0, "Turn (°)", "Turn the export clockwise", "Fitting", low=-360, high=360)
    fit_stretch: bool = setting(
        bool, False, "Stretch", "Fill the bounds both ways, instead of keeping the hexes' shape", "Fitting")
    sea_height: float | None = setting(
        float, None, "Sea Height", "Height of the sea in the export; left out, it is 0 in bounds or for Warband",
        "Fitting", low=-MAX_LENGTH, high=MAX_LENGTH, unit="length", suggested=0.0)

    hex_pixels: int | None = setting(
        int, None, "Hex Width (px)", "PNG: pixels across a hex's flats; left out, 64, or fewer on a large map",
        "Flat Map", low=2, high=1024, slider_high=200, suggested=64)
    paper: str = setting(
        str, "a4", "Paper", "The size of a PDF's pages", "Flat Map",
        choices={"a4": "210 by 297 mm", "a3": "297 by 420 mm", "letter": "8.5 by 11 inches"})
    hex_numbers: bool | None = setting(
        bool, None, "Hex Numbers", "Number the cells from 0101 at the top left; left out, only a PDF does", "Flat Map",
        suggested=False)
    reveal: bool = setting(bool, False, "Reveal", "Show what fog and secret markers hide from the players", "Flat Map")
    legend: bool = setting(bool, True, "Legend", "Explain the colors and marks under the map", "Flat Map")

    render_size: tuple[int, int] = setting(
        int, (1280, 800), "Size", "Of a rendered .png, in pixels", "Render",
        parts=("width", "height"), low=16, high=8192)
    samples: int = setting(int, 32, "Samples", "For each pixel of a rendered .png", "Render", low=1, high=4096)

    write_width: int | None = setting(
        int, None, "Width", "Resample the heightmap to this many square pixels from west to east", "Heightmap Export",
        low=2, high=MAX_PIXELS, slider_high=4097, suggested=1025)
    write_byte_order: str = setting(
        str, "little", "Byte Order", "RAW: the order of the bytes in each pixel written", "Heightmap Export",
        choices=BYTE_ORDERS)

    @property
    def engine(self) -> Target:
        return TARGETS[self.target]

    @property
    def is_chunked(self) -> bool:
        return bool(self.chunk_size or self.chunk_vertices)

    @property
    def has_textures(self) -> bool:
        return bool(self.color_texture or self.cell_texture)

    def bakes_unasked(self, *, has_own_uvs: bool) -> bool:
        """Return whether the look is baked when `color_texture` is left out. It would take the place of own UVs."""
        return self.write_uvs and not has_own_uvs and not self.engine.is_one_surface
# fmt: on


EXPORT_SPECS = specs_of(ExportOptions)


def options_in(*groups: str) -> tuple[str, ...]:
    return tuple(name for name, spec in EXPORT_SPECS.items() if spec.group in groups)


def split_values(values: Mapping[str, Value]) -> tuple[dict[str, Value], ExportOptions]:
    """Return the values that are for Settings, and the export options that the others make."""
    options = ExportOptions().changed({name: value for name, value in values.items() if name in EXPORT_SPECS})
    return {name: value for name, value in values.items() if name not in EXPORT_SPECS}, options
