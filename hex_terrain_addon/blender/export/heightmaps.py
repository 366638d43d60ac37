"""Writing heightmaps: PNG and EXR through Blender's encoders, and RAW."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import bpy
import numpy as np

from ...base.arrays import Floats, Mask
from ...base.errors import TerrainError
from ...base.memory import check_memory
from ...export.formats.heightmap import Heightmap, write_raw
from ...export.staging import refuse_to_overwrite, staged, writing
from ...settings.export_options import ExportOptions
from ...settings.formats import HEIGHTMAP_FORMATS
from ..scratch import scene_of
from ..typed import pixels_of


@contextmanager
def exporting_heightmap(
    paths: Sequence[Path], options: ExportOptions, sources: Sequence[Path]
) -> Iterator[Callable[[Heightmap], list[Path]]]:
    """Check the outputs, then yield a function that writes a heightmap to all of them and lists the files."""
    for path in paths:
        if path.suffix.lower() not in HEIGHTMAP_FORMATS:
            raise TerrainError(f"Cannot write '{path}': the name must end in one of {', '.join(HEIGHTMAP_FORMATS)}.")
    refuse_to_overwrite(sources, paths)

    with staged(paths) as staging:

        def write(heightmap: Heightmap) -> list[Path]:
            for path, stand_in in zip(paths, staging.stand_ins, strict=True):
                with writing(path):
                    write_heightmap(heightmap, stand_in, options)
            return staging.commit(sources)

        yield write


def write_heightmap(heightmap: Heightmap, path: Path, options: ExportOptions) -> None:
    if path.suffix.lower() == ".png":
        _save_picture(heightmap.shades, heightmap.void, path, "PNG", "16")
    elif path.suffix.lower() == ".exr":
        _save_picture(heightmap.floats, heightmap.void, path, "OPEN_EXR", "32")
    else:
        write_raw(heightmap, path, options)


def _save_picture(
    values: Floats, void: Mask | None, path: Path, file_format: Literal["PNG", "OPEN_EXR"], depth: Literal["16", "32"]
) -> None:
    check_memory(48 * values.size, f"A picture of {values.size:,} pixels needs", "lower --write-width, or write a RAW")
    pixels = np.empty((*values.shape, 4), np.float32)
    pixels[..., :3], pixels[..., 3] = values[..., None], 1 if void is None else ~void
    rows, columns = values.shape
    image = bpy.data.images.new("Heightmap", columns, rows, alpha=True, float_buffer=True, is_data=True)
    try:
        pixels_of(image).foreach_set(pixels.ravel())
        del pixels
        with scene_of([]) as scene:  # only a scene can say which depth and channels to save
            scene.render.dither_intensity = 0
            view: Any = scene.view_settings  # the stubs lack the choices, which come from the colour configuration
            view.view_transform = "Raw"
            file_settings = scene.render.image_settings
            file_settings.file_format = file_format
            file_settings.color_mode = "RGBA" if void is not None else "BW" if file_format == "PNG" else "RGB"
            file_settings.color_depth = depth
            image.save_render(str(path), scene=scene)
    finally:
        bpy.data.images.remove(image)
