"""Users' names in the forms that files can hold."""

import re
from collections.abc import Iterable
from itertools import count

_LONGEST = 63  # in bytes, for a name in Blender 4


def printable(text: str) -> str:
    """Replace unprintable characters with spaces. A line break ends an OBJ statement, and XML forbids others."""
    return "".join(each if each.isprintable() else " " for each in text)


def mesh_file_name(name: str, suffix: str = "") -> str:
    """Return a safe name for an object or a material. In an OBJ, # starts a comment and a backslash joins lines."""
    plain = re.sub(r"[#\\]", "_", printable(name)).strip() or "unnamed"
    return plain.encode()[: _LONGEST - len(suffix.encode())].decode(errors="ignore") + suffix


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the names so that they differ even where case is ignored or spaces become underscores, as in OBJ."""
    result = []
    taken = set()
    for name in names:
        numbered = (mesh_file_name(name, f"_{number}" if number > 1 else "") for number in count(1))
        result.append(next(each for each in numbered if each.replace(" ", "_").lower() not in taken))
        taken.add(result[-1].replace(" ", "_").lower())
    return result


def in_xml(text: str) -> str:
    """Return the text without what XML cannot hold."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", " ", printable(text))
