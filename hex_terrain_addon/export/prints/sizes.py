"""How large a print is, and the pieces that it is split into."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError
from ...base.limits import MAX_CHUNKS
from ...grid.coordinates import axial_to_offset
from ...grid.layout import APOTHEM
from ...map.hex_map import HexMap
from ...meshing.lod.chunks import Chunk, chunks_of
from ...settings.export_options import USUAL_HEX_WIDTH, ExportOptions
from ...settings.terrain_settings import Settings
from .plates import SMALLEST_JOINED, tab_depth

_BED_MARGIN = 2.0


@dataclass(frozen=True, eq=False)
class Plan:
    scale: Floats  # (3,): the millimetres in one of the terrain's units, along each axis
    hex_width: float
    pieces: list[Chunk]  # in the order that they are laid in; there are none if the map stays whole

    @classmethod
    def of(cls, hex_map: HexMap, settings: Settings, options: ExportOptions, own_scale: Floats) -> "Plan":
        layout = hex_map.layout
        box = hex_map.bounds
        stretch = layout.stretch_x * own_scale[0] if layout.pointy else layout.stretch_y * own_scale[1]
        flats = 2 * APOTHEM * layout.cell_size * stretch
        if not (own_scale > 0).all():
            raise TerrainError("The terrain is scaled to nothing, so it has no size to print at.")
        size = np.array((box.width, box.depth)) * own_scale[:2]
        if options.hex_width:
            factor = options.hex_width / flats
        elif options.bed and not options.chunk_size:
            factor = (options.bed - 2 * _BED_MARGIN) / size.max()
        else:
            factor = 1.0 if settings.map_width else USUAL_HEX_WIDTH / flats
        scale = own_scale * factor
        hex_width = flats * factor
        pieces = list(chunks_of(hex_map, options.chunk_size)) if options.chunk_size else []
        if options.bed and not pieces and size.max() * factor > options.bed:
            pieces = _for_the_bed(hex_map, scale, hex_width, options.bed)
        if len(pieces) > MAX_CHUNKS:
            raise TerrainError(f"{len(pieces):,} chunks are over the limit of {MAX_CHUNKS:,}; make them larger.")
        if len(pieces) > 1 and hex_width < SMALLEST_JOINED:
            raise TerrainError(
                f"Pieces need hexes of {SMALLEST_JOINED:g} mm or more for their joints; raise --hex-width."
            )
        return cls(scale, hex_width, pieces)


def _for_the_bed(hex_map: HexMap, scale: Floats, hex_width: float, bed: float) -> list[Chunk]:
    """Return the fewest blocks of columns and rows that fit, as even as may be, row by row from the north-west."""
    layout = hex_map.layout
    cells = hex_map.cells
    room = bed - 2 * _BED_MARGIN - tab_depth(hex_width)
    one = layout.bounds(np.zeros(1, np.int32), np.zeros(1, np.int32))
    tile = np.array((one.width, one.depth)) * scale[:2]
    if tile.max() > room:
        most = int(hex_width * (bed - 2 * _BED_MARGIN) / (tile.max() + tab_depth(hex_width)))
        raise TerrainError(f"A hex of {hex_width:g} mm does not fit on the bed; lower --hex-width to {most}.")
    along, across = (0, 1) if layout.pointy else (1, 0)  # a straight line of cells, and from line to line
    most_cells = np.ones(2, int)
    if (in_line := int(room / tile[along] - 0.5)) >= 1:  # every other line is half a cell further on
        most_cells[along], most_cells[across] = in_line, int((room / tile[across] - 0.25) / 0.75)
    col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
    column = _evenly(col - col.min(), most_cells[0])
    line = _evenly(row.max() - row, most_cells[1])
    block = line * (column.max() + 1) + column
    order = np.argsort(block, kind="stable")
    blocks = np.split(order, np.flatnonzero(np.diff(block[order])) + 1)
    digits = len(str(len(blocks)))
    return [Chunk(f"_{number:0{digits}}", own, col[own], row[own]) for number, own in enumerate(blocks, 1)]


def _evenly(places: Ints, most: int) -> Ints:
    count = int(places.max()) + 1
    return places.astype(np.int64) * -(-count // most) // count
