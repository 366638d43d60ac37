"""Elevation files for tests. Arrays are north first."""

import numpy as np
import tifffile

from hex_terrain_addon.heightmaps.read.files import read_heightmap
from hex_terrain_addon.settings.terrain_settings import Settings

DEGREES = {1024: 2}
METRES = {1024: 1, 3076: 9001}


def read(path, **values):
    return read_heightmap([path], Settings(**values), None)


def asc_text(values, **header):
    header = {"ncols": values.shape[1], "nrows": len(values), "xllcorner": 0, "yllcorner": 0, "cellsize": 10} | header
    lines = [f"{key} {value}" for key, value in header.items() if value is not None]
    return "\n".join(lines + [" ".join(map(str, row)) for row in np.asarray(values).tolist()]) + "\n"


def save_geotiff(path, values, step=(30, 30), corner=(500_000, 4_000_000), keys=METRES, tags=(), **options):
    """`corner` is the north-west one."""
    directory = [1, 1, 0, len(keys), *(each for key, value in keys.items() for each in (key, 0, 1, value))]
    placed = [
        (33550, "d", 3, (*step, 0)),
        (33922, "d", 6, (0, 0, 0, *corner, 0)),
        (34735, "H", len(directory), directory),
    ]
    tifffile.imwrite(path, values, extratags=[*placed, *tags], **options)
    return path
