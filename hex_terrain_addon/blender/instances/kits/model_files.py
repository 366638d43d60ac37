"""Which files of a downloaded kit to import, and why one cannot be."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import bpy

from ....base.errors import TerrainError
from ....base.limits import MAX_KIT_FILES

_PICTURES = (".png", ".jpg", ".jpeg", ".tga")
_OF_COLOR = re.compile(r"([ _-]?(base[ _-]?colou?r|colou?r|albedo|diffuse|texture))?$")


def _append(filepath: str) -> None:
    with bpy.data.libraries.load(filepath) as (source, target):  # type: ignore[attr-defined]
        target.objects = source.objects


# A download often has each model in several formats. The first of these is taken.
_IMPORTERS: dict[str, Callable[[str], object]] = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".gltf": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".blend": _append,
    ".fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_import(filepath=path),
}


def model_name(path: Path) -> str:
    return path.stem.removesuffix(".gltf")  # as in grass.gltf.glb


class KitFiles:
    """`models` has for each model its files, the best first. `pictures` are by their names in lower case."""

    def __init__(self, folder: Path) -> None:
        by_format: dict[str, dict[str, Path]] = defaultdict(dict)
        self.pictures: dict[str, Path] = {}
        for path in sorted(_listed(folder)):
            ending = path.suffix.lower()
            if ending in _IMPORTERS:
                by_format[ending].setdefault(model_name(path).lower(), path)
            elif ending in _PICTURES:
                self.pictures.setdefault(path.name.lower(), path)
        chosen: dict[str, list[Path]] = {}
        for files in (by_format[ending] for ending in _IMPORTERS):
            # What only another format of the same pack has are the loose parts of its models.
            is_same_pack = 2 * len(files.keys() & chosen.keys()) > len(files)
            for name, path in files.items():
                if name in chosen or not is_same_pack:
                    chosen.setdefault(name, []).append(path)
        if not chosen:
            raise TerrainError(f"'{folder}' has no glTF, FBX, OBJ or .blend file to use as a tile kit.")
        if len(chosen) > MAX_KIT_FILES:
            raise _too_large(folder)
        self.models = sorted(chosen.values())

    def picture_named_after(self, model: str) -> Path | None:
        """Packs for Unity often leave it to the user to put grass_base_color.png on grass.fbx."""
        return next((p for p in self.pictures.values() if _OF_COLOR.sub("", p.stem.lower(), 1) == model.lower()), None)


def _listed(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for path in folder.rglob("*"):
        if len(paths) > 50 * MAX_KIT_FILES:
            raise _too_large(folder)
        paths.append(path)
    return [each for each in paths if not each.name.startswith(".")]


def _too_large(folder: Path) -> TerrainError:
    return TerrainError(f"'{folder}' holds too much for a tile kit, which has at most {MAX_KIT_FILES:,} models.")


def import_model(path: Path) -> str:
    """Import a file into the open scene. Return why that failed, or nothing."""
    try:
        with path.open("rb") as file:
            start = file.read(64)
        if start.startswith(b"version https://git-lfs"):
            return "only a Git LFS pointer; download the file itself"
        if path.suffix.lower() == ".fbx" and b"FBX" in start and not start.startswith(b"Kaydara"):
            return "ASCII FBX, which Blender cannot import; use the pack's glTF or OBJ folder"
        _IMPORTERS[path.suffix.lower()](str(path))
    except (RuntimeError, OSError) as error:
        cause = str(error).strip().splitlines()[-1].removeprefix("Error: ").replace(str(path), path.name)
        return f"{cause.rstrip('.')}; use another of the pack's formats"
    return ""
