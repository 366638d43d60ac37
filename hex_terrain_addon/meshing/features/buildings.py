"""Houses and towers, placed as in `courses.py`. Lengths are in cell sizes."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints, Points
from ..mesh_data import Look, Part
from .drawing import SINK, Drawing
from .roads import STONE

PLASTER = Look("building", "#efe4cc", outlined=False)
TIMBER = Look("timber", "#54402f", outlined=False)
_BOX = np.array([1, 1, -1, -1]), np.array([0, 1, 1, 0])  # its section, across and upwards
_PROUD = 0.008  # how far a door or a window stands out of its wall


@dataclass(frozen=True, eq=False)
class Sites:
    """Where buildings stand. A building's front faces against its `outwards`."""

    cell: Ints
    place: Points
    outwards: Points
    scale: Floats
    town: Ints  # an index into the map's settlements

    def __getitem__(self, which: Ints) -> "Sites":
        return Sites(self.cell[which], self.place[which], self.outwards[which], self.scale[which], self.town[which])

    def placed(self, shape: Points) -> Points:
        """A shape's real part runs along the front, and its imaginary part to the back."""
        return self.place[:, None, None] + (-1j * self.outwards * self.scale)[:, None, None] * shape


class Builder:
    """Adds the same part to the building on every site. `ground` is (sites, 2, 2): the height under its corners."""

    def __init__(self, drawing: Drawing, sites: Sites, ground: Floats) -> None:
        self._drawing = drawing
        self._sites = sites
        self._ground = ground
        self._floor = ground.max(axis=(1, 2), keepdims=True)
        lowest = ground.min(axis=(1, 2), keepdims=True) - SINK * drawing.size
        self._foot = (lowest - self._floor) / (drawing.size * sites.scale[:, None, None])

    @classmethod
    def on_ground(cls, drawing: Drawing, sites: Sites) -> "Builder":
        corners = sites.placed(0.16 * np.array([[1 + 1j, 1 - 1j], [-1 + 1j, -1 - 1j]]))
        return cls(drawing, sites, drawing.ground(sites.cell, corners))

    def __getitem__(self, which: Ints) -> "Builder":
        return Builder(self._drawing, self._sites[which], self._ground[which])

    def _add(self, look: Look, shape: Points, z: Floats) -> None:
        rise = self._drawing.size * self._sites.scale[:, None, None] * z
        self._drawing.add_prisms(Part.BUILDING, look, self._sites.cell, self._sites.placed(shape), self._floor + rise)

    def _along_front(self, look: Look, at: complex, length: float, across: Floats, z: Floats) -> None:
        self._add(look, at + np.array([[-0.5], [0.5]]) * length + 1j * across, z)

    def _box(self, look: Look, at: complex, length: float, depth: float, low: Floats | float, high: float) -> None:
        self._along_front(look, at, length, _BOX[0] * depth / 2, low + (high - low) * _BOX[1])

    def add_houses(self, roof: Look) -> None:
        length = 0.36
        half = 0.13
        eaves = 0.2
        ridge = 0.35
        self._box(STONE, 0, length + 0.02, 2 * half + 0.02, self._foot, 0.025)
        walls = np.array([0, eaves, ridge, eaves, 0])
        self._along_front(PLASTER, 0, length, half * np.array([1, 1, 0, -1, -1]), walls)
        low = eaves - 0.04
        over = half + 0.035
        self._along_front(
            roof, 0, length + 0.06, np.array([over, over, 0, 0]), np.array([low, low + 0.03, ridge + 0.03, ridge])
        )
        self._along_front(
            roof, 0, length + 0.06, np.array([0, 0, -over, -over]), np.array([ridge, ridge + 0.03, low + 0.03, low])
        )
        self._box(TIMBER, -0.08, 0.075, 2 * (half + 2 * _PROUD), 0.02, 0.145)
        self._box(TIMBER, 0.08, 0.07, 2 * (half + _PROUD), 0.08, 0.14)
        self._box(TIMBER, 0, length + 2 * _PROUD, 0.065, 0.12, 0.2)
        self._box(STONE, 0.1 + 0.06j, 0.05, 0.05, eaves, ridge + 0.07)

    def add_towers(self, roof: Look) -> None:
        def turned(look: Look, profile: list[tuple[float, float]]) -> None:
            radius, z = np.array(profile).T[..., None]
            self._add(look, radius * np.exp(2j * np.pi * (np.arange(8) + 0.5) / 8), z)

        self._box(STONE, 0, 0.36, 0.36, self._foot, 0.04)
        turned(STONE, [(0.18, 0), (0.155, 0.56), (0.2, 0.62), (0.2, 0.72)])
        turned(roof, [(0.24, 0.72), (0.11, 0.88), (0.008, 1.16)])
        self._box(TIMBER, 0, 0.08, 0.345, 0.04, 0.19)
        self._box(TIMBER, 0, 0.045, 0.315, 0.36, 0.47)
        self._box(TIMBER, 0, 0.315, 0.045, 0.36, 0.47)
