"""One terrain, made and written."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..blender.export import exporting
from ..blender.storage import load_header
from ..blender.stored_sources import notes_of
from ..blender.terrain import check_kit, create_terrain, remove_terrain, terrain_from_saved
from ..errors import TerrainError
from ..formats.map_json import read_map
from ..settings import MESH_SETTINGS, split_values
from ..source_defaults import settings_from


@dataclass(frozen=True)
class Job:
    values: Mapping[str, Any]  # only the settings and export options that were given
    outputs: tuple[Path, ...]
    saved_map: Path | None = None


def run_job(job: Job) -> dict[str, Any]:
    values, options = split_values(job.values)
    settings = settings_from(values)
    with exporting(job.outputs, options) as write:
        obj = create_terrain(settings) if job.saved_map is None else _load(job.saved_map, values)
        try:
            write(obj)
            header, notes = load_header(obj.data), notes_of(obj.data, settings)
        finally:
            remove_terrain(obj)
    if header.settings.scenery and not options.write_scenery and ".obj" in {p.suffix.lower() for p in job.outputs}:
        notes.append("The OBJ holds the ground without its scenery; --write-scenery adds a copy of every piece.")
    return {**asdict(header.stats), "outputs": [str(path) for path in job.outputs], "notes": notes}


def _load(path: Path, values: dict[str, Any]) -> Any:
    for name in values.keys() - MESH_SETTINGS:
        raise TerrainError(f"A saved map's cells are fixed, so {name} does not apply to it.")
    saved = read_map(path)
    if "resolution" in values:  # a budget saved in the map would override the preset asked for
        values = {"face_budget": None, **values}
    check_kit(settings_from(values))
    return terrain_from_saved(replace(saved, settings=settings_from(values, saved.settings)))


def describe(result: Mapping[str, Any]) -> str:
    larger = f", from hexes {result['hex_scale']:.2f} times the size" if result["hex_scale"] > 1 else ""
    return f"{', '.join(result['outputs'])}: {result['cells']:,} cells, {result['triangles']:,} triangles{larger}"
