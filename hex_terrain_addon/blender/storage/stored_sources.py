"""A terrain's own copies of its pictures, its features and its erosion, so that its settings go on working."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import ID, Mesh

from ...base.arrays import Ints
from ...base.paths import joined_paths
from ...earth.features import PART_ARRAYS, Features
from ...earth.georeference import Georeference
from ...earth.systems import System
from ...generate.choices import Choices
from ...generate.sources import PictureFacts
from ...heightmaps.erosion import Erosion
from ...heightmaps.field import HeightField, Reading
from ...heightmaps.pixel_size import PixelSize
from ...map.terrain_types import frozen
from ..attributes import checksum
from ..records import assign, grid_of, grid_record, storable
from ..typed import custom

_HEIGHTMAP = "hex_terrain_source"
_TYPE_PICTURE = "hex_terrain_type_picture"
_EROSION = "hex_terrain_erosion"
_CHOICES = "hex_terrain_choices"
_FEATURES = "hex_terrain_features"


@dataclass(frozen=True)
class Summary:
    """A stored heightmap without its pixels, which is cheap enough to read whenever a panel draws."""

    shape: tuple[int, int]
    pixel: PixelSize | None
    metres_per_unit: float
    reading: Reading
    is_colour: bool
    checksum: int


def store_heightmap(mesh: Mesh, field: HeightField | None) -> None:
    if field is None:
        assign(mesh, _HEIGHTMAP, None)
        return
    about = {
        "pixel": field.pixel and asdict(field.pixel),
        "metres_per_unit": field.metres_per_unit,
        "reading": asdict(field.reading),
        "checksum": checksum(field.values),
    }
    record = {**grid_record(field.values), "white": field.white or 0.0, "about": json.dumps(about)}
    assign(mesh, _HEIGHTMAP, record if field.colors is None else record | {"colors": _color_record(field.colors)})


def load_summary(mesh: ID) -> Summary | None:
    if not (record := custom(mesh).get(_HEIGHTMAP)):
        return None
    about = json.loads(record.get("about", "{}"))  # version 1 has none
    reading: dict[str, Any] = {
        name: tuple(each) if isinstance(each, list) else each for name, each in about.get("reading", {}).items()
    }
    reading["system"] = reading.get("system") and System.from_stored(reading["system"])
    return Summary(
        (record["rows"], record["columns"]),
        PixelSize(**about["pixel"]) if about.get("pixel") else None,
        about.get("metres_per_unit", 1.0),
        Reading(**reading),
        "colors" in record,
        about.get("checksum", 0),
    )


def load_heightmap(mesh: ID) -> HeightField | None:
    if not (summary := load_summary(mesh)):
        return None
    record = mesh[_HEIGHTMAP]
    colors = _colors(record["colors"]) if summary.is_colour else None
    return HeightField(
        grid_of(record), record["white"] or None, summary.pixel, summary.metres_per_unit, colors, None, summary.reading
    )


def notes_of(mesh: ID) -> tuple[str, ...]:
    """Return the notes on how the terrain's heightmap was read."""
    return summary.reading.notes if (summary := load_summary(mesh)) else ()


def store_choices(mesh: Mesh, choices: Choices) -> None:
    assign(mesh, _CHOICES, {"json": json.dumps(asdict(choices))})


def load_choices(mesh: ID) -> Choices:
    return Choices(**json.loads(mesh[_CHOICES]["json"])) if _CHOICES in custom(mesh) else Choices()


def last_read_from(mesh: ID) -> dict[str, str]:
    """Return the full path that each stored picture came from, or an empty string, by the name of its setting."""
    summary = load_summary(mesh)
    return {
        "heightmap": summary.reading.path if summary else "",
        "type_picture": custom(mesh).get(_TYPE_PICTURE, {}).get("path", ""),
        "features": custom(mesh).get(_FEATURES, {}).get("path", ""),
    }


def store_type_picture(mesh: Mesh, colors: Ints | None, facts: PictureFacts, path: Path) -> None:
    about = {"path": str(path.absolute()), "facts": json.dumps(facts, default=vars)}
    assign(mesh, _TYPE_PICTURE, None if colors is None else _color_record(colors) | about)


def load_type_facts(mesh: Mesh) -> PictureFacts:
    facts = json.loads(custom(mesh).get(_TYPE_PICTURE, {}).get("facts", "{}"))
    return PictureFacts(facts.get("place") and Georeference.from_stored(facts["place"]), facts.get("scheme", ""))


def store_features(mesh: Mesh, files: Sequence[Features], paths: Sequence[Path]) -> None:
    record: dict[str, object] = {"path": joined_paths(str(each.absolute()) for each in paths)}
    for number, file in enumerate(files):
        about = {"name": file.name, "system": file.system, "towns": file.towns, "unused": file.unused}
        arrays = {name: storable(getattr(file, name), np.intc) for name in PART_ARRAYS}
        points = storable(file.points.ravel(), np.float64)
        record[str(number)] = {"json": json.dumps(about, default=vars), "points": points, **arrays}
    assign(mesh, _FEATURES, record if files else None)


def load_features(mesh: Mesh) -> tuple[Features, ...]:
    files = []
    record = custom(mesh).get(_FEATURES, {})
    for stored in (record[str(number)] for number in range(len(record) - 1)):
        about = frozen(json.loads(stored["json"]))
        about["system"] = System.from_stored(about["system"])
        about |= {name: np.array(stored[name]) for name in PART_ARRAYS}
        files.append(Features(points=np.array(stored["points"]).reshape(-1, 2), **about))
    return tuple(files)


def load_type_picture(mesh: Mesh) -> Ints | None:
    return _colors(mesh[_TYPE_PICTURE]) if _TYPE_PICTURE in custom(mesh) else None


def type_picture_shape(mesh: Mesh) -> tuple[int, int] | None:
    record = custom(mesh).get(_TYPE_PICTURE)
    return (record["rows"], record["columns"]) if record else None


def store_erosion(mesh: Mesh, erosion: Erosion | None) -> None:
    assign(mesh, _EROSION, {**grid_record(erosion.change), "key": erosion.key} if erosion else None)


def load_erosion(mesh: Mesh) -> Erosion | None:
    return Erosion(record["key"], grid_of(record)) if (record := custom(mesh).get(_EROSION)) else None


def _color_record(colors: Ints) -> dict[str, object]:
    """Pack each pixel's four bytes into one integer, because custom properties cannot hold arrays of bytes."""
    return grid_record(np.ascontiguousarray(colors).view("<i4")[..., 0], np.intc)


def _colors(record: Mapping[str, Any]) -> Ints:
    return grid_of(record)[..., None].view(np.uint8)
