"""The project's sample heightmap: an island made from seeded noise."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hex_terrain_addon.heightmaps.sampling import interpolate


def _noise(rng: np.random.Generator, size: int, wavelength: float) -> NDArray:
    """Smooth noise with a standard deviation of one; `wavelength` is a share of the picture's width."""
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size * wavelength
    noise = np.fft.irfft2(np.fft.rfft2(rng.random((size, size)) - 0.5) * frequency**2 * np.exp(-(frequency**2)))
    return (noise / noise.std()).astype(np.float32)


def island(size: int = 1024, seed: int = 11) -> NDArray:
    """Heights from 0 to 1, north first."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:size, :size] / size - 0.5
    rolling = sum(_noise(rng, size, 0.4 / 2**octave) * 0.48**octave for octave in range(6))
    ridges = np.zeros((size, size), np.float32)
    strength = np.ones((size, size), np.float32)
    for octave in range(5):
        crest = np.clip(1 - 0.55 * np.abs(_noise(rng, size, 0.45 / 2**octave)), 0, 1) ** 2
        ridges += crest * strength
        strength *= 0.25 + 0.3 * crest
    bent = [(axis + 0.5 + 0.008 * _noise(rng, size, 0.15)) * size for axis in (x, y)]
    ridges = interpolate(ridges, *bent)

    inland = 1 - np.hypot(x, y) / 0.4 + 0.13 * rolling
    coast = 0.2 + 0.2 * np.tanh(np.where(inland < 0, 2.6, 0.9) * inland)
    highland = np.clip(inland / 0.8, 0, 1) ** 1.1
    heights = coast + 0.5 * highland * ridges
    return np.interp(heights, (heights.min(), 0.2, heights.max()), (0, 0.2, 1))


def write_png(path: Path, heights: NDArray) -> None:
    """16-bit grey."""
    rows, columns = heights.shape
    samples = np.rint(heights * 65535).astype(">u2").view(np.uint8)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", columns, rows, 16, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(np.pad(samples, ((0, 0), (1, 0))).tobytes()),  # a zero: this row is not filtered
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
