"""The settings that made a map's cells, as map JSON records them."""

from pathlib import Path
from typing import Any

from ....base.paths import file_name, joined_paths, split_paths
from ....settings.terrain_settings import CELL_SETTINGS, PATH_SETTINGS, SPECS, Settings
from ..json_fields import fields_at

RECIPE = "made_from"


def recipe_of(settings: Settings) -> dict[str, Any]:
    """Defaults are written too, since a later release may have others. A file is known by its name alone."""
    values = {name: value for name in CELL_SETTINGS if (value := getattr(settings, name)) is not None}
    return values | {name: joined_paths(map(file_name, split_paths(values[name]))) for name in PATH_SETTINGS}


def is_recipe(entry: Any) -> bool:
    return isinstance(entry, dict) and {"preset", "seed", "heightmap"} <= entry.keys()


def parse_recipe(entry: Any, folder: Path) -> dict[str, Any]:
    """Its files are looked for in the map's `folder`."""
    values = fields_at(entry, RECIPE, {name: SPECS[name] for name in CELL_SETTINGS})
    files = {
        name: [str(folder / file_name(each)) for each in split_paths(values.get(name, ""))] for name in PATH_SETTINGS
    }
    return values | {name: joined_paths(paths) for name, paths in files.items()}
