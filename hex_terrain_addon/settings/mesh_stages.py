"""The settings of the stages that show the cells. They also apply to a saved map."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..base.errors import TerrainError
from ..base.limits import MAX_LENGTH, MAX_SEED, MAX_TRIANGLES, MIN_LENGTH
from ..base.tables import Descriptions
from .spec import Checked, setting
from .styles import STYLES, Style

PRESET_SHARES = {"full": 1.0, "half": 1 / 2, "quarter": 1 / 4, "eighth": 1 / 8, "sixteenth": 1 / 16}


def _with_style_that_has(name: str) -> Callable[["MeshSettings"], bool]:
    return lambda settings: name in STYLES[settings.style].settings


# fmt: off
@dataclass(frozen=True)
class MeshSettings(Checked):
    """How cells become geometry. None of these changes a cell."""

    style: str = setting(
        str, "smooth", "Style", "How cells become geometry", "Style",
        choices=Descriptions(STYLES))
    detail: int = setting(
        int, 4, "Detail", "Smooth: a cell has 6 times this number squared triangles at Full", "Style",
        low=1, high=64, slider_high=16,
        shows=_with_style_that_has("detail"))
    height_step: float = setting(
        float, 0.0, "Height Step", "Columns and Terraced: round heights to multiples of this, unless it is 0", "Style",
        low=0, high=MAX_LENGTH, slider_high=5, unit="length",
        shows=_with_style_that_has("height_step"))
    bevel: float = setting(
        float, 0.0, "Bevel", "Columns: width of the chamfer around each top", "Style",
        low=0, high=MAX_LENGTH, slider_high=0.5, unit="length",
        shows=_with_style_that_has("bevel"))
    joins: str = setting(
        str, "steps", "Joins", "Terraced: what lies between tops that are too near in height for a cliff", "Style",
        choices={"steps": "Steps, or a slope where the tops are nearly level", "slopes": "Always a slope"},
        shows=_with_style_that_has("joins"))
    cliff_height: float = setting(
        float, 0.9, "Cliff Height", "Terraced: tops further apart than this many cell sizes meet in a cliff", "Style",
        low=0, high=MAX_LENGTH, slider_high=5,
        shows=_with_style_that_has("cliff_height"))
    irregularity: float = setting(
        float, 0.0, "Irregularity", "Terraced: how far the corners of the cells stray", "Style",
        low=0, high=1, unit="factor",
        shows=_with_style_that_has("irregularity"))
    gap: float = setting(
        float, 0.0, "Gap", "Space between tiles; they shrink and their centers stay", "Style",
        low=0, high=MAX_LENGTH, slider_high=0.5, unit="length")
    outlines: bool = setting(
        bool, True, "Outlines", "Draw the cell borders, in the viewport and in renders", "Style")
    water: bool = setting(
        bool, True, "Water", "Add a water surface at sea level; a solid is filled up to it", "Style")
    solid: bool = setting(
        bool, False, "Solid", "Close the terrain into one watertight body with a flat base", "Style")
    base: float = setting(
        float, 1.0, "Base", "Solid: thickness of the base below height 0; in a print, in millimeters", "Style",
        low=MIN_LENGTH, high=MAX_LENGTH, slider_high=10, unit="length",
        shows=lambda s: s.solid)
    uv: str = setting(
        str, "map", "UVs", "How a texture is laid on the terrain", "Style",
        choices={"map": "Once across the whole map", "tile": "Once on each tile"})
    resolution: str = setting(
        str, "full", "Resolution", "Share of Full's triangles to keep", "Resolution",
        choices={name: f"{share * 100:g}% of the triangles" for name, share in PRESET_SHARES.items()})
    face_budget: int | None = setting(
        int, None, "Face Budget", "Keep at most this many triangles, instead of a preset", "Resolution",
        low=1, high=MAX_TRIANGLES, slider_high=1_000_000, suggested=50_000, switch="Limit")

    @property
    def is_thinned(self) -> bool:
        return self.resolution != "full" or self.face_budget is not None

    @property
    def mesh_style(self) -> Style:
        return STYLES[self.style]

    def in_style(self, name: str) -> float:
        """Return a setting's value, or 0 if this style lacks the setting."""
        return getattr(self, name) if name in self.mesh_style.settings else 0.0

    def estimate_triangles(self, cells: int) -> int:
        """Return about how many triangles that many cells have at Full."""
        return cells * self.mesh_style.triangles(self)

    def check_triangles(self, cells: int) -> None:
        if (triangles := self.estimate_triangles(cells)) > MAX_TRIANGLES:
            advice = "lower the detail or use the Columns style" if self.in_style("detail") else "use fewer cells"
            raise TerrainError(
                f"{cells:,} cells make about {triangles:,} triangles, over the limit of {MAX_TRIANGLES:,}; {advice}."
            )


@dataclass(frozen=True)
class ScenerySettings(MeshSettings):
    """What stands on the mesh, and so has its settings too."""

    scenery: bool = setting(bool, False, "Scenery", "Scatter each terrain type's trees and rocks", "Scenery")
    scenery_density: float = setting(
        float, 1.0, "Density", "Multiplies every type's own density", "Scenery", low=0, high=10, slider_high=3,
        shows=lambda s: s.scenery)
    scenery_seed: int = setting(
        int, 0, "Scenery Seed", "Picks where scenery stands, and each tile's variant and turn", "Scenery",
        low=0, high=MAX_SEED, slider_high=9999,
        shows=lambda s: s.scenery or bool(s.tile_kit))
    tile_kit: str = setting(
        str, "", "Tile Kit", "A folder of hex models, or the name of a collection of them, to build the map from",
        "Scenery")
    turn_tiles: bool = setting(bool, True, "Turn Tiles", "Turn the kit's tiles by random multiples of 60°", "Scenery",
        shows=lambda s: bool(s.tile_kit))

    @property
    def for_mesh(self) -> MeshSettings:
        """Return the settings that the mesh is built with. A kit's tiles need whole columns under them."""
        own = self.only(MeshSettings)
        return replace(own, resolution="full", face_budget=None) if self.tile_kit else own
# fmt: on
