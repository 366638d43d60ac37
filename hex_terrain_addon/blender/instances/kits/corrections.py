"""What a user has said of a kit's models. It is kept with the kit's collection, and in the kit's folder."""

import json
from pathlib import Path

from bpy.types import Collection

from ....base.errors import TerrainError, errors_about, file_errors
from ....base.limits import MAX_BATCH_FILE, check_file_size
from ....scenery.kits.reading import Corrections
from ....settings.kit_roles import ROLES
from ...typed import custom

FOLDER = "hex_terrain_folder"  # of a kit: where it came from
_CORRECTIONS = "hex_terrain_corrections"
_FILE = "hex-terrain-kit.json"


def corrections_of(kit: Collection) -> Corrections:
    return json.loads(custom(kit).get(_CORRECTIONS, "{}"))


def add_corrections(kit: Collection, corrections: Corrections) -> None:
    kit[_CORRECTIONS] = json.dumps({**corrections_of(kit), **corrections})


def correct(kit: Collection, model: str, role: str, shows: str) -> None:
    """Store a correction in the kit, and in the folder that it came from if that is still there."""
    add_corrections(kit, {model: {"role": role, "shows": shows}})
    if FOLDER not in custom(kit) or not Path(kit[FOLDER]).is_dir():
        return
    path = Path(kit[FOLDER], _FILE)
    with file_errors("write", path):
        path.write_text(json.dumps(corrections_of(kit), indent=1, ensure_ascii=False), encoding="utf-8")


def corrections_in(folder: Path) -> Corrections:
    path = folder / _FILE
    if not path.is_file():
        return {}
    with file_errors("read", path), errors_about(f"In '{path}'"):
        check_file_size(path, MAX_BATCH_FILE)
        try:
            found = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise TerrainError(f"it is not valid JSON: {error}.") from error
        entries = found if isinstance(found, dict) else {"the file": None}
        return {name: _cleaned(name, correction) for name, correction in entries.items()}


def _cleaned(name: str, found: object) -> dict[str, str]:
    """A role may be typed in any case, and null stands for nothing."""
    if isinstance(found, dict) and all(isinstance(value, str | None) for value in found.values()):
        correction = {key: value for key, value in found.items() if value is not None}
        if "role" in correction:
            correction["role"] = correction["role"].strip().lower()
        if correction.get("role", "unused") in ROLES:
            return correction
    raise TerrainError(f"{name} needs a role, one of {', '.join(ROLES)}.")
