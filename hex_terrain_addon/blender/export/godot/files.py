"""The folder of binary resources that a terrain's scene refers to."""

from pathlib import Path

from ....export.formats.godot.binary import as_binary
from ....export.formats.godot.text import Raw, SceneText
from ....export.formats.godot.values import Resource
from ....export.ownership import signed


class ResourceFolder:
    """Each part of a map has a file of its own, so that an edit changes few of them."""

    def __init__(self, scene: SceneText, terrain: Path) -> None:
        self._scene = scene
        self._folder = terrain.with_suffix("")
        self._folder.mkdir()

    def write(self, name: str, resource: Resource) -> None:
        """Threads may call this."""
        (self._folder / f"{name}.res").write_bytes(signed(as_binary(resource), ".res"))

    def refer(self, name: str, kind: str) -> Raw:
        return self._scene.file(kind, f"{self._folder.name}/{name}.res")

    def add(self, name: str, resource: Resource) -> Raw:
        self.write(name, resource)
        return self.refer(name, resource.kind)
