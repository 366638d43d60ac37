"""What the look promises of the mesh itself."""

from dataclasses import replace

import numpy as np
import pytest
from support.maps import flat, hilly
from support.meshes import heights_under, triangles_of

from hex_terrain_addon.grid.cells import NO_CELL
from hex_terrain_addon.grid.coordinates import back
from hex_terrain_addon.map import brushes
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.look.blends import SIDES, UNDER_WATER, blend_codes
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.meshing.uvs import map_uvs
from hex_terrain_addon.settings.terrain_settings import Settings
from hex_terrain_addon.tactics.board import Board
from hex_terrain_addon.tactics.settling import settled

STYLES = ["smooth", "columns", "terraced"]
GROUND = Part.SURFACE, Part.FLAT, Part.WALL


def world():
    layers = hilly(columns=24, rows=20, rivers=True, lake_depth=0, river_share=0.2)
    assert layers.edited.has_lakes and (layers.edited.height < layers.edited.sea_level).any()
    return layers


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("resolution", ["full", "half"])
def test_no_face_of_a_water_cell_stands_above_its_water(style, resolution):
    hex_map = world().edited
    data = build_mesh(hex_map, Settings(style=style, resolution=resolution, cliff_height=0.3)).data
    for block in (each for each in data.faces if each.part in GROUND):
        wet = hex_map.is_water[block.tiles]
        assert (data.positions[block.vertices[wet], 2] <= hex_map.water_level[block.tiles[wet], None] + 1e-5).all()


def test_a_lake_of_one_cell_is_round():
    layers = flat(shape="hexagon", radius=4)
    centre = layers.generated.cells.find([(0, 0)])
    hex_map = brushes.paint(brushes.lift(brushes.lift(layers, np.arange(61), 2), centre, -1), centre, 1).edited
    data, ring = build_mesh(hex_map, Settings(detail=8)).data, np.exp(2j * np.pi * np.arange(24) / 24 + 0.01j)

    def depth_at(radius):
        points = np.column_stack((ring.real, ring.imag)) * radius
        return hex_map.lakes.max() - heights_under(data.positions, triangles_of(data, [Part.SURFACE]), points)

    assert (depth_at(1.0) > 0).all() and (depth_at(1.25) < 0).all()


def test_a_smooth_map_has_sides_from_its_water_down():
    hex_map = world().edited
    data = build_mesh(hex_map, Settings()).data
    corners = data.positions[triangles_of(data, [Part.WALL])]
    assert corners[..., 2].min() < min(hex_map.height.min(), 0)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    outside = corners.mean(axis=1)[:, :2] + 0.01 * normals[:, :2] / np.linalg.norm(normals, axis=1, keepdims=True)
    assert (hex_map.cells.index_of(*hex_map.layout.to_cell(*outside.T)) == NO_CELL).all()
    assert len(corners) == 8 * np.count_nonzero(hex_map.cells.neighbours == NO_CELL)
    assert data.positions[triangles_of(data, [Part.WATER_WALL]), 2].max() >= hex_map.sea_level


def test_a_type_reaches_across_a_border_one_way_in_its_own_colour():
    hex_map = world().edited
    red_green, rest = blend_codes(hex_map, blends=True, has_water=True).astype(int).T
    assert ((rest >= UNDER_WATER) == hex_map.is_wet).all()
    takes = (rest >> np.arange(6)[:, None] & 1).astype(bool)
    side, cell = np.nonzero(takes)
    other = hex_map.cells.neighbours[side, cell]
    colors = [f"#{red_green[each]:04x}{rest[each] % UNDER_WATER // SIDES:02x}" for each in cell]
    assert colors == [hex_map.types[each].color for each in hex_map.terrain[other]]
    assert not takes[back(side), other].any()
    around = hex_map.cells.neighbours
    borders = (
        (around != NO_CELL) & (hex_map.terrain[around] != hex_map.terrain) & (hex_map.is_wet[around] == hex_map.is_wet)
    )
    assert len(cell) > 0.9 * borders.sum() / 2


@pytest.mark.parametrize("style", STYLES)
def test_every_wall_has_uvs_with_an_area(style):
    hex_map = world().edited
    built = build_mesh(hex_map, Settings(style=style))
    uvs, start, areas = map_uvs(built.data, hex_map.extent, built.tiles).view(np.complex64).ravel(), 0, []
    for block in built.data.faces:
        own, start = uvs[start : start + block.vertices.size].reshape(block.vertices.shape), start + block.vertices.size
        if block.part is Part.WALL:
            own = own - own[:, :1]
            areas += np.abs((own.conj() * np.roll(own, -1, axis=1)).imag.sum(axis=1)).tolist()
    assert len(areas) > 100 and np.mean(np.array(areas) > 1e-7) > 0.99


@pytest.mark.parametrize("style", STYLES)
def test_roads_keep_out_of_buildings_and_cross_rivers_on_bridges(style):
    layers = flat(shape="hexagon", radius=6)
    find = layers.generated.cells.find
    layers = brushes.found_settlement(layers, (0, 0), ((1, 0), (0, 1)))
    layers = brushes.lay_road(
        brushes.lay_road(layers, find([(q, 0) for q in range(-2, 6)])), find([(0, 0), (0, 1), (1, 1)])
    )
    hex_map = brushes.lead_river(layers, find([(4, r) for r in range(-2, 3)])).edited
    data = build_mesh(hex_map, Settings(style=style)).data

    def tops(parts, points):
        return heights_under(data.positions, triangles_of(data, parts), points)

    road = data.positions[triangles_of(data, [Part.ROAD])].mean(axis=1)[:, :2]
    assert np.isnan(tops([Part.BUILDING, Part.BRIDGE], road[road[:, 0] < 4])).all()
    assert sum(len(each.vertices) for each in data.faces if each.part is Part.BUILDING) > 300
    crossing = np.array([hex_map.layout.to_world(4, 0)]) + 0.01
    road, deck, river = (tops([each], crossing)[0] for each in (Part.ROAD, Part.BRIDGE, Part.RIVER))
    assert road > deck > river + 0.1


@pytest.mark.parametrize("seed", range(3))
def test_settlements_stand_apart_on_dry_land_and_roads_join_them(seed):
    settings = Settings(settlements=4, seed=seed)
    layers = settled(hilly(columns=30, rows=24, rivers=True), settings.settlements, settings.seed)
    hex_map, towns = layers.edited, layers.edits.settlements
    assert len({each.name for each in towns}) == 4
    assert not hex_map.is_wet[hex_map.cells.find([cell for each in towns for cell in each.built_on])].any()
    board = Board(hex_map).with_rules(road_cost=0)
    assert [board.path(towns[0].centre, each.centre).cost for each in towns] == [0] * 4


@pytest.mark.parametrize("style", ["columns", "terraced"])
@pytest.mark.parametrize(("wall", "has_steps"), [(0.15, False), (1.5, True)])
def test_a_road_climbs_a_high_wall_by_steps(style, wall, has_steps):
    layers = brushes.lift(flat(columns=3, rows=1), np.array([2]), wall)
    hex_map = replace(layers.edited, marks={"roads": np.array([1, 9, 8], np.uint8)})
    data = build_mesh(hex_map, Settings(style=style)).data
    assert any(block.part is Part.BRIDGE for block in data.faces) == has_steps
    if has_steps:
        x = hex_map.layout.to_world(1, 0)[0] + np.linspace(0.32, 0.85, 40)
        z = heights_under(data.positions, triangles_of(data, [Part.BRIDGE]), np.column_stack((x, 0 * x + 0.01)))
        assert (np.diff(z) >= -1e-6).all() and len(np.unique(z.round(3))) >= 5


@pytest.mark.parametrize("style", ["columns", "terraced"])
def test_a_river_on_level_tops_runs_between_banks(style):
    hex_map = replace(flat(columns=5, rows=1).edited, rivers=np.array([0, 0, 0, 0, -1], np.int8))
    data, x = build_mesh(hex_map, Settings(style=style)).data, hex_map.layout.to_world(2, 0)[0] + 0.8
    across = np.column_stack((np.full(41, x), np.linspace(-0.4, 0.4, 41)))
    z = heights_under(data.positions, triangles_of(data, [Part.RIVER]), across)
    assert np.nanmax(z[:20]) > z[20] + 0.05 < np.nanmax(z[21:])


def test_a_large_map_keeps_its_foam():
    hex_map = flat(columns=510, rows=500).generated
    hex_map = replace(hex_map, height=np.where(hex_map.cells.q == 9, -1, 1).astype(np.float32), sea_level=0.0)
    assert build_mesh(hex_map, Settings(style="columns")).data.coasts
