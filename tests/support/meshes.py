"""Plain, slow ways to measure a mesh."""

from collections import Counter

import numpy as np

from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.map.hex_map import as_shown
from hex_terrain_addon.meshing.builder import build_mesh
from hex_terrain_addon.settings.mesh_stages import PRESET_SHARES
from hex_terrain_addon.settings.terrain_settings import Settings


def build(field, **values):
    settings = Settings(**{"height": 12} | values)
    hex_map = as_shown(generate_map(settings, field), settings)
    return hex_map, build_mesh(hex_map, settings)


def triangles_of(data, parts=None):
    """(T, 3) vertices; all our polygons are convex, so a fan will do."""
    return np.concatenate(
        [
            block.vertices[:, [0, corner, corner + 1]]
            for block in data.faces
            if parts is None or block.part in parts
            for corner in range(1, block.vertices.shape[1] - 1)
        ]
    )


def area_vectors(positions, triangles):
    a, b, c = positions.astype(np.float64)[triangles.T]
    return np.cross(b - a, c - a) / 2


def open_edges(triangles):
    """Directed edges that no triangle runs back along. Fails if one is used twice the same way."""
    edges = Counter(
        (a, b) for one, two, three in triangles.tolist() for a, b in ((one, two), (two, three), (three, one))
    )
    assert max(edges.values()) == 1
    return [(a, b) for a, b in edges if (b, a) not in edges]


def heights_under(positions, triangles, points):
    """The highest triangle over each (x, y), or NaN."""
    a, b, c = positions.astype(np.float64)[triangles.T]
    doubled = np.cross(b - a, c - a)[:, 2]
    a, b, c, doubled = (each[doubled > 1e-9] for each in (a, b, c, doubled))
    result = []
    for x, y in points:
        shares = [
            ((p[:, 0] - x) * (q[:, 1] - y) - (p[:, 1] - y) * (q[:, 0] - x)) / doubled
            for p, q in ((b, c), (c, a), (a, b))
        ]
        inside = np.min(shares, axis=0) > -1e-4
        z = (shares[0] * a[:, 2] + shares[1] * b[:, 2] + shares[2] * c[:, 2])[inside]
        result.append(z.max() if len(z) else np.nan)
    return np.array(result)


def random_settings(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    return {
        "shape": pick("rectangle", "hexagon", "triangle", "parallelogram"),
        "columns": pick(1, 2, 3, 7, 12),
        "rows": pick(None, 1, 2, 9),
        "radius": pick(0, 1, 5),
        "orientation": pick("pointy", "flat"),
        "offset": pick("odd", "even"),
        "origin": pick("center", "cell"),
        "cell_size": pick(1.0, 0.6, 30.0),
        "stretch_x": pick(1.0, 1.7),
        "style": pick("smooth", "columns", "terraced"),
        "detail": pick(1, 2, 3, 4, 8),
        "resolution": pick("full", "full", *PRESET_SHARES),
        "solid": pick(False, True),
        "water": pick(False, True),
        "gap": pick(0.0, 0.0, 0.15),
        "bevel": pick(0.0, 0.1),
        "height_step": pick(0.0, 3.0),
        "uv": pick("map", "tile"),
        "joins": pick("steps", "slopes"),
        "irregularity": pick(0.0, 1.0),
    }


def rays_hit(corners, points):
    """The height of the highest of the (T, 3, 3) triangles that face up over each point."""
    return heights_under(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3), points[:, :2])
