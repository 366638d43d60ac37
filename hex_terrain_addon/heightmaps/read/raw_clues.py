"""What a headerless file's own data says about its layout. All of it rests on near ground being alike."""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

_SAMPLE = 1 << 20
# One byte order must be this many times as rough as the other to be ruled out.
_CLEARLY = 3
# Ground of fewer heights than this is as smooth in either order.
_FEWEST_HEIGHTS = 8
_DEEPEST, _HIGHEST, _STEEPEST_COAST = -12_000, 12_000, 2_000  # metres
# Pixels a row apart differ by less than this share of what others up to a row apart do.
_ROW_DIP = 0.5
_NARROWEST = 4
# Dithering and colour profiles part a grey picture's channels by less than these, on average.
_TINT_OF_WHITE, _TINT_OF_RELIEF = 2 / 255, 0.1


def _liveliest_part(data: NDArray, bytes_each: int) -> NDArray:
    """Up to a million pixels' bytes, from where the file is not all flat sea."""
    length = min(len(data) - len(data) % bytes_each, _SAMPLE * bytes_each)
    starts = np.linspace(0, len(data) - length, 7).astype(np.int64) // bytes_each * bytes_each
    parts = (data[start : start + length] for start in np.unique(starts))
    return max(parts, key=lambda part: np.count_nonzero(part[12::97] != part[:-12:97]))


def bytes_per_pixel(data: NDArray) -> int | None:
    """The distance at which bytes are most alike; None for noise and for one value throughout."""
    part = _liveliest_part(data, 4)[:_SAMPLE]
    if len(part) < 32:
        return None
    signed = part.astype(np.int16)
    one, two, three, four = (np.abs(signed[lag:] - signed[:-lag]).mean() for lag in (1, 2, 3, 4))
    if four < 0.9 * min(one, two) and any(_could_be_floats(part.view(order + "f4")) for order in "<>"):
        return 4
    runs = np.diff(np.flatnonzero(np.diff(signed)))
    is_grey_as_rgb = 3 in runs and len(runs) > 8 and not (runs % 3).any()
    if is_grey_as_rgb or three < 0.6 * min(one, two, four):
        return 3
    if min(one, two) >= 0.8 * np.abs(signed - np.random.default_rng(0).permutation(signed)).mean():
        return None
    # Gentle ground of 8 bits has bytes as alike as a widened pixel's, but then they are so from any start.
    in_pairs = is_widened(part.reshape(-1, 2))
    out_of_step = is_widened(part[1:-1].reshape(-1, 2))
    return 2 if (in_pairs and not out_of_step) or np.array_equal(part[0::2], part[1::2]) or one > 1.1 * two else 1


def are_one_grey(channels: NDArray) -> bool:
    """Whether the bytes of three colour channels, as (3, runs, bytes in a run), show the same picture."""
    first, *others = channels
    if all(np.array_equal(first[:99], each[:99]) and np.array_equal(first, each) for each in others):
        return True
    runs, run_bytes = first.shape
    dtypes = ["u1"] * (run_bytes != 2) + ["<u2", ">u2"] * (run_bytes % 2 == 0)
    return any(_are_nearly_equal(channels.view(dtype).reshape(3, -1), is_interleaved=runs > 1) for dtype in dtypes)


def _are_nearly_equal(channels: NDArray, *, is_interleaved: bool) -> bool:
    count = channels.shape[1]
    if count < _NARROWEST**2:
        return False
    sampled = np.arange(0, count - 1, count // 50_000 | 1)
    red, green, blue = channels[:, sampled].astype(np.float32)
    tint = max(np.abs(red - green).mean(), np.abs(red - blue).mean())
    if not 0 < tint < min(_TINT_OF_WHITE * np.iinfo(channels.dtype).max, _TINT_OF_RELIEF * red.std()):
        return False
    if not is_interleaved:
        return True
    # Three pixels of smooth ground are nearly equal too, but then the third is nearer to the fourth than to the first.
    to_next_pixel = np.abs(channels[0, sampled + 1] - blue).mean()
    is_square = isqrt(count) ** 2 == count
    return bool(tint < (1.1 if is_square else 0.8) * to_next_pixel)


def is_widened(pixels: NDArray) -> bool:
    """Whether the (N, bytes) pixels are 8 bits saved as more. Photoshop goes by way of 15, and is then one off."""
    return bool(np.ptp(pixels, axis=1).max() <= 1)


def is_signed(data: NDArray, order: str) -> bool:
    """Whether 16-bit pixels are metres that cross 0 gently, where unsigned ones would leap from black to white."""
    values = _liveliest_part(data, 2).view(order + "i2").astype(np.int32)
    ground = values[(values != -32768) & (values != -9999)]
    if not len(ground) or ground.min() < _DEEPEST or not 1 < ground.max() <= _HIGHEST:
        return False
    coast = np.abs(np.diff(ground))[(ground[1:] < 0) != (ground[:-1] < 0)]
    return bool(np.median(coast) < _STEEPEST_COAST) if len(coast) else len(ground) < len(values) and np.ptp(ground) > 0


def smoothest(data: NDArray, dtypes: list[np.dtype], width: int | None) -> list[np.dtype]:
    """Those of two `dtypes`, one in each byte order, that the data does not rule out."""
    size = dtypes[0].itemsize
    part = _liveliest_part(data, size)
    dtypes = [dtype for dtype in dtypes if dtype.kind != "f" or _could_be_floats(part.view(dtype))]
    if len(dtypes) < 2 or len(np.unique(part.view(f"u{size}"))) < _FEWEST_HEIGHTS:
        return dtypes
    first, second = (_roughness(data, dtype, width or row_length(data, dtype)) for dtype in dtypes)
    for dtype, own, other in ((dtypes[0], first, second), (dtypes[1], second, first)):
        if (own < other).all() and (_CLEARLY * own < other).any():
            return [dtype]
    return dtypes


def row_length(data: NDArray, dtype: np.dtype) -> int | None:
    """The width of the picture, whether or not the file holds whole rows of it; None if nothing shows it."""
    count = len(data) // dtype.itemsize
    side = isqrt(count)
    square = side if side * side == count else None
    values = _tamed(_liveliest_part(data, dtype.itemsize).view(dtype))
    unlike = _differences_by_lag(values, min(len(values) // 2, 32 * side))
    if len(unlike) <= _NARROWEST or not unlike.any():
        return square
    dip = unlike / np.maximum(np.cumsum(unlike) / np.arange(1, len(unlike) + 1), 1e-30)
    dip[:_NARROWEST] = np.inf
    if dip.min() > _ROW_DIP:
        return square
    if square and square < len(dip) and dip[square] <= _ROW_DIP:
        # A download of a side of 2^n + 1 that stops at a round number of bytes leaves a square.
        if square & (square - 1) == 0 and square + 1 < len(dip) and dip[square + 1] < 0.75 * dip[square]:
            return square + 1
        # The square's row may be several rows of a tall picture.
        parts = [width for width in range(_NARROWEST, square) if square % width == 0 and dip[width] < dip[square]]
        return next((width for width in parts if _rows_follow_evenly(values, width, square // width)), square)
    # A ridge that runs aslant can put the deepest dip a little beside the row's end.
    near = np.flatnonzero(dip <= min(2 * dip.min() + 1e-6, _ROW_DIP))
    near = near[near < 1.5 * near[0]]
    whole = near[(count % near == 0) & (dip[near] <= 1.3 * dip[near].min() + 1e-6)]
    near = whole if len(whole) else near
    return int(near[dip[near].argmin()])


def _is_height(values: NDArray) -> NDArray:
    with np.errstate(invalid="ignore"):
        return (values == 0) | ((abs(values) > 1e-20) & (abs(values) < 1e6))


def _tamed(values: NDArray) -> NDArray:
    """As float64, with voids at the lowest height."""
    if values.dtype.kind != "u":
        with np.errstate(invalid="ignore"):
            known = _is_height(values) & (values > -9999)
        values = np.where(known, values, values[known].min() if known.any() else 0)
    return values.astype(np.float64)


def _could_be_floats(values: NDArray) -> bool:
    """Voids are all one value, where bytes in the wrong order give every size of number."""
    distinct = np.unique(values.view("u4")).view(values.dtype)
    strays = distinct[~_is_height(distinct)]
    with np.errstate(invalid="ignore"):
        return len(strays) <= max(len(distinct) // 3, 1) and not (0 < len(distinct) < 3 and (abs(strays) < 1).any())


def _roughness(data: NDArray, dtype: np.dtype, width: int | None) -> NDArray:
    """Squared steps between neighbours over the variance, which suits cliffs, and over the range, for islets."""
    values = data[: len(data) - len(data) % dtype.itemsize].view(dtype)
    width = min(width or _SAMPLE, len(values))
    grid = values[: len(values) // width * width].reshape(-1, width)
    rows = np.unique(np.linspace(0, len(grid) - 1, max(_SAMPLE // width // 2, 2)).astype(int))
    here, above = _tamed(np.stack((grid[rows], grid[np.minimum(rows + 1, len(grid) - 1)])))
    steps = ((np.diff(here) ** 2).sum() + ((above - here) ** 2).sum()) / here.size
    return steps / np.maximum([here.var(), np.ptp(here) ** 2], 1e-30)


def _differences_by_lag(values: NDArray, lags: int) -> NDArray:
    """The mean squared difference between values 0, 1, 2... apart, all from one Fourier transform."""
    values = values - values.mean()
    length = 1 << (len(values) + lags).bit_length()
    products = np.fft.irfft(np.abs(np.fft.rfft(values, length)) ** 2, length)[: lags + 1]
    squares = np.append(0, np.cumsum(values**2))
    lag = np.arange(lags + 1)
    total = squares[len(values) - lag] + squares[-1] - squares[lag] - 2 * products
    return np.where(total > 1e-9 * squares[-1], total, 0) / np.maximum(len(values) - lag, 1)


def _rows_follow_evenly(values: NDArray, width: int, period: int) -> bool:
    """False for a pattern that repeats `period` times along each true row, which differs only at every such row."""
    rows = values[: len(values) // width * width].reshape(-1, width)
    steps = np.abs(np.diff(rows, axis=0)).mean(axis=1)
    by_phase = steps[: len(steps) // period * period].reshape(-1, period).mean(axis=0)
    return bool(by_phase.min() > 0.7 * by_phase.max())
