"""Lakes, rivers, roads, woods and towns, and reading them from GeoJSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import TerrainError, errors_about, file_errors
from ..base.limits import MAX_FEATURE_FILE, MAX_FEATURE_NESTING, check_file_size
from ..base.memory import check_memory
from ..base.names import printable
from .codes import of_code
from .systems import DEGREES, System
from .tags import LINES, Class, Kind, class_of, population_of, tags_of

TO_GEOJSON = "ogr2ogr -f GeoJSON -t_srs EPSG:4326 OUT.geojson IN"
PART_ARRAYS = ("sizes", "kinds", "ranks", "is_hole")
_NOT_GEOJSON = f"it is not GeoJSON; convert it with '{TO_GEOJSON}'."
_FARTHEST = 1e9
_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False)
class Features:
    """Those of one file. A part is a line, a ring or a town's point; the arrays after `points` are (parts,)."""

    name: str  # of the file
    system: System
    points: Floats  # float64 (P, 2), part after part
    sizes: Ints
    kinds: Ints
    ranks: Ints
    is_hole: Ints
    towns: tuple[tuple[str, int], ...] = ()  # the name and the population of each part that is a town
    unused: tuple[tuple[str, int], ...] = ()  # what else the file holds, and how many of each

    def is_like(self, other: "Features") -> bool:
        has_same_arrays = all(np.array_equal(getattr(self, n), getattr(other, n)) for n in ("points", *PART_ARRAYS))
        return has_same_arrays and (self.system, self.towns) == (other.system, other.towns)


def read_features(path: Path) -> Features:
    with file_errors("read", path), errors_about(f"Cannot read '{path}'"):
        check_memory(10 * check_file_size(path, MAX_FEATURE_FILE), "reading it takes", "save a smaller part")
        try:
            document = json.loads(path.read_bytes())
        except json.JSONDecodeError as error:
            problem = f"line {error.lineno} is not valid JSON ({error.msg.lower()})"
            raise TerrainError(f"{problem}; convert other formats with '{TO_GEOJSON}'.") from error
        except (RecursionError, ValueError) as error:
            raise TerrainError(
                f"it is nested too deeply or is not UTF-8 text; convert it with '{TO_GEOJSON}'."
            ) from error
        return parse_features(document, path.name)


def parse_features(document: object, name: str) -> Features:
    listed = (
        document.get("features", [document] * (document.get("type") == "Feature"))
        if isinstance(document, dict)
        else None
    )
    if not isinstance(document, dict) or not isinstance(listed, list) or not (listed or "features" in document):
        raise TerrainError(_NOT_GEOJSON)
    parts = _Parts()
    for number, feature in enumerate(listed):
        try:
            parts.add(tags_of(feature.get("properties")), feature.get("geometry"))
        except (AttributeError, LookupError, TypeError) as error:
            raise TerrainError(
                f"feature {number + 1:,} is not a feature with a geometry, as GeoJSON has them."
            ) from error
    system = _system_of(document)
    points = parts.points()
    if system.method == DEGREES and len(points) and (np.abs(points).max(axis=0) > (361, 91)).any():
        raise TerrainError(
            "its coordinates are not longitudes and latitudes, and it names no other system; convert it with "
            f"'{TO_GEOJSON} -s_srs EPSG:CODE'."
        )
    kinds, ranks, is_hole = np.array(parts.facts, np.int32).reshape(-1, 3).T
    sizes = np.fromiter(map(len, parts.lines), np.int32, len(parts.lines))
    return Features(
        name, system, points, sizes, kinds, ranks, is_hole, tuple(parts.towns), tuple(parts.unused.most_common())
    )


def _system_of(document: Mapping[str, object]) -> System:
    """Today's GeoJSON is always in degrees, but GIS programs still write the older `crs`."""
    code = re.search(r"EPSG\W+(?:[\d.]*:)?(\d{4,6})\b", str(document.get("crs"))[:1000], re.IGNORECASE)
    return of_code(int(code[1])) if code else System()


class _Parts:
    def __init__(self) -> None:
        self.lines: list[list[list[float]]] = []
        self.facts: list[tuple[int, int, bool]] = []  # each one's kind and rank, and whether it is a hole
        self.towns: list[tuple[str, int]] = []
        self.unused = Counter[str]()

    def add(self, tags: Mapping[str, object], geometry: Mapping[str, Any] | None) -> None:
        found = class_of(tags)
        before = len(self.lines)
        if isinstance(found, Class):
            for shape, coordinates in _shapes(geometry, MAX_FEATURE_NESTING):
                self._add_shape(found, tags, shape, coordinates)
        if len(self.lines) == before:
            self.unused[found if isinstance(found, str) else "features with no shape or name to show"] += 1

    def _add_shape(self, found: Class, tags: Mapping[str, object], shape: str, coordinates: list[Any]) -> None:
        if found.kind == Kind.TOWN:
            if shape == "Point" and isinstance(name := tags.get("name"), str) and name.strip():
                self.towns.append((printable(name[:_LONGEST_NAME]).strip(), population_of(tags)))
                self._add_part(found, [coordinates])
        elif shape == "LineString" and (found.kind in LINES or coordinates[0] == coordinates[-1]):
            self._add_part(found, coordinates)  # an area may be saved as the line around it
        elif shape == "Polygon" and found.kind not in LINES:
            for number, ring in enumerate(coordinates):
                self._add_part(found, ring, is_hole=number > 0)

    def _add_part(self, found: Class, line: list[list[float]], *, is_hole: bool = False) -> None:
        if len(line):
            self.lines.append(line)
            self.facts.append((*found, is_hole))

    def points(self) -> Floats:
        """Return (P, 2). A position may have a height after its first two numbers."""
        problem = "its coordinates are not all pairs of numbers, as GeoJSON has them."
        try:
            positions = list(chain.from_iterable(self.lines))
            lengths = np.fromiter(map(len, positions), np.intp, len(positions))
            numbers = np.fromiter(chain.from_iterable(positions), np.float64, int(lengths.sum()))
        except (TypeError, ValueError, OverflowError) as error:
            raise TerrainError(problem) from error
        if (lengths < 2).any():
            raise TerrainError(problem)
        points = numbers[(np.cumsum(lengths) - lengths)[:, None] + np.arange(2)]
        if not (np.abs(points) < _FARTHEST).all():
            raise TerrainError(problem)
        return points


def _shapes(geometry: Mapping[str, Any] | None, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield each Point, LineString and Polygon that is not empty."""
    if geometry is None:
        return
    shape = geometry["type"]
    if shape == "GeometryCollection":
        if not depth:
            raise TerrainError(f"it has geometry collections nested more than {MAX_FEATURE_NESTING} deep.")
        for each in geometry["geometries"]:
            yield from _shapes(each, depth - 1)
        return
    for each in geometry["coordinates"] if shape.startswith("Multi") else [geometry["coordinates"]]:
        if each:
            yield shape.removeprefix("Multi"), each
