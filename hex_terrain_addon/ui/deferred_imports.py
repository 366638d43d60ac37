"""What the registered classes use that needs numpy. They import it from `deferred`."""

# ruff: noqa: F401
import numpy as np

from ..blender.api import TerrainMap
from ..blender.export.heightmaps import exporting_heightmap
from ..blender.export.outputs import check_map_is_replaceable, exporting, terrain_heightmap
from ..blender.images import sources
from ..blender.images.sources import resolved, resolved_each
from ..blender.instances import modifiers
from ..blender.instances.modifiers import modifiers_of, put_helpers_away
from ..blender.nodes.graphs import blocks, inputs
from ..blender.nodes.graphs.fingerprint import fingerprint
from ..blender.nodes.graphs.formulas import group_of, is_as_made
from ..blender.nodes.graphs.inputs import fits_one_map, given_inputs, open_inputs, own_inputs, sockets_named
from ..blender.object import studio
from ..blender.object.editor import Editor, edit, edit_rules, edit_types, move_ashore
from ..blender.object.floods import flood_of
from ..blender.object.live import lies_on_its_cells, live_map
from ..blender.object.rebuild import Rebuild, graph_of, reads_alike, was_edited
from ..blender.object.saved_maps import read_saved
from ..blender.object.terrain import create_terrain, creating, located, source_files, terrain_from_saved, types_of
from ..blender.storage import links, stored_map, stored_sources
from ..blender.storage.links import collection_named
from ..blender.storage.stored_sources import load_choices, notes_of
from ..export.formats.heightmap import heightmap_of
from ..export.formats.map_json.types import read_types, write_types
from ..export.staging import staged, writing
from ..export.targets.face_limits import over_limit
from ..generate import height_graph
from ..generate.pipeline import count_rows, estimate_triangles, needs_ground
from ..generate.type_picture import color_entry, palette_of
from ..generate.windows import neighbour_of
from ..grid.shapes import count_cells
from ..heightmaps.colors import commonest_blue, commonest_color
from ..heightmaps.field import HeightField
from ..heightmaps.framing import Framing
from ..heightmaps.preparation import colors_of, prepare, sea_mask
from ..heightmaps.read import report
from ..heightmaps.read.report import describe_facts, facts_of
from ..heightmaps.thumbnail import Thumbnails
from ..map import brushes, type_list
from ..map.strokes import Stroke
from ..map.type_list import Types
from ..tactics import fog
from ..tactics.board import describe_report
from . import probe
from .overlays import outlines, playtest
from .overlays.pen import centres
from .tools import gestures
from .tools.gestures import Drag
from .tools.hover import draw_hover
from .tools.pointer import Pixel, activate_terrain_under, cell_under, is_workable
