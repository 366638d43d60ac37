"""The villages, edges, bridges and resources that a game can add, from the code that builds them in Blender.

They are made on pointy cells of size one, so that the same meshes suit every map.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ....base.arrays import Floats, Ints
from ....base.colors import shades_of
from ....grid.cells import Cells
from ....grid.layout import Layout
from ....map.game.kinds import EdgeKind, Game
from ....map.hex_map import HexMap
from ....map.markers import Settlement
from ....map.terrain_types import ALL_TYPES
from ....meshing.features.buildings import TIMBER, Builder, Sites
from ....meshing.features.courses import FACING
from ....meshing.features.drawing import Drawing
from ....meshing.features.edges import add_edges
from ....meshing.features.roads import add_roads
from ....meshing.features.settlements import building_sites, owner_look
from ....meshing.mesh_data import Look, MeshData, Part, used_vertices
from ....meshing.surface import Surface
from ....meshing.tiles import Tiles
from ....scenery.instances import upright
from . import meshes
from .ground import colored, fans, is_owned
from .meshes import Patch, vertex_normals
from .values import Resource

TO_GODOT = np.array(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)), float)  # from Blender's axes
_FOUNDATION = 0.5  # how far a work reaches down, since the ground that it will stand on is not known
_DEEP = 2.0  # the water under a bridge
_GEM = (0.004, 0.82), (0.2, 1.08), (0.13, 1.2), (0.004, 1.2)  # radius and height; it shows over the trees
_POLE = (0.018, -_FOUNDATION), (0.018, 0.9)


class Work(NamedTuple):
    mesh: Resource
    matrix: Floats  # (4, 4), in Blender's axes


def in_a_row(layout: Layout, count: int) -> HexMap:
    """Return level land of cells that do not touch."""
    cells = Cells(np.arange(count, dtype=np.int32) * 4, np.zeros(count, np.int32))
    return HexMap(layout, cells, np.zeros(count, np.float32), np.zeros(count, np.int32), ALL_TYPES, -1.0)


def cell_space(layout: Layout) -> Floats:
    """Return the (4, 4) matrix from a pointy cell of size one to one of this layout, with both around the origin."""
    turn = upright(0, 0, 0, np.array([1 if layout.pointy else np.exp(1j * np.pi / 6)]))[0]
    stretch = np.array((layout.stretch_x, layout.stretch_y, min(layout.stretch_x, layout.stretch_y)))
    return np.diag([*layout.cell_size * stretch, 1]) @ turn


@cache
def villages() -> list[list[Work]]:
    """Return a village for each set of sides that roads or rivers leave by."""
    tower, house = (_building(is_tower=each) for each in (True, False))
    land = in_a_row(Layout("pointy"), 64)
    towns = tuple(Settlement(str(q), q, 0) for q in land.cells.q.tolist())
    land = replace(land, markers=towns, marks={"roads": np.arange(64, dtype=np.uint8)})
    result: list[list[Work]] = [[] for _ in towns]
    for mesh, sites in zip((tower, house), building_sites(land), strict=True):
        matrices = upright(sites.place.real, sites.place.imag, 0, -1j * sites.outwards * sites.scale)
        for cell, matrix in zip(sites.cell.tolist(), matrices, strict=True):
            result[cell].append(Work(mesh, matrix))
    return result


def _building(*, is_tower: bool) -> Resource:
    drawing = _drawing(in_a_row(Layout("pointy"), 1))
    first = np.zeros(1, np.intp)
    site = Sites(first, np.zeros(1, complex), np.array([1j]), np.ones(1), first)
    builder = Builder(drawing, site, np.array([[[0, 0], [0, -_FOUNDATION]]]))
    roof = owner_look(Settlement().color)
    if is_tower:
        builder.add_towers(roof)
    else:
        builder.add_houses(roof)
    return _mesh_of(drawing.mesh)


@cache
def edges(kind: EdgeKind) -> list[list[Work]]:
    """Return an edge for each side."""
    land = in_a_row(Layout("pointy"), 1)
    drawing = _drawing(replace(land, game=Game(edge_kinds=(kind,)), marks={kind.field.name: np.ones(1, np.uint8)}))
    add_edges(drawing)
    positions = drawing.mesh.positions
    positions[positions[:, 2] < 0, 2] = -_FOUNDATION
    mesh = _mesh_of(drawing.mesh)
    # Walls that meet must not share a plane.
    return [[Work(mesh, matrix)] for matrix in upright(0, 0, 0.002 * (np.arange(6) % 3), FACING)]


@cache
def bridges(*, over_river: bool) -> list[list[Work]]:
    """Return a bridge for each set of sides that roads leave by. Those that differ by a turn share a mesh."""
    result: list[list[Work]] = [[] for _ in range(64)]
    for sides in range(1, 64):
        if result[sides]:
            continue
        land = replace(in_a_row(Layout("pointy"), 1), marks={"roads": np.array([sides], np.uint8)})
        if not over_river:
            land = replace(land, height=np.array([-_DEEP], np.float32), sea_level=0.0)
        drawing = _drawing(land)
        add_roads(drawing, is_humped=over_river)
        mesh = _mesh_of(drawing.mesh)
        for turn, matrix in enumerate(upright(0, 0, 0, FACING)):
            result[(sides << turn | sides >> 6 - turn) & 63] = [Work(mesh, matrix)]
    return result


@cache
def token(color: str) -> list[Work]:
    """Return the sign of a resource: a gem of its colour on a pole, in a corner of the cell."""
    drawing = _drawing(in_a_row(Layout("pointy"), 1))
    for look, profile in ((Look("resource", color), _GEM), (TIMBER, _POLE)):
        radius, z = np.array(profile).T[..., None]
        drawing.add_prisms(Part.BUILDING, look, np.zeros(1, np.intp), (radius * FACING)[None], z)
    return [Work(_mesh_of(drawing.mesh), upright(0, -0.6, 0, np.ones(1, complex))[0])]


def _drawing(land: HexMap) -> Drawing:
    surface = Surface(Tiles(land.layout, land.cells), land.height[None], land.sea_level, None, 0.0)
    return Drawing(MeshData(), land, surface, solid=False)


def _mesh_of(data: MeshData) -> Resource:
    by_paint: dict[tuple[str, bool], list[Ints]] = {}
    for block in data.faces:
        assert block.look is not None
        by_paint.setdefault((block.look.color, is_owned(block)), []).append(fans(block.vertices))
    return meshes.array_mesh([[_patch(data, own, *paint) for paint, own in by_paint.items()]])


def _patch(data: MeshData, blocks: Sequence[Ints], color: str, takes_owner: bool) -> Patch:
    used, triangles = used_vertices(np.concatenate(blocks), data.vertex_count)
    positions = data.positions[used] @ TO_GODOT[:3, :3].T
    flags = meshes.IS_FLAT | meshes.IS_INSTANCE | meshes.IS_OWNED * takes_owner
    colors = colored(shades_of(color), flags, len(used))
    return Patch(triangles, positions, vertex_normals(positions, triangles), colors, np.zeros((len(used), 4)))
