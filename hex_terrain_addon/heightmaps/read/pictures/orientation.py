"""Pictures that are stored turned or mirrored, which viewers put right and Blender does not."""

import numpy as np
from numpy.typing import NDArray


def upright(pixels: NDArray, orientation: int) -> NDArray:
    """Apply a TIFF or Exif orientation, 1 to 8, to an array whose first row is the stored picture's last."""
    shown = np.swapaxes(pixels[::-1], 0, 1) if orientation in (5, 6, 7, 8) else pixels[::-1]
    rows = -1 if orientation in (3, 4, 7, 8) else 1
    columns = -1 if orientation in (2, 3, 6, 7) else 1
    return np.ascontiguousarray(shown[::-rows, ::columns])
