"""Arrays that `formulas.py` can work on, for baking."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...base.arrays import Floats
from ...grid.chance import chance
from .formulas import Constant

_PERIOD, _SAMPLES = 16, 32  # the noise repeats after so many bumps, and has so many samples to each


@dataclass(frozen=True, eq=False)
class Pixels:
    """float32: (n,) numbers, or (3, n) colours. A value that all pixels share has an n of 1."""

    array: Floats

    def __add__(self, other: "Operand") -> "Pixels":
        return Pixels(self.array + _plain(other))

    def __sub__(self, other: "Operand") -> "Pixels":
        return Pixels(self.array - _plain(other))

    def __mul__(self, other: "Operand") -> "Pixels":
        return Pixels(self.array * _plain(other))

    def absolute(self) -> "Pixels":
        return Pixels(np.abs(self.array))

    def root(self) -> "Pixels":
        return Pixels(np.sqrt(self.array))

    def at_least(self, other: "Operand") -> "Pixels":
        return Pixels(np.maximum(self.array, _plain(other)))

    def at_most(self, other: "Operand") -> "Pixels":
        return Pixels(np.minimum(self.array, _plain(other)))

    def mixed(self, first: "Operand", second: "Operand") -> "Pixels":
        start = _plain(first)
        if not self.array.any():
            return Pixels(start)
        result = self.array * (_plain(second) - start)
        result += start
        return Pixels(result)

    def mapped(self, start: "Span", end: "Span" = (0, 1)) -> "Pixels":
        return self._share(start)._between(end)

    def eased(self, start: "Span", end: "Span" = (0, 1)) -> "Pixels":
        share = self._share(start).array
        result = share * np.float32(-2)
        result += 3
        result *= share
        result *= share
        return Pixels(result)._between(end)

    def _share(self, span: "Span") -> "Pixels":
        low, high = map(_plain, span)
        share = (self.array - low) * (1 / np.maximum(high - low, np.float32(1e-9)))
        return Pixels(share.clip(0, 1, out=share))

    def _between(self, span: "Span") -> "Pixels":
        low, high = map(_plain, span)
        return self if span == (0, 1) else Pixels(low + self.array * (high - low))


Operand = Pixels | Constant
Span = tuple[Operand, Operand]


def _plain(value: Operand) -> Floats:
    return value.array if isinstance(value, Pixels) else constant(value).array


def to_srgb(linear: Floats) -> Floats:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def constant(value: Constant) -> Pixels:
    return Pixels(np.array(value, np.float32)[..., None])


@cache
def _noise_table(octaves: int) -> Floats:
    """Return one period of gradient noise, as strong as Blender's."""
    along = np.arange(_PERIOD * _SAMPLES) / _SAMPLES
    total = np.zeros((len(along), len(along)))
    for octave in range(octaves + 1):
        period = _PERIOD << octave
        slopes = np.exp(2j * np.pi * chance(*np.indices((period, period)), octave))
        square, within = np.divmod(along * 2**octave, 1)
        for east, north in np.ndindex(2, 2):  # each corner of the square that a sample lies in
            rows = (square.astype(int) + north) % period
            columns = (square.astype(int) + east) % period
            slope = slopes.take(rows, axis=0).take(columns, axis=1)
            across = within - east
            up = (within - north)[:, None]
            weight = _faded(1 - np.abs(across)) * _faded(1 - np.abs(up))
            total += weight * (slope.real * across + slope.imag * up) / 2**octave
    return (total * (0.72 / (2 - 0.5**octaves))).astype(np.float32).ravel()


def _faded(share: Floats) -> Floats:
    return share**3 * (share * (6 * share - 15) + 10)


def noise(x: Pixels, y: Pixels, octaves: int) -> Pixels:
    side = _PERIOD * _SAMPLES
    column, row = (np.floor(each.array * _SAMPLES).astype(np.int32) & (side - 1) for each in (x, y))
    return Pixels(_noise_table(octaves)[(row * side + column).astype(np.intp)])
