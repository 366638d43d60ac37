import pytest

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.settings.terrain_settings import Settings


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"columns": 0}, "columns must be between 1 and 10,000, not 0"),
        ({"columns": True}, "columns must be a number"),
        ({"cell_size": float("nan")}, "cell_size must be between"),
        ({"height": float("inf")}, "height must be between"),
        ({"range": (5, 5)}, "range must be a low and a higher"),
        ({"solid": "yes"}, "solid must be true or false"),
        ({"colums": 3}, "did you mean 'columns'"),
        ({"columns": 10_000}, "100,000,000 cells .* lower the columns"),
        ({"shape": "hexagon", "radius": 9000}, "lower the radius"),
        ({"columns": 1000}, "96,000,000 triangles.* lower the detail"),
    ],
)
def test_bad_settings_are_named(values, message):
    with pytest.raises(TerrainError, match=message):
        generate_map(Settings().changed(values), None)
