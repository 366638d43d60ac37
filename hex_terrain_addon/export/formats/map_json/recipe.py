"""The settings that made a map's cells, as map JSON records them."""

from pathlib import Path

from ....base.paths import file_name, joined_paths, split_paths
from ....settings.terrain_settings import CELL_SETTINGS, PATH_SETTINGS, SPECS, Settings
from ..json_fields import fields_at

RECIPE = "made_from"


def recipe_of(settings: Settings) -> dict[str, object]:
    """Return the settings to record, files by name alone. Defaults are included, since a release may change them."""
    values = {name: value for name in CELL_SETTINGS if (value := getattr(settings, name)) is not None}
    return values | {name: joined_paths(map(file_name, split_paths(values[name]))) for name in PATH_SETTINGS}


def parse_recipe(entry: object, folder: Path) -> dict[str, object]:
    """Read the recorded settings, with their files placed in the map's `folder`."""
    values = fields_at(entry, RECIPE, {name: SPECS[name] for name in CELL_SETTINGS})
    files = {
        name: [str(folder / file_name(each)) for each in split_paths(values.get(name, ""))] for name in PATH_SETTINGS
    }
    return values | {name: joined_paths(paths) for name, paths in files.items()}
