"""Filling voids, beside loading the file."""

import tempfile
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np

from hex_terrain_addon.blender.export.heightmaps import write_heightmap
from hex_terrain_addon.blender.images.sources import read_files
from hex_terrain_addon.export.formats.heightmap import Heightmap
from hex_terrain_addon.heightmaps.sampling import resample
from hex_terrain_addon.heightmaps.voids import fill_voids
from hex_terrain_addon.settings.export_options import ExportOptions

from .measuring import seconds


def voids(heightmap: str) -> None:
    """Each file is a RAW or a picture of the heightmap at 4000 by 4000, half of it void."""
    source, side = read_files([Path(heightmap)]), 4000
    y, x = (np.linspace(0.5, count - 0.5, side) for count in source.values.shape)
    ground = resample(source.values, x, y, "average")
    masks = {
        "the lower half": ground <= np.median(ground),
        "every other pixel, at random": np.random.default_rng(0).random(ground.shape) < 0.5,
    }
    print("\n| voids | file | loading | filling | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for (name, void), ending in product(masks.items(), (".png", ".exr", ".r32")):
            path = Path(folder, "voids" + ending)
            write_heightmap(Heightmap(ground, void, *source.ends, None, None, ()), path, ExportOptions())
            values = read_files([path]).values
            assert np.array_equal(np.isnan(values), void)
            loading = median(seconds(read_files, [path]) for _ in range(5))
            filling = median(seconds(fill_voids, values) for _ in range(5))
            print(f"| {name} | {ending} | {loading:.2f} s | {filling:.2f} s | {filling / loading:.1f} |")
