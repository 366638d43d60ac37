"""The formats that a terrain is written in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.tables import Table
from .export_options import options_in
from .targets import DEFAULT_TARGET

TILED_ENDINGS = (".tmx", ".tmj")
MAP_ENDINGS = (".json", *TILED_ENDINGS)  # those that a map is read from


@dataclass(frozen=True)
class MeshTraits:
    """What a mesh format can hold, and what its exporter needs."""

    bytes_a_triangle: int = 0  # of the exporter's memory
    add_on: tuple[str, str] | None = None  # the exporter's operator and its name, if it is not part of Blender itself
    has_polygons: bool = False
    has_instances: bool = True
    has_mtl: bool = False  # its materials are in an MTL file, with their pictures beside that
    has_loose_textures: bool = False  # it embeds no pictures
    is_gltf: bool = False  # its exporter needs a window, and we add its instances
    is_fbx: bool = False  # we add its instances, and take the folders out of it
    is_printed: bool = False  # it holds a solid, in millimetres; its writer takes the bodies and the path
    has_colors: bool = False  # a print has a body for each filament
    is_game_file: bool = False  # the game reads it with no importer, and its writer takes the one mesh as it lies
    overrules: Mapping[str, object] = field(default_factory=dict)  # the export options that it has no use for


@dataclass(frozen=True)
class Format:
    """`writer` refers to a function of the `Subject` and the path.

    A mesh format's function takes the path and the export options instead, and writes the scene that is open.
    """

    name: str  # how its files' names end
    label: str
    help: str
    writer: str
    options: tuple[str, ...] = ()  # the export options that its dialog shows
    mesh: MeshTraits | None = None
    only_for: str | None = None  # the one target that reads it
    companions: str | None = None  # refers to a function that lists the pictures that go beside a path
    names_companion: bool = False  # its text holds the name of a file that is named after it
    shows_object: bool = False  # it needs the terrain's own mesh
    has_surface: bool = False  # it records the heights of a mesh that is written with it
    in_dialog: bool = True

    @property
    def holds_mesh(self) -> bool:
        return self.mesh is not None or "lods" in self.options


_MESHES = ".blender.export.exporters"
_OTHERS = ".blender.export.writers"
_GODOT = ".blender.export.godot.scene"
_FLAT = ".blender.export.flat_maps"
_TEXTURES = ".blender.export.meshes.textures:texture_list"
_PLACING = ("target", *options_in("Fitting"))
_FOR_ENGINES = ("target", "write_uvs", "write_scenery", *options_in("Chunks and LODs", "Textures", "Fitting"))
_ON_FLAT_MAPS = ("hex_numbers", "reveal", "legend")
_ONE_MESH = {"lods": (), "collision": "none", "color_texture": False, "cell_texture": False, "write_scenery": False}
_PRINTS = ".export.prints.files"
_FOR_PRINTS = ("hex_width", "bed", "chunk_size")
_PRINTED = MeshTraits(170, is_printed=True, overrules=_ONE_MESH | {"target": DEFAULT_TARGET, "one_file": False})
_GLTF = MeshTraits(360, add_on=("gltf", "glTF 2.0"), is_gltf=True)
HEIGHTMAP_FORMATS = {
    ".png": ("PNG", "16-bit gray"),
    ".exr": ("EXR", "Floats, which keep an elevation file's meters"),
    ".raw": ("RAW", "16-bit, as Unity imports it"),
    ".r8": ("R8", "8-bit RAW"),
    ".r16": ("R16", "16-bit RAW"),
    ".r32": ("R32", "RAW floats from 0 to 1"),
}

# fmt: off
FORMATS = Table(
    Format(".obj", "OBJ", "The mesh, with its materials and textures beside it", f"{_MESHES}:export_obj",
           ("faces", "write_normals", *_FOR_ENGINES), companions=_TEXTURES, names_companion=True,
           mesh=MeshTraits(250, has_polygons=True, has_instances=False, has_mtl=True, has_loose_textures=True)),
    Format(".json", "Map JSON", "The cells, for a game to load or to export again", f"{_OTHERS}:write_map_json",
           _PLACING, has_surface=True),
    Format(".blend", "Blend", "A file that holds only this terrain", f"{_OTHERS}:write_blend_file", shows_object=True),
    Format(".glb", "GLB", "glTF in one file, with scenery as instances", f"{_MESHES}:export_glb",
           ("write_normals", *_FOR_ENGINES), companions=_TEXTURES, mesh=_GLTF),
    Format(".gltf", "glTF", "glTF as text, with its data and textures beside it", f"{_MESHES}:export_gltf",
           ("write_normals", *_FOR_ENGINES), companions=_TEXTURES, mesh=replace(_GLTF, has_loose_textures=True)),
    Format(".fbx", "FBX", "The mesh, with scenery as instances and LODs as Unity and Unreal group them",
           f"{_MESHES}:export_fbx", ("faces", *_FOR_ENGINES), companions=_TEXTURES,
           mesh=MeshTraits(520, add_on=("fbx", "FBX"), has_polygons=True, is_fbx=True)),
    Format(".stl", "STL", "A solid to print, in millimeters", f"{_PRINTS}:write_stl", _FOR_PRINTS, mesh=_PRINTED),
    Format(".3mf", "3MF", "A print with a body for each of a few filaments", f"{_PRINTS}:write_3mf", _FOR_PRINTS,
           mesh=replace(_PRINTED, bytes_a_triangle=400, has_colors=True)),
    Format(".tmx", "Tiled", "A hexagonal map, with a picture of its tiles", f"{_OTHERS}:write_tiled_map",
           companions=f"{_OTHERS}:tiled_pictures", names_companion=True),
    Format(".txt", "Warband Map", "The map.txt of Mount & Blade Warband", f"{_MESHES}:export_warband_map", _PLACING,
           mesh=MeshTraits(is_game_file=True, overrules=_ONE_MESH | {"chunk_size": None, "chunk_vertices": None}),
           only_for="warband"),
    Format(".tscn", "Godot Scene", "A scene that is ready to play on, with its scripts", f"{_GODOT}:write_scene",
           ("target", "write_scenery", "lods", "collision", "chunk_size", *options_in("Fitting")), only_for="godot",
           names_companion=True),
    Format(".godot", "Godot Demo", "A small game on the map, as a whole project", f"{_GODOT}:write_demo",
           ("lods", "collision", "chunk_size"), only_for="godot", in_dialog=False),
    Format(".cs", "C# Reader", "One file that reads any map JSON for Unity", f"{_OTHERS}:write_csharp", ("target",),
           only_for="unity"),
    Format(".geojson", "GeoJSON", "A polygon for each cell of a real place, with its data",
           f"{_OTHERS}:write_cell_polygons"),
    Format(".svg", "Flat Map (SVG)", "The map from above, to print", f"{_FLAT}:write_svg_map",
           ("hex_width", *_ON_FLAT_MAPS)),
    Format(".pdf", "Flat Map (PDF)", "The map at true size, over as many pages as it takes", f"{_FLAT}:write_pdf_map",
           ("hex_width", "paper", *_ON_FLAT_MAPS)),
    Format(".map.png", "Flat Map (PNG)", "The map from above, as a picture", f"{_FLAT}:write_png_map",
           ("hex_pixels", *_ON_FLAT_MAPS)),
    Format(".png", "Render", "A picture of the terrain", f"{_OTHERS}:write_render", shows_object=True, in_dialog=False),
    *(Format(ending.replace(".png", ".height.png"), *texts, f"{_OTHERS}:write_ground_heights", in_dialog=False)
      for ending, texts in HEIGHTMAP_FORMATS.items()),
)
# fmt: on


def format_for(path: Path) -> Format | None:
    """Return the format with the longest ending that the name has, since a .height.png is no render."""
    endings = [each for each in FORMATS if path.suffix and path.name.lower().endswith(each)]
    return FORMATS[max(endings, key=len)] if endings else None


def mesh_traits_for(path: Path) -> MeshTraits | None:
    found = format_for(path)
    return found.mesh if found else None
