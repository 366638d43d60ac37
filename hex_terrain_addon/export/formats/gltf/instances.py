"""Adding instances to a glTF file that has one node for each model.

Blender's exporter takes time by the square of the number of objects, so it is never given them.
"""

from collections.abc import Mapping

import numpy as np

from ....base.arrays import Floats
from ...transforms import Transforms
from .document import Document

_EXTENSION = "EXT_mesh_gpu_instancing"
_DECIMALS = 6  # of a node's numbers, which are text


def add_instances(document: Document, matrices: Mapping[str, Floats], *, as_nodes: bool) -> None:
    """Give the nodes of those names their (M, 4, 4) matrices, which are in Blender's axes and have no skew.

    With `as_nodes`, each instance is a child that shares the mesh, for readers that lack the extension.
    """
    nodes = document.tree["nodes"]
    for node in [each for each in nodes if each.get("name") in matrices]:
        own = Transforms.with_y_up(matrices[node["name"]])
        parts = {"translation": own.places, "rotation": own.quaternions, "scale": own.scales}
        if as_nodes:
            mesh = node.pop("mesh")
            first = len(nodes)
            columns = [each.astype(float).round(_DECIMALS).tolist() for each in parts.values()]
            for number, values in enumerate(zip(*columns, strict=True), 1):
                nodes.append(
                    {"name": f"{node['name']}_{number}", "mesh": mesh, **dict(zip(parts, values, strict=True))}
                )
            node["children"] = list(range(first, len(nodes)))
        else:
            accessors = {name.upper(): document.add(values.astype(np.float32)) for name, values in parts.items()}
            node.setdefault("extensions", {})[_EXTENSION] = {"attributes": accessors}
    if matrices and not as_nodes:
        # As it is required, a reader that lacks it says so, and does not show one tree of each kind.
        for key in ("extensionsUsed", "extensionsRequired"):
            document.tree.setdefault(key, []).append(_EXTENSION)
