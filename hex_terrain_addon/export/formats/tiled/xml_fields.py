"""XML files, and checked attributes of their elements."""

import re
from pathlib import Path
from xml.etree import ElementTree

from ....base.errors import TerrainError
from ....base.limits import MAX_TILED_FILE, check_file_size
from ....base.names import printable
from ..json_fields import number


def read_xml(path: Path) -> ElementTree.Element:
    check_file_size(path, MAX_TILED_FILE)
    try:
        return ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two are for its encoding
        raise TerrainError(f"it is not valid XML ({error}).") from error


def whole_at(element: ElementTree.Element, name: str, low: int, high: int, default: int | None = None) -> int:
    text = element.get(name, str(default))
    value = int(text) if re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", text) else element.get(name)
    return number(low, high, int).check(f"the {element.tag}'s {name}", value)


def add_element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    spelled = {name: str(v).lower() if isinstance(v, bool) else printable(str(v)) for name, v in attributes.items()}
    return ElementTree.SubElement(parent, tag, spelled)
