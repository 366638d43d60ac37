"""The tools' choices among the active terrain's layers, kinds of edge, units and kit models."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context

from ...base.errors import TerrainError
from ...blender.storage.terrain_mark import is_terrain
from ...blender.typed import custom
from ..actions import is_readable_terrain
from ..translation import CONTEXT
from ..typed import Properties, active_mesh

if TYPE_CHECKING:
    from ...blender.storage.stored_map import Header
    from ...map.fields import Field

# Blender needs an enum's texts kept alive. Each item is known by its place in the list.
_items: dict[tuple[str, ...], list[tuple[str, str, str]]] = {}
_places = {"layer_choice": 1}  # cells start with the first choice, so painting that would show nothing
Names = Callable[["Header"], Sequence[str]]


def layers_of(header: "Header") -> list["Field"]:
    """Return the fields that the Layer tool paints."""
    game = header.game
    return [each.field for each in game.layers] + ([game.fields["resource"]] if game.resources else [])


def _edge_kinds(header: "Header") -> list[str]:
    from ...map.game.kinds import USUAL_EDGES, merged_by_name

    return [each.name for each in merged_by_name(USUAL_EDGES, header.game.edge_kinds, replacing=True)]


def _units(header: "Header") -> list[str]:
    from ...map.game.kinds import merged_by_name, usual_units

    return ["", *(each.name for each in merged_by_name(header.game.units, usual_units(header.types)))]


def _choices(header: "Header") -> Sequence[str]:
    layer = chosen_layer(header)
    return layer.choices if layer else ()


def kit_models(header: "Header") -> list[str]:
    from ...blender.instances.kits.library import library_of

    with suppress(TerrainError):
        if library := library_of(None, header.settings.tile_kit, header.types, measures=False):
            return sorted(each.name for each in library.kit.entries)
    return []


def _placeable(self: object, context: Context | None, typed: str) -> list[str]:
    """Return the names of the kit's models, and then of the file's own objects and collections."""
    from ...blender.instances.modifiers import HELPER
    from ...blender.storage import stored_map

    is_there = is_readable_terrain(bpy.context.object)
    names = kit_models(stored_map.load_header(active_mesh(bpy.context))) if is_there else []
    objects = (each for each in bpy.data.objects if each.type not in ("CAMERA", "LIGHT"))
    names += [each.name for each in objects if not is_terrain(each) and HELPER not in custom(each)]
    return list(dict.fromkeys([*names, *bpy.data.collections.keys()]))


_NAMES: dict[str, Names] = {
    "layer": lambda header: [each.name for each in layers_of(header)],
    "layer_choice": _choices,
    "edge_kind": _edge_kinds,
    "unit": _units,
}


def chosen_name(option: str, header: "Header") -> str:
    return _chosen_among(option, _NAMES[option](header))


def _chosen_among(option: str, names: Sequence[str]) -> str:
    """Return the chosen name, or the last if this terrain's list is shorter than another's was."""
    return names[min(_places.get(option, 0), len(names) - 1)] if names else ""


def chosen_layer(header: "Header") -> "Field | None":
    return header.game.fields.get(chosen_name("layer", header))


def _names_now(option: str) -> tuple[str, ...]:
    from ...blender.storage import stored_map

    is_there = is_readable_terrain(bpy.context.object)
    return tuple(_NAMES[option](stored_map.load_header(active_mesh(bpy.context)))) if is_there else ()


def _choice(option: str, label: str, text: str, update: Callable[..., None]) -> object:
    def items(self: object, context: Context | None) -> list[tuple[str, str, str]]:
        names = _names_now(option) or ("-",)
        return _items.setdefault(names, [(name or "WALKER", name or "On Foot", "") for name in names])

    def get(self: object) -> int:
        return max(min(_places.get(option, 0), len(_names_now(option)) - 1), 0)

    def put(self: object, place: int) -> None:
        _places[option] = place

    return bpy.props.EnumProperty(
        name=label, description=text, translation_context=CONTEXT, items=items, get=get, set=put, update=update
    )


def properties(update: Callable[..., None]) -> Properties:
    return {
        "layer": _choice("layer", "Layer", "The layer to paint and to show", update),
        "layer_choice": _choice("layer_choice", "Value", "The choice to paint", update),
        "edge_kind": _choice("edge_kind", "Kind", "The kind of edge to draw", update),
        "model": bpy.props.StringProperty(
            name="Model",
            description="The object, the collection or the model of the tile kit to place",
            translation_context=CONTEXT,
            search=_placeable,
            update=update,
        ),
        "unit": _choice("unit", "Unit", "Whose costs paths, reach and the report use", update),
    }
