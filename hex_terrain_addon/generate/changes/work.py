"""All that a terrain holds on its cells, taken along to a new map."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ...base.arrays import Ints
from ...grid.cells import NO_CELL, Cells
from ...grid.layout import Layout
from ...map.carrying.relayout import Relayout
from ...map.carrying.transfer import carried
from ...map.edits import Edits, LayeredMap
from ...map.fields import Domain
from ...map.game.mirroring import mirrored
from ...map.hex_map import HexMap
from ...map.own_fields import OwnFields
from ...map.terrain_types import DEFAULT_TYPES
from ...settings.source_stages import ReadingSettings
from ...settings.steps import is_other_land
from ...settings.terrain_settings import Settings
from ...tactics.floods import still_flooded
from ..sources import Sources
from .movement import Coverage, movement


@dataclass(frozen=True, eq=False)
class Work:
    """`settings` laid the cells out, and is None if nothing says how.

    The edits in `layers` include the settlements, roads, resources and starts that were generated. `placed` has those
    as they were generated, so whatever differs from it is the user's.
    """

    layers: LayeredMap
    placed: Edits
    settings: Settings | None = None
    flooded: Ints = field(default_factory=lambda: np.zeros(0, np.intp))
    own_fields: OwnFields = field(default_factory=OwnFields)
    covered: Coverage | None = None
    lost: int = 0  # how many cells' hand edits the change has had to drop so far

    @classmethod
    def none_on(cls, hex_map: HexMap, settings: Settings | None = None) -> "Work":
        layers = LayeredMap.unedited(hex_map)
        return cls(layers, layers.edits, settings)

    @classmethod
    def of_no_terrain(cls) -> "Work":
        """Return what a new terrain starts from: one bare cell with the default types."""
        zero = np.zeros(1, np.int32)
        return cls.none_on(HexMap(Layout(), Cells(zero, zero), np.zeros(1, np.float32), zero, DEFAULT_TYPES, -1.0))

    @property
    def is_empty(self) -> bool:
        edits = self.layers.edits
        return not (len(edits.touched) or edits.markers or self.layers.fog or self.own_fields.cells)

    def is_elsewhere(self, settings: Settings) -> bool:
        """Return whether the settings ask for another land than the one that the work was done on."""
        return self.settings is None or is_other_land(self.settings, settings)

    def changed(self, change: Callable[[LayeredMap], LayeredMap]) -> "Work":
        """Return the work with a change that is no edit, and so applies to what was generated too."""
        placed = change(LayeredMap(self.layers.generated, self.placed)).edits
        return replace(self, layers=change(self.layers), placed=placed)

    def relayout(self, hex_map: HexMap, settings: Settings, sources: Sources | None) -> Relayout:
        """Return where its cells lie on the new map. With no `sources`, they are the same cells."""
        old = self.settings
        if old is None or sources is None:
            return Relayout(self.layers.generated, hex_map, None)
        symmetry = settings.symmetry if settings.symmetry == old.symmetry else "none"
        return Relayout(self.layers.generated, hex_map, movement(old, settings, sources, self.covered), symmetry)

    def carried_to(self, relayout: Relayout, settings: Settings) -> "Work":
        layers, lost = carried(self.layers, relayout, self._rise(relayout.new, settings))
        placed = carried(LayeredMap(self.layers.generated, self.placed), relayout, 1.0)[0]
        if settings.symmetry != (self.settings or Settings()).symmetry:
            layers, overwritten = _made_symmetric(layers, settings.symmetry)
            placed = _made_symmetric(placed, settings.symmetry)[0]
            lost += overwritten
        own_fields = self.own_fields
        if own_fields.cells:
            lost = max(lost, own_fields.count_values(np.flatnonzero(relayout.over == NO_CELL)))
            own_fields = own_fields.of_cells(relayout.under, len(relayout.old.cells))
        flooded = self._flooded(layers, relayout)
        return Work(layers, placed.edits, settings, flooded, own_fields, self.covered, self.lost + lost)

    def _rise(self, hex_map: HexMap, settings: Settings) -> float:
        """Return the factor for edited heights, which grow and shrink with the ground that they were made on."""
        old = self.settings
        full_height = self.layers.generated.full_height
        is_same_ground = old is not None and reads_alike(settings, old) and settings.range == old.range
        return hex_map.full_height / full_height if is_same_ground and hex_map.full_height and full_height else 1.0

    def _flooded(self, layers: LayeredMap, relayout: Relayout) -> Ints:
        """Return the new map's flooded cells. What was put on water on purpose, as a bridge is, does not count."""
        if not (layers.edits.markers or layers.edits["roads"].any()):
            return np.zeros(0, np.intp)
        sunk = still_flooded(layers.edited, np.flatnonzero(layers.edited.is_wet))
        if not len(sunk):
            return sunk
        was_meant = self.layers.edited.is_wet
        was_meant[self.flooded] = False
        return sunk[~np.append(was_meant, False)[relayout.under[sunk]]]


def _made_symmetric(layers: LayeredMap, symmetry: str) -> tuple[LayeredMap, int]:
    """Repeat every edit in the other parts, and count the cells whose own edits that overwrites."""
    result = mirrored(LayeredMap.unedited(layers.generated), layers, symmetry)
    is_overwritten = np.zeros(layers.edits.count, bool)
    for name, values in layers.edits.arrays.items():
        own = layers.edits.game.fields[name]
        if own.domain is Domain.CELL:
            is_overwritten |= (values != own.blank) & (values != result.edits[name])
    taken = np.zeros(layers.edits.count, np.uint8)
    for own in layers.edits.game.marks(Domain.EDGE):  # a side holds one edge
        bits = result.edits[own.name]
        is_overwritten |= bits & taken > 0
        result = replace(result, edits=result.edits.replaced(**{own.name: bits & ~taken}))
        taken |= bits
    return result, int(is_overwritten.sum())


def reads_alike(first: Settings, second: Settings) -> bool:
    return first.only(ReadingSettings) == second.only(ReadingSettings)
