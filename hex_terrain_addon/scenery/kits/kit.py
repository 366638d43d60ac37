"""A tile kit as it was understood. Lengths are in cell sizes, and sides are bits, as for roads."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...base.arrays import Floats
from ...map.game.kinds import EdgeKind
from ...map.hex_map import HexMap
from ...map.markers import Settlement
from ...map.terrain_types import TerrainType
from ...map.waters import NO_RIVER
from .names import subjects_in


@dataclass(frozen=True, eq=False)
class Entry:
    """`matrix` stands the model on a pointy cell of size 1, whose top is at the origin."""

    name: str
    role: str
    label: str = ""  # the name, of its own or a folder's, that says what it shows
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    thickness: float = 0.0  # down from the cell's top; a model that is no tile has none
    width: float = 0.0
    roads: int = 0
    rivers: int = 0
    water: int = 0
    uphill: int = 0
    rise: float = 0.0
    ground: int = 0  # the plain tile whose ground it has
    other: int = 0  # the plain tile whose ground a transition has on its `other_sides`
    other_sides: int = 0
    top: float = 0.0  # the height of its ground; what is higher stands on that
    has_thing: bool = False  # such as a tree, a hill or a rock

    @property
    def subjects(self) -> frozenset[str]:
        return subjects_in(self.label or self.name)

    @property
    def is_tile(self) -> bool:
        return self.thickness > 0


@dataclass(frozen=True)
class Way:
    """How the kit's roads or rivers look where they meet a side."""

    color: str
    width: float = 0.5
    depth: float = 0.0


@dataclass(frozen=True, eq=False)
class Kit:
    entries: tuple[Entry, ...]
    step: float = 0.0  # of its heights, or 0 if it is only plain tiles
    water_drop: float = 0.0  # how far its water lies below its ground
    road: Way = Way("#c9a877")
    river: Way = Way("#3f9bd0")
    palettes: dict[int, Floats] = field(default_factory=dict)  # each plain tile's colours, that of its top first
    base: int = 0  # the plain tile that the others are measured against
    types: tuple[TerrainType, ...] = ()  # those whose names were looked for

    def with_role(self, *roles: str) -> list[int]:
        return [number for number, each in enumerate(self.entries) if each.role in roles]

    @property
    def has_scenery(self) -> bool:
        """Whether it has any trees of its own. If not, ours stand in."""
        shown = (
            each for each in self.entries if each.role == "decoration" or (each.role == "ground" and each.has_thing)
        )
        return any(each.subjects & {"tree", "forest"} for each in shown)

    @property
    def missing(self) -> list[str]:
        """The roles that our own shapes fill."""
        roles = [role for role in ("road", "river", "building") if not self.with_role(role)]
        return roles if self.has_scenery else [*roles, "decoration"]

    def walls_for(self, kind: EdgeKind) -> list[int]:
        """Return the straight models that suit a kind of edge."""
        is_gate = bool(subjects_in(kind.name) & {"door", "gate"}) or (kind.passable and kind.blocks_sight)
        word = "fence" if "fence" in subjects_in(kind.name) or not kind.blocks_sight else "wall"
        straight = [
            n
            for n in self.with_role("wall")
            if not self.entries[n].is_tile and "corner" not in self.entries[n].subjects
        ]
        fitting = [n for n in straight if ("gate" in self.entries[n].subjects) == is_gate]
        named = ([n for n in fitting if words & self.entries[n].subjects] for words in (subjects_in(kind.name), {word}))
        return next(filter(None, named), fitting)[-1:]

    def bare(self, hex_map: HexMap) -> HexMap:
        """Return the map without all that the kit shows, for the mesher to draw what is left."""
        shown = {kind.field.name for kind in hex_map.game.edge_kinds if self.walls_for(kind)}
        shown |= {"roads"} if self.with_role("road") else set()
        hex_map = replace(hex_map, marks={name: each for name, each in hex_map.marks.items() if name not in shown})
        if self.with_role("river"):
            hex_map = replace(hex_map, rivers=np.full_like(hex_map.rivers, NO_RIVER))
        if self.with_role("building"):
            hex_map = replace(hex_map, markers=tuple(m for m in hex_map.markers if not isinstance(m, Settlement)))
        return hex_map
