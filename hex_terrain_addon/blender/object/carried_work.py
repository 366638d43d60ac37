"""All that a terrain holds on its cells, taken along to a new map."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Mesh

from ...base.arrays import Ints
from ...base.caches import Recent
from ...generate.movement import Coverage, movement
from ...generate.pipeline import Sources
from ...grid.cells import NO_CELL
from ...map.edits import LayeredMap
from ...map.hex_map import HexMap
from ...map.own_fields import OwnFields
from ...map.relayout import Relayout
from ...map.transfer import carried
from ...settings.terrain_settings import Settings
from ...tactics.floods import still_flooded
from ..materials.slots import SlotPlan
from ..storage import stored_map, stored_sources
from .floods import load_flooded, store_flooded

# By a terrain's revision, its work as it was when it was last edited. Every new layout starts from that, so dragging
# Columns down and up again wears nothing away.
_originals = Recent[str, "Work"]()


@dataclass(frozen=True, eq=False)
class Work:
    """The user's work on a map. `settings` laid the cells out, and is None if a saved map does not say how."""

    layers: LayeredMap
    settings: Settings | None
    flooded: Ints
    own_fields: OwnFields
    covered: Coverage | None

    @classmethod
    def on(cls, mesh: Mesh, layers: LayeredMap, settings: Settings | None) -> "Work":
        summary = stored_sources.load_summary(mesh)
        covered = None if summary is None else Coverage.of(summary.shape, summary.pixel, summary.reading)
        return cls(layers, settings, load_flooded(mesh, layers.edited), stored_map.load_own_fields(mesh), covered)

    def original(self, revision: str) -> "Work":
        return _originals.recall(revision) or self

    def keep_as_original(self, revision: str) -> None:
        edits = self.layers.edits
        if len(edits.touched) or edits.markers or self.layers.fog or self.own_fields.cells:
            _originals.keep(revision, self)

    def relayout(self, generated: HexMap, settings: Settings, sources: Sources) -> Relayout:
        matrix = None if self.settings is None else movement(self.settings, settings, sources, self.covered)
        return Relayout(self.layers.generated, generated, matrix)

    def moved(self, relayout: Relayout, settings: Settings, rise: float) -> tuple["Work", int]:
        """Return the work on the new map, and the number of cells whose work did not fit."""
        layers, lost = carried(self.layers, relayout.new, relayout.matrix, rise)
        flooded, own_fields = np.zeros(0, np.intp), self.own_fields
        if layers.edits.settlements or layers.edits.holds("roads"):
            was_bridged = self.layers.edited.is_wet
            was_bridged[self.flooded] = False
            flooded = still_flooded(layers.edited, np.flatnonzero(~np.append(was_bridged, False)[relayout.under]))
        if own_fields.cells:
            lost = max(lost, own_fields.count_values(np.flatnonzero(relayout.over == NO_CELL)))
            own_fields = own_fields.of_cells(relayout.under, len(relayout.old.cells))
        return replace(self, layers=layers, settings=settings, flooded=flooded, own_fields=own_fields), lost

    def store(self, mesh: Mesh) -> None:
        """Store the flooded cells and the user's own fields, which `stored_map.store_layers` leaves out."""
        store_flooded(mesh, self.layers.generated, self.flooded)
        stored_map.store_own_fields(mesh, self.own_fields)


def moved_slots(slots: SlotPlan, relayout: Relayout) -> SlotPlan:
    """Move the materials that were given to single cells along with their ground."""
    if relayout.matrix is None or not len(slots.by_cell):
        return slots
    old, new, rows = relayout.old.cells, relayout.new.cells, []
    for part in np.unique(slots.by_cell[:, 2]).tolist():
        q, r, _, slot = slots.by_cell[slots.by_cell[:, 2] == part].T
        labels = np.zeros(len(old) + 1, np.int32)  # the last answers for NO_CELL
        labels[old.index_of(q, r)] = slot + 1
        labels[-1] = 0
        moved = labels[relayout.by_area(labels[:-1])[0]]
        rows.append(np.column_stack((new.q, new.r, np.full_like(moved, part), moved - 1))[moved > 0])
    return replace(slots, by_cell=np.vstack(rows))
