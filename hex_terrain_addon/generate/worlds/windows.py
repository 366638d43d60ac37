"""The windows next to one."""

from ...base.errors import TerrainError
from ...grid.coordinates import axial_to_offset, offset_to_axial
from ...settings.map_stages import SIDES
from ...settings.terrain_settings import Settings
from ..site import count_rows


def neighbour_of(settings: Settings, side: str, sea_share: float) -> Settings:
    """`sea_share` is the sea level that this window came to, as a share of its height."""
    col, row = settings.window or (0, 0)
    east, north = SIDES[side]
    across = east * settings.columns
    up = north * count_rows(settings, None)
    if settings.shape == "rectangle":
        window = col + across, row + up
    elif settings.shape == "parallelogram":
        q, r = offset_to_axial(col, row, settings.orientation, settings.offset)
        col, row = map(int, axial_to_offset(q + across, r + up, settings.orientation, settings.offset))
        window = col, row
    else:
        raise TerrainError(f"A {settings.shape} has no neighbor to the {side}; use a rectangle or a parallelogram.")
    if settings.land_share is not None and not 0 <= sea_share <= 1:
        raise TerrainError("The land share put the sea outside heights 0 to 1, where a neighbor cannot be given it.")
    same_sea = {} if settings.land_share is None else {"land_share": None, "sea_level": sea_share}
    return settings.changed({"window": window, **same_sea})
