"""The files of a Godot scene.

NAME.tscn is the user's to change. It inherits NAME_terrain.tscn, which every export replaces, with its folder.
"""

import re
import zlib
from pathlib import Path

from ....base.errors import TerrainError
from ....export.engine_code import engine_text
from ....export.formats.godot.text import spelled
from ....export.ownership import is_signed, sign
from ....export.staging import final_place
from ...scratch import leaving_nothing
from ..subject import Subject
from .terrain import terrain_scene

_SCRIPTS = "hex_grid.gd", "hex_board.gd", "hex_map.gd", "hex_texels.gd", "hex_pieces.gd"


def write_scene(subject: Subject, path: Path) -> None:
    terrain = path.with_name(f"{path.stem}_terrain.tscn")
    name = re.sub(r'[.:@/"%]', "_", path.stem)
    inherits = f'[gd_scene format=3]\n\n[ext_resource type="PackedScene" path={spelled(terrain.name)} id="1"]\n\n'
    root = f'[node name={spelled(name)} instance=ExtResource("1")]\n'
    _write_unless_there(path, inherits + root, spelled(terrain.name)[1:])
    with leaving_nothing(), terrain.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(terrain_scene(subject, name, terrain).sections())
    sign(terrain)
    _back_up_if_saved_by_godot(terrain)
    for script in _SCRIPTS:
        path.with_name(script).write_text(engine_text(f"godot/{script}"), encoding="utf-8", newline="\n")
        sign(path.with_name(script))
    for other in _from_release_7(final_place(terrain)):
        subject.notes.append(f"{other.name} shares this folder's scripts, and will not run until you export it again.")


def _from_release_7(terrain: Path) -> list[Path]:
    """Return the other terrains in the folder whose data is in the scene itself."""
    others = sorted(each for each in terrain.parent.glob("*_terrain.tscn") if each.name != terrain.name)
    return [each for each in others if not each.with_suffix("").is_dir() and b'"facts": ' in each.read_bytes()]


def _back_up_if_saved_by_godot(terrain: Path) -> None:
    """Godot respells a whole scene as it saves it, so nothing tells whether the user changed a property."""
    earlier = final_place(terrain)
    if earlier.is_file() and not is_signed(earlier):
        data = earlier.read_bytes()
        terrain.with_name(f"{terrain.name}.{zlib.crc32(data):08x}.bak").write_bytes(data)


def write_demo(subject: Subject, path: Path) -> None:
    if path.name != "project.godot":
        raise TerrainError(f"Godot looks for a file named project.godot, not '{path.name}'.")
    _write_unless_there(path, engine_text("godot/demo.cfg"), "Hex Terrain Demo")
    write_scene(subject, path.with_name("map.tscn"))
    for name in ("demo.gd", "demo.tscn"):
        _write_unless_there(path.with_name(name), engine_text(f"godot/{name}"), "")


def _write_unless_there(path: Path, text: str, mark: str) -> None:
    """Keep the file that is there, with the user's changes. One that lacks the mark belongs to something else."""
    data = final_place(path).read_bytes() if final_place(path).is_file() else text.encode()
    if mark.casefold() not in data.decode(errors="replace").casefold():
        raise TerrainError(
            f"'{final_place(path)}' is there already, and Hex Terrain did not make it; choose another name or folder."
        )
    path.write_bytes(data)
