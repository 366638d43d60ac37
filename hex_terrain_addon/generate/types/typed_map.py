"""Giving a land's cells their types: the usual ones, then a ruleset's, then those of pictures and maps."""

from dataclasses import replace

import numpy as np

from ...base.arrays import Ints
from ...earth.land_cover import SCHEMES
from ...map.hex_map import HexMap
from ...map.terrain_types import UNPAINTED, stand_ins
from ...map.type_list import Types
from ...settings.map_stages import TypeSettings
from ...settings.terrain_settings import Settings
from ..land import Land
from ..real.mapped import Mapped, types_by_name
from ..sources import Sources
from .own_types import brings_all_its_own, placed
from .type_picture import palette_of, type_labels
from .type_rules import Survey


def typed(mapped: Mapped, types: Types, settings: Settings, sources: Sources) -> HexMap:
    """Return the map on cells of size one. `types` must be `usable`."""
    land = mapped.land
    site = mapped.land.site
    hex_map = replace(land.bare_map, types=types, terrain=by_the_rules(land, types, settings))
    hex_map = mapped.with_areas(_painted(hex_map, mapped, settings, sources))
    leader = site.joins.leaders_of(hex_map.cells)
    return replace(hex_map, terrain=hex_map.terrain[leader], lakes=hex_map.lakes[leader])


def by_the_rules(land: Land, types: Types, settings: Settings) -> Ints:
    """Return (N,) the type of each of the map's own cells, or UNPAINTED where none stands for the one that it needs."""
    survey = Survey(land, settings.only(TypeSettings))
    usual = None
    if not brings_all_its_own(types, has_ruleset=bool(settings.ruleset)):
        usual = np.array(stand_ins(types), np.int32).take(survey.usual_types())
    return placed(types, usual, land.bare_map.is_wet, survey.measured)


def _painted(hex_map: HexMap, mapped: Mapped, settings: Settings, sources: Sources) -> HexMap:
    framing = sources.framing(settings)
    types = hex_map.types
    picture = sources.type_picture
    if framing is None or picture is None:
        return hex_map
    scheme = sources.type_facts.scheme
    pixels = mapped.pixels
    colors = framing.cropped(picture) if pixels is None else picture.reshape(-1, 4)[pixels]
    # Ties must not depend on the order of the list, which the user can change.
    precedence = [UNPAINTED, *stand_ins(types), *(index for index, _ in palette_of(types, settings.type_color))]
    if scheme:
        index = types_by_name(types)
        labels = _of_classes(colors[..., 0], scheme, index, has_lakes=pixels is not None)
        precedence += index.values()
    else:
        labels = type_labels(colors, types, settings.type_color)
    if pixels is None:
        painted = mapped.land.site.placement.commonest(framing.arranged(labels, UNPAINTED), hex_map.cells, precedence)
    else:
        order = np.array(list(dict.fromkeys(precedence)), np.int32)
        labels[pixels < 0] = UNPAINTED
        painted = order[np.argmax([np.count_nonzero(labels == each, axis=1) for each in order], axis=0)]
    if scheme:
        painted[hex_map.is_wet] = UNPAINTED
    hex_map = replace(hex_map, terrain=np.where(painted == UNPAINTED, hex_map.terrain, painted))
    return hex_map.with_pools(hex_map.is_water, only_hollows=True)


def _of_classes(values: Ints, scheme: str, index: dict[str, int], *, has_lakes: bool) -> Ints:
    """Return the type of each value of land cover. Where it has been given its lakes, its water paints nothing more."""
    by_value = np.full(256, UNPAINTED, np.int16)
    for value, name in SCHEMES[scheme].items():
        by_value[value] = UNPAINTED if name == "water" and has_lakes else index[name]
    return by_value[values]
