"""Working out the record of a terrain from release 0.7 or earlier, which kept none."""

import json
import zlib
from dataclasses import replace

from bpy.types import Mesh

from ...generate.changes.record import Record
from ...generate.placing import grows_with_its_cells
from ...map.edits import Edits, LayeredMap
from ...map.markers import starts_among
from ...tactics.settling import settled
from . import stored_map
from .terrain_mark import MAP


def earlier_record(mesh: Mesh) -> Record:
    header = stored_map.load_header(mesh)
    settings = header.settings
    fixed_height = None
    if header.full_height and not grows_with_its_cells(settings, has_heightmap=settings.has_heightmap):
        fixed_height = header.full_height / header.layout.mean_size
    return Record(release="", has_biomes=settings.biomes, fixed_height=None if header.from_file else fixed_height)


def earlier_placed(mesh: Mesh, layers: LayeredMap) -> Edits:
    """Release 0.7 knew its settlements by founding them again, and its starts and resources by a checksum."""
    settings = stored_map.load_header(mesh).settings
    edits = layers.edits
    placed = settled(
        LayeredMap.unedited(layers.generated), settings.settlements, settings.seed, settings.symmetry
    ).edits
    checksum = json.loads(mesh[MAP]["header"]).get("game", {}).get("placed")
    starts = starts_among(edits.markers)
    if checksum and checksum == zlib.crc32(edits["resource"].astype("<i2").tobytes() + repr(starts).encode()):
        return replace(placed, markers=(*placed.markers, *starts)).replaced(resource=edits["resource"])
    return placed
