"""What to type into an engine as it imports a heightmap. Lengths come in metres."""

from typing import NamedTuple

_UNREAL_SPAN = 512  # centimetres from black to white at a Z scale of 1


class Extent(NamedTuple):
    """`east` and `north` are between the outermost pixels."""

    pixels: int
    east: float
    north: float
    black: float
    white: float


class ImportSettings(NamedTuple):
    values: dict[str, object]
    sentence: str


def unity_terrain(extent: Extent) -> ImportSettings:
    size = extent.east, extent.white - extent.black, extent.north
    position = -extent.east / 2, extent.black, -extent.north / 2
    return ImportSettings(
        {"resolution": extent.pixels, "terrain_size": size, "position": position},
        f"In Unity, set Resolution to {extent.pixels}, Terrain Size to {_xyz(size)}, and Position to {_xyz(position)}.",
    )


def unreal_landscape(extent: Extent) -> ImportSettings:
    """The import dialog's location is that of the landscape's middle, where mid-gray lies."""
    steps = extent.pixels - 1
    scale = 100 * extent.east / steps, 100 * extent.north / steps, 100 * (extent.white - extent.black) / _UNREAL_SPAN
    location = 0.0, 0.0, 100 * (extent.black + extent.white) / 2
    return ImportSettings(
        {"resolution": extent.pixels, "scale": scale, "location": location},
        f"In Unreal, set the resolution to {extent.pixels}, Scale to {_xyz(scale)}, and Location to {_xyz(location)}.",
    )


def _xyz(values: tuple[float, ...]) -> str:
    return " ".join(f"{axis} {value:.6g}" for axis, value in zip("XYZ", values, strict=True))
