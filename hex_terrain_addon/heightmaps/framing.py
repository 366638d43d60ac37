"""Crop, flip, turn and pad: where a picture's pixels go."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats
from ..base.errors import TerrainError, errors_about
from ..base.limits import check_pixels
from ..earth.georeference import Georeference, box_around, lattice_over, spelled_degrees
from ..earth.systems import System
from ..grid.layout import Bounds
from ..settings.source_stages import PreparationSettings
from .pixel_size import PixelSize

_LATITUDE_PIXELS = 64


class Framing:
    """Worked out on the heightmap's size, and applied to any grid that covers the same ground."""

    def __init__(
        self,
        shape: tuple[int, ...],
        pixel: PixelSize | None,
        settings: PreparationSettings,
        place: Georeference | None = None,
    ) -> None:
        settings = with_bounds_as_crop(settings, shape, place)
        self._shape = shape
        self._settings = settings
        self._place = place
        self._margins = left, top, right, bottom = settings.crop or (0, 0, 0, 0)
        rows, columns = shape[0] - top - bottom, shape[1] - left - right
        if min(rows, columns) < 1:
            raise TerrainError(f"The crop leaves nothing of the picture's {shape[1]:,} by {shape[0]:,} pixels.")
        if settings.pixel_size is not None:
            pixel = PixelSize(settings.pixel_size, settings.pixel_size)
        east, north = (pixel.moved_north((bottom - top) / 2).across, pixel.north) if pixel else (1.0, 1.0)
        if settings.turn in ("90", "270"):
            rows, columns, east, north = columns, rows, north, east
        self.pixel = PixelSize(east, north) if pixel else None
        self._unpadded_aspect = columns * east / (rows * north)
        self.aspect = 1.0 if settings.pad else self._unpadded_aspect
        self._metres = columns * east, rows * north

    @property
    def place(self) -> Georeference | None:
        """That of the arranged picture, which runs from -0.5 to 0.5 both ways."""
        return self._place and self._place.after(self.to_pixels)

    @property
    def metres(self) -> tuple[float, float] | None:
        """The width and the depth of the arranged picture's ground, at the scale that its middle has."""
        if self.place and self._settings.pixel_size is None:
            width, depth = self.place.ground_steps(np.zeros(1), np.zeros(1), 1e-4)
            return width.item(), depth.item()
        if self.pixel is None:
            return None
        return (max(self._metres), max(self._metres)) if self._settings.pad else self._metres

    @property
    def rearranges(self) -> bool:
        return self._settings.flip != "none" or self._settings.turn != "0" or self._settings.pad

    @property
    def to_pixels(self) -> Floats:
        """(3, 3): from the arranged picture, which runs from -0.5 to 0.5 both ways, to the heightmap's own pixels."""
        left, top, right, bottom = self._margins
        settings = self._settings
        rows = self._shape[0] - top - bottom
        columns = self._shape[1] - left - right
        aspect = self._unpadded_aspect if settings.pad else 1.0
        unpad = np.diag((max(1 / aspect, 1), max(aspect, 1), 1))
        unturn = np.linalg.matrix_power(np.array(((0, -1, 0), (1, 0, 0), (0, 0, 1))), int(settings.turn) // 90)
        unflip = np.diag((-1 if settings.flip == "horizontal" else 1, -1 if settings.flip == "vertical" else 1, 1))
        uncrop = np.array(((columns, 0, left + columns / 2), (0, rows, bottom + rows / 2), (0, 0, 1)))
        return uncrop @ unflip @ unturn @ unpad

    def latitudes(self, edges: tuple[float, float] | None) -> Floats | None:
        """A small grid over the arranged picture, from the latitudes of the heightmap's south and north edges."""
        if edges is None:
            return None
        along = (np.arange(_LATITUDE_PIXELS) + 0.5) / _LATITUDE_PIXELS - 0.5
        across, up, offset = self.to_pixels[1] / self._shape[0]
        return (edges[0] + (edges[1] - edges[0]) * (across * along + up * along[:, None] + offset)).astype(np.float32)

    def cropped(self, grid: NDArray) -> NDArray:
        left, top, right, bottom = self._margins
        return grid[_kept(len(grid), self._shape[0], bottom, top), _kept(grid.shape[1], self._shape[1], left, right)]

    def arranged(self, cropped: NDArray, padding: float) -> NDArray:
        flip = self._settings.flip
        flipped = cropped[:: -1 if flip == "vertical" else 1, :: -1 if flip == "horizontal" else 1]
        # With row 0 in the south, numpy's anticlockwise is the map's clockwise.
        turned = np.ascontiguousarray(np.rot90(flipped, int(self._settings.turn) // 90))
        return padded_to_square(turned, self._unpadded_aspect, padding) if self._settings.pad else turned


def placed_or_refused(place: Georeference | None, option: str) -> Georeference:
    if place is None:
        raise TerrainError(
            f"{option} needs a heightmap that says where it lies, with north up; give a GeoTIFF or an HGT, or place "
            "this one with 'gdal_translate -a_srs EPSG:4326 -a_ullr WEST NORTH EAST SOUTH IN OUT.tif'."
        )
    return place


def with_bounds_as_crop(
    settings: PreparationSettings, shape: tuple[int, ...], place: Georeference | None
) -> PreparationSettings:
    """Return the settings with a crop that leaves the pixels within the bounds, and none that their own crop cuts."""
    if settings.bounds is None:
        return settings
    place = placed_or_refused(place, "--bounds")
    place.system.check_convertible("the heightmap")
    west, south, east, north = settings.bounds
    east += 360 * (east < 0 < west)  # across the date line
    if not (west < east and -90 <= south < north <= 90):
        raise TerrainError("The bounds are west, south, east and north, in that order and in degrees.")
    rows, columns = shape[:2]
    whole = Bounds(0, 0, columns, rows)
    longitude, latitude = lattice_over(Bounds(west, south, east, north))
    part = box_around(*place.from_system(System(), longitude, latitude, whole.center))
    margins = np.array((part.west, rows - part.north, columns - part.east, part.south))
    if east - west >= 360:
        margins[::2] = 0
    left, top, right, bottom = np.maximum(np.floor(margins.clip(0, 1e9) + 1e-6), settings.crop or 0).tolist()
    if not (left + right < columns and top + bottom < rows):
        raise TerrainError(
            f"The bounds do not overlap the heightmap, whose west, south, east and north are "
            f"{spelled_degrees(place, whole)}."
        )
    return replace(settings, bounds=None, crop=(int(left), int(top), int(right), int(bottom)))


def padded_to_square(grid: NDArray, aspect: float, padding: float) -> NDArray:
    rows, columns = grid.shape
    more_rows = round(rows * max(aspect - 1, 0))
    more_columns = round(columns * max(1 / aspect - 1, 0))
    with errors_about("Cannot pad the picture"):
        check_pixels(columns + more_columns, rows + more_rows)
    return np.pad(grid, [(more // 2, more - more // 2) for more in (more_rows, more_columns)], constant_values=padding)


def _kept(count: int, heightmap_count: int, before: int, after: int) -> slice:
    start = before * count // heightmap_count
    return slice(start, max(count - after * count // heightmap_count, start + 1))
