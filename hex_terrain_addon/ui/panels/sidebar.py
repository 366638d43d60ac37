"""What the sidebar's panels have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.types import Context

from ...base.errors import TerrainError
from ...blender.storage.terrain_mark import is_terrain
from .. import draft, forms
from ..typed import PanelMixin, active_mesh, properties_of

if TYPE_CHECKING:
    from ...blender.storage import stored_map


def header_in(context: Context) -> stored_map.Header | None:
    from ...blender.storage import stored_map

    return stored_map.load_header(active_mesh(context)) if is_terrain(context.object) else None


class Sidebar(PanelMixin):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Hex Terrain"


class Section(Sidebar):
    """A closed sub-panel, which keeps the first sight of the tab short."""

    bl_parent_id = "HEX_TERRAIN_PT_main"
    bl_label: str
    bl_options = {"DEFAULT_CLOSED"}
    makes_cells = True

    @classmethod
    def poll(cls, context: Context) -> bool:
        try:
            header = header_in(context)
        except TerrainError:
            return False
        return not (header and header.from_file and cls.makes_cells)

    def draw(self, context: Context) -> None:
        """Draw nothing, since a section holds only other sub-panels."""


class Group(Section):
    """A sub-panel that shows the group of settings named by its label."""

    bl_parent_id = "HEX_TERRAIN_PT_ground"

    def draw(self, context: Context) -> None:
        forms.draw_group(self.layout, properties_of(draft.owner_in(context)), self.bl_label, skip=("heightmap",))
