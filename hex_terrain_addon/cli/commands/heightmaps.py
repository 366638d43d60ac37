"""The commands that work on a heightmap without building terrain."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...blender.export.heightmaps import exporting_heightmap
from ...blender.images.sources import read_files
from ...export.formats.heightmap import heightmap_of
from ...export.formats.map_json.document import read_map
from ...export.raster import rasterise
from ...generate.choices import in_one_line
from ...heightmaps.preparation import prepare
from ...heightmaps.read.report import describe_facts, facts_of
from ...settings.export_options import split_values
from ...settings.terrain_settings import Settings


def inspect(paths: Sequence[Path], values: Mapping[str, Any]) -> dict[str, Any]:
    settings = Settings().changed(values)
    return facts_of(read_files(paths, settings), settings)


def describe_inspection(result: Mapping[str, Any]) -> str:
    return "\n".join(f"{label + ':':12}{value}" for label, value in describe_facts(result))


def convert(paths: Sequence[Path], values: Mapping[str, Any], outputs: Sequence[Path]) -> dict[str, Any]:
    given, options = split_values(values)
    settings = Settings().changed(given)
    with exporting_heightmap(outputs, options, paths) as write:
        if len(paths) == 1 and paths[0].suffix.lower() == ".json":
            saved = read_map(paths[0])
            source = rasterise(saved.hex_map, saved.settings, options)
        else:
            source = read_files(paths, settings)
        prepared = prepare(source, settings)
        heightmap = heightmap_of(prepared, settings, options)
        files = write(heightmap)
    return {
        "width": heightmap.values.shape[1],
        "height": heightmap.values.shape[0],
        "black": heightmap.low,
        "white": heightmap.high,
        "sea_level": heightmap.sea_level,
        "outputs": [str(each) for each in files],
        "notes": [*source.reading.notes, *in_one_line(prepared.decisions), *heightmap.notes],
    }


def describe_conversion(result: Mapping[str, Any]) -> str:
    sea_level = result["sea_level"]
    coast = f"; --sea-level {sea_level:.6g} keeps its coast" if sea_level is not None and 0 <= sea_level <= 1 else ""
    return (
        f"{', '.join(result['outputs'])}: {result['width']:,} x {result['height']:,} pixels, "
        f"black at {result['black']:,.6g} and white at {result['white']:,.6g}{coast}"
    )
