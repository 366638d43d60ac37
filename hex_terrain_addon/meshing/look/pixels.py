"""Arrays that `formulas.py` can work on, for baking."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from ...grid.chance import chance
from .formulas import Constant

_PERIOD, _SAMPLES = 16, 32  # the noise repeats after so many bumps, and has so many samples to each
_SHADES = 4095  # of linear light, by which sRGB is looked up


@dataclass(eq=False, slots=True)
class Pixels:
    """float32: (rows, columns) numbers, or (3, rows, columns) colours.

    An axis along which nothing changes has a length of 1. Most of the look is the same all over a small block of
    pixels, so a result that turns out to be one number is kept as one.
    """

    array: Floats

    @classmethod
    def of(cls, values: NDArray) -> "Pixels":
        low = values.min()
        return constant(float(low)) if low == values.max() else cls(values.astype(np.float32, copy=False))

    @property
    def is_zero(self) -> bool:
        return _is_only(self.array, 0)

    def __add__(self, other: "Operand") -> "Pixels":
        term = _plain(other)
        return self if _is_only(term, 0) else Pixels(self.array + term)

    def __sub__(self, other: "Operand") -> "Pixels":
        term = _plain(other)
        return self if _is_only(term, 0) else Pixels(self.array - term)

    def __mul__(self, other: "Operand") -> "Pixels":
        factor = _plain(other)
        if self.is_zero or _is_only(factor, 1):
            return self
        if _is_only(factor, 0) or _is_only(self.array, 1):
            return Pixels(factor)
        return Pixels(self.array * factor)

    def absolute(self) -> "Pixels":
        return Pixels(np.abs(self.array))

    def root(self) -> "Pixels":
        return Pixels(np.sqrt(self.array))

    def at_least(self, other: "Operand") -> "Pixels":
        return Pixels(np.maximum(self.array, _plain(other)))

    def at_most(self, other: "Operand") -> "Pixels":
        return Pixels(np.minimum(self.array, _plain(other)))

    def mixed(self, first: "Operand", second: "Operand") -> "Pixels":
        start, end = _plain(first), _plain(second)
        if self.is_zero:
            return Pixels(start)
        if _is_only(self.array, 1):
            return Pixels(end)
        result = self.array * (end - start)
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
        if self.array.max() <= low.min():
            return constant(0)
        if self.array.min() >= high.max():
            return constant(1)
        share = (self.array - low) * (1 / np.maximum(high - low, np.float32(1e-9)))
        return Pixels(share.clip(0, 1, out=share))

    def _between(self, span: "Span") -> "Pixels":
        low, high = map(_plain, span)
        return self * Pixels(high - low) + Pixels(low)


Operand = Pixels | Constant
Span = tuple[Operand, Operand]


def _plain(value: Operand) -> Floats:
    return value.array if isinstance(value, Pixels) else constant(value).array


def _is_only(values: Floats, number: float) -> bool:
    return values.size == 1 and values.item() == number


def to_srgb(linear: Floats) -> Floats:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


@lru_cache(maxsize=1024)
def constant(value: Constant) -> Pixels:
    return Pixels(np.array(value, np.float32)[..., None, None])


def by_type(values: Sequence[Constant], kind: Ints) -> Pixels:
    """Take a number or a colour for each type, and the (rows, columns) types."""
    if len(set(values)) == 1:
        return constant(values[0])
    if kind.min() == kind.max():
        return constant(values[kind.item(0)])
    table = np.array(values, np.float32)
    return Pixels(table[kind] if table.ndim == 1 else np.array([channel[kind] for channel in table.T.copy()]))


def as_rgba(color: Pixels, alpha: Pixels | None = None) -> Ints:
    """Return (rows, columns) words whose bytes are red, green and blue in sRGB, and alpha."""
    shades = color.array * np.float32(_SHADES)
    shades += np.float32(0.5)
    if shades.min() < 0 or shades.max() > _SHADES:
        shades.clip(0, _SHADES, out=shades)
    channels = np.broadcast_to(shades.astype(np.intp), (3, *shades.shape[-2:]))
    red, green, blue = (table[each] for table, each in zip(_srgb_words(), channels, strict=True))
    words = red | green | blue
    return words if alpha is None else words | (alpha.array * 255 + 0.5).astype("<u4") << 24


@cache
def _srgb_words() -> Ints:
    """Return (3, shades): the sRGB byte of each shade, in the place of each channel."""
    byte = np.rint(255 * to_srgb(np.linspace(0, 1, _SHADES + 1))).astype("<u4")
    return np.array((byte, byte << 8, byte << 16))


@cache
def _noise_table(octaves: int) -> Floats:
    """Return one period of gradient noise, as strong as Blender's."""
    total = np.sum([_octave(number) / np.float32(2**number) for number in range(octaves + 1)], axis=0)
    return total * np.float32(0.72 / (2 - 0.5**octaves))


@cache
def _octave(number: int) -> Floats:
    """Return float32 (samples, samples). Each sample feels the slopes at the four lattice points around it."""
    period = _PERIOD << number
    slopes = np.exp(2j * np.pi * chance(*np.indices((period, period)), number)).astype(np.complex64)
    along = np.arange(_PERIOD * _SAMPLES, dtype=np.float32) * np.float32(2**number / _SAMPLES)
    lines = np.floor((along, along + 1))  # (2, samples): the lattice's lines before and after each
    offset = along - lines
    weight = _faded(1 - np.abs(offset))
    line = lines.astype(np.intp) % period
    # First along x, on each of the lattice's rows: (period, samples).
    eastward = (slopes.real[:, line] * weight * offset).sum(axis=1)
    northward = (slopes.imag[:, line] * weight).sum(axis=1)
    # Then along y, from the row on either side: (2, samples, samples).
    from_rows = eastward[line] + offset[..., None] * northward[line]
    return (weight[..., None] * from_rows).sum(axis=0)


def _faded(share: Floats) -> Floats:
    return share**3 * (share * (6 * share - 15) + 10)


def noise(x: Pixels, y: Pixels, octaves: int) -> Pixels:
    table = _noise_table(octaves)
    column, row = (np.floor(each.array * _SAMPLES).astype(np.intp) & (len(table) - 1) for each in (x, y))
    return Pixels(table.ravel()[row * len(table) + column])
