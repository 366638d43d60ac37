"""Changing a map that this release, or these types, might not make again as it is."""

from dataclasses import replace

import numpy as np

from ...base.errors import TerrainError
from ...base.progress import Steps
from ...base.release import RELEASE
from ...heightmaps.field import PICTURE_SEA, HeightField
from ...heightmaps.preparation import is_colored_map
from ...map.hex_map import HexMap
from ...settings.steps import Step
from ...settings.terrain_settings import Settings
from ..ground import Ground
from ..height_scale import HeightScale
from ..land import Land, Waters
from ..pipeline import making, prepared, shaping
from ..sources import Sources
from ..types.own_types import rules_key
from .comparing import count_differing, is_same_ground
from .record import MadeMap
from .work import Work

_UNSEEN = 0.005  # of the full height: a difference that nobody would notice


def completing(before: MadeMap, sources: Sources, start: Step) -> Steps[MadeMap]:
    """Add to the record what a change from `start` needs, and a release before 0.8 did not keep.

    `sources` are those that the map was made from.
    """
    settings = before.work.settings
    record = before.record
    if settings is None:
        return before
    if record.prepared is None and start > Step.PREPARE:
        record = replace(record, prepared=_with_earlier_sea(prepared(settings, sources), settings, sources))
    if record.land is None and Step.GROUND < start <= Step.STARTS:
        remade = yield from shaping(settings, sources, record)
        record = replace(record, land=_with_cells_of(before.generated, remade, has_waters=settings.rivers))
    return replace(before, record=record)


def _with_earlier_sea(field: HeightField | None, settings: Settings, sources: Sources) -> HeightField | None:
    """Before 0.8, a grey picture had its sea a fifth of the way up, and elevations had theirs at 0 m and no lakes."""
    source = sources.heightmap
    if field is None or source is None or settings.sea_color or is_colored_map(source, settings):
        return field
    if settings.voids == "sea" and field.white is not None and np.isnan(source.values).any():
        return field
    field = replace(field, lakes=None, is_dry=False, is_mask=False, is_unsure=False, sea_share=PICTURE_SEA)
    if field.white is not None:
        return replace(field, sea=source.sea, flat_sea=None, decisions=())
    return field if field.flat_sea is None else replace(field, flat_sea=field.values <= 0)


def _with_cells_of(stored: HexMap, remade: Land, *, has_waters: bool) -> Land:
    """Return the stored map's own land, with what the `remade` one knows of it if that is the same ground."""
    ground = replace(remade.ground, relief=None, erosion=None)
    own = replace(stored, relief=None).rescaled(remade.site.unit, ground.scale.height)
    if is_same_ground(own, remade.bare_map):
        height = ground.height.copy()
        silt = own.height - height[remade.own]
        rounding = 1e-5 * ground.scale.height
        differs_by_silt_alone = has_waters and silt.min() > -rounding and np.median(silt) < rounding
        if not differs_by_silt_alone:
            height[remade.own] = own.height
        ground = replace(ground, height=height, scale=replace(ground.scale, sea_level=own.sea_level))
    else:
        lowest = float(own.height.min())
        highest = float(own.height.max())
        ground = Ground(
            own.cells, own.height, HeightScale(0, 1, ground.scale.height, False, own.sea_level, lowest, highest)
        )
    waters = Waters(own.height, own.rivers, own.lakes) if has_waters and not ground.is_endless else None
    return Land(remade.site, own.cells, own.frame, ground, waters)


def step_to_check(before: MadeMap, start: Step, *, drops_fixed_height: bool) -> Step | None:
    """Return the step from which the map might come out otherwise with its own settings, or None if it would not."""
    if start > Step.TYPES:
        return None
    if before.record.release != RELEASE or drops_fixed_height:
        return start
    return Step.TYPES if before.record.type_rules != rules_key(before.generated.types) else None


def counting_unasked(before: MadeMap, sources: Sources, start: Step) -> Steps[int]:
    """Make the map again from `start` with the settings and sources that it has, and count the cells that change."""
    uninhabited = replace(before.work.settings or Settings(), settlements=0, players=0)
    bare = replace(before, work=Work.none_on(before.generated, uninhabited))
    try:
        again = yield from making(uninhabited, sources, bare, start)
    except TerrainError:
        return len(before.generated.cells)
    return count_differing(before.generated, again.generated, _UNSEEN)
