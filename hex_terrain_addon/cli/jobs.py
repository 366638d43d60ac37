"""One terrain, made and written."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from bpy.types import Object

from ..base.errors import TerrainError, check_name, file_errors
from ..base.paths import file_name, split_paths
from ..base.tables import load
from ..blender.export.outputs import exporting, needs_whole_mesh, shows_object
from ..blender.images.sources import resolved
from ..blender.instances.kits.library import in_kit_steps, with_kit
from ..blender.instances.kits.report import kit_notes
from ..blender.instances.models import built_in_models
from ..blender.materials.ground_nodes import add_blank_shading
from ..blender.object.games import ruleset_at
from ..blender.object.live import live_map
from ..blender.object.saved_maps import read_saved
from ..blender.object.terrain import create_terrain, terrain_from_saved
from ..blender.scratch import leaving_nothing
from ..blender.storage import stored_map
from ..blender.storage.links import collection_named
from ..blender.storage.stored_map import load_layers
from ..blender.storage.stored_sources import load_choices, notes_of
from ..blender.typed import mesh_of
from ..export.formats.map_json.document import MeasuredSurface, SavedMap
from ..export.formats.tiled.json_form import is_tiled_map
from ..export.staging import is_among
from ..generate.changes.comparing import count_differing
from ..map.hex_map import as_shown
from ..map.type_list import merged
from ..meshing.builder import MeshStats
from ..scenery.models import MODELS
from ..settings.export_options import ExportOptions, split_values
from ..settings.formats import format_for
from ..settings.source_defaults import settings_from
from ..settings.terrain_settings import CELL_SETTINGS, MESH_SETTINGS, PATH_SETTINGS, Settings
from .workshop import Workshop

_AS_SAVED = 0.001  # of the full height: more than a saved height is rounded by


@dataclass(frozen=True)
class Job:
    values: Mapping[str, Any]  # only the settings and export options that were given
    outputs: tuple[Path, ...]
    saved_map: Path | None = None
    layer: str = ""
    like: Path | None = None  # a saved map whose settings the job starts from

    def __post_init__(self) -> None:
        for path in self.outputs:  # before a batch asks the system about them
            check_name("write", path)

    @property
    def inputs(self) -> list[Path]:
        values = dict(self.values)
        if self.like:
            with suppress(TerrainError):  # which the job will report
                values = asdict(_recorded(self.like)) | values
        pictures = (resolved(each) for name in PATH_SETTINGS for each in split_paths(values.get(name, "")))
        return [*filter(None, (self.saved_map, self.like)), *pictures]

    @property
    def companions(self) -> list[Path]:
        """The pictures that go beside its outputs, as far as they are known before it runs."""
        options = split_values(self.values)[1]
        pictures = []
        for path in self.outputs:
            if (file_format := format_for(path)) and file_format.companions:
                pictures += cast(Callable[..., list[Path]], load(file_format.companions))(path, options)
        return pictures


@dataclass(frozen=True)
class Done:
    stats: MeshStats
    outputs: list[str]
    notes: list[str]
    warnings: list[str]

    @property
    def result(self) -> dict[str, object]:
        figures = {name: getattr(self.stats, name) for name in ("cells", "triangles", "full_triangles", "height_error")}
        return {**figures, "outputs": self.outputs, "notes": self.notes, "warnings": self.warnings}

    @property
    def summary(self) -> str:
        stats = self.stats
        triangles = f", {stats.triangles:,} triangles" if stats.triangles else ""
        return f"{', '.join(self.outputs)}: {stats.cells:,} cells{triangles}"


def settings_of(job: Job) -> Settings:
    given = split_values(job.values)[0]
    if job.like is None:
        return settings_from(given)
    settings = settings_from(given, _recorded(job.like))
    return settings if "tile_kit" in given else replace(settings, tile_kit=_kit_near(job.like, settings.tile_kit))


def _kit_near(saved_map: Path, name: str) -> str:
    """A map records only its kit's name. Return a collection or a nearby folder of that name, or else nothing."""
    if not name or collection_named(None, name):
        return name
    folders = (each / file_name(name) for each in (saved_map.parent, Path.cwd()))
    return next((str(each) for each in folders if each.is_dir()), "")


def _notes_on_kit(job: Job, obj: Object) -> list[str]:
    mesh = mesh_of(obj)
    settings = stored_map.load_header(mesh).settings
    if settings.tile_kit and collection_named(mesh, settings.tile_kit):
        return kit_notes(mesh, as_shown(stored_map.load_map(mesh), settings), settings)
    wanted = _recorded(job.like).tile_kit if job.like and "tile_kit" not in job.values else settings.tile_kit
    return (
        [f"The map was made with the tile kit '{wanted}'; give its folder as --tile-kit to use it."] if wanted else []
    )


def run_job(
    job: Job, protected: Sequence[Path] = (), workshop: Workshop | None = None, bare: Object | None = None
) -> Done:
    """`protected` files are never written over. A batch has a `workshop`, makes folders and builds no needless mesh.

    `bare` is the terrain of a job that needs no mesh, if that has been made already.
    """
    in_batch = workshop is not None
    if in_batch:
        _make_folders(job.outputs)
    start = _start_of(job)
    # Another job's materials could hold on to names that a .blend would show.
    afresh = any(each.suffix.lower() == ".blend" for each in job.outputs)
    tidying = leaving_nothing() if workshop is None else workshop.job(afresh=afresh)
    sources = [*protected, *_inputs_to_keep(job)]
    with exporting(job.outputs, start.options, warn=_warn, sources=sources) as write, tidying:
        if not in_batch and not shows_object(job.outputs, start.options):  # a batch builds the nodes once for all
            add_blank_shading()
        meshed = needs_whole_mesh(job.outputs, start.options, for_figures=not in_batch)
        obj = bare or _terrain_of(job, start, meshed=meshed)
        notes = start.notes + _notes_on_kit(job, obj)
        if in_batch and start.settings.scenery and not meshed:
            built_in_models(MODELS)  # which an export would otherwise make and remove each time
        written = write(obj, surface=_lasting_surface(job, start.saved))
        notes += [*notes_of(mesh_of(obj)), *load_choices(mesh_of(obj)).lines, *written.notes]
        notes += _shortfalls(job, start, obj)
    if written.removed:
        notes.append(f"{len(written.removed):,} files of an earlier export's chunks were removed.")
    return Done(written.stats, [str(path) for path in written.files], notes, written.warnings)


class _Start(NamedTuple):
    """What a job works from: its settings alone, or a saved map."""

    settings: Settings
    options: ExportOptions
    saved: SavedMap | None
    notes: list[str]


def _make_folders(outputs: Sequence[Path]) -> None:
    for output in outputs:
        with file_errors("write", output):
            output.parent.mkdir(parents=True, exist_ok=True)


def _start_of(job: Job) -> _Start:
    values, options = split_values(job.values)
    settings = settings_of(job)
    if job.saved_map is None:
        has_idle_seed = "seed" in values and not (settings.has_graph or settings.has_heightmap)
        note = "With no heightmap, --seed needs a --preset such as island; without one the map is flat."
        return _Start(settings, options, None, [note] if has_idle_seed else [])
    saved, notes = _load(job.saved_map, job.layer, values)
    options = replace(options, target=job.values.get("target", saved.target))
    if options.target == saved.target and "sea_height" not in job.values:
        options = replace(options, sea_height=saved.sea_height)
    return _Start(saved.settings, options, saved, notes)


def _inputs_to_keep(job: Job) -> list[Path]:
    """Map JSON can be written again whole, but a Tiled map would lose its other layers."""
    return [each for each in job.inputs if each != job.saved_map or is_tiled_map(each)]


def _terrain_of(job: Job, start: _Start, *, meshed: bool) -> Object:
    saved = start.saved
    if saved is None:
        return create_terrain(start.settings, meshed=meshed)
    if "tile_kit" in job.values:
        saved = replace(saved, settings=in_kit_steps(with_kit(saved.settings), saved.layers.generated))
    return terrain_from_saved(saved, meshed=meshed)


def _shortfalls(job: Job, start: _Start, obj: Object) -> list[str]:
    """Return notes on where a new map is not what was asked for."""
    notes = _differences_from(job.like, start.settings, obj) if job.like else []
    if start.settings.players and start.saved is None:
        notes += filter(None, [live_map(mesh_of(obj)).board.report.shortfall])
    return notes


def _recorded(path: Path) -> Settings:
    saved, _ = read_saved(path)
    if not saved.has_recipe:
        raise TerrainError(f"'{path}' does not record the settings that made it.")
    return saved.settings


def _differences_from(like: Path, settings: Settings, obj: Object) -> list[str]:
    """Return a note if the settings of a saved map have not given its cells again."""
    saved, _ = read_saved(like)
    if any(getattr(settings, name) != getattr(saved.settings, name) for name in CELL_SETTINGS):
        return []
    count = count_differing(saved.layers.generated, load_layers(mesh_of(obj)).generated, _AS_SAVED)
    cause = "another release made that map, or its source has changed"
    return [f"{count:,} cells have come out differently from '{like.name}': {cause}."] if count else []


def _lasting_surface(job: Job, saved: SavedMap | None) -> MeasuredSurface | None:
    """A map that is written over itself unchanged still describes the mesh beside it."""
    if (
        saved is None
        or saved.surface is None
        or job.values
        or not job.saved_map
        or not is_among(job.saved_map, job.outputs)
    ):
        return None
    return saved.surface if len(saved.surface.heights) == len(saved.layers.generated.cells) else None


def _warn(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr, flush=True)


def _load(path: Path, layer: str, values: dict[str, Any]) -> tuple[SavedMap, list[str]]:
    values = dict(values)
    ruleset = values.pop("ruleset", "")
    for name in values.keys() - MESH_SETTINGS:
        raise TerrainError(f"A saved map's cells are fixed, so {name} does not apply to it.")
    saved, notes = read_saved(path, layer)
    if ruleset:
        own = ruleset_at(ruleset)
        saved = replace(
            saved, layers=own.laid_on(merged(saved.layers.generated.types, own.types).applied_to(saved.layers))
        )
    if "resolution" in values:  # a budget saved in the map would override the preset asked for
        values = {"face_budget": None, **values}
    return replace(saved, settings=settings_from(values, saved.settings)), notes
