"""The surface as built, and the roads and settlements on it."""

import numpy as np
import pytest
from support.maps import at, flat, hilly, with_every_edit
from support.meshes import area_vectors, heights_under, open_edges, random_settings, triangles_of

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.hex_map import as_shown
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.meshing.mesh_data import Part
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings

GROUND, FEATURES = (
    (Part.SURFACE, Part.FLAT, Part.WALL, Part.WATER),
    (Part.ROAD, Part.CROP, Part.BORDER, Part.BUILDING, Part.BRIDGE),
)
TERRACED = {"style": "terraced"}, {"style": "terraced", "irregularity": 1, "orientation": "flat", "stretch_y": 1.3}


def build(layers, **values):
    return build_mesh(as_shown(layers.edited, Settings(**values)), Settings(**values))


@pytest.mark.parametrize("resolution", PRESET_SHARES)
@pytest.mark.parametrize(
    "values", [{"style": "columns"}, {"detail": 8}, {"detail": 5, "orientation": "flat"}, *TERRACED]
)
def test_the_surface_is_where_the_triangles_are(values, resolution):
    built = build(with_every_edit(hilly(**values)), **values, resolution=resolution)
    box = built.surface.bounds
    x, y = np.random.default_rng(1).uniform(box[:2], box[2:], (150, 2)).T
    is_coarse = built.surface.is_coarse  # where a lake laps into the cells beside it
    parts = (Part.SURFACE, Part.FLAT) if is_coarse else GROUND
    expected = heights_under(built.data.positions, triangles_of(built.data, parts), zip(x, y, strict=True))
    assert built.surface.heights_at(x, y, under_water=is_coarse) == pytest.approx(expected, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize("seed", range(40))
def test_features_are_sound_in_every_style(seed):
    values = random_settings(seed)
    built = build(with_every_edit(hilly(**values), seed), **values)
    triangles, positions = triangles_of(built.data, FEATURES), built.data.positions
    areas = area_vectors(positions, triangles)
    assert np.linalg.norm(areas, axis=1).min() > 1e-6
    assert built.stats.triangles == len(triangles_of(built.data))
    closed = triangles if values["solid"] else triangles_of(built.data, [Part.BUILDING, Part.BRIDGE])
    assert not open_edges(closed)
    assert (area_vectors(positions, closed) * positions[closed[:, 0]]).sum() > 0
    if not values["solid"]:
        assert area_vectors(positions, triangles_of(built.data, [Part.ROAD, Part.BORDER]))[:, 2].min() > 0


@pytest.mark.parametrize("resolution", ["full", "sixteenth"])
@pytest.mark.parametrize("values", [{"style": "columns"}, {"orientation": "flat", "stretch_x": 1.5}, TERRACED[0]])
def test_a_road_lies_on_top_all_the_way(values, resolution):
    layers = hilly(**values, height=4)
    data = build(
        brushes.lay_road(layers, at(layers, *((q, 3) for q in range(9)))), **values, resolution=resolution
    ).data
    points = np.column_stack(layers.generated.layout.to_world(np.linspace(0, 8, 90), 3))
    road, ground = (heights_under(data.positions, triangles_of(data, parts), points) for parts in ([Part.ROAD], GROUND))
    assert not np.isnan(road).any()
    assert np.nanmin(road - ground) > 0
    assert np.nanmedian(road - ground) < 0.1


def test_a_border_runs_round_the_claim_in_the_owners_colour():
    data = build(
        brushes.found_settlement(flat(shape="hexagon", radius=5), (0, 0), color="#123456"), style="columns"
    ).data
    (border,) = (block for block in data.faces if block.part is Part.BORDER)
    assert border.look.color == "#123456"
    assert len(set(border.tiles)) == 12
    # Thirty sides of length one, less the corners cut inside; the band is 0.18 of the way to a centre wide.
    area = area_vectors(data.positions, triangles_of(data, [Part.BORDER]))[:, 2].sum()
    assert area == pytest.approx((30 - 6 * 0.11) * 0.18 * 3**0.5 / 2, rel=1e-3)


@pytest.mark.parametrize("style", ["smooth", "columns", "terraced"])
def test_a_face_budget_includes_them(style):
    layers = with_every_edit(hilly(style=style))
    features = len(triangles_of(build(layers, style=style, resolution="half").data, FEATURES))
    assert features + 570 < build(layers, style=style, face_budget=features + 600).data.triangles <= features + 600
    with pytest.raises(TerrainError, match=f"{features:,} of them for roads and settlements"):
        build(layers, style=style, face_budget=features)
