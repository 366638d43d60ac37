"""A real place at a stated scale, with its own rivers, roads and towns."""

import json
import re
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.grids import DEGREES, save_geotiff
from support.pictures import REAL_FILES, load_png
from support.places import (
    CORNER,
    UTM,
    feature,
    in_degrees,
    kilometres,
    line,
    metres_at,
    save_features,
    save_valley,
)
from support.readers import output_of, with_gdal

from hex_terrain_addon.blender.object.editor import edit
from hex_terrain_addon.blender.storage import stored_map, stored_sources
from hex_terrain_addon.export.formats.map_json.document import read_map
from hex_terrain_addon.grid.flow import ends_of
from hex_terrain_addon.grid.regions import label_regions
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.waters import NO_LAKE, NO_RIVER
from hex_terrain_addon.ui import draft
from hex_terrain_addon.ui.tools.hover import describe_cell

PLACES = REAL_FILES.parent / "places"
VALLEY = "generate --heightmap valley.tif --style columns"


@pytest.fixture
def made(run, tmp_path):
    save_valley(tmp_path / "valley.tif")
    save_features(tmp_path / "valley.geojson")

    def made(options, start=VALLEY):
        status, result, error = run(f"{start} {options} -o map.json")
        assert status == 0, error
        return read_map(Path("map.json")).hex_map, " ".join(result["notes"])

    return made


def places_of(hex_map):
    return kilometres(*hex_map.degrees(slice(None)))


def cell_at(hex_map, x, y):
    east, north = places_of(hex_map)
    return int(np.hypot(east - x, north - y).argmin())


def type_at(hex_map, x, y):
    return hex_map.types[hex_map.terrain[cell_at(hex_map, x, y)]].name


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--orientation flat --turn 90",
        "--flip horizontal --crop 20 10 50 0",
        "--shape hexagon --map-width 7",
        "--shape parallelogram --pad --voids fill",
        "--style terraced --stretch-x 2 --height 3",
    ],
)
def test_each_cell_has_its_place_and_its_elevation_at_the_stated_scale(made, options):
    hex_map, _ = made(f"--hex-km 0.8 {options}")
    cells = json.loads(Path("map.json").read_text())["cells"]
    x, y = (
        with_gdal(cells["longitude"], cells["latitude"], "EPSG:4326", "EPSG:32632") - np.array(CORNER)[:, None]
    ) / 1000
    beside = hex_map.cells.neighbours[:, ~hex_map.cells.is_rim]
    assert np.hypot(x[beside] - x[~hex_map.cells.is_rim], y[beside] - y[~hex_map.cells.is_rim]) == pytest.approx(
        0.8, 1e-3
    )
    is_plain = (x > 4) & (np.abs(y - 10) > 1) & (np.abs(y - 10) < 9.4)
    assert np.array(cells["elevation"])[is_plain] == pytest.approx(metres_at(x, y)[is_plain], abs=0.5)
    assert hex_map.elevations(slice(None)) == pytest.approx(cells["elevation"], abs=0.06)


def test_bounds_pick_the_part_to_use(made):
    (west, south), (east, north) = in_degrees((10, 5), (20, 15))
    x, y = places_of(made(f"--hex-km 0.5 --bounds {west} {south} {east} {north}")[0])
    assert (x.min(), y.min(), x.max(), y.max()) == pytest.approx((10.3, 5.3, 19.7, 14.7), abs=0.55)


def test_the_heightmap_command_takes_bounds(made, run):
    (west, south), (east, north) = in_degrees((10, 5), (20, 15))
    assert run(f"heightmap valley.tif --bounds {west} {south} {east} {north} -o part.png")[0] == 0
    assert load_png(Path("part.png")).shape[:2] == pytest.approx((102, 102), abs=3)


def test_the_result_says_how_far_the_scale_varies(made, tmp_path):
    save_geotiff(
        tmp_path / "wide.tif", np.arange(1e4, dtype="f4").reshape(100, 100) / 9, (0.2, 0.2), (170, 60), DEGREES
    )
    hex_map, notes = made("--hex-km 50", "generate --heightmap wide.tif")
    assert "centers are 38.9 to 59.5 km apart" in notes  # 50 km times the cosines of 60° and 40°, over that of 50°
    assert hex_map.degrees(slice(None))[0].min() < -171  # across the date line


def test_rivers_join_up_and_run_down_to_the_sea_through_a_level_lake(made):
    hex_map, _ = made("--hex-km 0.8 --features valley.geojson --rivers")
    (x, y), is_lake, has_river = places_of(hex_map), hex_map.lakes > NO_LAKE, hex_map.rivers != NO_RIVER
    assert len(set(hex_map.lakes[is_lake])) == 1 and is_lake.sum() * 0.554 == pytest.approx(12, rel=0.2)
    is_off_course = (np.abs(y - 10) > 0.9) & (np.abs(x - 11.2) > 1.7)
    assert not (x + 1j * y)[has_river & is_off_course].tolist()
    downstream = hex_map.river_network.downstream
    assert (hex_map.top[downstream] <= hex_map.top).all()
    end = ends_of(downstream)
    assert is_lake[end[has_river & (x > 19.5)]].all() and (x[end[has_river & (x < 14)]] < 3.2).all()
    assert (has_river & (y > 17)).any() and (has_river & (x > 27)).any()
    assert (metres_at(x, y) - hex_map.elevations(slice(None)))[has_river].max() < 15


def test_main_roads_towns_and_woods_are_laid_and_reported(made):
    hex_map, notes = made("--hex-km 0.8 --features valley.geojson")
    (x, y), has_road = places_of(hex_map), hex_map.roads > 0
    assert ((np.abs(y - 4.2) < 0.9) | (np.abs(x - 8) < 0.6))[has_road].all()
    links = hex_map.roads >> np.arange(3)[:, None] & 1 > 0
    assert len(set(label_regions(hex_map.cells.neighbours, links)[has_road])) == 1
    assert (y[hex_map.rails > 0] < 2.6).all() and np.ptp(x[hex_map.rails > 0]) > 24
    assert [each.name for each in hex_map.settlements] == ["Großdorf", "Oberdorf"]
    assert [type_at(hex_map, *at) for at in ((21, 14), (6.5, 15.5))] == ["forest", "built-up"]
    assert type_at(hex_map, 24, 16) != "forest"
    assert "roads (3), railways (1)" in notes and "lesser roads (46), smaller towns (1), highway=footway (1)" in notes


@pytest.mark.parametrize(("values", "with_palette"), [((11, 42, 22, 82), True), ((80, 10, 50, 40), False)])
def test_land_cover_lies_by_its_own_coordinates_and_is_known_by_its_values(made, tmp_path, values, with_palette):
    water, forest, built_up, farmland = values
    (west, north), step = in_degrees((-9, 33))[0], 0.002
    x, y = kilometres(*np.meshgrid(west + step * (np.arange(400) + 0.5), north - step * (np.arange(250) + 0.5)))
    cover = np.select([np.hypot(x - 20, y - 10) < 1.5, x < 10, y < 6], [water, built_up, farmland], forest).astype("u1")
    palette = {"photometric": "palette", "colormap": np.full((3, 256), 999, "u2")} if with_palette else {}
    save_geotiff(tmp_path / "cover.tif", cover, (step, step), (west, north), DEGREES, **palette)
    hex_map, _ = made("--hex-km 0.5 --type-picture cover.tif")
    found = [type_at(hex_map, *at) for at in ((9.4, 12), (10.6, 12), (25, 5.4), (25, 6.6))]
    assert found == ["built-up", "forest", "farmland", "forest"]
    x, y = (each[hex_map.lakes > NO_LAKE] for each in places_of(hex_map))
    assert (x.mean(), y.mean()) == pytest.approx((20, 10), abs=0.15)


def test_gdal_reads_the_cells_and_finds_them_on_the_source(run, made):
    hex_map, _ = made("--hex-km 1 --flip vertical --features valley.geojson")
    assert run("export map.json -o cells.geojson")[0] == 0
    output_of("ogr2ogr", "-t_srs", "EPSG:32632", "utm.geojson", "cells.geojson")
    features = json.loads(Path("utm.geojson").read_text("utf-8"))["features"]
    rings = (np.array([each["geometry"]["coordinates"][0] for each in features]) - CORNER) / 1000
    assert pytest.approx(np.array(places_of(hex_map)), abs=1e-3) == rings[:, :6].mean(axis=1).T
    corners = rings @ (1, 1j)
    assert (corners[:, :-1].conj() * corners[:, 1:]).imag.sum(axis=1) / 2 == pytest.approx(0.866, 2e-3)  # anticlockwise
    town = next(each["properties"] for each in features if each["properties"]["settlement"] == "Großdorf")
    assert town["road"] and not town["water"] and town["elevation"] == pytest.approx(metres_at(8, 4), abs=20)


def test_a_flat_map_has_a_scale_bar(run, made):
    made("--hex-km 0.8 -o map.svg")
    svg = Path("map.svg").read_text("utf-8")
    assert "10 km; a hex is 800 m" in svg


def test_files_that_share_a_system_that_cannot_be_converted_still_meet(made, run, tmp_path):
    ground = np.arange(1e4, dtype="f4").reshape(100, 100) / 50 + 5
    save_geotiff(tmp_path / "france.tif", ground, (100, 100), (700_000, 6_610_000), {1024: 1, 3072: 2154})
    road = feature("LineString", [[701_000, 6_605_000], [709_000, 6_605_000]], highway="primary")
    save_features(tmp_path / "road.geojson", [road], crs={"properties": {"name": "urn:ogc:def:crs:EPSG::2154"}})
    hex_map, _ = made("--hex-km 1 --features road.geojson", "generate --heightmap france.tif")
    assert 8 <= np.count_nonzero(hex_map.roads) <= 10
    for options in ("--features valley.geojson -o a.json", "--bounds 3 46 4 47 -o a.json", "-o a.geojson"):
        status, _, error = run(f"generate --heightmap france.tif {options}")
        assert status and "EPSG:2154, cannot be converted" in error and "gdalwarp -t_srs" in error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--heightmap hills.png --features valley.geojson", "says where it lies.*gdal_translate"),
        ("--heightmap hills.png --bounds 1 2 3 4", "says where it lies"),
        ("--heightmap hills.png --type-picture far.tif", "Land cover needs"),
        ("--preset island --hex-km 1", "--hex-km needs"),
        (
            "--heightmap valley.tif --bounds 1 2 3 4",
            "do not overlap the heightmap, whose west, south, east and north are 10.2",
        ),
        ("--heightmap valley.tif --bounds 11 46 10 45", "in that order"),
        ("--heightmap valley.tif --features far.geojson", "'far.geojson' does not overlap"),
        ("--heightmap valley.tif --type-picture far.tif", "type picture does not overlap"),
        ("--heightmap valley.tif --hex-km 500", "30.01 km wide, so no cell"),
        ("--heightmap valley.tif --hex-km 0.001", "too many cells"),
    ],
)
def test_what_cannot_be_laid_is_refused_with_its_cause(made, run, tmp_path, options, cause):
    save_features(tmp_path / "far.geojson", [line((100, 100), (110, 110), highway="primary")])
    save_geotiff(tmp_path / "far.tif", np.full((9, 9), 42, "u1"), keys=UTM)
    status, _, error = run(f"generate {options} -o a.json")
    assert status and re.search(cause, error), error


def test_dropped_files_make_the_place_and_a_new_layout_lays_it_again_under_the_edits(made, tmp_path):
    files = [{"name": "valley.tif"}, {"name": "valley.geojson"}]
    bpy.ops.hex_terrain.import_heightmap(directory=str(tmp_path), files=files)
    name = bpy.context.object.name
    terrain, before = bpy.context.object.data.hex_terrain.map, stored_map.load_map(bpy.context.object.data)
    cell = before.cells.listed(np.array([cell_at(before, 24, 16)]))[0]
    assert describe_cell(terrain.cell(cell))[-2:][0].endswith("° E")
    assert terrain.cell(cell).elevation == pytest.approx(metres_at(24, 16), abs=12)
    terrain.paint([cell], "snow")
    x, y = places_of(before)
    painted = x[cell_at(before, 24, 16)], y[cell_at(before, 24, 16)]
    edit(bpy.context.object.data, partial(brushes.erase_roads, cells=np.flatnonzero((np.abs(x - 17) < 2) & (y < 7))))
    edit(bpy.context.object.data, partial(brushes.remove_settlement, number=1))

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "place.blend"))
    for each in ("valley.tif", "valley.geojson"):
        (tmp_path / each).unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "place.blend"))
    mesh = bpy.data.objects[name].data
    assert draft.starting_value(mesh, "hex_km") == 0.62
    draft.change(mesh, "hex_km", 0.45)
    draft.change(mesh, "turn", "90")
    bpy.ops.hex_terrain.update()
    after = stored_map.load_map(mesh)
    x, y = places_of(after)
    assert type_at(after, *painted) == "snow" and type_at(after, 21, 14) == "forest" and after.rails.any()
    assert after.roads[(np.abs(x - 23) < 1) & (y < 7)].any() and not after.roads[(np.abs(x - 17) < 1) & (y < 7)].any()
    assert [each.name for each in after.settlements] == ["Großdorf"]

    draft.change(mesh, "features", "")
    bpy.ops.hex_terrain.update()
    bare = stored_map.load_map(mesh)
    assert not (bare.roads.any() or bare.rails.any() or bare.has_rivers or bare.has_lakes or bare.settlements)
    assert not stored_sources.load_choices(mesh).notes


def test_a_file_of_the_whole_region_may_have_nothing_here(made, tmp_path):
    save_features(tmp_path / "wide.geojson", [line((n, n), (n + 1, n), waterway="river") for n in (-90, 90)])
    assert "Features used: none" in made("--features wide.geojson")[1]


def test_features_dropped_on_a_terrain_are_laid_over_it(made, tmp_path):
    bpy.ops.hex_terrain.import_heightmap(filepath=str(tmp_path / "valley.tif"))
    bpy.ops.hex_terrain.import_heightmap(filepath=str(tmp_path / "valley.geojson"))
    assert len(stored_map.load_map(bpy.context.object.data).settlements) == 2


@pytest.mark.skipif(not PLACES.exists(), reason="needs the shared places")
def test_the_south_of_new_zealand_has_its_rivers_and_towns(made):
    files = " ".join(f"'{PLACES}/nz_{each}.geojson'" for each in ("rivers", "lakes", "towns"))
    start = f"generate --heightmap '{PLACES}/nz_elev.tif' --style columns"
    hex_map, _ = made(f"--hex-km 5 --bounds 166.3 -46.8 171.5 -43.3 --features {files}", start)
    assert {"Dunedin", "Invercargill", "Queenstown"} <= {each.name for each in hex_map.settlements}
    rivers = [each["geometry"] for each in json.loads((PLACES / "nz_rivers.geojson").read_bytes())["features"]]
    points = np.concatenate([each["coordinates"] for each in rivers if each["type"] == "LineString"])
    points = points[(points[:, 1] < -43.8) & (points[:, 0] < 171)]
    has_water = hex_map.is_wet | (hex_map.rivers != NO_RIVER)
    ours = np.array([1, 1j]) @ with_gdal(*hex_map.degrees(np.flatnonzero(has_water)), "EPSG:4326", "EPSG:2193")
    real = np.array([1, 1j]) @ with_gdal(*points.T, "EPSG:4326", "EPSG:2193")
    assert np.mean(np.abs(real[:, None] - ours).min(axis=1) < 5000) > 0.97
