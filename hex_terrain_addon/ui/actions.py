"""What the operators have in common."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import bpy

from ..base.errors import USER_ERRORS, explain
from ..blender.storage.terrain_mark import is_terrain
from ..settings.spec import Spec
from . import forms, rna
from .translation import CHOICES, tip

NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "MOUSEROTATE", "MOUSESMARTZOOM", "NDOF", "NUMPAD")


def attempt(operator: Any, action: Callable[[], object]) -> set[Any]:
    try:
        action()
    except USER_ERRORS as error:
        operator.report({"ERROR"}, forms.in_panel_words(explain(error)))
        return {"CANCELLED"}
    return {"FINISHED"}


def report_notes(operator: Any, notes: Iterable[str], level: str = "WARNING") -> None:
    for note in notes:
        operator.report({level}, forms.in_panel_words(note))


def operator_properties(specs: Mapping[str, Spec], options: set[str]) -> dict[str, Any]:
    properties = {name: rna.value_property(spec, clamp=False, options=options) for name, spec in specs.items()}
    switches = {rna.switch_name(name): spec for name, spec in specs.items() if spec.optional}
    return properties | {name: rna.switch_property(spec, options=options) for name, spec in switches.items()}


def given(properties: Any, specs: Mapping[str, Spec]) -> dict[str, Any]:
    """The values that were passed. A script need not pass an optional setting's switch as well."""
    values = {}
    for name, spec in specs.items():
        switch = rna.switch_name(name)
        if spec.optional and properties.is_property_set(switch):
            values[name] = rna.from_rna(spec, getattr(properties, name)) if getattr(properties, switch) else None
        elif properties.is_property_set(name):
            values[name] = rna.from_rna(spec, getattr(properties, name))
    return values


def is_readable_terrain(obj: Any) -> bool:
    """Not one that a later release stored."""
    from ..blender.storage import stored_map

    return is_terrain(obj) and stored_map.is_readable(obj.data)


def has_terrain(operator: Any, context: Any) -> bool:
    operator.poll_message_set(tip("Select a hex terrain in Object Mode"))
    return is_terrain(context.object) and context.mode == "OBJECT"


def in_object_mode(operator: Any, context: Any) -> bool:
    operator.poll_message_set(tip("Switch to Object Mode"))
    return context.mode == "OBJECT"


class OnTerrain:
    """For an operator whose `run` changes the active terrain."""

    bl_options: Any = {"UNDO", "INTERNAL"}
    run: Callable[[Any], None]

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_terrain(cls, context)

    def execute(self, context: Any) -> set[Any]:
        return attempt(self, lambda: self.run(context))


def open_properties(endings: Iterable[str]) -> dict[str, Any]:
    props: Any = bpy.props
    return {
        "filepath": props.StringProperty(
            name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", *rna.PATH_OPTIONS}
        ),
        "filter_glob": props.StringProperty(default=";".join(f"*{each}" for each in endings), options={"HIDDEN"}),
    }


class OpensFile:
    """For an operator with `open_properties`. A file that was dropped needs no asking for."""

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        if self.filepath or getattr(self, "files", None):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def save_properties(formats: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    """`formats` has a label and a description for each ending."""
    props: Any = bpy.props
    return {
        "filepath": props.StringProperty(name="File Path", subtype="FILE_PATH", options=rna.PATH_OPTIONS),
        "check_existing": props.BoolProperty(default=True, options={"HIDDEN"}),
        "filter_glob": props.StringProperty(default=";".join(f"*{each}" for each in formats), options={"HIDDEN"}),
        "ending": props.EnumProperty(
            name="Format", translation_context=CHOICES, items=[(ending, *texts) for ending, texts in formats.items()]
        ),
    }


class SavesFile:
    """For an operator with `save_properties(formats)`."""

    formats: Mapping[str, tuple[str, str]]

    def ask_for_path(self: Any, context: Any, name: str) -> set[Any]:
        self.filepath = self.filepath or bpy.path.clean_name(name)
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self: Any, context: Any) -> bool:
        """Keep the name's ending and the format in step, following whichever of them the user just changed."""
        before, typed = (self.filepath, self.ending), Path(self.filepath).suffix.lower()
        if typed in self.formats and self.ending == getattr(self, "last_ending", None):
            self.ending = typed
        elif Path(self.filepath).name:
            self.filepath = (self.filepath[: -len(typed)] if typed in self.formats else self.filepath) + self.ending
        self.last_ending = self.ending
        return (self.filepath, self.ending) != before
