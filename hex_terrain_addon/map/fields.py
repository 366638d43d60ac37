"""The values that a person can put on a map's cells and edges, each described once.

Storage, map JSON, Restore, Inspect, cut-outs, mesh attributes and the API loop over `Game.fields`: these, and a
map's own layers and kinds of edge.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from ..base.errors import TerrainError
from ..base.limits import MAX_LENGTH
from ..base.tables import Table
from ..settings.spec import Spec
from .terrain_types import UNPAINTED

NO_RESOURCE = -1
UNDRAWN = -2  # the generated river stays, unlike with NO_RIVER


class Domain(Enum):
    CELL = auto()
    LINK = auto()  # a cell's value has bit k set where it is linked through side k, and so has the cell across it
    EDGE = auto()  # the same bits, for what stands along a side instead of crossing it


@dataclass(frozen=True)
class Field:
    name: str
    dtype: type[np.generic]
    blank: float = 0  # the value of a cell that nobody has touched
    domain: Domain = Domain.CELL
    json_key: str = ""  # its array in map JSON's `cells`, and its word in Inspect; left out, it is the name
    attribute: str = ""  # the name of a face attribute that shows it on the mesh
    shapes_mesh: bool = False
    overrides: bool = False  # it changes something that was generated, and the map has only the result
    choices: tuple[str, ...] = ()  # the names of the values from 0 up

    @property
    def key(self) -> str:
        return self.json_key or self.name

    @property
    def is_float(self) -> bool:
        return issubclass(self.dtype, np.floating)

    @property
    def spec(self) -> Spec:
        """The description of the values that a cell may have."""
        if self.domain is not Domain.CELL:
            return Spec(int, 0, "", "", "", low=0, high=0b111111)
        if self.choices or self.name == "resource":
            return Spec(int, 0, "", "", "", low=NO_RESOURCE * (self.name == "resource"), high=len(self.choices) - 1)
        if issubclass(self.dtype, np.integer):
            return Spec(int, 0, "", "", "", low=np.iinfo(self.dtype).min, high=np.iinfo(self.dtype).max)
        return Spec(float if self.is_float else bool, 0, "", "", "", low=-MAX_LENGTH, high=MAX_LENGTH)

    def check(self, name: str, value: object) -> float:
        """Return the value as it is stored. A choice may be given by its name, and a switch as 0 or 1."""
        if self.choices and isinstance(value, str):
            if value not in self.choices:
                raise TerrainError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")
            return self.choices.index(value)
        value = self.spec.check(name, bool(value) if self.spec.kind is bool and value in (0, 1) else value)
        return np.array(value, self.dtype).item()

    def blanks(self, count: int) -> NDArray:
        """Return a read-only view of one value, so that a map without the field pays nothing for it."""
        return np.broadcast_to(np.array(self.blank, self.dtype), count)


FIELDS = Table(
    # Added to the generated height, or in its place where a cell is levelled. The difference of two float32 heights
    # gives either back exactly in float64.
    Field("height", np.float64, overrides=True),
    Field("levelled", np.bool_, overrides=True),
    Field("painted", np.int32, UNPAINTED, overrides=True),
    # The type that a cell's new height and slope give it. Paint lies over it.
    Field("sculpted", np.int32, UNPAINTED, overrides=True),
    Field("blocked", np.bool_),
    Field("roads", np.uint8, domain=Domain.LINK, json_key="road", shapes_mesh=True),
    Field("resource", np.int16, NO_RESOURCE),
    Field("rivers", np.int8, UNDRAWN, overrides=True),
)
