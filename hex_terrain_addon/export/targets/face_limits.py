"""Meshes that have more triangles than their target handles well."""

from typing import NamedTuple

from ...settings.export_options import ExportOptions
from ...settings.mesh_stages import PRESET_SHARES


class OverLimit(NamedTuple):
    preset: str | None  # the finest that fits
    advice: str


def over_limit(triangles: int, full_triangles: int, options: ExportOptions) -> OverLimit | None:
    limit = options.engine.face_limit
    if limit is None or triangles <= limit:
        return None
    fact = f"{triangles:,} triangles in one mesh are over {options.engine.label}'s practical limit of {limit:,}"
    preset = next((name for name, share in PRESET_SHARES.items() if full_triangles * share <= limit), None)
    if preset is None or full_triangles <= limit:
        remedy = "make the chunks smaller" if options.is_chunked else f"set --face-budget {limit}"
        return OverLimit(None, f"{fact}; {remedy}.")
    fitting = f"start --lods at {preset}" if options.lods else f"set --resolution {preset}"
    remedy = f"{fitting} for about {round(full_triangles * PRESET_SHARES[preset]):,}"
    return OverLimit(preset, f"{fact}; {remedy}.")
