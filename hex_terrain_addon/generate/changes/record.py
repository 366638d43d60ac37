"""What the steps of a map's making leave behind, for the next change to start from."""

from dataclasses import dataclass, field

from ...base.release import RELEASE
from ...heightmaps.field import HeightField
from ...map.game.rulesets import NO_RULESET, Ruleset
from ...map.hex_map import HexMap
from ..choices import Choices
from ..land import Land
from .work import Work


@dataclass(frozen=True, eq=False)
class Record:
    """`prepared` and `land` are None if the change does not need them, or if an earlier release kept none."""

    release: str = RELEASE  # that made the ground; it is empty for those before 0.8, and for a saved map
    prepared: HeightField | None = None  # which holds all that was decided about its sea, its voids and its colours
    land: Land | None = None
    ruleset: Ruleset = NO_RULESET  # as it was read
    type_rules: str = ""  # the `rules_key` of the types that the cells were given
    has_biomes: bool = False  # their types were added to its list
    # In cell sizes. Up to release 0.7, slopes and lakes were judged at the height that the user gave.
    fixed_height: float | None = None
    choices: Choices = field(default_factory=Choices)

    @property
    def known_land(self) -> Land:
        assert self.land is not None
        return self.land


@dataclass(frozen=True, eq=False)
class MadeMap:
    """A map with the work on it, and the record of its making. The default is what a new terrain starts from."""

    work: Work = field(default_factory=Work.of_no_terrain)
    record: Record = field(default_factory=Record)

    @property
    def generated(self) -> HexMap:
        return self.work.layers.generated
