"""Writing a terrain, or a heightmap."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Event

from ...base.errors import TerrainError
from ...base.progress import Steps, finish
from ...blender.storage.terrain_mark import is_terrain
from ...blender.typed import present
from ...settings.export_options import EXPORT_SPECS, ExportOptions, options_in
from ...settings.formats import FORMATS, HEIGHTMAP_FORMATS, format_for
from ...settings.mesh_stages import PRESET_SHARES
from ...settings.targets import TARGETS
from ...settings.terrain_settings import SPECS
from .. import actions, draft, forms
from ..long_work import Working
from ..properties import fit
from ..translation import CHOICES, tip, tr
from ..typed import Outcome, active_mesh, active_object, sub_panel

if TYPE_CHECKING:
    from ...blender.export.outputs import Written

_FOLDED = ("Chunks and LODs", "Textures", "Fitting")
_OPTIONS = {name: EXPORT_SPECS[name] for name in options_in("Target", "Export", "Flat Map", *_FOLDED)}
_HEIGHTMAP_OPTIONS = {name: EXPORT_SPECS[name] for name in options_in("Target", "Heightmap Export")}
_RESOLUTION = replace(
    SPECS["resolution"],
    default="shown",
    help="The preset to write the terrain at",
    choices={"shown": "The mesh as it is", **SPECS["resolution"].choices},
    choice_labels={"shown": "As Shown"},
)


def _not_updated() -> str:
    return tip("Press Update first: the terrain does not show its settings yet")


class HEX_TERRAIN_OT_export(actions.SavesFile, Working, bpy.types.Operator):
    """Write the active terrain alone, for a game engine, a map editor or a 3D printer"""

    bl_idname = "hex_terrain.export"
    bl_label = "Export Hex Terrain"
    formats = {each.name: (each.label, each.help) for each in FORMATS.values() if each.in_dialog}
    __annotations__ = {
        **actions.save_properties(formats),
        **actions.operator_properties(_OPTIONS, set()),
        **actions.operator_properties({"resolution": _RESOLUTION}, {"SKIP_SAVE"}),
        "with_map": bpy.props.BoolProperty(
            name="Map JSON Too",
            description="Also write, or replace, a .json of the same name, whose cells agree with the mesh",
        ),
        "own_target": bpy.props.StringProperty(options={"HIDDEN"}),  # the user's, while a format needs another
    }
    if TYPE_CHECKING:
        target: str
        fit_file: str
        own_target: str
        resolution: str
        lods: set[str]
        with_map: bool
        write_scenery: bool
        hex_numbers: bool
        write_uvs: bool
        color_texture: bool

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not actions.has_terrain(cls, context):
            return False
        cls.poll_message_set(_not_updated())
        return not draft.waits_for_update(active_mesh(context))

    def invoke(self, context: Context, event: Event) -> Outcome:
        from ...blender.storage import stored_map

        header = stored_map.load_header(active_mesh(context))
        self.in_dialog = True
        if not self.properties.is_property_set("fit_file", ghost=False):
            fit.copy(fit.fit_of(present(context.scene)), self.properties)
        self.stats = header.stats
        self.has_own_uvs = header.settings.uv != "map"
        return self.ask_for_path(context, active_object(context).name)

    def check(self, context: Context) -> bool:
        """Set the target that the format needs, and the usual scenery and textures whenever those change."""
        last = getattr(self, "last_ending", None)
        changed = actions.SavesFile.check(self, context)
        chosen = FORMATS[self.ending]
        if self.ending != last:
            self.write_scenery = chosen.mesh is None or chosen.mesh.has_instances
            self.hex_numbers = self.ending == ".pdf"
        if chosen.only_for:
            self.own_target, self.target = self.own_target or self.target, chosen.only_for.upper()
        elif self.own_target:
            self.target = self.own_target
            self.own_target = ""
        if getattr(self, "in_dialog", False):
            fit.copy(self.properties, fit.fit_of(present(context.scene)))
        return self._follow_usual_textures() or changed or self.ending != last

    def _follow_usual_textures(self) -> bool:
        """Make Color Texture show what the export would do unasked. Return whether that has changed."""
        options = ExportOptions(target=self.target.lower(), write_uvs=self.write_uvs)
        usual = options.bakes_unasked(has_own_uvs=self.has_own_uvs)
        if usual == getattr(self, "usual_color_texture", None):
            return False
        self.usual_color_texture = usual
        self.color_texture = usual
        return True

    def _shown(self) -> tuple[str, ...]:
        chosen = FORMATS[self.ending]
        shown = chosen.options
        if not (chosen.mesh and "target" in shown and TARGETS[self.target.lower()].is_one_surface):
            return shown
        return *(name for name in shown if name not in ("faces", "write_scenery")), "warband_type"

    def draw(self, context: Context) -> None:
        layout = self.layout
        shown = self._shown()
        is_mesh = FORMATS[self.ending].holds_mesh
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(self, "ending")
        for name in options_in("Target", "Export", "Flat Map"):
            if name in shown:
                forms.draw_setting(layout, self.properties, name)
        if is_mesh:
            layout.prop(self, "with_map")
            if not (self.lods and "lods" in shown):
                layout.prop(self, "resolution")
            self._draw_face_limit(context)
        for group in (each for each in _FOLDED if set(options_in(each)) & set(shown)):
            header, body = sub_panel(layout, f"hex_terrain_{group}", closed=not (group == "Fitting" and self.fit_file))
            header.label(text=tr(group))
            for name in options_in(group):
                if body and name in shown:
                    forms.draw_setting(body, self.properties, name)

    def _draw_face_limit(self, context: Context) -> None:
        from ...export.targets.face_limits import over_limit

        with suppress(TerrainError):  # which the export will report
            options = self._options()
            full = self.stats.full_triangles
            preset = (*options.lods, self.resolution.lower())[0]
            triangles = round(full * PRESET_SHARES[preset]) if preset in PRESET_SHARES else self.stats.triangles
            if not options.is_chunked and (problem := over_limit(triangles, full, options)):
                box = self.layout.box()
                forms.draw_message(box, context, problem.advice, "ERROR")
                if problem.preset and not options.lods:
                    box.use_property_split = False
                    box.prop_enum(
                        self, "resolution", problem.preset.upper(), text=tr("Use {}").format(tr(problem.preset.title()))
                    )

    def _options(self) -> ExportOptions:
        """Return the chosen options, without those that the dialog remembers but hides for this format."""
        names = list(self._shown() if getattr(self, "in_dialog", False) else _OPTIONS)
        if getattr(self, "in_dialog", False) and self.color_texture == self.usual_color_texture:
            names = [name for name in names if name != "color_texture"]  # asking for it would add a loose picture
        return ExportOptions(**actions.given(self.properties, {name: _OPTIONS[name] for name in names}))

    def execute(self, context: Context) -> Outcome:
        from ...blender.export.outputs import check_map_is_replaceable, export_in_steps
        from ...blender.images.sources import resolved

        def steps() -> "Steps[Written]":
            obj = active_object(context)
            path = resolved(self.filepath)
            has_map = self.with_map and (chosen := format_for(path)) is not None and chosen.holds_mesh
            paths = [path, path.with_suffix(".json")] if has_map else [path]
            if has_map:
                check_map_is_replaceable(obj, paths[1])
            resolution = None if self.resolution == "SHOWN" else self.resolution.lower()
            return export_in_steps(obj, paths, self._options(), resolution)

        if getattr(self, "in_dialog", False) and context.window:
            return self.work(context, steps, self._tell)
        return actions.attempt(self, lambda: self._tell(context, finish(steps())))

    def _tell(self, context: Context, written: "Written") -> Outcome:
        self.report({"INFO"}, tr("Exported {}").format(", ".join(each.name for each in written.files)))
        actions.report_notes(self, written.warnings + written.notes)
        return {"FINISHED"}


class HEX_TERRAIN_OT_export_heightmap(actions.SavesFile, bpy.types.Operator):
    """Write the prepared picture, or the active terrain's ground, as a heightmap"""

    bl_idname = "hex_terrain.export_heightmap"
    bl_label = "Export Heightmap"
    formats = HEIGHTMAP_FORMATS
    __annotations__ = {
        **actions.save_properties(formats),
        "source": bpy.props.EnumProperty(
            name="Heights Of",
            translation_context=CHOICES,
            items=[
                ("TERRAIN", "Terrain", "The ground of the active terrain's cells"),
                ("PICTURE", "Prepared Picture", "The heightmap after the Prepare settings"),
            ],
            options={"SKIP_SAVE"},
        ),
        **actions.operator_properties(_HEIGHTMAP_OPTIONS, set()),
    }
    if TYPE_CHECKING:
        source: str
        target: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return actions.in_object_mode(cls, context)

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not is_terrain(context.object):
            self.source = "PICTURE"
        return self.ask_for_path(context, "heights")

    def check(self, context: Context) -> bool:
        """When Unity becomes the target, switch to the one format that it imports."""
        if self.target != getattr(self, "last_target", None) and TARGETS[self.target.lower()].starts_raw_south:
            self.ending = ".raw"
        self.last_target = self.target
        return actions.SavesFile.check(self, context)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        self.layout.prop(self, "source")
        self.layout.prop(self, "ending")
        for name in _HEIGHTMAP_OPTIONS:
            if name != "write_byte_order" or self.ending in (".raw", ".r16", ".r32"):
                forms.draw_setting(self.layout, self.properties, name)

    def execute(self, context: Context) -> Outcome:
        return actions.attempt(self, lambda: self._export(context))

    def _export(self, context: Context) -> None:
        from ...blender.export.heightmaps import exporting_heightmap
        from ...blender.export.writers import terrain_heightmap
        from ...blender.images.sources import resolved
        from ...blender.object.terrain import source_files
        from ...export.formats.heightmap import heightmap_of
        from ...heightmaps.preparation import prepare

        owner = draft.owner_in(context)
        path = resolved(self.filepath)
        settings = draft.settings_of(owner)
        options = ExportOptions(**actions.given(self.properties, _HEIGHTMAP_OPTIONS))
        with exporting_heightmap([path], options, source_files(owner, settings)) as write:
            if self.source == "PICTURE":
                if (source := draft.source_of(owner)) is None:
                    raise TerrainError("Choose a heightmap first.")
                heightmap = heightmap_of(prepare(source, settings), settings, options)
            elif not is_terrain(context.object):
                raise TerrainError("Select a hex terrain first.")
            elif draft.waits_for_update(active_mesh(context)):
                raise TerrainError(_not_updated())
            else:
                heightmap = terrain_heightmap(active_object(context), options)
            names = ", ".join(each.name for each in write(heightmap))
        self.report(
            {"INFO"},
            tr("Exported {}: black is {:,.6g} and white {:,.6g}").format(names, heightmap.low, heightmap.high),
        )
        actions.report_notes(self, heightmap.notes)


CLASSES = (HEX_TERRAIN_OT_export, HEX_TERRAIN_OT_export_heightmap)
