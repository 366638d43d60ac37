"""Reading a map from its JSON, or from a Tiled map."""

from contextlib import suppress
from pathlib import Path

from ...base.arrays import Ints
from ...base.errors import TerrainError
from ...export.formats.map_json.document import SavedMap, read_map
from ...export.formats.tiled.json_form import is_tiled_map
from ...export.formats.tiled.reader import read_tmx
from ...settings.terrain_settings import LAYER
from ..images.sources import read_colors


def read_saved(path: Path, layer: str = "") -> tuple[SavedMap, list[str]]:
    """Read a saved map, and return it with notes for the user on how it was read."""
    if is_tiled_map(path):
        return read_tmx(path, LAYER.check("layer", layer), _picture)
    if layer:
        raise TerrainError(f"Only a Tiled map has layers, so --layer does not apply to '{path}'.")
    return read_map(path), []


def _picture(path: Path) -> Ints | None:
    with suppress(TerrainError):  # it would only have given the types their colours
        return read_colors(path.absolute())
    return None
