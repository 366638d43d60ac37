"""Reading a large GeoJSON file, beside Python's own reader."""

import json
import tempfile
from pathlib import Path

import numpy as np

from hex_terrain_addon.earth.features import read_features

from .measuring import row, seconds, table

_WAYS, _POINTS = 250_000, 12
_TAGS = ({"highway": "residential"}, {"highway": "primary"}, {"waterway": "stream"}, {"highway": "path"})


def places(heightmap: str) -> None:
    lines = (np.random.default_rng(0).random((_WAYS, _POINTS, 2)) + np.array((7, 43))).round(7).tolist()
    features = [
        {
            "type": "Feature",
            "properties": _TAGS[n % len(_TAGS)],
            "geometry": {"type": "LineString", "coordinates": each},
        }
        for n, each in enumerate(lines)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ways.geojson")
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        del lines, features
        plain, ours = seconds(lambda: json.loads(path.read_bytes())), seconds(lambda: read_features(path))
        table("file", "`json`", "ours", "ratio")
        row(f"{path.stat().st_size / 1e6:.0f} MB", f"{plain:.1f} s", f"{ours:.1f} s", f"{ours / plain:.2f}")
