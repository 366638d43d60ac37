"""What the sidebar's panels have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...base.errors import TerrainError
from ...blender.storage.terrain_mark import is_terrain
from .. import draft, forms

if TYPE_CHECKING:
    from ...blender.storage import stored_map


def header_in(context: Any) -> stored_map.Header | None:
    from ...blender.storage import stored_map

    return stored_map.load_header(context.object.data) if is_terrain(context.object) else None


class Sidebar:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "Hex Terrain"


class Section(Sidebar):
    """A closed sub-panel, which keeps the first sight of the tab short."""

    bl_parent_id = "HEX_TERRAIN_PT_main"
    bl_label: str
    bl_options: Any = {"DEFAULT_CLOSED"}
    layout: Any
    makes_cells = True

    @classmethod
    def poll(cls, context: Any) -> bool:
        try:
            header = header_in(context)
        except TerrainError:
            return False
        return not (header and header.from_file and cls.makes_cells)

    def draw(self, context: Any) -> None:
        """It holds only other sub-panels."""


class Group(Section):
    """The settings whose group is its label."""

    bl_parent_id = "HEX_TERRAIN_PT_ground"

    def draw(self, context: Any) -> None:
        forms.draw_group(self.layout, draft.owner_in(context).hex_terrain, self.bl_label, skip=("heightmap",))
