"""What the panel shows of the heightmap. A panel may not load images while it draws, so a timer does the work."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import bpy
import bpy.utils.previews
from bpy.types import Context

from ..base.errors import USER_ERRORS, explain
from ..blender.typed import present
from ..settings.source_stages import ReadingSettings
from ..settings.terrain_settings import Settings
from . import draft
from .typed import Owner, windows

if TYPE_CHECKING:
    from ..base.arrays import Floats
    from ..heightmaps.thumbnail import Pictures, Thumbnails


@dataclass
class Preview:
    source_key: tuple[object, ...] = ()
    settings: Settings | None = None
    thumbnails: Thumbnails | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    icons: dict[str, int] = field(default_factory=dict)  # "coast", for a picture, and "prepared"
    pictures: Pictures | None = None
    problem: str = ""


class _State:
    preview = Preview()
    icons: bpy.utils.previews.ImagePreviewCollection
    window: int | None = None  # its address


def latest(context: Context) -> Preview | None:
    """Return the preview to draw. It may be a moment behind the settings, but is never of another heightmap."""
    owner = draft.owner_in(context)
    settings = draft.settings_of(owner)
    preview = _State.preview
    is_this_source = preview.source_key == _source_key(owner, settings)
    if not (is_this_source and preview.settings == settings) and not bpy.app.timers.is_registered(_refresh):
        _State.window = present(context.window).as_pointer()
        bpy.app.timers.register(_refresh)
    return preview if is_this_source else None


def current(owner: Owner) -> Preview:
    settings = draft.settings_of(owner)
    if (key := _source_key(owner, settings)) != _State.preview.source_key:
        _State.preview = _read(owner, settings, key)
    preview = _State.preview
    if preview.settings != settings and preview.thumbnails:
        try:
            preview.pictures = preview.thumbnails.pictures(settings)
            shown = {"coast": preview.pictures.coast, "prepared": preview.pictures.prepared}
            preview.icons = {name: _icon(name, picture) for name, picture in shown.items() if picture is not None}
            preview.problem = ""
        except USER_ERRORS as error:
            preview.problem = explain(error)
    preview.settings = settings
    return preview


def _source_key(owner: Owner, settings: Settings) -> tuple[object, ...]:
    """Return a key that changes whenever the heightmap's pixels may have changed."""
    from ..blender.images.sources import resolved_each
    from ..blender.storage import stored_sources

    if draft.uses_stored_source(owner, settings):
        return owner.session_uid, stored_sources.load_summary(owner)
    paths = resolved_each(settings.heightmap)
    try:
        saved = [each.stat().st_mtime_ns for each in paths]
    except OSError:
        saved = None
    return paths, saved, settings.only(ReadingSettings)


def _read(owner: Owner, settings: Settings, key: tuple[object, ...]) -> Preview:
    from ..heightmaps.read.report import facts_of
    from ..heightmaps.thumbnail import Thumbnails

    try:
        if (source := draft.source_of(owner)) is None:
            return Preview(key)
        facts = facts_of(source, Settings())
        thumbnails = Thumbnails(source)
    except USER_ERRORS as error:
        return Preview(key, problem=explain(error))
    return Preview(key, None, thumbnails, facts)


def _icon(name: str, picture: Floats) -> int:
    if name in _State.icons:
        del _State.icons[name]
    icon: Any = _State.icons.new(name)
    icon.image_size = picture.shape[:2]
    icon.image_pixels_float.foreach_set((picture * picture[..., 3:]).ravel())
    return icon.icon_id


def _refresh() -> None:
    context = bpy.context
    for window in windows():
        if window.as_pointer() == _State.window:
            with context.temp_override(window=window):
                current(draft.owner_in(context))
            for area in window.screen.areas:
                area.tag_redraw()


def register() -> None:
    _State.icons = bpy.utils.previews.new()


def unregister() -> None:
    if bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.unregister(_refresh)
    bpy.utils.previews.remove(_State.icons)
    _State.preview = Preview()
