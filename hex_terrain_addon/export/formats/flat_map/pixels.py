"""A flat map as pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ....base.arrays import Floats, Ints, Points, cache_sized, runs
from ....meshing.thinning.collapse import doubled_areas, spans_under
from .lettering import Font, from_the_left
from .shapes import HALO, HALO_WIDTH, Fills, Lines, Sheet, Texts, discs

_FINER = 2  # samples along each side of a pixel


def as_pixels(sheet: Sheet, shape: tuple[int, int], font: Font) -> Ints:
    """Return uint8 (rows, columns, 3), with row 0 in the south."""
    box = sheet.box
    rows, columns = (_FINER * each for each in shape)
    canvas = np.full(rows * columns, _packed(np.array(HALO)))
    scale = columns / box.width
    for triangles, colors, opacity in (part for each in sheet.shapes for part in _triangles(each, font)):
        corners = ((triangles - complex(box.west, box.south)) * scale - (0.5 + 0.5j)).T
        area = doubled_areas(corners.real, corners.imag)
        corners = np.where(area < 0, corners[::-1], corners)[:, area != 0]
        packed = _packed(colors[area != 0])
        before = canvas.copy() if opacity < 1 else canvas  # so that shapes do not darken where they overlap
        for batch in cache_sized(len(packed), values_each=int(np.abs(area).mean() / 8) + 1):
            triangle, y, first, stop = spans_under(corners.real[:, batch], corners.imag[:, batch])
            span, place = runs(*((y * columns + x.clip(0, columns)).clip(0, len(canvas)) for x in (first, stop)))
            color = packed[batch][triangle][span]
            if opacity < 1:
                color = _packed(opacity * _channels(color) + (1 - opacity) * _channels(before[place]))
            canvas[place] = color
    return _averaged(canvas.reshape(rows, columns))


def _packed(colors: NDArray) -> Ints:
    """Return each colour as one number, which is copied several times faster than its three bytes."""
    return np.insert(colors.astype(np.uint8), 3, 0, axis=-1).view(np.uint32)[..., 0]


def _channels(packed: Ints) -> Ints:
    return packed[..., None].view(np.uint8)[..., :3]


def _averaged(samples: Ints) -> Ints:
    total = np.zeros((*samples[::_FINER, ::_FINER].shape, 4), np.uint16)
    for y, x in np.ndindex(_FINER, _FINER):
        total += samples[y::_FINER, x::_FINER].copy().view(np.uint8).reshape(total.shape)
    return (total // _FINER**2).astype(np.uint8)[..., :3]


def _fans(polygons: Points) -> Points:
    """Return (n, corners - 2, 3)."""
    return polygons[:, [(0, n, n + 1) for n in range(1, polygons.shape[1] - 1)]]


def _triangles(shape: Fills | Lines | Texts, font: Font) -> Iterator[tuple[Points, Floats, float]]:
    def all_in(color: tuple[int, ...], *parts: Points) -> tuple[Points, Floats]:
        triangles = np.concatenate([each.reshape(-1, 3) for each in parts])
        return triangles, np.broadcast_to(np.array(color, np.float32), (len(triangles), 3))

    if isinstance(shape, Fills):
        fans = _fans(shape.polygons)
        yield fans.reshape(-1, 3), shape.colors.repeat(fans.shape[1], axis=0), shape.opacity
    elif isinstance(shape, Lines):
        start = shape.points[:, :-1].ravel()
        end = shape.points[:, 1:].ravel()
        aside = 0.5j * shape.width * np.exp(1j * np.angle(end - start))
        strips = np.column_stack((start - aside, end - aside, end + aside, start + aside))
        joints = _fans(discs(shape.points.ravel(), shape.width / 2, 10)) if shape.width > 0.05 else strips[:0, :3]
        yield *all_in(shape.color, _fans(strips), joints), shape.opacity
    else:
        places = zip(shape.places.tolist(), shape.texts, strict=True)
        letters = np.concatenate([place + shape.size * _word(text, font, shape.is_centred) for place, text in places])
        if len(letters) and shape.has_halo:
            yield *all_in(HALO, letters + discs(np.zeros(1, complex), HALO_WIDTH * shape.size, 8).T[..., None]), 1.0
        if len(letters):
            yield *all_in(shape.color, letters), 1.0


def _word(text: str, font: Font, is_centred: bool) -> Points:
    parts = [np.zeros((0, 3), complex)]
    x = 0.0
    for glyph in map(font, from_the_left(text)):
        parts.append(glyph.triangles + x)
        x += glyph.advance
    return np.concatenate(parts) - is_centred * x / 2
