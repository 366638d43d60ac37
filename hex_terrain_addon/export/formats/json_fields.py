"""Checked fields of our JSON files, and the layout that they are written in."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from ...base.errors import TerrainError, errors_about, file_errors
from ...base.limits import MAX_MAP_FILE, check_file_size
from ...base.memory import check_memory
from ...settings.spec import Spec

FARTHEST = 1e12
_IN_JSON = {"NaN": None, "Infinity": sys.float_info.max, "-Infinity": -sys.float_info.max}
TEXT = Spec(str, "", "", "", "")


def number(low: float = -FARTHEST, high: float = FARTHEST, kind: type = float) -> Spec:
    return Spec(kind, 0, "", "", "", low=low, high=high)


@contextmanager
def reading_json(path: Path, versions: Mapping[str, int], what: str, usual: str = "") -> Iterator[dict[str, object]]:
    """Yield the document, if it is of one of the formats and no newer than its version. Errors name the file.

    With a `usual` format, the file need not state its format or its version.
    """
    with file_errors("read", path), errors_about(f"In '{path}'"):
        check_memory(8 * check_file_size(path, MAX_MAP_FILE), "reading it takes", "close other programs")
        try:
            document = json.loads(path.read_bytes())
        except json.JSONDecodeError as error:
            raise TerrainError(f"line {error.lineno} is not valid JSON ({error.msg.lower()}).") from error
        except (RecursionError, ValueError) as error:  # lists within a thousand lists, or a thousand digits
            raise TerrainError(f"it is not JSON that a Hex Terrain {what} could hold, or not UTF-8 text.") from error
        stated = {"format": usual, "version": 1 if usual else None} | document if isinstance(document, dict) else {}
        if stated.get("format") not in list(versions):
            raise TerrainError(f'format must be "{next(iter(versions))}"; this is not a Hex Terrain {what}.')
        version = number(1, sys.maxsize, int).check("version", stated["version"])
        if version > (newest := versions[str(stated["format"])]):
            raise TerrainError(
                f"the {what} is version {version} and this release reads up to {newest}; update Hex Terrain."
            )
        yield document


def write_json(entries: Mapping[str, str], path: Path) -> None:
    """Write entries that are already spelled, one to a line, which keeps the file small and easy to read."""
    # Half of a surrogate pair is not UTF-8, and its backslash form is also JSON's.
    path.write_text(_spelled_entries(entries, "") + "\n", encoding="utf-8", errors="backslashreplace", newline="\n")


def spelled(value: object) -> str:
    """A user's own field may hold what JSON lacks. NaN becomes null, and infinity the largest float."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        return spelled(json.loads(json.dumps(value), parse_constant=_IN_JSON.get))


def _spelled_entries(entries: Mapping[str, str], indent: str) -> str:
    lines = (f"{indent}  {spelled(name)}: {text}" for name, text in entries.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def spelled_objects(objects: list[dict[str, object]]) -> str:
    return "[\n    " + ",\n    ".join(map(spelled, objects)) + "\n  ]"


def spelled_arrays(arrays: Mapping[str, object], indent: str = "  ") -> str:
    """Spell an object of numpy arrays, of lists of such objects, and of any other values that JSON can hold."""
    texts = {}
    for name, value in arrays.items():
        if isinstance(value, np.ndarray):
            texts[name] = f"[{_listed(value)}]"
        elif isinstance(value, list) and value and _holds_arrays(value[0]):
            texts[name] = "[" + ", ".join(spelled_arrays(each, indent + "  ") for each in value) + "]"
        else:
            texts[name] = spelled(value)
    return _spelled_entries(texts, indent)


def _holds_arrays(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(each, np.ndarray) for each in value.values())


def _listed(values: NDArray) -> str:
    """Spell each float32 in the fewest digits that read back the same. Values repeat, so each is spelled once."""
    distinct, which = np.unique(values, return_inverse=True)
    return ",".join(distinct.astype(str).astype(object)[which])


def object_at(value: object, name: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise TerrainError(f"{name} is missing or is not an object.")
    return value


def length_of(value: object) -> int:
    """Return the length of a list, or 0 for any other value."""
    return len(value) if isinstance(value, list) else 0


def fields_at(value: object, name: str, specs: dict[str, Spec], *, required: bool = False) -> dict[str, Any]:
    """Return the known fields of an object, checked. Any others belong to a game and are ignored."""
    given = object_at(value, name)
    return {key: spec.check(f"{name}.{key}", given.get(key)) for key, spec in specs.items() if required or key in given}


def numbers_at(values: object, name: str, count: int, low: float = -FARTHEST, high: float = FARTHEST) -> Floats:
    if not isinstance(values, list) or not set(map(type, values)) <= {int, float}:
        raise TerrainError(f"{name} must be a list of numbers.")
    if len(values) != count:
        raise TerrainError(f"{name} has {len(values):,} numbers where {count:,} are needed.")
    if values:
        for extreme in (min(values), max(values)):
            number(low, high).check(f"{name}[{values.index(extreme)}]", extreme)
    array = np.array(values, np.float64)
    if np.isnan(array).any():
        raise TerrainError(f"{name}[{np.isnan(array).argmax()}] is not a number.")
    return array


def whole_numbers_at(values: object, name: str, count: int, low: int, high: int) -> Ints:
    array = numbers_at(values, name, count, low, high)
    if (array % 1).any():
        raise TerrainError(f"{name}[{(array % 1 > 0).argmax()}] must be a whole number.")
    return array.astype(np.int32)
