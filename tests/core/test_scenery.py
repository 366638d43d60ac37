from dataclasses import replace

import numpy as np
import pytest
import trimesh
from support.maps import at, flat, with_every_edit
from support.meshes import heights_under, triangles_of
from support.pictures import hills, picture

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.edits import LayeredMap
from hex_terrain_addon.map.terrain_types import ALL_TYPES, FOREST, TerrainType
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.scenery.instances import PEAK
from hex_terrain_addon.scenery.kits.fitting import measure
from hex_terrain_addon.scenery.kits.names import named_after
from hex_terrain_addon.scenery.models import MODELS
from hex_terrain_addon.scenery.scatter import scatter
from hex_terrain_addon.settings.terrain_settings import Settings


def scattered(hex_map, **values):
    settings = Settings(**{"style": "columns"} | values)
    built = build_mesh(hex_map, settings)
    return scatter(hex_map, built.surface, settings), built.data


@pytest.mark.parametrize(
    "values", [{"style": "smooth"}, {"bevel": 0.2, "gap": 0.1}, {"style": "terraced", "irregularity": 1}]
)
def test_it_stands_on_the_ground_and_off_water_roads_rivers_and_cliffs(values):
    settings = Settings(**{"style": "columns", "columns": 14, "rivers": True, "height": 9} | values)
    hex_map = with_every_edit(LayeredMap.unedited(generate_map(settings, picture(hills())))).edited
    pieces, data = scattered(hex_map, **values, scenery_density=3)
    feet = pieces.matrix[:, :3, 3]
    assert len(feet) > 150 and hex_map.has_rivers

    def top(parts, offset=(0, 0)):
        return heights_under(data.positions, triangles_of(data, parts), feet[:, :2] + offset)

    ground = Part.SURFACE, Part.FLAT, Part.WALL
    assert top(ground) == pytest.approx(feet[:, 2], abs=1e-3)
    assert np.abs(top(ground, (0.05, 0.05)) - feet[:, 2]).max() < 0.15
    assert np.isnan(top([Part.ROAD, Part.RIVER, Part.BUILDING, Part.BRIDGE])).all()
    assert not (top([Part.WATER]) > feet[:, 2]).any()
    assert not hex_map.is_water[pieces.cell].any()


def test_density_size_and_turn_follow_the_type():
    hex_map = flat(40, 40, cell_size=2).edited
    kind = TerrainType("mine", density=2.5, size=3, random_size=0.2, random_turn=45)
    pieces, _ = scattered(replace(hex_map, types=(kind,) * 7), scenery_density=0.5)
    assert len(pieces.cell) == pytest.approx(1600 * 1.25, rel=0.03)
    size, turn = pieces.matrix[:, 2, 2], np.degrees(np.arctan2(pieces.matrix[:, 1, 0], pieces.matrix[:, 0, 0]))
    assert (size.min(), size.max(), turn.min(), turn.max()) == pytest.approx((4.8, 7.2, -45, 45), rel=0.01)
    with pytest.raises(TerrainError, match="over the limit"):
        scattered(replace(flat(100, 100).edited, types=(replace(kind, density=100),) * 7), scenery_density=10)


def test_an_edit_moves_no_other_cells_scenery_but_the_seed_does():
    layers = flat()
    (cell,) = at(layers, (3, 3))
    before, after = (scattered(each.edited)[0] for each in (layers, brushes.paint(layers, np.array([cell]), FOREST)))
    assert np.count_nonzero(after.cell == cell) == 5
    assert np.array_equal(before.matrix[before.cell != cell], after.matrix[after.cell != cell])
    assert not np.array_equal(before.cell, scattered(layers.edited, scenery_seed=1)[0].cell)


@pytest.mark.parametrize("name", MODELS)
def test_built_in_models_are_closed_and_face_outwards(name):
    for body in MODELS[name]():
        fans = [(face[0], *face[n : n + 2]) for face in body.faces for n in range(1, len(face) - 1)]
        assert trimesh.Trimesh(body.rings.reshape(-1, 3), fans, process=False).is_volume


@pytest.mark.parametrize("degrees", [0, 30, 17, -90])
@pytest.mark.parametrize("extra", ["nothing", "overhanging tree", "tower on a corner", "narrow foot", "no thickness"])
def test_a_tile_is_measured_whatever_its_size_turn_and_decoration(degrees, extra):
    def ring(radius, z, at=0j):
        flat = 5 - 2j + (at + radius * np.exp(1j * np.pi / 3 * np.arange(6))) * 7 * np.exp(1j * np.radians(degrees))
        return np.column_stack((flat.real, flat.imag, np.full(6, 3 + 7 * z)))

    body = [ring(1, 0), ring(1, 0 if extra == "no thickness" else -0.4)]
    more = {
        "overhanging tree": ring(0.5, 1.5, 0.9),
        "tower on a corner": ring(0.05, 2, 0.9),
        "narrow foot": ring(0.6, -1),
    }
    fit = measure(np.vstack([*body, more.get(extra, body[0])]))
    top = body[0] @ fit.matrix[:3, :3].T + fit.matrix[:3, 3]
    corners = top[:, 0] + 1j * top[:, 1]
    assert corners**6 == pytest.approx(-1, abs=0.02)  # of size 1, with a corner to the north
    assert top[:, 2] == pytest.approx(0, abs=1e-6)
    assert fit.thickness == pytest.approx({"narrow foot": 1, "no thickness": 0.02}.get(extra, 0.4), abs=0.01)


@pytest.mark.parametrize("points", [np.indices((2, 2, 2)).reshape(3, -1).T, np.zeros((1, 3)), np.zeros((0, 3))])
def test_what_is_no_hexagon_has_no_fit(points):
    assert measure(points.astype(float)) is None


def test_models_go_to_the_types_that_they_are_named_after():
    names = ["hex_grass", "Grass.001", "grass_forest", "DeepWater_A", "water2", "sandwich", "tile-沼"]
    types = (*ALL_TYPES[:8], replace(ALL_TYPES[4], name="woods"), TerrainType("沼"))
    borrowed = [0, 1], "grass"
    own = [([3], ""), ([4], ""), borrowed, ([0, 1], ""), ([2], ""), borrowed, borrowed, borrowed, ([2], ""), ([6], "")]
    assert [named_after(names, kind, types) for kind in types] == own


@pytest.mark.parametrize("orientation", ["pointy", "flat"])
def test_a_range_has_few_summits_and_its_other_cells_lean_uphill(orientation):
    settings = Settings(columns=24, style="columns", orientation=orientation, tree_line=0.2, snow_line=0.6, height=9)
    hex_map = generate_map(settings, picture(hills()))
    pieces, _ = scattered(hex_map, orientation=orientation)
    is_spur = pieces.variant >= PEAK + 0.5
    is_summit = (pieces.variant >= PEAK) & ~is_spur
    assert 0 < 10 * is_summit.sum() < is_spur.sum()
    tips = pieces.matrix[is_spur] @ (3**0.5, 0, 0, 1)
    ahead = hex_map.cells.index_of(*hex_map.layout.to_cell(tips[:, 0], tips[:, 1]))
    assert (hex_map.height[ahead] > hex_map.height[pieces.cell[is_spur]] - 0.002).all()
    assert len(set(zip(pieces.cell[is_spur], ahead, strict=True))) == is_spur.sum()  # two in one place render black


@pytest.mark.parametrize("name", MODELS)
def test_no_triangle_of_a_model_lies_in_the_plane_of_the_ground(name):
    """Cycles would draw it black."""
    for body in MODELS[name]():
        is_on_the_ground = np.abs(body.rings[..., 2].ravel()) < 1e-3
        assert max(is_on_the_ground[face].sum() for face in body.faces) < 3
