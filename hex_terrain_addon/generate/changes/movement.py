"""How the ground moves under the cells when it is laid out again."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.errors import TerrainError
from ...earth.georeference import Georeference
from ...grid.layout import APOTHEM
from ...heightmaps.field import Reading
from ...heightmaps.framing import Framing
from ...heightmaps.pixel_size import PixelSize
from ...map.hex_map import HexMap
from ...settings.terrain_settings import Settings
from ..height_graph import MAP_EDGE, MAP_POSITION, middle_and_half_side
from ..real.pictures import check_lies_on, fitted_mapping
from ..site import site_of
from ..sources import Sources, site_under


class Coverage(NamedTuple):
    """The part of the world that a georeferenced heightmap shows."""

    shape: tuple[int, int]
    pixel: PixelSize | None
    box: tuple[float, float, float, float]  # west, south, east and north
    place: Georeference | None

    @classmethod
    def of(cls, shape: tuple[int, ...], pixel: PixelSize | None, reading: Reading) -> "Coverage | None":
        return (
            None if reading.box is None else cls((shape[0], shape[1]), pixel, reading.box, reading.georeference(shape))
        )

    @classmethod
    def of_source(cls, sources: Sources) -> "Coverage | None":
        field = sources.heightmap
        return None if field is None else cls.of(field.values.shape, field.pixel, field.reading)

    def overlaps(self, other: "Coverage") -> bool:
        return all(self.box[n] < other.box[n + 2] and other.box[n] < self.box[n + 2] for n in (0, 1))

    def to_world(self, settings: Settings, sources: Sources) -> Floats:
        west, south, east, north = self.box
        from_pixels = ((east - west) / self.shape[1], 0, west), (0, (north - south) / self.shape[0], south), (0, 0, 1)
        return np.array(from_pixels) @ _to_ground(
            settings, sources, Framing(self.shape, self.pixel, settings, self.place)
        )


def movement(old: Settings, new: Settings, sources: Sources, covered: Coverage | None) -> Floats | None:
    """Return the (3, 3) matrix that takes the ground from one layout to the other, or None if cells keep their places.

    Positions are in cell sizes from cell (0, 0). `covered` is what the old heightmap showed.
    """
    has_ground = sources.heightmap is not None or sources.graph is not None or sources.type_picture is not None
    is_blank_and_symmetric = not has_ground and new.symmetry == old.symmetry != "none"
    # These are the same cells in either orientation, but a mirror's axis does not turn with them.
    if not has_ground and {old.shape, new.shape} != {"rectangle"} and not is_blank_and_symmetric:
        return None
    try:
        if covered and (covers := Coverage.of_source(sources)) and covers.overlaps(covered):
            after = covers.to_world(new, sources)
            before = covered.to_world(old, sources)
        else:
            after, before = (_to_ground(each, sources, sources.framing(each)) for each in (new, old))
        matrix = np.linalg.solve(after, before)
        if is_blank_and_symmetric:
            matrix = _about_the_centre(matrix, old, new)
    except TerrainError:  # the old settings do not suit the new picture, so it is other ground
        return None
    return None if old.orientation == new.orientation and np.allclose(matrix, np.eye(3), atol=1e-6) else matrix


def _about_the_centre(matrix: Floats, old: Settings, new: Settings) -> Floats:
    """Add the shift that keeps a flat grid's edits as far from its axis or centre as they were, in whole cells."""
    before, after = site_of(old, None), site_of(new, None)
    old_x, old_y, _ = middle_and_half_side(before.cells, before.unit)
    new_x, new_y, _ = middle_and_half_side(after.cells, after.unit)
    east, north, _ = np.array((new_x, new_y, 1)) - matrix @ (old_x, old_y, 1)
    if new.symmetry == "mirror":
        north = 0.0
    if old.orientation == new.orientation:
        step = 2 * APOTHEM if after.unit.pointy else 3.0  # the shortest due east
        if new.symmetry == "mirror":
            east = step * np.floor(east / step + 0.49)
        else:
            east, north = after.unit.to_world(*after.unit.to_cell(east - 0.01, north - 0.01))
    return np.array(((1, 0, east), (0, 1, north), (0, 0, 1))) @ matrix


def picture_mapping(
    hex_map: HexMap,
    settings: Settings,
    sources: Sources,
    own: Georeference | None = None,
    shape: tuple[int, int] = (1, 1),
) -> Floats:
    """Return the (3, 3) matrix from a map's UVs to those of a picture of that shape.

    One that has no georeference of its `own` covers what the heightmap covers.
    """
    if sources.heightmap is None:
        return np.eye(3)
    rows, columns = sources.heightmap.values.shape
    box = hex_map.extent
    layout = hex_map.layout
    to_world = np.array(((box.width, 0, box.west), (0, box.depth, box.south), (0, 0, 1)))
    cell = layout.cell_size * layout.stretch_x, layout.cell_size * layout.stretch_y
    to_cells = _measured_from(layout.origin_x, layout.origin_y, *cell) @ to_world
    if own and hex_map.place:
        frame = layout.unit.box_of(box, layout)
        check_lies_on(own, shape, hex_map.place, frame, "the drape")
        return fitted_mapping(frame, hex_map.place, own, shape) @ to_cells
    return np.diag((1 / columns, 1 / rows, 1)) @ _to_ground(settings, sources, sources.framing(settings)) @ to_cells


def _to_ground(settings: Settings, sources: Sources, framing: Framing | None) -> Floats:
    graph = sources.graph
    site = site_under(framing, settings)
    placement = site.placement
    if framing and (graph is None or sources.heightmap is not None):
        return framing.to_pixels @ placement.to_picture
    if graph is None:  # a flat grid has only its columns and rows
        return _measured_from(0, 0, *((2 * APOTHEM, 1.5) if placement.unit.pointy else (1.5, 2 * APOTHEM)))
    if graph.fields & {MAP_POSITION, MAP_EDGE}:
        x, y, half_side = middle_and_half_side(site.cells, placement.unit)
        return _measured_from(x, y, half_side, half_side)
    return np.eye(3)


def _measured_from(x: float, y: float, width: float, depth: float) -> Floats:
    return np.array(((1 / width, 0, -x / width), (0, 1 / depth, -y / depth), (0, 0, 1)))
