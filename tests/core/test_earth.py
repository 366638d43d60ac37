"""Coordinate systems against PROJ, and GeoJSON as programs write it."""

import json

import numpy as np
import pytest
from support.fuzzing import damaged_bytes, damaged_json, damaged_text, fuzz
from support.places import feature, line, save_features, usual_features
from support.readers import output_of, with_gdal

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.earth import codes
from hex_terrain_addon.earth.features import read_features
from hex_terrain_addon.earth.tags import Class, Kind, class_of, population_of, tags_of
from hex_terrain_addon.generate.real.networks import strengths, tidied
from hex_terrain_addon.generate.real.tracing import shares_inside
from hex_terrain_addon.grid.layout import Layout
from hex_terrain_addon.grid.regions import label_regions
from hex_terrain_addon.grid.shapes import make_cells
from hex_terrain_addon.heightmaps.read.projections import from_wkt

# Where each system is used, if not at its origin.
LATITUDES = {27700: 54, 31466: 50, 31467: 50, 31468: 50, 31469: 51, 2100: 38, 2180: 52, 2193: -42, 3577: -25, 3310: 37}
LATITUDES |= {3059: 57, 3346: 55, 3765: 45, 3794: 46, 3826: 24, 3857: 60, 3395: -50, 32632: 47, 32759: -44, 7855: -37}
LATITUDES |= {3006: 62, 3067: 63, 31983: -22, 6341: 38, 25833: 60, 28350: -30, 26912: 37}


def metres_off(system, definition, latitude):
    east, north = np.random.default_rng(0).uniform(-1, 1, (2, 20)) + np.array([[system.longitude], [latitude]])
    x, y = with_gdal(east, north, "EPSG:4326", definition)
    there = np.hypot(*np.subtract(system.from_degrees(east, north), (x, y))) * system.metres_per_unit
    back = np.hypot(*np.subtract(system.to_degrees(x, y), (east, north))) * 111_000
    return max(there.max(), back.max())


@pytest.mark.parametrize("code", sorted({*LATITUDES, *(n for n in codes._SYSTEMS if codes.of_code(n).latitude)}))
def test_a_system_agrees_with_proj(code):
    system = codes.of_code(code)
    # PROJ picks one of several published shifts for an older survey, and they differ by some metres.
    assert metres_off(system, f"EPSG:{code}", LATITUDES.get(code, system.latitude)) < (6 if system.shift else 2)


@pytest.mark.parametrize("form", ["wkt1", "wkt_esri", "wkt2"])
@pytest.mark.parametrize(
    ("definition", "latitude"),
    [
        ("EPSG:27700", 54),
        ("EPSG:3857", 60),
        ("EPSG:2236", 27),  # in feet
        ("+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=WGS84", 40),
        ("+proj=merc +lat_ts=30 +lon_0=100 +datum=WGS84", 20),
    ],
)
def test_a_system_is_read_from_its_wkt(definition, latitude, form):
    system = from_wkt(output_of("gdalsrsinfo", "--single-line", "-o", form, definition).strip().encode()).system
    assert metres_off(system, definition, latitude) < (6 if system.shift else 2)


@pytest.mark.parametrize("definition", ["EPSG:2154", "EPSG:26712"])
def test_a_cone_or_an_older_survey_is_not_guessed_at(definition):
    assert not from_wkt(output_of("gdalsrsinfo", "-o", "wkt1", definition).strip().encode()).system.is_convertible


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"highway": "primary", "bridge": "yes"}, Class(Kind.ROAD, 1)),
        ({"id": 3, "tags": {"natural": "water"}}, Class(Kind.LAKE)),
        ({"highway": None, "other_tags": '"gauge"=>"1435","railway"=>"rail"'}, Class(Kind.RAIL)),
        ({"railway": "rail", "service": "siding"}, "railway=rail"),
        ({"featurecla": "Lake Centerline", "scalerank": 6.0}, Class(Kind.RIVER, 6)),
        ({"FEATURECLA": "Admin-0 capital"}, Class(Kind.TOWN)),
        ({"featurecla": "Road", "type": "Ferry Route"}, "Road"),
        ({"featurecla": "Glacier"}, Class(Kind.ICE)),
        (None, "features with no known tag"),
    ],
)
def test_a_feature_is_known_by_its_tags(properties, expected):
    assert class_of(tags_of(properties)) == expected


def test_a_population_is_read_as_people_type_it():
    assert {population_of({"population": each}) for each in (12000, "12000", "12 000", "12,000", "ca. 12.000")} == {
        12000
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(tmp_path, encoding):
    clean = save_features(tmp_path / "clean.geojson")
    text = json.dumps(json.loads(clean.read_bytes()), indent=1, ensure_ascii=False)
    (tmp_path / "saved.geojson").write_text(text, encoding, newline="\r\n")
    assert read_features(tmp_path / "saved.geojson").is_like(read_features(clean))


def test_heights_collections_and_empty_features_are_taken_in_stride(tmp_path):
    river = feature("LineString", [[1, 2, 30], [3, 4]], waterway="river")
    nested = river | {"geometry": {"type": "GeometryCollection", "geometries": [river["geometry"]]}}
    read = read_features(save_features(tmp_path / "a.geojson", [nested, river | {"geometry": None}]))
    assert read.points.tolist() == [[1, 2], [3, 4]] and read.unused == (("features with no shape or name to show", 1),)


def test_what_cannot_be_read_is_named(tmp_path):
    deep = line((1, 1), (2, 2), waterway="river")
    for _ in range(9):
        deep["geometry"] = {"type": "GeometryCollection", "geometries": [deep["geometry"]]}
    in_metres = feature("LineString", [[600_000, 5_000_000]] * 2, waterway="river")
    for features, message in (
        ([deep], "nested more than 8"),
        ([in_metres], "not longitudes.*ogr2ogr"),
        ([3], "feature 1 "),
    ):
        with pytest.raises(TerrainError, match=message):
            read_features(save_features(tmp_path / "a.geojson", features))
    for text in ("<osm/>", '{"elements": []}', "[" * 100_000):
        (tmp_path / "a.geojson").write_text(text)
        with pytest.raises(TerrainError, match="ogr2ogr"):
            read_features(tmp_path / "a.geojson")


@pytest.mark.parametrize("damage", [damaged_bytes, damaged_text, damaged_json])
def test_a_damaged_file_is_read_or_refused(tmp_path, damage):
    fuzz(
        save_features(tmp_path / "a.geojson", usual_features()[:7] + usual_features()[-3:]), damage, read_features, 150
    )


@pytest.mark.parametrize("seed", range(5))
def test_tidied_roads_have_no_triangles_and_stay_joined(seed):
    cells, rng = make_cells("rectangle", 14, 14, 0, Layout()), np.random.default_rng(seed)
    side, start = np.nonzero(rng.random((3, len(cells))) < 0.7)
    strength = strengths(cells, start, cells.neighbours[side, start], rng.integers(1, 4, len(start)).astype(float))
    links = tidied(cells, strength)
    assert not any((links[k] & links[(k + 1) % 6] & links[(k + 2) % 6][cells.neighbours[k]]).any() for k in range(6))
    before, after = (label_regions(cells.neighbours, each[:3])[links.any(axis=0)] for each in (strength > 0, links))
    assert len(set(before)) == len(set(after)) and links.any(axis=0).mean() > 0.6


@pytest.mark.parametrize("way", [1, -1])
def test_rings_cover_their_area_whichever_way_they_run(way):
    cells, circle = make_cells("rectangle", 30, 30, 0, Layout()), np.exp(way * 2j * np.pi * np.arange(90) / 90)
    points = 25 + 22j + np.concatenate((15 * circle, 5 * circle))
    shares = shares_inside(points, np.repeat([0, 1], 90), np.array([False, True]), cells, Layout())
    assert shares.sum() * 1.5 * 3**0.5 == pytest.approx(np.pi * (15**2 - 5**2), rel=0.01)
