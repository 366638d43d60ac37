"""Reading a ruleset, with its textures."""

from dataclasses import replace
from pathlib import Path

import bpy

from ...export.formats.ruleset import read_ruleset
from ...map.game.rulesets import Ruleset
from ...map.terrain_types import TEXTURES, TerrainType
from ..images.sources import resolved
from ..materials.type_textures import with_packed_textures


def ruleset_at(path: str) -> Ruleset:
    """Read a ruleset. The types' textures are packed, and may be named from the ruleset's folder."""
    file = resolved(path)
    ruleset = read_ruleset(file)
    return replace(
        ruleset, types=tuple(with_packed_textures(_beside(kind, file.parent), set()) for kind in ruleset.types)
    )


def _beside(kind: TerrainType, folder: Path) -> TerrainType:
    named = zip(TEXTURES, kind.textures, strict=True)
    return kind.changed({key: str(folder / name) for key, name in named if name and name not in bpy.data.images})
