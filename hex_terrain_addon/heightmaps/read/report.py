"""Telling the user how a heightmap was read."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...settings.source_stages import PreparationSettings
from ..colors import commonest_blue
from ..field import HeightField

_SIDE_SAMPLED = 512


def facts_of(field: HeightField, settings: PreparationSettings) -> dict[str, Any]:
    reading = field.reading
    low, high = field.extremes
    pixel = [field.pixel.across, field.pixel.north] if field.pixel else None
    return {
        "format": reading.format,
        "width": field.values.shape[1],
        "height": field.values.shape[0],
        "depth": reading.depth,
        "sample_format": reading.sample_format,
        "byte_order": reading.byte_order,
        "min": low,
        "max": high,
        "white": field.white,
        "unit": None if field.white else "m" if field.metres_per_unit == 1 else "ft",
        "voids": int(np.count_nonzero(np.isnan(field.values))),
        "pixel_size": [settings.pixel_size] * 2 if settings.pixel_size else pixel,
        "likely_sea": _likely_sea(field),
        "notes": list(reading.notes),
    }


def _likely_sea(field: HeightField) -> str | None:
    if field.colors is None:
        return None
    every = slice(None, None, max(field.values.shape) // _SIDE_SAMPLED + 1)
    return commonest_blue(field.colors[every, every][~np.isnan(field.values[every, every])])


def describe_facts(facts: Mapping[str, Any], tr: Callable[[str], str] = str) -> list[tuple[str, str]]:
    """A label and a value for each line. `tr` translates."""
    span = f"{facts['min']:,.6g} to {facts['max']:,.6g}"
    lines = {
        tr("Format"): facts["format"],
        tr("Size"): f"{facts['width']:,} x {facts['height']:,}",
        tr("Depth"): "text" if facts["format"] in ("ASC", "XYZ") else f"{facts['depth']}-bit {facts['sample_format']}",
        tr("Byte order"): facts["byte_order"] and f"{facts['byte_order']}-endian",
        tr("Range"): f"{span} {facts['unit']}" if facts["unit"] else span,
        tr("Voids"): f"{facts['voids']:,} ({facts['voids'] / facts['width'] / facts['height']:.1%})",
        tr("Pixel"): facts["pixel_size"] and "{:,.6g} x {:,.6g} m".format(*facts["pixel_size"]),
        tr("Likely sea"): facts["likely_sea"],
    }
    return [(label, value) for label, value in lines.items() if value]
