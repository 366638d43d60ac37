"""Godot's text format for scenes."""

from collections.abc import Mapping

import numpy as np

from .values import Struct


class Raw(str):
    """Text that is already in Godot's syntax."""


def spelled(value: object) -> str:
    if isinstance(value, Raw):
        return value
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, Struct):
        numbers = ", ".join(f"{each:.8g}" for each in np.ravel(value.numbers).tolist())
        return f"{value.kind}({numbers})"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(spelled, value)) + "]"
    return str(value).lower()


class SceneText:
    def __init__(self) -> None:
        self._files = list[str]()
        self._resources = list[str]()
        self._nodes = list[str]()

    def file(self, kind: str, path: str) -> Raw:
        self._files.append(f'[ext_resource type="{kind}" path={spelled(path)} id="{len(self._files) + 1}"]\n')
        return Raw(f'ExtResource("{len(self._files)}")')

    def resource(self, kind: str, values: Mapping[str, object]) -> Raw:
        self._resources.append(_section(f'sub_resource type="{kind}" id="{len(self._resources) + 1}"', values))
        return Raw(f'SubResource("{len(self._resources)}")')

    def node(self, name: str, kind: str, parent: str | None, values: Mapping[str, object]) -> None:
        """The root has no parent, and may come last."""
        text = _section(
            f'node name={spelled(name)} type="{kind}"' + (f" parent={spelled(parent)}" if parent else ""), values
        )
        self._nodes.insert(len(self._nodes) if parent else 0, text)

    def sections(self) -> list[str]:
        return ["[gd_scene format=4]\n", *self._files, *self._resources, *self._nodes]


def _section(heading: str, values: Mapping[str, object]) -> str:
    return f"\n[{heading}]\n" + "".join(f"{key} = {spelled(value)}\n" for key, value in values.items())
