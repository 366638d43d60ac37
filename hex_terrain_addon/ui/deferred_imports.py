"""What the registered classes use that needs numpy. They import it from `deferred`."""

# ruff: noqa: F401
import numpy as np

from ..blender import instancing, links, sources, storage, stored_sources, studio
from ..blender.api import TerrainMap
from ..blender.editing import Editor, edit, edit_rules, edit_types, move_ashore
from ..blender.exports.heightmaps import exporting_heightmap
from ..blender.exports.outputs import check_map_is_replaceable, exporting, terrain_heightmap
from ..blender.floods import flood_of
from ..blender.graphs import blocks, inputs
from ..blender.graphs.drafting import group_of, is_as_made
from ..blender.graphs.fingerprint import fingerprint
from ..blender.graphs.inputs import fits_one_map, given_inputs, open_inputs, own_inputs, sockets_named
from ..blender.instancing import modifiers_of, put_helpers_away
from ..blender.links import collection_named
from ..blender.live import lies_on_its_cells, live_map
from ..blender.rebuilding import Rebuild, graph_of, reads_alike, was_edited
from ..blender.saved_maps import read_saved
from ..blender.sources import resolved, resolved_each
from ..blender.stored_sources import load_choices, notes_of
from ..blender.terrain import create_terrain, creating, located, source_files, terrain_from_saved, types_of
from ..engines.face_limits import over_limit
from ..formats.heightmap import heightmap_of
from ..formats.staging import staged, writing
from ..formats.types_json import read_types, write_types
from ..grid.shapes import count_cells
from ..heights.colors import commonest_blue, commonest_color
from ..heights.field import HeightField
from ..heights.framing import Framing
from ..heights.prepare import colors_of, prepare, sea_mask
from ..heights.thumbnail import Thumbnails
from ..reading import report
from ..reading.report import describe_facts, facts_of
from ..tactics import fog
from ..tactics.board import describe_report
from ..world import brushes, height_graph, type_list
from ..world.generate import count_rows, estimate_triangles, needs_ground
from ..world.strokes import Stroke
from ..world.type_list import Types
from ..world.type_picture import color_entry, palette_of
from ..world.windows import neighbour_of
from . import probe
from .overlays import outlines, playtest
from .overlays.pen import centres
from .tools import gestures
from .tools.gestures import Drag
from .tools.hover import draw_hover
from .tools.pointer import Pixel, activate_terrain_under, cell_under, is_workable
