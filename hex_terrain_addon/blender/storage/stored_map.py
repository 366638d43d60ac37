"""A terrain's data as custom properties of its mesh, which survive undo, duplication, linking and saving."""

import json
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha1
from typing import Any

import numpy as np
from bpy.types import ID, Mesh

from ...base.errors import TerrainError
from ...earth.georeference import Georeference
from ...grid.cells import Cells
from ...grid.layout import Bounds, Layout
from ...map.edits import Edits, Fog, LayeredMap
from ...map.fields import FIELDS
from ...map.game.kinds import Game
from ...map.hex_map import Beyond, HexMap, Relief
from ...map.markers import Marker, Settlement, settlements_among, stored_marker
from ...map.own_fields import OwnFields
from ...map.rules import Rules
from ...map.terrain_types import TerrainType, type_from
from ...meshing.builder import MeshStats
from ...meshing.mesh_data import Look
from ...settings.terrain_settings import Settings
from ..materials.slots import SlotPlan
from ..records import assign, grid_of, grid_record, storable
from ..typed import custom
from . import links
from .terrain_mark import MAP

VERSION = 7
_OWN_FIELDS = "hex_terrain_own_fields"
_HAS_RECIPE = "hex_terrain_has_recipe"


@dataclass(frozen=True)
class Header:
    """The small part of a stored terrain, which is cheap enough to read whenever a panel draws."""

    settings: Settings
    stats: MeshStats
    layout: Layout
    types: tuple[TerrainType, ...]
    sea_level: float
    rules: Rules
    from_file: bool  # the cells came from a saved map, so the settings cannot make them again
    checksums: dict[str, int]  # of the mesh as built
    full_height: float | None
    markers: tuple[Marker, ...]
    revision: str = ""  # new at every change, so that what was worked out from the map can be kept until then
    game: Game = field(default_factory=Game)

    @property
    def settlements(self) -> tuple[Settlement, ...]:
        return settlements_among(self.markers)


def is_readable(mesh: ID) -> bool:
    return MAP in custom(mesh) and mesh[MAP]["version"] <= VERSION


def store_layers(mesh: Mesh, header: Header, layers: LayeredMap, slots: SlotPlan) -> None:
    hex_map = layers.generated
    cells = layers.generated.cells
    record: dict[str, object] = {
        "version": VERSION,
        "header": json.dumps(header, default=vars),
        "q": storable(cells.q, np.intc),
        "r": storable(cells.r, np.intc),
        "terrain": storable(hex_map.terrain, np.intc),
        "height": storable(hex_map.height, np.float32),
        "slots": {
            "names": json.dumps(slots.names),
            "by_type": storable(slots.by_type, np.intc),
            "by_cell": storable(slots.by_cell, np.intc),
            "by_look": json.dumps(slots.by_look),
            "runs": json.dumps(slots.runs),
        },
    }
    if hex_map.relief is not None:
        record["relief"] = {**grid_record(hex_map.relief.heights), "bounds": list(hex_map.relief.bounds)}
    if hex_map.frame is not None:
        record["frame"] = list(hex_map.frame)
    if beyond := hex_map.beyond:
        arrays = {"q": beyond.cells.q, "r": beyond.cells.r, "height": beyond.height}
        record["beyond"] = {name: storable(values, values.dtype.type) for name, values in arrays.items()}
    if hex_map.has_rivers:
        record["rivers"] = storable(hex_map.rivers, np.intc)
    if hex_map.place is not None:
        record["place"] = json.dumps(hex_map.place, default=vars)
    if hex_map.rails.any():
        record["rails"] = storable(hex_map.rails, np.intc)
    if hex_map.has_lakes:
        record["lakes"] = storable(hex_map.lakes, np.float32)
    if len(touched := layers.edits.touched):
        record["edits"] = {"cells": storable(touched, np.intc)} | {
            _key_of(name): storable(values[touched], np.float64 if header.game.fields[name].is_float else np.intc)
            for name, values in layers.edits.arrays.items()
        }
    if fog := layers.fog:
        observers = [(*cell, radius) for cell, radius in fog.observers.items()]
        record["fog"] = {"observers": json.dumps(observers), "explored": storable(fog.explored, np.intc)}
    assign(mesh, MAP, record)


def _key_of(name: str) -> str:
    """Return a field's key. Blender allows only short ones, and a user's layer may have any name."""
    return name if name in FIELDS else sha1(name.encode(errors="replace"), usedforsecurity=False).hexdigest()


def load_header(mesh: ID) -> Header:
    if not is_readable(mesh):
        raise TerrainError("This terrain was saved by a newer Hex Terrain; update the extension to change it.")
    return _with_renamed_things(mesh, _with_present_names(mesh, _parse_header(mesh[MAP]["header"])))


def _with_renamed_things(mesh: ID, header: Header) -> Header:
    now = {name: each.name for name, each in links.known_things(mesh).items() if each.name != name}
    if not now:
        return header
    markers = (each.with_model(now[each.model]) if each.model in now else each for each in header.markers)
    return replace(header, markers=tuple(markers))


def _with_present_names(mesh: ID, header: Header) -> Header:
    settings = header.settings
    group = links.load_graph(mesh)[0]
    now = {name: each.name for name, each in links.known_collections(mesh).items() if each.name != name}
    node_group = group.name if group and settings.node_group else settings.node_group
    if not now and node_group == settings.node_group:
        return header
    return replace(
        header,
        settings=replace(settings, node_group=node_group, tile_kit=now.get(settings.tile_kit, settings.tile_kit)),
        types=tuple(replace(kind, scenery=now.get(kind.scenery, kind.scenery)) for kind in header.types),
    )


@lru_cache(maxsize=16)
def _parse_header(text: str) -> Header:
    fields = json.loads(text)
    fields["settings"] = _parse_settings(json.dumps(fields["settings"]))
    if fields["stats"].pop("hex_scale", 1) > 1:  # up to release 0.6, presets made a mesh of larger hexes
        fields["stats"]["spans_cells"] = True
    fields["stats"], fields["layout"] = MeshStats(**fields["stats"]), Layout(**fields["layout"])
    fields["rules"] = Rules.from_stored(fields["rules"])
    fields["types"] = _parse_types(json.dumps(fields["types"]))
    fields["game"] = Game.from_stored(fields.get("game", {}))
    settlements = fields.pop("settlements", ())  # versions 3 to 5 have no other markers, and the earlier ones none
    fields["markers"] = tuple(map(stored_marker, fields.get("markers", settlements)))
    if "full_height" not in fields:  # version 1
        fields["full_height"] = None if fields["from_file"] else fields["settings"].height
    return Header(**fields)


@lru_cache(maxsize=16)
def _parse_settings(text: str) -> Settings:
    """Parse stored settings. They are cached, because every step of a brush stores the same ones again."""
    return Settings.from_stored(json.loads(text))


@lru_cache(maxsize=16)
def _parse_types(text: str) -> tuple[TerrainType, ...]:
    return tuple(map(type_from, json.loads(text)))


def load_map(mesh: Mesh) -> HexMap:
    return load_layers(mesh).edited


def load_layers(mesh: Mesh) -> LayeredMap:
    generated = _load_generated(mesh)
    record = mesh[MAP]
    fog = None
    edits = Edits(len(generated.cells), markers=load_header(mesh).markers, game=generated.game)
    if stored := record.get("edits"):
        arrays = {name: np.array(stored[key]) for name in generated.game.fields if (key := _key_of(name)) in stored}
        edits = edits.written(np.array(stored["cells"]), **arrays)
    if stored := record.get("fog"):
        observers = {(q, r): radius for q, r, radius in json.loads(stored["observers"])}
        fog = Fog(observers, np.array(stored["explored"]).astype(bool))
    return LayeredMap(generated, edits, fog)


def has_blocked_cells(mesh: Mesh) -> bool:
    return "edits" in mesh[MAP] and bool(np.array(mesh[MAP]["edits"].get("blocked", 0)).any())


def has_place(mesh: Mesh) -> bool:
    return "place" in mesh[MAP]


def has_fog(mesh: Mesh) -> bool:
    return is_readable(mesh) and "fog" in mesh[MAP]


def _load_generated(mesh: Mesh) -> HexMap:
    header = load_header(mesh)
    record = mesh[MAP]
    # np.array copies; a view would dangle once the property is replaced.
    q, r, terrain, height = (np.array(record[name]) for name in ("q", "r", "terrain", "height"))
    relief = Relief(grid_of(record["relief"]), Bounds(*record["relief"]["bounds"])) if "relief" in record else None
    extras: dict[str, Any] = {
        name: np.array(record[name]).astype(dtype)
        for name, dtype in (("rivers", np.int8), ("lakes", np.float32), ("rails", np.uint8))
        if name in record
    }
    if "place" in record:
        extras["place"] = Georeference.from_stored(json.loads(record["place"]))
    if stored := record.get("beyond"):
        extras["beyond"] = Beyond(Cells(np.array(stored["q"]), np.array(stored["r"])), np.array(stored["height"]))
    return HexMap(
        header.layout,
        Cells(q, r),
        height,
        terrain,
        header.types,
        header.sea_level,
        relief,
        header.rules,
        header.full_height,
        Bounds(*record["frame"]) if "frame" in record else None,
        game=header.game,
        **extras,
    )


def store_own_fields(mesh: Mesh, own: OwnFields) -> None:
    assign(mesh, _OWN_FIELDS, {"json": json.dumps(vars(own))} if any(vars(own).values()) else None)


def load_own_fields(mesh: Mesh) -> OwnFields:
    return OwnFields(**json.loads(mesh[_OWN_FIELDS]["json"])) if _OWN_FIELDS in custom(mesh) else OwnFields()


def store_has_recipe(mesh: Mesh, has_recipe: bool) -> None:
    mesh[_HAS_RECIPE] = has_recipe


def has_recipe(mesh: Mesh) -> bool:
    """Return whether the terrain's settings say how its cells were made. Those of some saved maps do not."""
    return not load_header(mesh).from_file or bool(custom(mesh).get(_HAS_RECIPE))


def load_slots(mesh: Mesh) -> SlotPlan:
    record = mesh[MAP]["slots"]
    by_type, by_cell = (np.array(record[name], np.int32).reshape(-1, 4) for name in ("by_type", "by_cell"))
    runs = tuple((Look(*look), count) for look, count in json.loads(record.get("runs", "[]")))
    return SlotPlan(json.loads(record["names"]), by_type, by_cell, json.loads(record.get("by_look", "{}")), runs)
