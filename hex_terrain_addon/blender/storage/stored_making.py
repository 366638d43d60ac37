"""What the steps of a terrain's making left behind, so that a change can start from any of them."""

import json
from dataclasses import asdict, fields, replace

import numpy as np
from bpy.types import Mesh

from ...earth.georeference import Georeference
from ...generate.changes.record import Record
from ...generate.ground import Ground, RealGround
from ...generate.height_scale import HeightScale
from ...generate.land import Land, Waters
from ...generate.site import site_of
from ...grid.cells import Cells
from ...heightmaps.field import HeightField
from ...heightmaps.pixel_size import PixelSize
from ...map.edits import Edits, LayeredMap
from ...map.game.kinds import Game
from ...map.game.rulesets import Ruleset
from ...map.hex_map import HexMap
from ...map.markers import stored_marker
from ...map.terrain_types import frozen, type_from
from ...settings.terrain_settings import Settings
from ..records import assign, grid_of, grid_record, mask_of, mask_record, storable
from ..typed import custom
from . import stored_sources
from .before_version_7 import earlier_placed, earlier_record

_MAKING = "hex_terrain_making"
_PREPARED = "hex_terrain_prepared"
_LAND = "hex_terrain_land"
_RECORD_FACTS = ("release", "type_rules", "has_biomes", "fixed_height")
_FIELD_SWITCHES = ("is_dry", "is_mask", "is_unsure")
_PREPARED_FACTS = (
    "white",
    "metres_per_unit",
    "sea",
    "range",
    "omits_voids",
    "sea_share",
    "decisions",
    *_FIELD_SWITCHES,
)
_GROUND_SWITCHES = tuple(each.name for each in fields(Ground) if each.type is bool)


def store_record(mesh: Mesh, record: Record, placed: Edits) -> None:
    """Store all of the record but its prepared heightmap and its land, which change less often."""
    facts = {name: getattr(record, name) for name in _RECORD_FACTS}
    facts |= {"ruleset": record.ruleset, "markers": placed.markers}
    stored: dict[str, object] = {"json": json.dumps(facts, default=vars)}
    if len(cells := placed.touched):
        stored["cells"] = storable(cells, np.intc)
        stored |= {name: storable(placed[name][cells], np.intc) for name in ("roads", "resource")}
    assign(mesh, _MAKING, stored)
    stored_sources.store_choices(mesh, record.choices)


def load_record(mesh: Mesh) -> Record:
    """Return the record without its prepared heightmap and its land."""
    choices = stored_sources.load_choices(mesh)
    if _MAKING not in custom(mesh):
        return replace(earlier_record(mesh), choices=choices)
    facts = json.loads(mesh[_MAKING]["json"])
    given = facts["ruleset"]
    ruleset = Ruleset(tuple(map(type_from, given["types"])), given["rules"], Game.from_stored(given["game"]))
    return Record(ruleset=ruleset, choices=choices, **{name: facts[name] for name in _RECORD_FACTS})


def load_placed(mesh: Mesh, layers: LayeredMap) -> Edits:
    """Return the settlements, roads, resources and starts as they were generated."""
    if _MAKING not in custom(mesh):
        return earlier_placed(mesh, layers)
    stored = mesh[_MAKING]
    markers = tuple(map(stored_marker, json.loads(stored["json"])["markers"]))
    placed = Edits(layers.edits.count, markers=markers, game=layers.edits.game)
    if "cells" not in stored:
        return placed
    return placed.written(np.array(stored["cells"]), **{name: np.array(stored[name]) for name in ("roads", "resource")})


def keep_record(mesh: Mesh, layers: LayeredMap) -> None:
    """Give a terrain from before version 7 its record, before an edit hides what was generated."""
    if _MAKING not in custom(mesh):
        store_record(mesh, load_record(mesh), load_placed(mesh, layers))


def store_prepared(mesh: Mesh, prepared: HeightField | None, source: HeightField | None) -> None:
    """Most heightmaps need no preparing, and their pixels are then not stored twice."""
    if prepared is None or source is None:
        assign(mesh, _PREPARED, None)
        return
    facts = {name: getattr(prepared, name) for name in _PREPARED_FACTS}
    stored: dict[str, object] = {"json": json.dumps(facts | {"pixel": prepared.pixel and asdict(prepared.pixel)})}
    if prepared.values is not source.values:
        stored["values"] = grid_record(prepared.values)
    if prepared.flat_sea is not None:
        stored["flat_sea"] = mask_record(prepared.flat_sea)
    if prepared.lakes is not None:
        stored["lakes"] = mask_record(prepared.lakes)
    if prepared.covers is not None:
        stored["covers"] = grid_record(prepared.covers, np.intc)
    assign(mesh, _PREPARED, stored)


def load_prepared(mesh: Mesh, source: HeightField | None) -> HeightField | None:
    if source is None or not (stored := custom(mesh).get(_PREPARED)):
        return None
    facts = json.loads(stored["json"])
    pixel = facts.pop("pixel")
    return HeightField(
        grid_of(stored["values"]) if "values" in stored else source.values,
        pixel=pixel and PixelSize(**pixel),
        reading=source.reading,
        flat_sea=mask_of(stored["flat_sea"]) if "flat_sea" in stored else None,
        lakes=mask_of(stored["lakes"]) if "lakes" in stored else None,
        covers=grid_of(stored["covers"]).astype(np.int16) if "covers" in stored else None,
        **frozen(facts),
    )


def has_unsure_coast(mesh: Mesh) -> bool:
    return _PREPARED in custom(mesh) and bool(json.loads(mesh[_PREPARED]["json"]).get("is_unsure"))


def store_land(mesh: Mesh, land: Land) -> None:
    ground = land.ground
    real = land.ground.real
    facts = {
        "aspect": land.site.aspect,
        "metres": land.site.metres,
        "place": ground.place and asdict(ground.place),
        "scale": asdict(ground.scale),
        "switches": {name: bool(getattr(ground, name)) for name in _GROUND_SWITCHES},
        "decisions": ground.decisions,
        "real": real and {"lowest": real.lowest, "highest": real.highest, "is_earth": real.is_earth},
    }
    floats = {"height": ground.height, "latitude": real.latitude if real else None}
    floats |= {"valleys": ground.valleys, "peaks": ground.peaks, "level_lakes": ground.lakes}
    whole = {"covers": ground.covers}
    if ground.is_endless:  # otherwise its cells are the map's
        whole |= {"q": ground.cells.q, "r": ground.cells.r}
    if land.drained:
        floats |= {"silted": land.drained.height, "lakes": land.drained.lakes}
        whole["rivers"] = land.drained.rivers
    stored: dict[str, object] = {"json": json.dumps(facts)}
    stored["outputs"] = {name: storable(values, np.float32) for name, values in ground.outputs.items()}
    stored |= {name: storable(values, np.float32) for name, values in floats.items() if values is not None}
    stored |= {name: storable(values, np.intc) for name, values in whole.items() if values is not None}
    assign(mesh, _LAND, stored)


def load_land(mesh: Mesh, hex_map: HexMap, settings: Settings) -> Land | None:
    """`hex_map` and `settings` are the terrain's own."""
    if not (stored := custom(mesh).get(_LAND)):
        return None
    facts = json.loads(stored["json"])
    arrays = {name: np.array(stored[name]) for name in set(stored) - {"json", "outputs"}}
    ground = Ground(
        Cells(arrays["q"], arrays["r"]) if "q" in arrays else hex_map.cells,
        arrays["height"],
        HeightScale(**facts["scale"]),
        outputs={name: np.array(values) for name, values in stored["outputs"].items()},
        real=facts["real"] and RealGround(latitude=arrays.get("latitude"), **facts["real"]),
        covers=arrays.get("covers"),
        valleys=arrays.get("valleys"),
        peaks=arrays.get("peaks"),
        lakes=arrays.get("level_lakes"),
        decisions=tuple(facts["decisions"]),
        place=facts.get("place") and Georeference.from_stored(facts["place"]),
        **facts["switches"],
    )
    waters = None
    if "rivers" in arrays:
        waters = Waters(arrays["silted"], arrays["rivers"].astype(np.int8), arrays["lakes"])
    site = site_of(settings, facts["aspect"], metres=facts.get("metres"))
    return Land(site, hex_map.cells, hex_map.frame and site.unit.box_of(hex_map.frame, hex_map.layout), ground, waters)


def is_lowered(mesh: Mesh) -> bool:
    """Return whether the ground was let down from where black is at height 0."""
    return _LAND in custom(mesh) and bool(json.loads(mesh[_LAND]["json"])["scale"]["drop"])


def has_land(mesh: Mesh) -> bool:
    return _LAND in custom(mesh)
