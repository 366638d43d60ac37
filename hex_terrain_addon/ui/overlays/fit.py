"""The game's map, drawn where an export would put the terrain on it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object

from ...base.arrays import Floats
from ...base.errors import USER_ERRORS, explain
from ...blender.images.sources import resolved
from ...blender.object.live import live_map
from ...blender.typed import mesh_of, present
from ...export.fitting import Footprint, fitted
from ...export.formats.reference_map import read_reference
from ...settings.export_options import ExportOptions
from ...settings.targets import Target
from ..properties.fit import options_of
from ..translation import tr
from ..typed import ui_scale
from . import pen

_MOST_DOTS = 1500


class Reference(NamedTuple):
    """Points in Blender's world."""

    corners: Floats  # (2, 3): the lowest and the highest
    land: Floats  # (n, 3): some of those above the sea
    problem: str = ""


def reference_for(options: ExportOptions) -> Reference:
    path = resolved(options.fit_file)
    try:
        saved = path.stat().st_mtime_ns
    except OSError:
        saved = 0
    return _read(path, saved, options.engine)


@lru_cache(maxsize=1)
def _read(path: Path, saved: int, target: Target) -> Reference:
    try:
        points = read_reference(path, target)
    except USER_ERRORS as error:
        return Reference(np.zeros((2, 3)), np.zeros((0, 3)), explain(error))
    land = points[points[:, 2] > 0]
    return Reference(np.array((points.min(axis=0), points.max(axis=0))), land[:: len(land) // _MOST_DOTS + 1])


def into_terrain(obj: Object, options: ExportOptions, reference: Reference) -> Floats:
    """Return the (4, 4) matrix from the game's map to the terrain's own space."""
    site = Footprint.around(reference.corners, np.eye(4))
    return np.linalg.pinv(fitted(live_map(mesh_of(obj)).board.map, np.array(obj.matrix_world), site, options))


def draw(context: Context, obj: Object) -> None:
    options = options_of(present(context.scene))
    reference = reference_for(options)
    if reference.problem:
        return
    try:
        matrix = into_terrain(obj, options, reference)
    except USER_ERRORS:  # which the panel shows
        return

    def pixels(points: Floats) -> Floats:
        at_sea_level = np.column_stack((points[:, :2], np.zeros(len(points)), np.ones(len(points))))
        return pen.to_pixels(context, obj, at_sea_level @ matrix[:3].T)

    dots = pixels(reference.land)
    pen.stroke(context, dots[:, None] + ui_scale(context) * np.array(((-1, 0), (1, 0))))
    (west, south, _), (east, north, _) = reference.corners.tolist()
    frame = np.array(((west, south), (east, south), (east, north), (west, north)))
    ahead = np.roll(frame, -1, axis=0)
    pen.stroke(context, np.stack((pixels(frame), pixels(ahead)), axis=1))
    sides = ((tr("South"), south), (tr("East"), east), (tr("North"), north), (tr("West"), west))
    pen.labels(context, pixels((frame + ahead) / 2), [f"{name} {at:,.5g}" for name, at in sides], backed=True)
