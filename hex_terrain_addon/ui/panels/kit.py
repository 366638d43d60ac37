"""The list of what each model of a tile kit was understood to be."""

from typing import cast

from bpy.types import Context, UILayout

from ...base.errors import USER_ERRORS, explain
from ...blender.typed import custom
from ...settings.kit_roles import ROLES
from .. import draft, forms
from ..translation import tr
from ..typed import set_arguments


def draw_kit(layout: UILayout, context: Context, owner: draft.Owner) -> None:
    from ...blender.instances.kits.corrections import corrections_of
    from ...blender.instances.kits.folders import FAILED
    from ...blender.instances.kits.library import library_of
    from ...blender.storage import stored_map
    from ...map.terrain_types import DEFAULT_TYPES

    mesh = owner if draft.has_map(owner) else None
    try:
        types = stored_map.load_header(mesh).types if mesh else DEFAULT_TYPES
        library = library_of(mesh, draft.value_of(owner, "tile_kit"), types, measures=False)
    except USER_ERRORS as error:
        forms.draw_message(layout, context, explain(error), "ERROR")
        return
    if library is None:
        return
    if failed := custom(library.collection).get(FAILED):
        forms.draw_message(layout, context, tr("Could not read: {}").format(failed), "ERROR")
    if library.kit.missing:
        roles = ", ".join(tr(each.title()) for each in library.kit.missing)
        forms.draw_message(layout, context, tr("Filled in with built-in shapes: {}").format(roles), "INFO")
    corrections = corrections_of(library.collection)
    for role in (each for each in ROLES if library.kit.with_role(each)):
        entries = [library.kit.entries[number] for number in library.kit.with_role(role)]
        header, body = cast(tuple[UILayout, UILayout | None], layout.panel(f"hex_kit_{role}", default_closed=True))
        header.label(text=f"{tr(role.title())}: {len(entries)}", translate=False)
        if body is not None:
            column = body.column(align=True)
            for entry in entries:
                button = column.operator(
                    "hex_terrain.correct_kit", text=entry.name, translate=False, icon="GREASEPENCIL"
                )
                shows = corrections.get(entry.name, {}).get("shows", "")
                set_arguments(button, model=entry.name, role=role.upper(), shows=shows)
