"""A place and a tile kit to time, made up so that nothing has to be downloaded."""

import json
from pathlib import Path

import numpy as np
from sample_island import island

from .measuring import clear, context, ops

KILOMETERS = 100  # so that `KILOMETERS / n` a hex gives about n * n cells
_SOUTH_WEST = 7, 43
_LINES = {"highway": ("primary", "secondary", "residential"), "waterway": ("river", "stream")}
_LINES_OF_A_CLASS, _POINTS, _TOWNS = 40, 200, 30
_TILES = {"grass": (0.2, 0.6, 0.1), "water": (0.1, 0.3, 0.8), "sand": (0.8, 0.7, 0.4), "rock": (0.4, 0.4, 0.4)}


def write_place(folder: Path) -> tuple[Path, Path]:
    """Return the sample island as an HGT, and GeoJSON of roads, rivers and towns that wander over it."""
    ground = folder / "N43E007.hgt"
    heights = np.pad(island(1200), (0, 1), "edge")
    (np.maximum(heights - 0.2, 0) * 2500).astype(">i2").tofile(ground)
    rng = np.random.default_rng(0)
    features = []
    for key, classes in _LINES.items():
        for name in classes * _LINES_OF_A_CLASS:
            heading = rng.uniform(0, 2 * np.pi) + rng.normal(0, 0.1, _POINTS).cumsum()
            steps = 0.001 * np.column_stack((np.cos(heading), np.sin(heading)))
            line = _SOUTH_WEST + rng.uniform(0.25, 0.75, 2) + steps.cumsum(axis=0)
            features.append(_feature("LineString", line.tolist(), {key: name}))
    for number, point in enumerate(_SOUTH_WEST + rng.uniform(0.25, 0.75, (_TOWNS, 2))):
        features.append(_feature("Point", point.tolist(), {"place": "town", "name": f"Town {number}"}))
    path = folder / "features.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return ground, path


def _feature(kind: str, coordinates: object, tags: dict[str, str]) -> dict[str, object]:
    return {"type": "Feature", "properties": tags, "geometry": {"type": kind, "coordinates": coordinates}}


def write_kit(folder: Path) -> Path:
    """Return a folder of plain tiles."""
    kit = folder / "kit"
    kit.mkdir()
    for name, color in _TILES.items():
        clear()
        ops.mesh.primitive_cylinder_add(vertices=6, depth=0.5)
        material = context.blend_data.materials.new(name)
        material.diffuse_color = *color, 1
        context.object.data.materials.append(material)
        ops.wm.obj_export(filepath=str(kit / f"hex_{name}.obj"))
    return kit
