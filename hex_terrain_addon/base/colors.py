"""Colours as text."""

from collections.abc import Iterable


def from_hex(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color.removeprefix("#")))


def shades_of(color: str) -> list[float]:
    """Return the channels from 0 to 1, still in sRGB."""
    return [byte / 255 for byte in from_hex(color)]


def hex_of(shades: Iterable[float]) -> str:
    return bytes(round(255 * each) for each in shades).hex()
