"""The ground of a node graph: from a picture that it paints of the whole map, or cell by cell if it has no edges."""

from dataclasses import replace
from math import ceil

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Steps
from ..grid.layout import Bounds
from ..grid.shapes import with_margin
from ..heightmaps.field import HeightField
from ..heightmaps.voids import fill_voids
from ..map.hex_map import Relief
from .ground import MOST_BLENDED_PIXELS, Ground, Heights, with_land_share
from .height_graph import HEIGHT, HEIGHTMAP, RELIEF, HeightGraph, map_fields, pixel_centres
from .height_scale import HeightScale
from .placement import Placement
from .site import Site

# In cell sizes: how far an endless world's cells feel one another. The margin is in cells, and covers it.
ENDLESS_REACH, _MARGIN = 20.0, 17
_FINEST_ENDLESS_DETAIL = 4
_RELIEF_MARGIN = 5  # in lattice steps: to the far corners of the cells that touch a window
_SEA = 0.2  # of a graph's Height


def painted_by(graph: HeightGraph, site: Site, heightmap: HeightField | None) -> Steps[Heights]:
    """Return the graph's picture of the map, which then goes the way of any other. It may blend a heightmap in."""
    joins = site.joins
    if heightmap is None:
        along_x, along_y = pixel_centres(joins.wide)
    else:
        along_x, along_y = pixel_centres(site.frame, min(max(heightmap.values.shape), MOST_BLENDED_PIXELS))
    x, y = np.meshgrid(along_x, along_y)
    fields = map_fields(site.cells, site.unit, x, y, wraps=joins.wraps)
    scale = _graph_scale(site)
    if heightmap is not None:
        picture_scale = site.scale_of(heightmap)
        shades = site.placement.resampled(fill_voids(heightmap.values), along_x, along_y, site.settings.sampling)
        fields[HEIGHTMAP] = replace(picture_scale, height=1.0).heights(shades)
        scale = replace(picture_scale, low=0, high=1, clamp=False)
    outputs = dict((yield from graph.evaluating(x, y, fields)))
    if joins.wraps and heightmap is None:
        outputs = {name: joins.rolled(each) for name, each in outputs.items()}
    return Heights(outputs.pop(HEIGHT), _over_the_map(site), scale, site.cells_on(heightmap), outputs)


def with_graph_facts(ground: Ground, heights: Heights, graph: HeightGraph, site: Site) -> Ground:
    """Add the graph's other outputs. A world that is made to fit the map has its snow on its own highest ground."""
    scale = replace(ground.scale, summit=float(ground.height.max())) if graph.fits_one_map else ground.scale
    scale = _deep_if_level(scale, ground.height)
    placement = _over_the_map(site)
    outputs = {name: placement.over_cells(each, ground.cells, "average") for name, each in heights.outputs.items()}
    return replace(ground, scale=scale, outputs=outputs, has_valleys=heights.is_wet is not None)


def _deep_if_level(scale: HeightScale, height: Floats) -> HeightScale:
    """An empty ocean is deep water, however near its floor is."""
    return replace(scale, deepest=float(height[0])) if np.ptp(height) == 0 and height[0] < scale.sea_level else scale


def _over_the_map(site: Site) -> Placement:
    return Placement(site.unit, site.frame, 1, "stretch")


def endless_ground(graph: HeightGraph, site: Site) -> Steps[Ground]:
    """Nothing here depends on where the map ends."""
    cells = with_margin(site.cells, _MARGIN)
    scale = _graph_scale(site)
    outputs = dict((yield from graph.evaluating(*site.unit.to_world(cells.q, cells.r), {})))
    outputs.pop(RELIEF, None)  # it needs a whole map
    height = scale.heights(outputs.pop(HEIGHT))
    relief = None
    if site.detail is not None:
        relief = yield from _endless_relief(site, graph, scale, min(site.detail, _FINEST_ENDLESS_DETAIL))
    height_on_map = height[cells.index_of(site.cells.q, site.cells.r)]
    scale = _deep_if_level(scale, height)
    scale = with_land_share(scale, height_on_map, site.settings)
    return Ground(cells, height, scale, relief, outputs=outputs, is_endless=True)


def _endless_relief(site: Site, graph: HeightGraph, scale: HeightScale, detail: int) -> Steps[Relief]:
    """Sampled on the cells' own lattice, so that every window has the same samples, the centres among them."""
    unit = site.unit
    axes = []
    for centres, step in zip(unit.to_lattice(site.cells.q, site.cells.r), unit.lattice_step, strict=True):
        parts = ceil(detail * step)
        first = int(centres.min()) - _RELIEF_MARGIN
        last = int(centres.max()) + _RELIEF_MARGIN
        axes.append(np.arange(first * parts, last * parts + 1) / parts)
    outputs = yield from graph.evaluating(*unit.lattice_to_world(*np.meshgrid(*axes)), {})
    (west, east), (south, north) = (each.tolist() for each in unit.lattice_to_world(*(a[[0, -1]] for a in axes)))
    return Relief(scale.heights(outputs[HEIGHT]), Bounds(west, south, east, north))


def _graph_scale(site: Site) -> HeightScale:
    sea = _SEA if site.settings.sea_level is None else site.settings.sea_level
    return HeightScale(0, 1, site.height, False, float(np.float32(sea * site.height)), 0, site.height)
