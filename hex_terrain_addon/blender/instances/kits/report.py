"""Telling what was made of a terrain's tile kit."""

import numpy as np
from bpy.types import Mesh

from ....map.hex_map import HexMap
from ....scenery.kits.choosing import choice_for
from ....scenery.kits.laying import laid
from ....settings.terrain_settings import Settings
from ...typed import custom
from .folders import FAILED
from .library import library_of


def kit_notes(mesh: Mesh, hex_map: HexMap, settings: Settings) -> list[str]:
    library = library_of(mesh, settings.tile_kit, hex_map.types)
    if library is None:
        return []
    kit = library.kit
    tiles = laid(kit, hex_map, settings)
    used = np.count_nonzero(np.union1d(tiles.ground.model, tiles.dressing.model) < len(kit.entries))
    notes = [f"The map uses {used:,} of the kit's {len(kit.entries):,} models."]
    choices = {hex_map.types[n].name: choice_for(kit, hex_map.types[n]) for n in np.unique(hex_map.terrain).tolist()}
    missing = kit.missing + ["water"] * any(not each.plain for each in choices.values())
    if missing:
        notes.append(f"These roles were filled in with built-in shapes: {', '.join(missing)}.")
    tinted = [name for name, each in choices.items() if each.lender]
    if tinted:
        notes.append(f"These types have another's tile, tinted: {', '.join(tinted)}.")
    failed = custom(library.collection).get(FAILED)
    return [*notes, f"Could not read {failed}"] if failed else notes
