"""The sea of a coloured map: its blue, or else the plain colour that lies around its land."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.colors import from_hex
from ..colors import Tones, color_distance, commonest_color, is_blue
from ..filters import gaussian_blur
from ..patches import Patches, edge_of
from ..sampling import resized, thickened, thinned
from .distances import grown
from .marks import Mark, as_marked, like, spread

_SIDE = 1024
_SOFT_SIDE = 384
# Shares of the picture.
_LEAST_SEA, _CLEARLY_SEA, _SURELY_SEA, _MOST_BACKDROP = 0.01, 0.12, 0.35, 0.92
_SURROUNDS = 0.5  # of its edge
_MARGIN = 0.85  # of a row or a column
_SAME_SEA = 0.045  # how far a political map's sea is from its usual colour
_PLAIN = 0.045  # and half of a plain backdrop
_GARISH = 0.04  # of the land


@dataclass(frozen=True, eq=False)
class ColoredSea:
    mask: Mask
    decision: str
    is_unsure: bool = False
    is_political: bool = False  # the land's colours stand for countries, and not for ground
    is_on_parchment: bool = False


def sea_of(colors: Ints, is_known: Mask, marks: Sequence[Mark]) -> ColoredSea:
    """`colors` is uint8 (rows, columns, 4). The sea's mask has the same rows and columns."""
    small = np.ascontiguousarray(thinned(colors, _SIDE)[..., :3])
    known = thinned(is_known, _SIDE)
    soft = _softened(small)
    inside = _inside_margin(soft)
    is_margin = _margin(soft, inside)

    blue = is_blue(small) & known
    blue_inside = thickened(blue, is_margin.shape)[inside]
    is_blue_sea = max(blue_inside.mean(), edge_of(blue_inside).mean()) >= _CLEARLY_SEA
    backdrop = None if is_blue_sea or not known.all() else _backdrop(soft, inside)
    around = thickened(is_margin if backdrop is None else is_margin | backdrop, known.shape)
    is_political = _is_political(small[known & ~blue & ~around])
    if is_political:
        blue &= _is_main_blue(small, blue) & is_blue_sea
    if blue.mean() < _LEAST_SEA:
        blue[:] = False
    sea = blue | (around & known)

    color = commonest_color(edge_of(soft[inside]).astype(np.uint8))
    decision = f"blue was taken as sea, which is {blue.mean():.0%} of the map (set --sea-color)"
    if backdrop is not None:
        decision = f"the {color} around its land is sea (set --sea-color)"
    elif not blue.any():
        where = "inside its margin" if is_margin.any() else "in it"
        decision = f"no sea was found {where} (set --sea-color, such as the {color} of its edge)"
    if marks:
        sea = _marked(sea, soft, marks)
        decision = "the coast is as marked"
    is_unsure = is_political or bool(blue.mean() < _SURELY_SEA)
    return _with_its_kind(ColoredSea(thickened(sea, is_known.shape) & is_known, decision, is_unsure), small)


def picked_sea(colors: Ints, picked: Mask, marks: Sequence[Mark]) -> ColoredSea:
    """Return the sea that the user's own colours and marks give."""
    small = np.ascontiguousarray(thinned(colors, _SIDE)[..., :3])
    sea = _marked(picked, _softened(small), marks) if marks else picked
    return _with_its_kind(ColoredSea(sea, ""), small)


def _with_its_kind(sea: ColoredSea, colors: Ints) -> ColoredSea:
    """Add what kind of map it is, from a small copy of its colours."""
    is_sea = thinned(sea.mask, _SIDE)
    is_on_parchment = bool(is_sea.any()) and _is_parchment(np.median(colors[is_sea][::7], axis=0))
    return replace(sea, is_political=_is_political(colors[~is_sea]), is_on_parchment=is_on_parchment)


def _marked(sea: Mask, soft: Floats, marks: Sequence[Mark]) -> Mask:
    before = thickened(sea, soft.shape[:2])
    after = as_marked(before, soft, marks)
    flooded = _filled(after & ~before)
    drained = _filled(before & ~after)
    return (sea | thickened(flooded, sea.shape)) & ~thickened(drained, sea.shape)


def _softened(colors: Ints) -> Floats:
    """Return a small float32 copy (rows, columns, 3), without grain, and with the gaps in its lines closed."""
    scale = min(_SOFT_SIDE / max(colors.shape[:2]), 1)
    shape = tuple(max(round(scale * each), 1) for each in colors.shape[:2])
    channels = [resized(colors[..., channel].astype(np.float32), shape) for channel in range(3)]
    return np.dstack([gaussian_blur(each, 0.6) for each in channels])


def _inside_margin(colors: Floats) -> tuple[slice, slice]:
    """Return the rows and columns within a plain margin on all four sides, or all of them."""
    is_plain = like(colors, edge_of(colors))
    rows = np.flatnonzero(is_plain.mean(axis=1) < _MARGIN)
    columns = np.flatnonzero(is_plain.mean(axis=0) < _MARGIN)
    is_framed = edge_of(is_plain).mean() >= 0.95 and not _is_ground(np.median(edge_of(colors), axis=0))
    if not (is_framed and len(rows) and len(columns)):
        return np.s_[:, :]
    inside = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    # Around an island, the plain colour goes on inside.
    return inside if edge_of(is_plain[inside]).mean() < _SURROUNDS else np.s_[:, :]


def _margin(colors: Floats, inside: tuple[slice, slice]) -> Mask:
    """Return what is not `inside`, and as much of its colour as a title or a ragged edge leaves just within."""
    is_margin = np.ones(colors.shape[:2], bool)
    is_margin[inside] = False
    if not is_margin.any():
        return is_margin
    is_ragged = _edge_band(colors, inside) & like(colors, edge_of(colors))
    return grown(_filled(is_margin | is_ragged))


def _edge_band(colors: Floats, inside: tuple[slice, slice]) -> Mask:
    """Return a band along the edge of what is `inside`, which is wider than a ruled border."""
    width = max(colors.shape[:2]) // 32 + 1
    is_edge = np.zeros(colors.shape[:2], bool)
    is_edge[inside] = True
    is_edge[inside][width:-width, width:-width] = False
    return is_edge


def _backdrop(colors: Floats, inside: tuple[slice, slice]) -> Mask | None:
    """Return the plain colour that most of the edge has, unless it is a colour of ground."""
    is_edge = _edge_band(colors, inside)
    samples = colors[is_edge]
    color = np.median(samples, axis=0)
    if np.median(color_distance(samples, color)) > _PLAIN or _is_ground(color):
        return None
    is_like = like(colors, samples)
    if is_like[is_edge].mean() < _SURROUNDS:
        return None
    backdrop = _filled(spread(is_like, is_edge))
    return backdrop if _CLEARLY_SEA < backdrop.mean() < _MOST_BACKDROP else None


def _is_ground(color: Floats) -> bool:
    hue, saturation, value = Tones.of(color)
    return bool(10 < hue < 150 and saturation > 0.12 and value > 0.12) and not _is_parchment(color)


def _is_parchment(color: Floats) -> bool:
    hue, saturation, value = Tones.of(color)
    return bool(20 < hue < 65 and 0.05 < saturation < 0.5 and value > 0.65)


def _filled(sea: Mask) -> Mask:
    """Return the sea with the lines and lettering on it, and with the rim that softening took from it."""
    patches = Patches(grown(sea))
    return (patches.values | (patches.sizes < 0.0005 * sea.size))[patches.labels]


def _is_political(land: Ints) -> bool:
    """Return whether much of the land (P, 3) is pink, red or purple, as no ground is."""
    hue, saturation, value = Tones.of(land[:: len(land) // 50_000 + 1])
    return bool(len(land) and np.mean(((hue < 5) | (hue > 255)) & (saturation > 0.12) & (value > 0.3)) > _GARISH)


def _is_main_blue(colors: Ints, blue: Mask) -> Mask:
    """Return the one blue that the picture's edge mostly has, or all blues if none leads."""
    samples = edge_of(colors)[edge_of(blue)]
    if len(samples) < 0.05 * len(edge_of(blue)):
        samples = colors[blue][::7]
    if not len(samples):
        return blue
    main = np.array(from_hex(commonest_color(samples)), np.float32)
    if np.mean(color_distance(samples, main) <= _SAME_SEA) < _SURROUNDS:
        return blue
    return color_distance(colors, main) <= _SAME_SEA
