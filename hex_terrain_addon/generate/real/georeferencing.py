"""Giving a ground its place on the planet."""

from dataclasses import replace

import numpy as np

from ...earth.georeference import Georeference, lattice_over
from ...grid.layout import APOTHEM
from ...settings.terrain_settings import Settings
from ..ground import Ground
from ..land import Land
from ..site import Site
from ..sources import Sources

_EVEN_ENOUGH = 1.02  # the longest step between two cells over the shortest


def place_of(ground: Ground, site: Site, settings: Settings, sources: Sources) -> Georeference | None:
    framing = sources.framing(settings)
    heightmap = sources.heightmap
    if framing is None or framing.place is None or heightmap is None:
        return None
    place = framing.place.after(site.placement.to_picture)
    scale = ground.scale
    if heightmap.white is not None or sources.graph:
        return place
    values = scale.low + (np.array((0, scale.height)) + scale.drop) / scale.height * (scale.high - scale.low)
    return replace(place, metres=tuple((values * heightmap.metres_per_unit).tolist()))


def notes_on_scale(land: Land, settings: Settings) -> list[str]:
    """Say how far the scale varies, where one was asked for."""
    if land.ground.place is None or settings.hex_km is None or settings.pixel_size is not None:
        return []
    steps = np.array(land.ground.place.ground_steps(*lattice_over(land.site.frame))) * (2 * APOTHEM / 1000)
    if not steps.max() > _EVEN_ENOUGH * steps.min():
        return []
    return [f"The scale is true in the middle; elsewhere, centers are {steps.min():.3g} to {steps.max():.3g} km apart."]
