"""A heightmap, as it was read or as it was prepared."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import TerrainError
from ..earth.georeference import Georeference
from ..earth.systems import System
from .pixel_size import PixelSize
from .place import Place

# How far up its own range a picture's sea lies.
PICTURE_SEA = 0.2


class NoHeightsError(TerrainError):
    """A file is one great void, as a tile of open sea may be."""


@dataclass(frozen=True)
class Reading:
    """How a file was read."""

    format: str = ""
    depth: int = 32
    sample_format: str = "float"  # or unsigned, or signed
    byte_order: str | None = None  # little or big, where the file had a choice
    notes: tuple[str, ...] = ()
    path: str = ""
    latitudes: tuple[float, float] | None = None  # of its south and north edges
    box: tuple[float, float, float, float] | None = None  # west, south, east and north, in the units of its map
    is_depth: bool = False  # the file says that it is a sea floor
    is_earth: bool = True
    proportion: float | None = None  # of an object: its relief over its width
    shows_land: bool = False  # its colours are those of a map, and not to be taken by their brightness
    system: System | None = None  # that the box is in

    def georeference(self, shape: tuple[int, ...]) -> Georeference | None:
        return Georeference.of_picture(self.system, self.box, shape) if self.system and self.box else None


@dataclass(frozen=True, eq=False)
class HeightField:
    """`values` is float32 (rows, columns) in the file's own units, row 0 in the south, NaN in voids.

    `white` is the value of white in a picture, and None for elevations, which have the sea at 0.
    """

    values: Floats
    white: float | None
    pixel: PixelSize | None = None
    metres_per_unit: float = 1.0
    colors: Ints | None = None  # uint8 (rows, columns, 4), for a picture that is not grey
    sea: float | None = None  # a picture's sea level, once its sea has been picked
    reading: Reading = Reading()
    place: Place | None = None  # only until tiles have been joined; it is not stored
    # Preparing adds these.
    range: tuple[float, float] | None = None  # the values that the user fixed as height 0 and full height
    omits_voids: bool = False  # cells that lie on its voids are left out
    flat_sea: Mask | None = None  # bool: sea whose depth the file does not give
    lakes: Mask | None = None  # bool: the level patches of elevations
    is_dry: bool = False  # no sea reaches even its lowest ground
    is_mask: bool = False  # a grey picture that shows only what is land, and no heights
    is_unsure: bool = False  # its coast is a guess that the user should see
    covers: Ints | None = None  # int16: the default type that each pixel of a coloured map shows
    sea_share: float = PICTURE_SEA  # how far up its own range the sea lies in a picture that shows none
    decisions: tuple[str, ...] = ()  # what was decided for the user, each as part of a sentence

    @property
    def georeference(self) -> Georeference | None:
        """That of its pixels as they were read."""
        return self.reading.georeference(self.values.shape)

    def deciding(self, decision: str) -> "HeightField":
        return replace(self, decisions=(*self.decisions, decision))

    @property
    def aspect(self) -> float:
        """Width over depth, on the ground."""
        rows, columns = self.values.shape
        return columns / rows * (self.pixel.across / self.pixel.north if self.pixel else 1)

    @property
    def has_no_sea(self) -> bool:
        """It is dry, or is elevations to which 0 m is no sea: a basin below it, or another planet."""
        is_below = (self.range or self.extremes)[1] < 0 and not self.reading.is_depth
        return self.is_dry or (self.white is None and (is_below or not self.reading.is_earth))

    @property
    def is_gentle(self) -> bool:
        """Whether its heights are made up, since it shows none."""
        return self.is_mask or self.covers is not None

    @cached_property
    def extremes(self) -> tuple[float, float]:
        low = float(np.fmin.reduce(self.values, axis=None))
        high = float(np.fmax.reduce(self.values, axis=None))
        if np.isnan(low):
            raise NoHeightsError("Every pixel is transparent or marked as no data, so there are no heights.")
        return low, high

    @property
    def ends(self) -> tuple[float, float]:
        """The values of height 0 and of full height, unless a range is set."""
        return self.extremes if self.white is None else (0.0, self.white)
