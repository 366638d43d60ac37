"""Heightmaps for tests, written by libraries other than the ones that read them. Arrays are north first."""

from pathlib import Path

import numpy as np
import png
import pytest

from hex_terrain_addon.heightmaps.field import HeightField

ROOT = Path(__file__).resolve().parents[2]
REAL_FILES = ROOT.parent / "shared" / "heightmaps"
needs_real_files = pytest.mark.skipif(not REAL_FILES.is_dir(), reason="no folder of real heightmaps")


def hills(rows=96, columns=96, seed=0):
    """Rough, lopsided ground from 0 to 1."""
    rng = np.random.default_rng(seed)
    frequency = np.hypot(np.fft.fftfreq(rows)[:, None], np.fft.fftfreq(columns)) + 0.01
    ground = np.fft.ifft2(np.fft.fft2(rng.normal(size=(rows, columns))) / frequency**2).real
    return (ground - ground.min()) / np.ptp(ground)


def picture(shades):
    return HeightField(np.ascontiguousarray(np.asarray(shades, np.float32)[::-1]), 1.0)


def save_png(path, shades, bits=16):
    samples = np.rint(np.asarray(shades) * (2**bits - 1)).astype(int)
    mode = "L" if samples.ndim == 2 else {2: "LA", 3: "RGB", 4: "RGBA"}[samples.shape[2]]
    with Path(path).open("wb") as file:
        png.from_array(samples.reshape(len(samples), -1).tolist(), f"{mode};{bits}").write(file)
    return str(path)


def load_png(path):
    """Shades from 0 to 1, with a last axis of channels if there are several."""
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).asDirect()
    return np.array(list(rows)).reshape(height, width, -1).squeeze() / (2 ** info["bitdepth"] - 1)


def save_isles(folder):
    """A coloured map and elevations of one isle in a flat sea. tests/stored has the terrains that 0.6 made of them."""
    y, x = np.mgrid[-20:20, -24:24]
    isle = np.clip(1 - np.hypot(x / 18, y / 14), 0, 1)
    colors = np.where(isle[..., None] > 0, (0.3, 0.6, 0.2) + isle[..., None] * (0.5, 0.1, 0.2), (0.4, 0.6, 0.9))
    save_png(folder / "isle.png", colors, 8)
    rows = "\n".join(" ".join(map(str, row)) for row in np.rint(900 * isle**2).astype(int))
    (folder / "isle.asc").write_text(f"ncols 48\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 90\n{rows}\n")
