"""Terrain objects: making them from settings or a saved map, and reading them back."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID, Mesh, Object
from mathutils import Matrix

from ...base.errors import TerrainError
from ...base.progress import MESH, Progress, Steps, finish
from ...export.formats.map_json.document import SavedMap
from ...generate.changes.movement import picture_mapping
from ...generate.changes.record import MadeMap, Record
from ...generate.pipeline import making
from ...generate.sources import Sources
from ...map.edits import LayeredMap
from ...map.type_list import Types
from ...settings.steps import Step
from ...settings.terrain_settings import Settings
from ..images import sources
from ..instances.kits.library import in_kit_steps, with_kit
from ..materials.drape import draped
from ..materials.slot_changes import with_material_names
from ..materials.slots import fresh_slots
from ..materials.user_slots import followed_slots
from ..nodes.graphs.node_graph import NodeGraph
from ..storage import links, stored_making, stored_map, stored_sources
from ..typed import mesh_of
from .display import Staged, show_built, show_nothing
from .inputs import located, read_sources
from .upload import was_reshaped

NAME = "Hex Terrain"


def create_terrain(settings: Settings, *, meshed: bool = True) -> Object:
    """Make a terrain object that is in no scene. Unless `meshed`, it has no faces, and an export builds its own."""
    return finish(creating(settings, meshed=meshed))


def creating(settings: Settings, *, meshed: bool = True) -> Steps[Object]:
    settings = with_kit(settings)
    read = read_sources(settings)
    made = yield from making(settings, read, MadeMap(), Step.READ)
    yield Progress(MESH, cells=len(made.generated.cells))
    layers = with_drape(made.work.layers, settings, read) if settings.drape else made.work.layers
    obj = _new_object(layers, in_kit_steps(settings, made.generated), from_file=False, meshed=meshed)
    mesh = mesh_of(obj)
    stored_sources.store_heightmap(mesh, read.heightmap)
    stored_sources.store_type_picture(mesh, read.type_picture, read.type_facts, sources.resolved(settings.type_picture))
    stored_sources.store_features(mesh, read.features, sources.resolved_each(settings.features))
    store_making(mesh, made, read, Record(), Step.READ)
    return obj


def with_drape(layers: LayeredMap, settings: Settings, read: Sources) -> LayeredMap:
    """Return the map with the drape that the settings name, or with none."""
    hex_map = layers.generated
    own, shape = (
        sources.place_of_picture(sources.resolved(settings.drape))
        if hex_map.place and settings.drape
        else (None, (1, 1))
    )
    types = draped(hex_map.types, settings, picture_mapping(hex_map, settings, read, own, shape))
    return replace(layers, generated=replace(hex_map, types=types))


def store_making(mesh: Mesh, made: MadeMap, read: Sources, earlier: Record, start: Step) -> None:
    """Store the results of the steps from `start` on, and any others that the `earlier` record lacked."""
    record = made.record
    if start <= Step.PREPARE or record.prepared is not earlier.prepared:
        stored_making.store_prepared(mesh, record.prepared, read.heightmap)
    if start <= Step.GROUND:
        graph = read.graph if isinstance(read.graph, NodeGraph) else None
        links.store_graph(mesh, graph.group if graph else None, graph.fingerprint.digest if graph else "")
        stored_sources.store_erosion(mesh, record.known_land.ground.erosion)
    if record.land is not earlier.land:
        stored_making.store_land(mesh, record.known_land)
    stored_making.store_record(mesh, record, made.work.placed)


def terrain_from_saved(saved: SavedMap, *, meshed: bool = True) -> Object:
    obj = _new_object(saved.layers, saved.settings, from_file=True, meshed=meshed)
    stored_map.store_own_fields(mesh_of(obj), saved.own_fields)
    stored_map.store_has_recipe(mesh_of(obj), saved.has_recipe)
    if saved.placed is not None:
        stored_making.store_record(mesh_of(obj), Record(release="", has_biomes=saved.settings.biomes), saved.placed)
    obj.matrix_world = Matrix(saved.transform.tolist())
    return obj


def saved_from_terrain(obj: Object) -> SavedMap:
    header = stored_map.load_header(mesh_of(obj))
    if was_reshaped(mesh_of(obj), header.checksums):
        raise TerrainError(
            "The mesh was edited or had a transform applied, so the cells' positions no longer match it; "
            "undo that or rebuild it with the refresh button."
        )
    layers = stored_map.load_layers(mesh_of(obj))
    layers = replace(layers, generated=replace(layers.generated, types=types_of(mesh_of(obj))))
    transform = np.array(obj.matrix_world, np.float64)
    own_fields = stored_map.load_own_fields(mesh_of(obj))
    return SavedMap(
        layers, header.settings, transform, has_recipe=stored_map.has_recipe(mesh_of(obj)), own_fields=own_fields
    )


def types_of(mesh: Mesh) -> Types:
    types = stored_map.load_header(mesh).types
    return with_material_names(mesh, types, followed_slots(mesh, stored_map.load_slots(mesh)))


def source_files(owner: ID, settings: Settings) -> list[Path]:
    """Return the files that a terrain, or a scene's next terrain, is made from."""
    settings, image = located(owner, settings), bpy.data.images.get(settings.image)
    paths = (
        settings.heightmap,
        settings.type_picture,
        settings.features,
        settings.drape,
        settings.ruleset,
        image.filepath_from_user() if image else "",
    )
    return [each for path in paths for each in sources.resolved_each(path)]


def _new_object(layers: LayeredMap, settings: Settings, *, from_file: bool, meshed: bool) -> Object:
    staged = Staged.of(layers, settings)
    if not meshed:
        mesh = bpy.data.meshes.new(NAME)
        show_nothing(mesh, staged, fresh_slots(mesh, layers.generated.types), from_file=from_file)
        return bpy.data.objects.new(NAME, mesh)
    built = staged.build(None)
    dressing = staged.dressing(None, lambda: built.surface)
    mesh = bpy.data.meshes.new(NAME)
    obj = bpy.data.objects.new(NAME, mesh)
    show_built(mesh, staged, built, dressing, fresh_slots(mesh, layers.generated.types), from_file=from_file)
    return obj
