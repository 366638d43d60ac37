"""Shading windows alike where they meet.

Custom normals take Blender ten times as long as the rest of a rebuild, so a rebuild leaves them out.
"""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from bpy.types import Mesh, Object

from ...base.errors import TerrainError
from ...base.memory import check_memory
from ...map.hex_map import HexMap, as_shown
from ...meshing.mesher import mesher_for
from .. import attributes, normals
from ..storage import stored_map
from ..typed import mesh_of, present
from .upload import holds_other_work


def match_seams(terrains: Iterable[Object]) -> None:
    """Give the windows among these terrains the normals of their world along their edges, if there are several."""
    maps = {mesh_of(each): stored_map.load_map(mesh_of(each)) for each in terrains}
    windows = {mesh: hex_map for mesh, hex_map in maps.items() if hex_map.beyond}
    if len(windows) < 2:
        return
    for mesh, hex_map in windows.items():
        if mesh.is_editable and not mesh.is_editmode and mesh.polygons and not mesh.has_custom_normals:
            with suppress(TerrainError):  # with too little memory, a faint line is better than no result
                _match_seams_of(mesh, hex_map)


def _match_seams_of(mesh: Mesh, hex_map: HexMap) -> None:
    header = stored_map.load_header(mesh)
    seams = mesher_for(as_shown(hex_map, header.settings), header.settings.for_mesh).seam_normals()
    if seams is None or holds_other_work(mesh, header.checksums, header.game):
        return
    check_memory(normals.BYTES_A_CORNER * len(mesh.loops), "Rendering needs", "use fewer cells or less detail")
    normals.set_smooth_normals(mesh, seams.at(present(attributes.POSITION.read(mesh)), np.eye(3)))
    normals.mark_as_ours(mesh)
