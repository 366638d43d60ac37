"""All of a terrain's settings together. Each is described once, in the class of the stage that it affects."""

from dataclasses import dataclass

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
from .spec import Spec, specs_of


@dataclass(frozen=True)
class Settings(
    ScenerySettings,
    JoinSettings,
    StartSettings,
    RulesetSettings,
    DrapeSettings,
    SettlingSettings,
    TypeSettings,
    WaterSettings,
    FeatureSettings,
    ErosionSettings,
    SizeSettings,
    LayoutSettings,
    PreparationSettings,
    GroundSettings,
    HeightSettings,
    GraphSettings,
    ReadingSettings,
):
    """A stage gets only its own part of them, from `only`."""

    @property
    def has_heightmap(self) -> bool:
        return bool(self.heightmap or self.image or self.object)


# The panel's headings, in their order. They have no say in what is stored or made again.
_GROUPS = (
    *("Source", "World", "Erosion", "Rivers", "Climate", "Reading", "Prepare", "Real Place"),
    *("Layout", "Size", "Orientation", "Terrain Types", "Game", "Style", "Scenery", "Resolution"),
)
SPECS = dict(sorted(specs_of(Settings).items(), key=lambda item: _GROUPS.index(item[1].group)))
LAYER = Spec(
    str, "", "Layer", "Of a Tiled map: the tile layer to read; left out, each cell is its lowest visible tile", ""
)


def names_in(*stages: type) -> tuple[str, ...]:
    """Return the names of those stages' settings."""
    return tuple(name for name in SPECS if any(name in specs_of(stage) for stage in stages))


MESH_SETTINGS = names_in(ScenerySettings)
CELL_SETTINGS = tuple(name for name in SPECS if name not in MESH_SETTINGS)
HEIGHTMAP_SETTINGS = ("heightmap", "image", "object")
SOURCE_SETTINGS = (*HEIGHTMAP_SETTINGS, "preset", "node_group")
PATH_SETTINGS = tuple(name for name, spec in SPECS.items() if spec.unit == "path")
OF_SEVERAL_FILES = ("heightmap", "features")
