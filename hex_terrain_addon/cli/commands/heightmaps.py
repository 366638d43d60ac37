"""The commands that work on a heightmap without building terrain."""

from argparse import ArgumentParser, Namespace

from ...blender.export.heightmaps import exporting_heightmap
from ...blender.images.sources import read_files, resolved
from ...export.formats.heightmap import heightmap_of
from ...export.formats.map_json.document import read_map
from ...export.raster import rasterise, scale_of
from ...generate.choices import in_one_line
from ...heightmaps.preparation import prepare
from ...heightmaps.read.report import describe_facts, facts_of
from ...settings.export_options import options_in, split_values
from ...settings.formats import HEIGHTMAP_FORMATS
from ...settings.terrain_settings import SPECS, Settings
from ..arguments import add_options, add_output, given_values
from .command import Command, Outcome

_READING = tuple(name for name, spec in SPECS.items() if spec.group == "Reading")
_PREPARING = (*(name for name, spec in SPECS.items() if spec.group == "Prepare"), "bounds")


def _inspect_arguments(command: ArgumentParser) -> None:
    command.usage = "%(prog)s FILE [options]"
    command.add_argument("file", metavar="FILE", nargs="+", help="A heightmap, or its tiles")
    add_options(command, _READING)


def _inspect(call: Namespace) -> Outcome:
    settings = Settings().changed(given_values(call))
    facts = facts_of(read_files(list(map(resolved, call.file)), settings), settings)
    summary = "\n".join(f"{label + ':':12}{value}" for label, value in describe_facts(facts))
    return Outcome(facts, summary, facts["notes"])


def _convert_arguments(command: ArgumentParser) -> None:
    command.usage = "%(prog)s FILE [options] -o FILE [-o FILE ...]"
    command.add_argument("file", metavar="FILE", nargs="+", help="A heightmap, its tiles, or a map's .json")
    add_output(command, ", ".join(HEIGHTMAP_FORMATS))
    add_options(command, ("range", "voids", "sampling", "fit", *_READING, *_PREPARING))
    add_options(command, options_in("Target", "Heightmap Export"))


def _convert(call: Namespace) -> Outcome:
    paths = list(map(resolved, call.file))
    outputs = list(map(resolved, call.output))
    given, options = split_values(given_values(call))
    settings = Settings().changed(given)
    with exporting_heightmap(outputs, options, paths) as write:
        if len(paths) == 1 and paths[0].suffix.lower() == ".json":
            saved = read_map(paths[0])
            source = rasterise(saved.hex_map, saved.settings, options)
            scale = scale_of(saved.transform)
        else:
            scale = None
            source = read_files(paths, settings)
        prepared = prepare(source, settings)
        heightmap = heightmap_of(prepared, settings, options, scale)
        files = [str(each) for each in write(heightmap)]
    notes = [*source.reading.notes, *in_one_line(prepared.decisions), *heightmap.notes]
    rows, columns = heightmap.values.shape
    sea_level = heightmap.sea_level
    result: dict[str, object] = {
        "width": columns,
        "height": rows,
        "black": heightmap.low,
        "white": heightmap.high,
        "sea_level": sea_level,
    }
    result |= {"import_settings": heightmap.engine_settings} if heightmap.engine_settings else {}
    coast = f"; --sea-level {sea_level:.6g} keeps its coast" if sea_level is not None and 0 <= sea_level <= 1 else ""
    summary = (
        f"{', '.join(files)}: {columns:,} x {rows:,} pixels, "
        f"black at {heightmap.low:,.6g} and white at {heightmap.high:,.6g}{coast}"
    )
    return Outcome({**result, "outputs": files, "notes": notes}, summary, notes)


INSPECT = Command("inspect", "say how a heightmap is read", _inspect_arguments, _inspect)
HEIGHTMAP = Command(
    "heightmap", "prepare a heightmap, or draw a saved map's ground, and write it", _convert_arguments, _convert
)
