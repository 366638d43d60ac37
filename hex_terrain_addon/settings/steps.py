"""The first step that each setting affects. A change starts there, and leaves all that comes before as it is."""

from enum import IntEnum, auto

from .map_stages import (
    DrapeSettings,
    ErosionSettings,
    FeatureSettings,
    GraphSettings,
    GroundSettings,
    HeightSettings,
    JoinSettings,
    LayoutSettings,
    RulesetSettings,
    SettlingSettings,
    SizeSettings,
    StartSettings,
    TypeSettings,
    WaterSettings,
)
from .mesh_stages import ScenerySettings
from .source_stages import PreparationSettings, ReadingSettings
from .terrain_settings import SOURCE_SETTINGS, SPECS, Settings, names_in


class Step(IntEnum):
    """`generate/pipeline.py` takes the steps from PREPARE to PLACING."""

    READ = auto()
    PREPARE = auto()
    GROUND = auto()  # heights, erosion and cells
    WATERS = auto()
    TYPES = auto()  # with the climate
    SETTLEMENTS = auto()
    STARTS = auto()  # with the resources
    PLACING = auto()
    MESH = auto()  # with its materials and scenery


_STAGES: dict[Step, tuple[type, ...]] = {
    Step.READ: (ReadingSettings,),
    Step.PREPARE: (PreparationSettings,),
    Step.GROUND: (GraphSettings, GroundSettings, LayoutSettings, JoinSettings, ErosionSettings),
    Step.WATERS: (WaterSettings, FeatureSettings),
    Step.TYPES: (TypeSettings, RulesetSettings),
    Step.SETTLEMENTS: (SettlingSettings,),
    Step.STARTS: (StartSettings,),
    Step.PLACING: (SizeSettings, HeightSettings),
    Step.MESH: (ScenerySettings, DrapeSettings),
}
_OF_THE_RAIN = ("biomes", "latitude", "warmth", "rainfall", "wind", "snow_line")
STEP_OF = {name: step for step, stages in reversed(_STAGES.items()) for name in names_in(*stages)}


def changed_names(old: Settings, new: Settings) -> list[str]:
    return [name for name in SPECS if getattr(old, name) != getattr(new, name)]


def first_step(old: Settings, new: Settings) -> Step:
    steps = [step_of(name, new) for name in changed_names(old, new)]
    if old.type_picture != new.type_picture and _may_be_land_cover(old):
        steps.append(Step.WATERS)
    return min(steps, default=Step.MESH)


def _may_be_land_cover(settings: Settings) -> bool:
    """Land cover brings lakes, and not only types."""
    return settings.type_picture.lower().endswith((".tif", ".tiff"))


def step_of(name: str, settings: Settings) -> Step:
    """Return the first step that a setting affects. For some, that depends on the others."""
    if name == "seed" and not (settings.has_graph or settings.erosion):
        return Step.WATERS if settings.rivers else Step.TYPES
    if name in _OF_THE_RAIN and settings.rivers and (settings.biomes or name == "biomes"):
        return Step.WATERS
    if name == "type_picture" and not settings.has_heightmap:
        return Step.GROUND  # the map takes its aspect
    if name == "type_picture" and _may_be_land_cover(settings):
        return Step.WATERS
    if name == "height" and settings.height is None:
        return Step.GROUND  # which finds the height that suits
    return STEP_OF[name]


def is_other_land(old: Settings, new: Settings) -> bool:
    """Return whether the user has asked for another place, and not for a change to this one."""
    names = {*SOURCE_SETTINGS, "window", *(["seed"] if new.has_graph else [])}
    return not names.isdisjoint(changed_names(old, new))


def needs_relief(old: Settings, new: Settings) -> bool:
    """Return whether the source must be sampled again for the Smooth surface between the same cells."""
    return new.mesh_style.has_relief and (old.style, old.detail) != (new.style, new.detail)
