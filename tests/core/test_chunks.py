from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.maps import hilly, with_every_edit
from support.meshes import area_vectors, heights_under, open_edges, random_settings, triangles_of

from hex_terrain_addon.map.hex_map import as_shown
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.lod.chunks import chunks_of
from hex_terrain_addon.meshing.lod.levels import ChunkMesher
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings

GROUND = (Part.SURFACE, Part.FLAT)


@cache
def world():
    """With rivers, lakes, roads and settlements."""
    hex_map = with_every_edit(hilly(columns=17, rows=14, rivers=True, lake_depth=0, river_share=0.25)).edited
    assert hex_map.has_lakes and hex_map.has_rivers
    return hex_map


def chunk_meshes(hex_map, settings, size, presets):
    """For each chunk, its mesh at each preset."""
    mesher = ChunkMesher(hex_map, settings)
    return [
        [mesher.level(chunk.cells, replace(settings, resolution=each), features=True).built.data for each in presets]
        for chunk in chunks_of(hex_map, size)
    ]


def centres(meshes, parts):
    found = np.vstack(
        [data.positions[block.vertices].mean(axis=1) for data in meshes for block in data.faces if block.part in parts]
    )
    return np.sort(found, axis=0)


def border(data):
    edges = open_edges(triangles_of(data, [Part.SURFACE]))
    return {tuple(map(tuple, data.positions[[a, b]].tolist())) for a, b in edges}


@pytest.mark.parametrize("style", ["smooth", "columns", "terraced"])
@pytest.mark.parametrize("size", [1, 5])
def test_full_chunks_are_the_whole_mesh(style, size):
    settings = Settings(style=style, irregularity=0.7)
    whole, chunks = (
        build_mesh(world(), settings).data,
        [data for (data,) in chunk_meshes(world(), settings, size, ["full"])],
    )
    for parts in (GROUND, [Part.RIVER], [Part.ROAD], [Part.BUILDING, Part.BRIDGE, Part.BORDER]):
        assert centres(chunks, parts) == pytest.approx(centres([whole], parts), abs=1e-4), parts
    water = Part.WATER, Part.WATER_WALL
    assert centres(chunks, water) == pytest.approx(centres([whole], water), abs=0.006)


@pytest.mark.parametrize("detail", [1, 2, 3, 4, 5, 8])
def test_smooth_chunks_have_the_same_seams_at_every_preset(detail):
    presets = list(PRESET_SHARES)
    borders = [list(map(border, lods)) for lods in chunk_meshes(world(), Settings(detail=detail), 6, presets)]
    at_full = Counter(edge for lods in borders for edge in lods[0])
    outline = sum(np.hypot(b[0] - a[0], b[1] - a[1]) for a, b in at_full if (b, a) not in at_full)
    assert outline == pytest.approx(np.count_nonzero(world().cells.neighbours < 0))  # each side is 1 long
    for lods in borders:
        seams = {(a, b) for a, b in lods[0] if (b, a) in at_full}
        assert seams and all(seams <= each for each in lods)


def test_smooth_chunks_keep_near_their_shares():
    hex_map = hilly(columns=64, rows=64).edited
    totals = np.sum(
        [[data.triangles for data in lods] for lods in chunk_meshes(hex_map, Settings(), 32, list(PRESET_SHARES))],
        axis=0,
    )
    assert totals / totals[0] == pytest.approx(list(PRESET_SHARES.values()), rel=0.03)


@pytest.mark.parametrize(
    "values", [{"detail": 1}, {"detail": 2}, {"style": "columns"}, {"style": "terraced", "irregularity": 1}]
)
def test_any_two_lods_meet_with_no_hole(values):
    """A ray from above or from the side, aimed at the ground by a seam, meets the front of some face first."""
    hex_map, rng = hilly(columns=15, rows=15, origin="cell").edited, np.random.default_rng(1)
    chunks = chunk_meshes(hex_map, Settings(water=False, **values), 5, list(PRESET_SHARES))
    for _ in range(4):
        chosen = [lods[rng.integers(len(lods))] for lods in chunks]
        area = sum(
            area_vectors(data.positions, triangles_of(data, [*GROUND, Part.WALL]))[:, 2].sum() for data in chosen
        )
        assert area == pytest.approx(225 * 1.5 * 3**0.5, rel=0.01)  # so none overlaps another
        a, b, c = np.vstack([data.positions[triangles_of(data)] for data in chosen]).astype(float).swapaxes(0, 1)
        aims = np.column_stack((rng.uniform(7, 18, 300), rng.uniform(6, 15, 300), np.zeros(300)))
        aims[:, 2] = heights_under(np.vstack((a, b, c)), np.arange(3 * len(a)).reshape(3, -1).T, aims[:, :2]) - 0.01
        assert not np.isnan(aims).any()
        normal = np.cross(b - a, c - a)
        for aim, way in zip(aims, rng.normal(size=(300, 3)) * (0.2, 0.2, 0) - (0, 0, 1), strict=True):
            eye = aim - 14 * way
            inside = np.array([np.cross(p - eye, q - eye) @ way for p, q in ((a, b), (b, c), (c, a))])
            hit = np.flatnonzero(((inside > 0).all(axis=0) | (inside < 0).all(axis=0)) & (np.abs(normal @ way) > 1e-9))
            facing = normal[hit] @ way
            distance = ((a[hit] - eye) * normal[hit]).sum(axis=1) / facing
            assert distance[facing < 0].min() <= distance.min() + 1e-4


@pytest.mark.parametrize("seed", range(60))
def test_any_chunk_is_a_sound_mesh(seed):
    settings = Settings(**random_settings(seed))
    hex_map = as_shown(hilly(**random_settings(seed)).edited, settings)
    for lods in chunk_meshes(hex_map, settings, (1, 3, 50)[seed % 3], ["full", "quarter", "sixteenth"])[:6]:
        for data in lods:
            triangles = triangles_of(data)
            assert np.isfinite(data.positions).all() and len(np.unique(triangles)) == data.vertex_count
            assert (area_vectors(data.positions, triangles_of(data, GROUND))[:, 2] >= -1e-3).all()
            assert not settings.solid or not open_edges(triangles)
