"""The types of cells whose heights were changed by hand."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints
from ...map.edits import Edits, LayeredMap
from ...map.hex_map import HexMap
from ...map.terrain_types import UNPAINTED, WATER, stand_ins
from ...settings.map_stages import USUAL_HEIGHT
from ...settings.terrain_settings import Settings
from ..ground import Ground
from ..height_scale import HeightScale
from ..land import Land, Waters
from ..site import site_on
from .typed_map import by_the_rules

# In cell sizes.
_SUMMIT = 5.0  # over the plain, on ground that has no mountains of its own
_LEVEL = 1.0  # a map with less relief on land has none
_POND = 0.25  # a hollow in a level map fills with water from this depth


class Sculptor:
    """Gives cells of one generated map the types of their new ground. `land` is what that was made from, if known."""

    def __init__(self, generated: HexMap, settings: Settings, land: Land | None) -> None:
        self._generated = generated
        self._settings = settings
        self._made_from = land

    def is_for(self, generated: HexMap, settings: Settings) -> bool:
        return generated is self._generated and settings == self._settings

    def after_edit(self, before: LayeredMap, after: LayeredMap) -> LayeredMap:
        """Retype the cells that the edit has moved, and the sculpted ones beside them, whose slopes have changed."""
        has_moved = after.ground_height != before.ground_height
        padded = np.append(has_moved, False)  # a missing neighbour reads the last entry
        is_beside = padded[after.generated.grid.neighbours].any(axis=0)
        was_sculpted = after.edits["sculpted"] != UNPAINTED
        return self.retyped(after, np.flatnonzero(has_moved | (is_beside & was_sculpted)))

    def retyped(self, layers: LayeredMap, cells: Ints) -> LayeredMap:
        """A cell keeps its generated type while the rules see no difference, for that may have come from a picture."""
        if not len(cells):
            return layers
        edits = layers.edits
        only_heights = Edits(edits.count, {name: edits[name] for name in ("height", "levelled")}, game=edits.game)
        ground = LayeredMap(layers.generated, only_heights).edited
        ruled = self._types_on(ground)[cells]
        is_new = (ruled != self._types_before[cells]) & (ruled != UNPAINTED)
        kind = np.where(is_new, ruled, ground.terrain[cells])
        is_restored = (edits["height"][cells] == 0) & ~edits["levelled"][cells]
        return layers.with_edits(cells, sculpted=np.where(is_restored, UNPAINTED, kind))

    @cached_property
    def _types_before(self) -> Ints:
        return self._types_on(self._generated)

    def _types_on(self, hex_map: HexMap) -> Ints:
        land = self._land
        height = land.waters.height.copy()
        rivers = land.waters.rivers.copy()
        lakes = land.waters.lakes.copy()
        height[land.own] = self._in_cell_sizes(hex_map.height)
        rivers[land.own] = hex_map.rivers
        lakes[land.own] = self._in_cell_sizes(hex_map.lakes)
        types = by_the_rules(replace(land, drained=Waters(height, rivers, lakes)), hex_map.types, self._settings)
        scale = land.ground.scale
        if land.ground.is_to_be_sculpted and scale.sea_level < scale.deepest:
            types[height[land.own] < scale.deepest - _POND] = stand_ins(hex_map.types)[WATER]
        return types

    def _in_cell_sizes(self, lengths: Floats) -> Floats:
        """Scale heights as the types are judged: at the height that suits the land, if there is one."""
        generated = self._generated
        land = self._made_from
        if land is None or land.ground.is_blank or not generated.full_height:
            return lengths / np.float32(generated.layout.mean_size)
        return lengths * np.float32(land.ground.scale.height / generated.full_height)

    @cached_property
    def _land(self) -> Land:
        """The land to go by. A level or a gentle one says nothing of mountains, so it is given room for them."""
        land = self._made_from or self._land_of_the_cells()
        ground = land.ground
        deepest = float(ground.height.min())
        plain = max(ground.scale.sea_level, deepest)
        relief = float(ground.height.max()) - plain
        if relief >= _LEVEL and not ground.is_gentle and ground.covers is None:
            return replace(land, ground=replace(ground, peaks=None))
        scale = replace(ground.scale, deepest=deepest, summit=plain + max(_SUMMIT, 3 * relief))
        bare = Ground(ground.cells, ground.height, scale, is_endless=ground.is_endless, is_to_be_sculpted=True)
        return replace(land, ground=bare)

    def _land_of_the_cells(self) -> Land:
        generated = self._generated
        height = self._in_cell_sizes(generated.height)
        sea_level = float(self._in_cell_sizes(np.array(generated.sea_level, np.float32)))
        scale = HeightScale(0, 1, USUAL_HEIGHT, False, sea_level, float(height.min()), float(height.max()))
        site = site_on(generated.cells, generated.layout.unit, USUAL_HEIGHT)
        return Land.of(Ground(generated.cells, height, scale), site)
