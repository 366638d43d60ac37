"""The patch that stands in for a large terrain during a stroke."""

from typing import Any, cast

import bpy
import gpu
import numpy as np
from gpu.types import GPUBatch
from gpu_extras.batch import batch_for_shader

from ...blender.typed import mesh_of
from ...meshing.patches import Patch
from .pen import builtin_shader


class _State:
    patch: Patch | None = None
    uid = 0
    batch: GPUBatch | None = None


def show(uid: int, patch: Patch | None) -> None:
    _State.uid = uid
    _State.patch = patch
    _State.batch = None


def draw() -> None:
    obj = bpy.context.object
    patch = _State.patch
    if (
        patch is None
        or not len(patch.corners)
        or obj is None
        or obj.type != "MESH"
        or mesh_of(obj).session_uid != _State.uid
    ):
        return
    shader = builtin_shader("SMOOTH_COLOR")
    matrices = cast(Any, gpu.matrix)
    if _State.batch is None:
        colors = np.insert(patch.colors ** (1 / 2.2), 3, 1, axis=1).repeat(3, axis=0)
        content: Any = {"pos": patch.corners.reshape(-1, 3), "color": colors}
        _State.batch = batch_for_shader(shader, "TRIS", content)
    gpu.state.depth_mask_set(True)
    with matrices.push_pop():
        matrices.multiply_matrix(obj.matrix_world)
        for test in ("ALWAYS", "LESS_EQUAL"):  # the first clears the way through ground that has been lowered
            gpu.state.depth_test_set(test)
            _State.batch.draw(shader)
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")
