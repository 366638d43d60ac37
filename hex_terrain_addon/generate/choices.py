"""What was chosen for the user, where a setting was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..base.decisions import as_sentence, overruling_setting
from ..map.hex_map import HexMap
from ..settings.map_stages import HeightSettings, TypeSettings
from .ground import Ground
from .types.altitude_lines import UNKNOWN_LATITUDE, AltitudeLines

_OF_THE_HEIGHT = "(set --height)"


def in_one_line(decisions: Sequence[str]) -> list[str]:
    return [f"Chosen for this file: {'; '.join(decisions)}."] if decisions else []


@dataclass(frozen=True)
class Choices:
    values: dict[str, float] = field(default_factory=dict)  # by setting, the one that would give the same
    decisions: Sequence[str] = ()  # each is part of a sentence
    notes: Sequence[str] = ()  # whole sentences, on a real place

    @classmethod
    def of(cls, ground: Ground, settings: TypeSettings) -> "Choices":
        if ground.is_blank:
            return cls()
        scale = ground.scale
        decisions = ground.decisions
        real = ground.real
        if real and real.is_earth and settings.snow_line is None and scale.summit > scale.sea_level:
            place = f"as at {UNKNOWN_LATITUDE:g}° of latitude" if real.latitude is None else "by its latitude"
            decisions += (f"tree and snow lines at real altitudes, {place} (set --snow-line)",)
        if ground.is_scaled_to_suit:
            decisions = (_OF_THE_HEIGHT, *decisions)  # which `at_height` completes
        sea_level = min(max((scale.sea_level + scale.drop) / scale.height, 0.0), 1.0)
        return cls({"sea_level": sea_level} | AltitudeLines.of(ground, settings).as_settings, decisions)

    def at_height(self, hex_map: HexMap, settings: HeightSettings) -> "Choices":
        """Return the choices for the map once it has been placed."""
        if not self.values or hex_map.full_height is None:
            return self
        others = tuple(each for each in self.decisions if not each.endswith(_OF_THE_HEIGHT))
        is_chosen = settings.height is None and len(others) < len(self.decisions)
        decisions = (f"height {hex_map.full_height:g} {_OF_THE_HEIGHT}", *others) if is_chosen else others
        return Choices(self.values | {"height": hex_map.full_height}, decisions, self.notes)

    @property
    def sentences(self) -> list[tuple[str, str]]:
        """Each decision but the height, with the name of the setting that overrules it, if there is one."""
        shown = [each for each in self.decisions if not each.endswith(_OF_THE_HEIGHT)]
        return [(as_sentence(each), overruling_setting(each)) for each in shown] + [(note, "") for note in self.notes]

    @property
    def lines(self) -> list[str]:
        return [*in_one_line(self.decisions), *self.notes]
