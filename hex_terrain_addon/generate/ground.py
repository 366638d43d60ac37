"""The ground on a map's cells, and the way there from a picture of heights. Lengths are in cell sizes."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Mask
from ..base.progress import Steps
from ..earth.georeference import Georeference
from ..grid.cells import Cells
from ..heightmaps.erosion import FEWEST_PIXELS, Erosion, eroding
from ..heightmaps.filters import gaussian_blur
from ..map.hex_map import Relief
from ..settings.map_stages import GroundSettings
from .height_graph import RELIEF, pixel_centres
from .height_scale import HeightScale
from .placement import Placement
from .site import Site

MOST_BLENDED_PIXELS = 1024
_CLEARANCE = 0.006  # of the full height: how far from the water a cell stays, on its own side of it
_BROAD = 0.7  # the blur that leaves what cells can show


@dataclass(frozen=True, eq=False)
class RealGround:
    """Of elevations: the metres of the lowest land and of the summit, and each cell's latitude where it is known."""

    lowest: float
    highest: float
    latitude: NDArray | None
    is_earth: bool


@dataclass(frozen=True, eq=False)
class Ground:
    """Its arrays are (N,), for `cells`. The relief and the erosion are not stored with it, but with the map."""

    cells: Cells
    height: NDArray
    scale: HeightScale
    relief: Relief | None = None
    erosion: Erosion | None = None
    outputs: dict[str, NDArray] = field(default_factory=dict)  # a graph's others
    real: RealGround | None = None
    covers: NDArray | None = None  # from a coloured map: an index into COVERS
    peaks: NDArray | None = None  # the highest ground under each cell, where a cell covers enough pixels to tell
    valleys: NDArray | None = None  # and in elevations, the lowest
    lakes: NDArray | None = None  # the level of a lake that the file shows, or NO_LAKE
    is_endless: bool = False  # the cells then include a margin around the map
    is_blank: bool = False  # a flat grid, which has no source
    is_scaled_to_suit: bool = False
    is_to_be_sculpted: bool = False  # its types go by its scale, and not by its own highest and roughest ground
    is_gentle: bool = False  # its heights are made up, for a picture that shows none
    has_valleys: bool = False  # its great rivers may be sunk into it, since a graph has left their places open
    has_made_up_floor: bool = False
    has_picked_sea: bool = False
    is_true_to_scale: bool = False
    decisions: tuple[str, ...] = ()
    place: Georeference | None = None


@dataclass(frozen=True, eq=False)
class Heights:
    """`values` is float32 (rows, columns) with no voids. `placement` lays it on the cells."""

    values: Floats
    placement: Placement
    scale: HeightScale
    cells: Cells  # the site's, without those that lie on voids
    outputs: dict[str, Floats] = field(default_factory=dict)  # a graph's other pictures
    erosion: Erosion | None = None
    is_wet: Mask | None = None  # (N,): which cells are sea, where that is settled already
    detail_share: float = 1.0  # how much is kept of the relief that is finer than a cell


def blank_ground(site: Site) -> Ground:
    scale = HeightScale(0, 1, site.height, clamp=False, sea_level=-site.height)
    return Ground(site.cells, np.zeros(len(site.cells), np.float32), scale, is_blank=True)


def with_joins(heights: Heights, site: Site) -> Heights:
    """Bend the heights to meet across the seam, and make them symmetric, if the settings ask for either."""
    if not site.joins.are_any:
        return heights
    along = pixel_centres(site.frame, min(max(heights.values.shape), MOST_BLENDED_PIXELS))

    def bent(picture: Floats) -> Floats:
        return site.joins.bent_to_meet(heights.placement.resampled(picture, *along, site.settings.sampling))

    outputs = {name: bent(each) if name == RELIEF else each for name, each in heights.outputs.items()}
    return replace(
        heights, values=bent(heights.values), outputs=outputs, placement=Placement(site.unit, site.frame, 1, "stretch")
    )


def eroded(heights: Heights, site: Site, finest: int = FEWEST_PIXELS) -> Steps[Heights]:
    """Erode the values and not the heights, so that the scale does not change the valleys."""
    if not site.erosion.erosion:
        return heights
    values = heights.values
    placement = heights.placement
    joins = site.joins
    sea = heights.scale.value_at(heights.scale.sea_level)
    if site.settings.land_share is not None and heights.is_wet is None:
        sea = level_below(placement.over_cells(values, heights.cells, "average"), site.settings.land_share)
    if joins.wraps:
        erosion = yield from eroding(
            joins.unrolled(values), joins.wide.width / joins.wide.depth, sea, site.erosion, finest
        )
        values = replace(erosion, change=joins.rolled(erosion.change)).applied_to(values, sea)
    else:
        erosion = yield from eroding(values, placement.width / placement.depth, sea, site.erosion, finest)
        values = erosion.applied_to(values, sea)
    return replace(heights, values=joins.bent_to_meet(values) if joins.is_symmetric else values, erosion=erosion)


def cut_into_cells(heights: Heights, site: Site) -> Ground:
    cells = heights.cells
    scale = heights.scale
    sampling = site.settings.sampling
    height = scale.heights(heights.placement.over_cells(heights.values, cells, sampling))
    if heights.is_wet is None:
        height = height[site.joins.leaders_of(cells)]
        scale = with_land_share(scale, height, site.settings)
    else:
        clearance = np.float32(_CLEARANCE * scale.height)
        sunk = np.minimum(height, np.float32(scale.sea_level) - clearance)
        raised = np.maximum(height, np.float32(scale.sea_level) + clearance)
        height = np.where(heights.is_wet, sunk, raised)[site.joins.leaders_of(cells)]
    relief = None
    if site.detail is not None:
        samples = heights.placement.over_grid(heights.values, len(site.cells), site.detail, sampling)
        if heights.detail_share < 1:
            broad = gaussian_blur(samples, _BROAD * samples.shape[1] / site.frame.width)
            samples = broad + np.float32(heights.detail_share) * (samples - broad)
        relief = Relief(scale.heights(samples), site.frame)
    return Ground(cells, height, scale, relief, heights.erosion)


def with_land_share(scale: HeightScale, height: NDArray, settings: GroundSettings) -> HeightScale:
    if settings.land_share is None:
        return scale
    return replace(scale, sea_level=float(np.float32(level_below(height, settings.land_share))))


def level_below(height: NDArray, land_share: float) -> float:
    """Halfway between two cells' heights, so that no top lies in the water's plane."""
    levels, counts = np.unique(height.astype(np.float64), return_counts=True)
    wet = int(np.abs(np.append(0, np.cumsum(counts)) - (1 - land_share) * len(height)).argmin())
    room = 0.1 * (np.ptp(levels) or 1)
    return float(np.concatenate(([levels[0] - room], levels, [levels[-1] + room]))[wet : wet + 2].mean())
