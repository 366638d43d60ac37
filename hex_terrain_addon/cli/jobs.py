"""One terrain, made and written."""

import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..blender.exports.outputs import exporting, needs_whole_mesh
from ..blender.saved_maps import read_saved
from ..blender.scratch import leaving_nothing
from ..blender.stored_sources import notes_of
from ..blender.terrain import check_kit, create_terrain, terrain_from_saved
from ..errors import TerrainError
from ..export_options import split_values
from ..formats.map_json import SavedMap
from ..settings import MESH_SETTINGS
from ..source_defaults import settings_from


@dataclass(frozen=True)
class Job:
    values: Mapping[str, Any]  # only the settings and export options that were given
    outputs: tuple[Path, ...]
    saved_map: Path | None = None
    layer: str = ""


def run_job(job: Job) -> dict[str, Any]:
    values, options = split_values(job.values)
    settings, saved, notes = settings_from(values), None, list[str]()
    if job.saved_map is not None:
        saved, notes = _load(job.saved_map, job.layer, values)
        settings, options = saved.settings, replace(options, target=job.values.get("target", saved.target))
    elif "seed" in values and not (settings.has_graph or settings.heightmap or settings.image):
        notes.append("With no heightmap, --seed needs a --preset such as island; without one the map is flat.")
    # Map JSON can be written again whole, but a .tmx would lose its other layers.
    sources = [job.saved_map] if job.saved_map and job.saved_map.suffix.lower() == ".tmx" else []
    with exporting(job.outputs, options, warn=_warn, sources=sources) as write, leaving_nothing():
        meshed = needs_whole_mesh(job.outputs, options, settings)
        obj = create_terrain(settings, meshed=meshed) if saved is None else terrain_from_saved(saved, meshed=meshed)
        written = write(obj)
        notes += notes_of(obj.data, settings) + written.notes
    outputs = [str(path) for path in written.files]
    return {**asdict(written.stats), "outputs": outputs, "notes": notes, "warnings": written.warnings}


def _warn(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr, flush=True)


def _load(path: Path, layer: str, values: dict[str, Any]) -> tuple[SavedMap, list[str]]:
    for name in values.keys() - MESH_SETTINGS:
        raise TerrainError(f"A saved map's cells are fixed, so {name} does not apply to it.")
    saved, notes = read_saved(path, layer)
    if "resolution" in values:  # a budget saved in the map would override the preset asked for
        values = {"face_budget": None, **values}
    check_kit(settings_from(values))
    return replace(saved, settings=settings_from(values, saved.settings)), notes


def describe(result: Mapping[str, Any]) -> str:
    larger = f", from hexes {result['hex_scale']:.2f} times the size" if result["hex_scale"] > 1 else ""
    return f"{', '.join(result['outputs'])}: {result['cells']:,} cells, {result['triangles']:,} triangles{larger}"
