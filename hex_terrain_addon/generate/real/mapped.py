"""All that maps say of a land, as each step of the making asks for it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.progress import Steps
from ...earth.land_cover import BUILT_UP, FARMLAND, SCHEMES
from ...earth.tags import Kind
from ...grid.coordinates import packed_sides
from ...map.hex_map import HexMap
from ...map.terrain_types import ALL_TYPES, PEOPLED_TYPES, UNPAINTED, plain_name, stand_ins
from ...map.type_list import Types
from ...map.waters import NO_LAKE
from ...settings.map_stages import TypeSettings, WaterSettings
from ...settings.terrain_settings import Settings
from ..land import Land, Waters
from ..sources import Sources
from ..waters import draining
from .networks import strengths, tidied
from .overlay import Overlay, check_overlap
from .pictures import check_lies_on, pixels_under
from .real_waters import real_rivers, with_real_lakes

_TYPE_NAMES = {
    Kind.FARMLAND: FARMLAND,
    Kind.SWAMP: "swamp",
    Kind.ICE: "snow",
    Kind.WOOD: "forest",
    Kind.BUILT_UP: BUILT_UP,
}
_ENOUGH = 0.45  # of a cell


class Mapped:
    def __init__(self, land: Land, sources: Sources, settings: Settings) -> None:
        self.land = land
        self._sources = sources
        self._settings = settings
        heightmap = sources.heightmap
        if sources.features and heightmap and heightmap.georeference:
            check_overlap(sources.features, heightmap.georeference, heightmap.values.shape)
        self.overlay = Overlay(sources.features, land) if sources.features and land.ground.place else None

    @cached_property
    def pixels(self) -> Ints | None:
        """(N, places): the type picture's pixels under each cell, if both it and the ground say where they lie."""
        picture = self._sources.type_picture
        own = self._sources.type_facts.place
        ground = self.land.ground.place
        if picture is None or own is None or ground is None:
            return None
        check_lies_on(own, picture.shape, ground, self.land.site.frame, "the type picture")
        return pixels_under(self.land.cells, self.land.site.unit, ground, own, picture.shape)

    def _water_share(self) -> Floats | None:
        picture = self._sources.type_picture
        scheme = self._sources.type_facts.scheme
        shares = []
        if scheme and picture is not None and self.pixels is not None:
            water = [value for value, name in SCHEMES[scheme].items() if name == "water"]
            shares.append((np.isin(picture.reshape(-1, 4)[self.pixels, 0], water) & (self.pixels >= 0)).mean(axis=1))
        if self.overlay and self.overlay.has(Kind.LAKE):
            shares.append(self.overlay.shares(Kind.LAKE))
        return np.max(shares, axis=0) if shares else None

    def draining(self) -> Steps[Land]:
        """Give the land its rivers and lakes. Those that maps have take the place of generated ones."""
        land = self.land
        ground = self.land.ground
        if (share := self._water_share()) is not None:
            share = np.where(ground.height <= ground.scale.sea_level, 0, share)[land.site.joins.leaders_of(land.cells)]
            ground = with_real_lakes(ground, share, land.cells.neighbours)
        if self.overlay and self.overlay.has(Kind.RIVER):
            height, rivers = real_rivers(ground, self.overlay.steps(Kind.RIVER))
            lakes = np.full_like(height, NO_LAKE) if ground.lakes is None else ground.lakes
            self.land = replace(land, drained=Waters(height, rivers, lakes))
        else:
            settings = self._settings
            drained = yield from draining(
                replace(land, ground=ground), settings.only(WaterSettings), settings.only(TypeSettings)
            )
            self.land = drained if ground is land.ground else replace(land, drained=drained.waters)
        if self.overlay:
            self.overlay.is_wet = self.land.bare_map.is_wet
        return self.land

    @cached_property
    def _areas(self) -> dict[str, Mask]:
        """The cells that each type's areas cover, by its name. Later ones win."""
        overlay = self.overlay
        kinds = [kind for kind in _TYPE_NAMES if overlay and overlay.has(kind)]
        found = {_TYPE_NAMES[kind]: overlay.shares(kind) > _ENOUGH for kind in kinds if overlay}
        return {name: cells for name, cells in found.items() if cells.any()}

    @property
    def needs_biomes(self) -> bool:
        return bool(self._sources.type_facts.scheme) or "swamp" in self._areas

    def with_peopled_types(self, types: Types) -> Types:
        """Return the types with those for farmland and built-up land, if the maps have any."""
        wanted = {*self._areas, *SCHEMES.get(self._sources.type_facts.scheme, {}).values()}
        present = {plain_name(kind.name) for kind in types}
        return (
            *types,
            *(kind for kind in PEOPLED_TYPES if kind.name in wanted and plain_name(kind.name) not in present),
        )

    def with_areas(self, hex_map: HexMap) -> HexMap:
        """Lay woods, fields and the like over the land's types. Real woods replace generated ones."""
        terrain = hex_map.terrain
        index = types_by_name(hex_map.types)
        if (
            "forest" in self._areas
            and self._sources.type_picture is None
            and UNPAINTED not in (index["forest"], index["grass"])
        ):
            terrain = np.where(terrain == index["forest"], np.int32(index["grass"]), terrain)
        for name, cells in self._areas.items():
            if index[name] != UNPAINTED:
                terrain = np.where(cells & ~hex_map.is_wet, np.int32(index[name]), terrain)
        return replace(hex_map, terrain=terrain, rails=self.ways(Kind.RAIL)) if self.overlay else hex_map

    def ways(self, kind: Kind) -> Ints:
        """Return uint8 (N,): the sides that roads or railways cross."""
        assert self.overlay is not None
        steps = self.overlay.steps(kind)
        cells = self.land.cells
        weight = 0.125 ** self.overlay.parts.ranks[steps.part]
        return packed_sides(tidied(cells, strengths(cells, steps.start, steps.end, weight)))


def types_by_name(types: Types) -> dict[str, int]:
    """Return the index of the type for each name that maps use, or UNPAINTED."""
    names = [plain_name(kind.name) for kind in types]
    index = {kind.name: each for kind, each in zip(ALL_TYPES, stand_ins(types), strict=True)}
    for kind in PEOPLED_TYPES:
        index[kind.name] = names.index(plain_name(kind.name)) if plain_name(kind.name) in names else UNPAINTED
    return index
