"""Writing TOML, which Python's own library only reads."""

import json
import re
from collections.abc import Mapping

from ...base.errors import TerrainError


def toml_text(document: Mapping[str, object]) -> str:
    """Spell what JSON can hold. A list of objects at the top becomes a [[table]] for each."""
    lines = list[str]()
    tables = list[str]()
    for name, value in document.items():
        if isinstance(value, dict):
            tables += ["", f"[{_key(name)}]", *_pairs(value)]
        elif isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            tables += [line for each in value for line in ("", f"[[{_key(name)}]]", *_pairs(each))]
        else:
            lines += _pairs({name: value})
    return "\n".join([*lines, *tables]) + "\n"


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(name)} = {_value(value, name)}" for name, value in table.items()]


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name, name)


def _value(value: object, name: str) -> str:
    if value is None:
        raise TerrainError(f"'{name}' is null, which TOML cannot hold; save the ruleset as .json.")
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(_value(each, name) for each in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # the one that JSON leaves and TOML forbids
