"""Prints: their sizes, their colours, and pieces that join."""

import json
import re
import xml.etree.ElementTree as ET
import zipfile
from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from support.meshes import rays_hit

ISLAND = "generate --preset island --seed 3 --rivers --settlements 1"
CORE = "{http://schemas.microsoft.com/3dmanufacturing/core/2015/02}"


def bodies_in(path):
    root = ET.fromstring(zipfile.ZipFile(path).read("3D/3dmodel.model"))
    assert root.get("unit") == "millimeter"
    bodies = {}
    for each in (each for each in root.iter(f"{CORE}object") if each.get("pid")):
        points, triangles = (
            [list(row.attrib.values()) for row in each.iter(CORE + tag)] for tag in ("vertex", "triangle")
        )
        bodies[each.get("name")] = trimesh.Trimesh(np.array(points, float), np.array(triangles, int))
    return bodies


def pieces_of(name):
    return [each["file"] for each in json.loads(Path(f"{name}.chunks.json").read_text())["chunks"]]


def outline_at(body, height):
    """Returns the (n, 2) ends of the segments, as x + iy."""
    return trimesh.intersections.mesh_plane(body, (0, 0, 1), (0, 0, height)) @ np.array((1, 1j, 0))


def gap_between(one, other):
    points = (one[:, :1] + np.diff(one) * np.linspace(0, 1, 9)).reshape(-1, 1)
    start, along = other[:, 0], other[:, 1] - other[:, 0] + 1e-12
    return np.abs(start + ((points - start) / along).real.clip(0, 1) * along - points).min()


def test_a_width_and_a_base_are_millimetres_and_no_slab_lies_under_the_sea(run):
    notes = run(f"{ISLAND} --columns 12 --map-width 200 --base 3 -o a.stl")[1]["notes"]
    body = trimesh.load("a.stl")
    assert body.extents[0] == pytest.approx(200, abs=0.01) and "a.stl is 200.0 by" in " ".join(notes)
    assert rays_hit(body.triangles, body.bounds[:1, :2] + (8.3, 9))[0] == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize("style", ["smooth", "terraced", "columns --gap 0.1", "smooth --resolution quarter"])
def test_a_3mf_fits_the_bed_with_a_watertight_body_for_each_colour(run, style):
    assert run(f"{ISLAND} --columns 16 --style {style} --bed 120 -o a.3mf -o a.stl")[0] == 0
    bodies, whole = bodies_in("a.3mf"), trimesh.load("a.stl")
    assert 4 <= len(bodies) <= 5 and all(each.is_volume for each in bodies.values())
    assert sum(each.volume for each in bodies.values()) == pytest.approx(whole.volume, rel=0.03)
    assert 115 < whole.extents[:2].max() <= 120
    overhangs = (whole.face_normals[:, 2] < -0.7) & (whole.triangles_center[:, 2] > 1e-3)
    assert whole.area_faces[overhangs].sum() < 1e-3


@pytest.mark.parametrize(
    ("options", "bed", "count"),
    [
        ("--columns 8 --style columns", 130, 6),
        ("--shape hexagon --radius 1 --orientation flat --style terraced --irregularity 1", 48, 7),
    ],
)
def test_pieces_fit_the_bed_and_join_with_a_clearance(run, options, bed, count):
    assert run(f"{ISLAND} {options} --hex-width 32 --bed {bed} -o a.3mf")[0] == 0
    pieces = [bodies_in(each) for each in pieces_of("a.3mf")]
    assert len(pieces) == count and all(body.is_volume for piece in pieces for body in piece.values())
    wholes = [trimesh.util.concatenate(list(each.values())) for each in pieces]
    assert max(each.extents[:2].max() for each in wholes) <= bed
    for height in (1.0, 2.1):  # through the joints, and through the ground over them
        outlines = [outline_at(each, height) for each in wholes]
        gaps = np.array([gap_between(*pair) for pair in combinations(outlines, 2)])
        assert gaps[gaps < 5] == pytest.approx(0.2, abs=0.005) and (gaps < 5).sum() >= count
    first = pieces[0]["base"]
    assert (
        first.area_faces[np.isclose(first.triangles_center[:, 2], 1.75) & (first.face_normals[:, 2] > 0.9)].sum() > 20
    )


def test_each_piece_has_its_number_underneath(run):
    assert run("generate --columns 4 --rows 3 --style columns --hex-width 32 --bed 48 -o a.stl")[0] == 0
    bars = []
    for body in map(trimesh.load, pieces_of("a.stl")):
        bars.append(np.sum((body.face_normals[:, 2] < -0.9) & np.isclose(body.triangles_center[:, 2], 0.4)) // 2)
        assert body.is_volume
    assert bars == [2, 5, 5, 4, 5, 6, 3, 7, 6, 8, 4, 7]
    assert run("generate --columns 2 --style columns --bed 48 -o a.stl")[0] == 0
    assert [each.name for each in Path().glob("a*")] == ["a.stl"]


def test_woods_and_peaks_can_be_felt(tmp_path):
    bpy.ops.hex_terrain.generate(columns=3, rows=1, style="COLUMNS")
    board = bpy.context.object.data.hex_terrain.map
    board.paint([(1, 0)], "forest")
    board.paint([(2, 0)], "rock")
    bpy.ops.hex_terrain.export(filepath=str(tmp_path / "a.stl"), hex_width=20)
    x, _, z = trimesh.load(tmp_path / "a.stl").vertices.T
    assert z[x < -10].max() == pytest.approx(2) and (z[np.abs(x) < 10] > 5).sum() == 3 and z[x > 10].max() > 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--hex-width 300 --bed 200", "does not fit on the bed; lower --hex-width to 16"),
        ("--hex-width 5 --bed 20", "raise --hex-width"),
    ],
)
def test_what_cannot_be_printed_is_refused(run, options, message):
    status, _, error = run(f"generate --columns 9 {options} -o a.3mf")
    assert status and re.search(message, error)
