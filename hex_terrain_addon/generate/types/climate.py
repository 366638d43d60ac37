"""Temperature and moisture, from 0 to 1, and the biomes that they make.

Each cell looks only as far as `reach`, so a window with that much margin agrees with its neighbours.
"""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...grid.cells import NO_CELL, Cells
from ...grid.chance import patches
from ...grid.coordinates import ring
from ...grid.layout import Layout
from ...map.terrain_types import ALL_TYPES, index_of_type
from ...settings.map_stages import BIOME_TABLE, TypeSettings
from ..worlds.joins import Joins

_COOLING = 0.5  # from the sea to the summit
_POLAR = 78  # the latitude of temperature 0
_WIND_STEPS, _WIND_FAN = 6, (-25, 0, 25)
_UNKNOWN_AIR = 0.55
_RIVER_BANKS = 0.16


@dataclass(frozen=True, eq=False)
class Climate:
    """Arrays are (N,). `altitude` runs from 0 at the sea to 1 at the summit; `reach` is in cell sizes."""

    cells: Cells
    unit: Layout
    altitude: Floats
    is_wet: Mask
    reach: float
    settings: TypeSettings
    joins: Joins

    def temperature(self, latitude: Floats, altitude: Floats) -> Floats:
        at_sea = 1.12 * (1 - np.abs(latitude) / _POLAR)
        return at_sea - _COOLING * altitude + 0.07 * self._weather(1)

    def moisture(self, has_river: Mask) -> Floats:
        bearings = np.radians(self.settings.wind + np.array(_WIND_FAN))
        carried = sum(map(self._carried_from, bearings.tolist())) / len(bearings)
        near_water = self._share_around(self.is_wet, max(round(self.reach / 9), 1))
        banks = np.minimum(has_river + 2 * self._share_around(has_river, 1), 1) if has_river.any() else 0
        return 0.1 + 0.5 * carried + 0.14 * near_water + _RIVER_BANKS * banks + 0.24 * self._weather(2)

    def _weather(self, kind: int) -> Floats:
        """What keeps biomes from being mere bands."""
        x, y = self.unit.to_world(self.cells.q, self.cells.r)

        def at(along: Floats) -> Floats:
            u, v = along * (1.6 / self.reach), y * (1.6 / self.reach)
            return patches(u, v, self.settings.seed, kind) + 0.5 * patches(
                2.7 * u, 2.7 * v, self.settings.seed, kind, 1
            )

        if not self.joins.wraps:
            return at(x)
        own, other, share = self.joins.across_the_seam(x)
        return (1 - share) * at(own) + share * at(other)

    def _beside(self, dq: int, dr: int) -> Ints:
        return self.cells.index_of(self.cells.q + dq, self.cells.r + dr)

    def _share_around(self, mask: Mask, distance: int) -> Floats:
        corners = zip(*(axis[::distance].tolist() for axis in ring(0, 0, distance)), strict=True)
        return np.mean([np.append(mask, False)[self._beside(dq, dr)] for dq, dr in corners], axis=0)

    def _carried_from(self, bearing: float) -> Floats:
        """Air fills up over water, dries slowly over land, and loses its rain on the way up a mountain."""
        air, highest = np.full(len(self.cells), _UNKNOWN_AIR), np.zeros(len(self.cells))
        for distance in np.linspace(self.reach, 0, _WIND_STEPS, endpoint=False):
            # The nudge keeps a point that lies on a border on the same side of it on every machine.
            dq, dr = self.unit.to_cell(distance * np.sin(bearing) + 1e-3, distance * np.cos(bearing) + 2e-3)
            upwind = self._beside(int(dq), int(dr))
            onward = np.where(self.is_wet[upwind], air + 0.45 * (1 - air), 0.9 * air)
            air = np.where(upwind == NO_CELL, air, onward)
            highest = np.where(upwind == NO_CELL, highest, np.maximum(highest, self.altitude[upwind]))
        return air * np.clip(1 + 2 * (self.altitude - highest), 0.15, 1.3)


def biomes_of(temperature: Floats, moisture: Floats, settings: TypeSettings) -> Ints:
    """An index into ALL_TYPES for each cell."""
    table = np.array([index_of_type(ALL_TYPES, name) for name in settings.biome_table], np.int32)
    table = table.reshape(np.shape(BIOME_TABLE))
    shares = temperature + settings.warmth, moisture + settings.rainfall
    row, column = (
        np.clip(share * count, 0, count - 1).astype(np.intp) for share, count in zip(shares, table.shape, strict=True)
    )
    return table[row, column]
