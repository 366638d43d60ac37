"""The terrain's scene for Godot, step by step."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ....base.arrays import Floats
from ....export.formats.godot import shaders
from ....export.formats.godot.board import board_data
from ....export.formats.godot.cell_texture import cell_texture, territories, type_texture
from ....export.formats.godot.text import SceneText
from ....export.formats.godot.values import holder
from ....export.formats.map_json.document import MeasuredSurface
from ....export.surface_probe import SurfaceProbe
from ....export.targets.spaces import world_of
from ....map.hex_map import HexMap
from ....meshing.builder import surface_of
from ....meshing.features.courses import built_cells
from ....meshing.surface import Surface
from ....settings.terrain_settings import Settings
from ...instances.decoration import Dressing
from ...typed import mesh_of
from ..meshes.textures import look_of_terrain
from ..subject import Subject
from .chunks import Chunks
from .files import ResourceFolder
from .materials import Materials, map_parameters
from .models import Models
from .samples import VILLAGE, Samples
from .scenery import Scenery, open_cells


def terrain_scene(subject: Subject, name: str, path: Path) -> SceneText:
    """Write the scene's folder and pictures, and return its text."""
    scene = SceneText()
    folder = ResourceFolder(scene, path)
    hex_map = subject.shown
    placement = world_of(subject.options.engine) @ subject.transform
    cell_size = hex_map.layout.cell_size * float(np.linalg.norm(placement[:3, 0]))
    settings = _finest(subject)
    surface = surface_of(hex_map, settings.for_mesh)
    dressing = Dressing.of(mesh_of(subject.obj), hex_map, settings, None, lambda: surface)
    positions = _positions(hex_map, placement)
    fog_level = float(positions[:, 1].min())
    has_walls = not (surface.is_curved or surface.has_steps)

    dials, deep, river = look_of_terrain(subject)
    cells = folder.add("cells", cell_texture(hex_map, settings, positions[:, 1]))
    shared = map_parameters(hex_map, placement, dressing.library.kit if dressing.library else None)
    shared |= {"cells": cells, "types": folder.add("types", type_texture(dials))}
    shared |= {"outlines": float(settings.outlines), "fog_level": fog_level, "has_walls": has_walls}
    materials = Materials(scene, path.parent, shared, {shaders.WATER: deep, shaders.RIVER: river})

    # Pawns stand on the meshes as they are written, so those are measured.
    probe = SurfaceProbe(hex_map, subject.transform)
    Chunks(subject, dressing, placement, materials, fog_level).write(scene, folder, probe, cell_size)
    models = Models(materials)
    scenery = Scenery(subject, placement, models)
    scenery.gather(dressing, probe)
    scenery.write(scene, folder, materials)
    positions[:, 1] = np.where(np.isfinite(probe.heights), probe.heights, positions[:, 1])
    subject.surface = subject.surface or MeasuredSurface(
        path.name.removesuffix("_terrain.tscn") + ".tscn", probe.heights
    )

    view = {
        "cell_size": cell_size,
        "fog_level": fog_level,
        "has_walls": has_walls,
        "is_open": open_cells(hex_map),
        "is_wet": hex_map.is_wet,
        "tilts": _tilts(hex_map, surface, placement),
        "tile_changes": scenery.tile_changes,
        "territory": territories(hex_map),
        "models": _models_on_cells(hex_map),
    }
    samples = Samples(subject, dressing, placement, models).all()
    root = {
        "script": scene.file("Script", "hex_map.gd"),
        "stored": folder.add("board", holder(board=board_data(hex_map, placement, positions), view=view)),
        "stored_samples": folder.add("samples", holder(samples=samples)),
        "stored_materials": list(materials.made.values()),
    }
    scene.node(name, "Node3D", None, root)
    return scene


def _finest(subject: Subject) -> Settings:
    """Return the settings of the level that scenery stands on."""
    settings = subject.settings
    if subject.options.lods:
        settings = replace(settings, resolution=subject.options.lods[0], face_budget=None)
    return replace(settings, scenery=settings.scenery and subject.options.write_scenery is not False)


def _positions(hex_map: HexMap, placement: Floats) -> Floats:
    """Return (N, 3): the middle of each cell's top in the scene."""
    x, y = hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r)
    return np.column_stack((x, y, hex_map.top)) @ placement[:3, :3].T + placement[:3, 3]


def _tilts(hex_map: HexMap, surface: Surface, placement: Floats) -> Floats:
    """Return float32 (N, 2): how each cell's ground rises along Godot's x and z."""
    x, y = hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r)
    step = 0.3 * hex_map.layout.cell_size
    east = surface.heights_at(x + step, y) - surface.heights_at(x - step, y)
    north = surface.heights_at(x, y + step) - surface.heights_at(x, y - step)
    slopes = np.nan_to_num(np.column_stack((east, north))) / (2 * step) * placement[1, 2]
    return (slopes @ np.linalg.pinv(placement[[0, 2], :2])).round(3).astype(np.float32)


def _models_on_cells(hex_map: HexMap) -> dict[int, str]:
    placed = [each for each in hex_map.markers if each.model]
    cells = hex_map.cells.find([each.centre for each in placed]).tolist()
    models = {cell: each.model for cell, each in zip(cells, placed, strict=True)}
    return models | dict.fromkeys(built_cells(hex_map).tolist(), VILLAGE)
