"""Laying a kit over a map."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, Ints
from ...map.hex_map import HexMap
from ...settings.mesh_stages import ScenerySettings
from .dressing import add_decorations, add_settlements, add_walls
from .ground_tiles import lay_coasts, lay_ground, lay_placed, lay_slopes, lay_transitions
from .kit import Kit
from .placings import Placed
from .stacking import stand_tiles
from .tiling import Tiling
from .way_tiles import Ways


@dataclass(frozen=True, eq=False)
class Laid:
    """`ground` is what one walks on, and `dressing` stands on that. `bottom` is (N,): where the models end below."""

    ground: Placed
    dressing: Placed
    bottom: Floats

    def only(self, cells: Ints) -> "Laid":
        is_kept = np.zeros(len(self.bottom), bool)
        is_kept[cells] = True
        ground, dressing = (each[is_kept[each.cell]] for each in (self.ground, self.dressing))
        return replace(self, ground=ground, dressing=dressing, bottom=np.where(is_kept, self.bottom, np.nan))


def laid(kit: Kit, hex_map: HexMap, settings: ScenerySettings) -> Laid:
    """Every cell gets its type's tile, and each later step replaces some of those."""
    tiling = Tiling(kit, hex_map, settings)
    ways = Ways(tiling)
    lay_ground(tiling)
    lay_coasts(tiling)
    lay_transitions(tiling)
    ways.lay()
    lay_slopes(tiling)
    lay_placed(tiling)
    ways.join_levels()
    add_settlements(tiling)
    add_walls(tiling)
    if settings.scenery:
        add_decorations(tiling, settings.scenery_density)
    bottom = stand_tiles(tiling)
    scale = tiling.size / hex_map.layout.cell_size
    return Laid(tiling.ground.placed(scale), tiling.dressing.placed(scale), bottom)
