"""The files of a Godot scene.

NAME.tscn is the user's to change. It inherits NAME_terrain.tscn, which every export replaces.
"""

import re
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....base.arrays import Floats
from ....base.errors import TerrainError
from ....export.engine_code import engine_text
from ....export.formats.godot.board import board_data
from ....export.formats.godot.text import SceneText, spelled
from ....export.formats.map_json.document import MeasuredSurface
from ....export.ownership import is_signed, sign
from ....export.staging import final_place
from ....export.surface_probe import SurfaceProbe
from ....export.targets.spaces import world_of
from ....meshing.builder import surface_of
from ....meshing.lod.chunks import chunks_of
from ....settings.mesh_stages import PRESET_SHARES
from ...scratch import leaving_nothing
from ..meshes.rebuilder import Rebuilder
from ..meshes.textures import narrow_borders
from ..subject import Subject
from .resources import IN_TERRAIN, Resources
from .scenery import Scenery

_CHUNK = 32
_FIRST_SWITCH = 140  # in cell sizes; each further LOD starts at twice the distance


def write_scene(subject: Subject, path: Path) -> None:
    terrain, name = path.with_name(f"{path.stem}_terrain.tscn"), re.sub(r'[.:@/"%]', "_", path.stem)
    inherits = f'[gd_scene format=3]\n\n[ext_resource type="PackedScene" path={spelled(terrain.name)} id="1"]\n\n'
    _write_unless_there(
        path, f'{inherits}[node name={spelled(name)} instance=ExtResource("1")]\n', spelled(terrain.name)[1:]
    )
    with leaving_nothing(), terrain.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_terrain(subject, name, path).sections())
    sign(terrain)
    _back_up_if_saved_by_godot(terrain)
    for script in ("hex_board.gd", "hex_map.gd"):
        path.with_name(script).write_text(engine_text(f"godot/{script}"), encoding="utf-8", newline="\n")
        sign(path.with_name(script))


def _back_up_if_saved_by_godot(terrain: Path) -> None:
    """Godot respells a whole scene as it saves it, so nothing tells whether the user changed a property."""
    earlier = final_place(terrain)
    if earlier.is_file() and not is_signed(earlier):
        data = earlier.read_bytes()
        terrain.with_name(f"{terrain.name}.{zlib.crc32(data):08x}.bak").write_bytes(data)


def write_demo(subject: Subject, path: Path) -> None:
    if path.name != "project.godot":
        raise TerrainError(f"Godot looks for a file named project.godot, not '{path.name}'.")
    _write_unless_there(path, engine_text("godot/demo.cfg"), "Hex Terrain Demo")
    write_scene(subject, path.with_name("map.tscn"))
    for name in ("demo.gd", "demo.tscn"):
        _write_unless_there(path.with_name(name), engine_text(f"godot/{name}"), "")


def _write_unless_there(path: Path, text: str, mark: str) -> None:
    """Keep the file that is there, with the user's changes. One that lacks the mark belongs to something else."""
    data = final_place(path).read_bytes() if final_place(path).is_file() else text.encode()
    if mark.casefold() not in data.decode(errors="replace").casefold():
        raise TerrainError(
            f"'{final_place(path)}' is there already, and Hex Terrain did not make it; choose another name or folder."
        )
    path.write_bytes(data)


def _terrain(subject: Subject, name: str, path: Path) -> SceneText:
    scene, hex_map = SceneText(), subject.shown
    placement = world_of(subject.options.engine) @ subject.transform
    resources, probe = Resources(scene, subject, placement, path.parent), SurfaceProbe(hex_map, subject.transform)
    size = hex_map.layout.cell_size * float(np.linalg.norm(placement[:3, 0]))
    _add_ground(scene, resources, subject, probe, size)
    settings = (
        replace(subject.settings, resolution=subject.options.lods[0], face_budget=None)
        if subject.options.lods
        else subject.settings
    )
    view = Scenery(scene, resources, subject, placement).add(surface_of(hex_map, settings.for_mesh))
    view |= {"materials": list(resources.materials.values()), "images": resources.images, "cell_size": size}
    subject.surface = subject.surface or MeasuredSurface(path.name, probe.heights)
    data = board_data(hex_map, placement, _positions(subject, placement, probe.heights))
    scene.node(name, "Node3D", None, {"script": scene.file("Script", "hex_map.gd"), "data": data, "view": view})
    return scene


def _positions(subject: Subject, placement: Floats, surface: Floats) -> Floats:
    hex_map = subject.shown
    own = np.array((*hex_map.layout.to_world(hex_map.cells.q, hex_map.cells.r), hex_map.top, np.ones(len(surface))))
    x, y, z, _ = placement @ own
    return np.column_stack((x, np.where(np.isfinite(surface), surface, y), z))


def _add_ground(
    scene: SceneText, resources: Resources, subject: Subject, probe: SurfaceProbe, cell_size: float
) -> None:
    settings, options = replace(subject.settings, face_budget=None), subject.options
    shares = [PRESET_SHARES[settings.resolution] / each for each in (1, 4, 16)]
    lods = options.lods or tuple(name for name, share in PRESET_SHARES.items() if share in shares)
    has_kit = bool(settings.tile_kit)

    def rebuilder(lods: tuple[str, ...], kit: str) -> Rebuilder:
        own = replace(options, lods=lods, collision="none")
        return Rebuilder(subject.obj, hex_map, replace(settings, tile_kit=kit), own, solid=False, shaded=True)

    hex_map = subject.saved.hex_map
    shown = rebuilder(() if has_kit else lods, settings.tile_kit)
    solid = (
        rebuilder(("full" if options.collision == "none" else options.collision,), "")
        if has_kit or options.collision != "none"
        else None
    )
    scene.node("Ground", "Node3D", ".", {})
    scene.node("Collision", "StaticBody3D", ".", {})
    for chunk in chunks_of(hex_map, options.chunk_size or _CHUNK):
        with leaving_nothing():
            bundle = shown.bundle("", chunk.cells, scenery=False)
            bundle.measure(probe)
            bundle.copies = []
            if solid:
                bundle.collision = solid.bundle("", chunk.cells, scenery=False).levels[0]
            for piece in bundle.pieces:
                narrow_borders(piece.mesh)
            # Distances are measured to the middle of a box, so all LODs share one.
            box = bundle.extremes(world_of(options.engine) @ subject.transform)
            bundle.move(subject.transform)
            meshes = [resources.mesh(piece.mesh, IN_TERRAIN, box) for piece in bundle.pieces]
        ends = [0.0, *(_FIRST_SWITCH * cell_size * 2**n for n in range(len(bundle.levels) - 1)), 0.0]
        for number, mesh in enumerate(meshes[: len(bundle.levels)]):
            values = {"mesh": mesh, "visibility_range_begin": ends[number], "visibility_range_end": ends[number + 1]}
            scene.node(f"Chunk{chunk.label}_LOD{number}", "MeshInstance3D", "Ground", values)
        scene.node(
            f"Chunk{chunk.label}", "CollisionShape3D", "Collision", {"metadata/mesh": meshes[-1 if solid else 0]}
        )
