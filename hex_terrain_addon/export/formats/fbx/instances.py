"""Adding instances to an FBX that has one node for each model. Blender's exporter takes a millisecond for each."""

import struct
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats
from ...transforms import Transforms
from .tree import Record, text

FIRST_COPY = "_0000000"  # ends the name of the node that stands for all of a model's
_CENTIMETRES = 100
_ID = slice(1, 9)  # in an object's properties
_CHILD_ID = slice(len(text(b"OO")) + 1, len(text(b"OO")) + 9)  # in a connection's
_PARENT_ID = slice(_CHILD_ID.stop + 1, _CHILD_ID.stop + 9)


def add_instances(root: Record, matrices: Mapping[str, Floats]) -> None:
    """Give the models of those names a node for each of their (M, 4, 4) matrices. The nodes share the mesh."""
    objects = root.child(b"Objects").children or []
    links = root.child(b"Connections").children or []
    taken = np.frombuffer(b"".join(each.properties[_ID] for each in objects), "<i8")
    free = np.setdiff1d(np.arange(1, 1 + len(taken) + sum(map(len, matrices.values()))), taken).astype("<i8")
    for name, own in matrices.items():
        label = text(f"{name}{FIRST_COPY}\0\1Model".encode())
        model = next(each for each in objects if each.properties[_ID.stop : _ID.stop + len(label)] == label)
        ids = free[: len(own)]
        free = free[len(own) :]
        first_id = bytes(model.properties[_ID])
        model.blanks = {first_id: ids, f"{FIRST_COPY}\0".encode(): _endings(len(own))} | _place(model, own)
        for link in links:
            if first_id in (link.properties[_CHILD_ID], link.properties[_PARENT_ID]):
                link.blanks = {first_id: ids}
    _count_models(root, sum(len(each) - 1 for each in matrices.values()))


def _endings(count: int) -> NDArray:
    return np.array([f"_{number:07}" for number in range(1, count + 1)], "S9")


def _place(model: Record, matrices: Floats) -> dict[bytes, Floats]:
    """Give the model a place, a turn and a scale that are blanks, and return their values."""
    transforms = Transforms.with_y_up(matrices)
    settings = model.child(b"Properties70")
    blanks = dict[bytes, Floats]()
    settings.children = [each for each in settings.children or () if b"Lcl " not in bytes(each.properties)]
    for name, values in (
        (b"Lcl Translation", transforms.places * _CENTIMETRES),
        (b"Lcl Rotation", np.degrees(transforms.euler_angles)),
        (b"Lcl Scaling", transforms.scales),
    ):
        own = [b"?" + name[4:10] + axis for axis in (b"x", b"y", b"z")]
        settings.children.append(
            Record(b"P", 7, b"".join([*map(text, (name, name, b"", b"A")), *(b"D" + each for each in own)]))
        )
        blanks |= dict(zip(own, values.T.astype("<f8"), strict=True))
    return blanks


def _count_models(root: Record, more: int) -> None:
    definitions = root.child(b"Definitions")
    models = [each for each in definitions.children or () if each.properties == text(b"Model")]
    for count in (each.child(b"Count") for each in (definitions, *models)):
        count.properties = struct.pack("<ci", b"I", struct.unpack("<ci", count.properties)[1] + more)
