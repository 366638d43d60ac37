"""What a map is made from, besides its settings."""

from dataclasses import dataclass

from ..base.arrays import Floats, Ints
from ..base.errors import TerrainError
from ..earth.features import Features
from ..earth.georeference import Georeference
from ..heightmaps.field import HeightField
from ..heightmaps.framing import Framing, placed_or_refused
from ..map.game.rulesets import NO_RULESET, Ruleset
from ..settings.source_stages import PreparationSettings
from ..settings.spec import option_name
from ..settings.terrain_settings import SPECS, Settings
from .height_graph import HEIGHTMAP, HeightGraph
from .site import Site, site_of

# What cannot be worked out for one window of a world, and why.
_WHOLE_MAP_STEPS = {
    "erosion": "a valley is cut by all the water upstream",
    "rivers": "a river gathers all the water upstream",
    "land_share": "each window would get a sea level of its own",
    "type_picture": "a picture covers one map",
    "wrap": "a window's edges meet other windows",
    "symmetry": "each window would have a center of its own",
}


@dataclass(frozen=True)
class PictureFacts:
    """What a type picture's file says of it."""

    place: Georeference | None = None
    scheme: str = ""  # of land cover, whose classes are then in the picture's red


@dataclass(frozen=True, eq=False)
class Sources:
    """`heightmap` is as it was read; `type_picture` is uint8 (rows, columns, 4) over the same ground."""

    heightmap: HeightField | None = None
    type_picture: Ints | None = None
    graph: HeightGraph | None = None
    ruleset: Ruleset = NO_RULESET
    type_facts: PictureFacts = PictureFacts()
    features: tuple[Features, ...] = ()

    @property
    def is_endless(self) -> bool:
        return self.heightmap is None and not (self.graph and self.graph.fits_one_map)

    def framing(self, settings: PreparationSettings) -> Framing | None:
        if self.heightmap is not None:
            return Framing(self.heightmap.values.shape, self.heightmap.pixel, settings, self.heightmap.georeference)
        return None if self.type_picture is None else Framing(self.type_picture.shape, None, settings)

    def site(self, settings: Settings, fixed_height: float | None = None) -> Site:
        return site_under(self.framing(settings), settings, fixed_height)

    def latitudes(self, settings: PreparationSettings) -> Floats | None:
        """Return a small grid of latitudes over the prepared heightmap, if its file gives them."""
        framing = self.framing(settings)
        return framing.latitudes(self.heightmap.reading.latitudes) if framing and self.heightmap else None

    def check(self, settings: Settings) -> None:
        """Refuse settings that no ground can be made with from these sources."""
        graph = self.graph
        if graph and self.heightmap is not None and HEIGHTMAP not in graph.fields:
            raise TerrainError(
                f"'{graph.name}' has no {HEIGHTMAP} input to blend a heightmap with; give only one of them."
            )
        if settings.node_input and not graph:
            raise TerrainError("Node inputs need a preset or a node group.")
        if settings.continents is not None and not (graph and graph.takes_continents):
            raise TerrainError("A number of continents needs --preset continents, or a node group with that input.")
        if settings.land_share is not None and settings.sea_level is not None:
            raise TerrainError("Give either a land share or a sea level, not both.")
        if self.features or (self.type_facts.scheme and self.type_facts.place and self.heightmap):
            placed_or_refused(
                self.heightmap.georeference if self.heightmap else None, "--features" if self.features else "Land cover"
            )
        if self.features and settings.symmetry != "none":
            raise TerrainError("A real place is not symmetric; leave out --features or --symmetry.")
        if settings.window is None:
            return
        if not self.is_endless:
            source = f"'{graph.name}'" if graph and self.heightmap is None else "a heightmap"
            raise TerrainError(
                f"A window needs a world without edges, such as the endless preset; {source} fills one map."
            )
        for name, reason in _WHOLE_MAP_STEPS.items():
            if getattr(settings, name) != SPECS[name].default:
                raise TerrainError(
                    f"Windows would not agree with {option_name(name)} set, because {reason}; leave it out."
                )


def site_under(framing: Framing | None, settings: Settings, fixed_height: float | None = None) -> Site:
    if framing is None:
        return site_of(settings, None, fixed_height)
    return site_of(settings, framing.aspect, fixed_height, None if settings.hex_km is None else framing.metres)
