"""A finished map's size, origin and height. These change no cell's type, water or inhabitants."""

from dataclasses import replace

from ..base.limits import MAX_LENGTH, MIN_LENGTH
from ..grid.layout import APOTHEM, Layout
from ..map.hex_map import HexMap
from ..settings.map_stages import USUAL_HEIGHT
from ..settings.terrain_settings import Settings
from .height_scale import checked_true_height


def layout_for(hex_map: HexMap, settings: Settings) -> Layout:
    """Return the layout that the settings give the map, whichever it has now."""
    unit = hex_map.layout.unit
    box = unit.bounds(hex_map.cells.q, hex_map.cells.r)
    if hex_map.frame is not None:
        box = unit.box_of(hex_map.frame, hex_map.layout)
    size = settings.cell_size / (APOTHEM if settings.measure == "edge" else 1)
    if settings.map_width is not None:
        size = settings.map_width / (box.width * settings.stretch_x)
    layout = replace(unit, cell_size=size, stretch_x=settings.stretch_x, stretch_y=settings.stretch_y)
    if settings.origin == "cell" or settings.window is not None:
        return layout
    x, y = box.center
    return replace(layout, origin_x=0 - x * size * layout.stretch_x, origin_y=0 - y * size * layout.stretch_y)


def grows_with_its_cells(settings: Settings, *, has_heightmap: bool) -> bool:
    """Return whether the terrain's height is a number of cell sizes, and not a length of its own."""
    if has_heightmap and settings.exaggeration is not None:
        return True
    is_chosen = settings.preset != "none" or (has_heightmap and not settings.node_group and settings.range is None)
    return is_chosen and settings.height is None


def full_height_for(hex_map: HexMap, layout: Layout, settings: Settings, *, has_heightmap: bool) -> float:
    """Return the height of white on the `layout`. Where that is chosen, the map has the chosen proportions already."""
    if not grows_with_its_cells(settings, has_heightmap=has_heightmap):
        return settings.height or USUAL_HEIGHT
    height = (hex_map.full_height or USUAL_HEIGHT) * layout.mean_size / hex_map.layout.mean_size
    height = float(f"{height:.12g}")  # so that it is the same by whichever sizes it was reached
    if settings.exaggeration is not None:
        return checked_true_height(height)
    return min(max(height, MIN_LENGTH), MAX_LENGTH)
