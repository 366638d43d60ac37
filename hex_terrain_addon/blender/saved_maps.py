"""Reading a map from its JSON, or from Tiled's .tmx."""

from contextlib import suppress
from pathlib import Path

from numpy.typing import NDArray

from ..errors import TerrainError
from ..formats.endings import TILED_ENDINGS
from ..formats.map_json import SavedMap, read_map
from ..formats.tmx_reading import read_tmx
from ..settings import LAYER, Settings
from .sources import read_type_picture


def read_saved(path: Path, layer: str = "") -> tuple[SavedMap, list[str]]:
    """And notes on it."""
    if path.suffix.lower() in TILED_ENDINGS:
        return read_tmx(path, LAYER.check("layer", layer), _picture)
    if layer:
        raise TerrainError(f"Only a Tiled map has layers, so --layer does not apply to '{path}'.")
    return read_map(path), []


def _picture(path: Path) -> NDArray | None:
    with suppress(TerrainError):  # it would only have given the types their colours
        return read_type_picture(Settings(type_picture=str(path.absolute())))
    return None
