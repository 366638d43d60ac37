"""The built-in trees, rocks and mountains, sized for a cell of size 1 and standing on their origin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Floats
from ..grid.chance import chance
from ..meshing.mesh_data import Look

Profile = Sequence[tuple[float, float]]  # radius and height, from the bottom up
_ROOTS = -0.12  # reaching into the ground keeps the downhill side from floating
_SPUR_ROOTS = -0.8  # a spur is wider than the waist between its two cells, and would hang over the lower ground there


def _look(name: str, color: str) -> Look:
    return Look(f"scenery {name}", color, outlined=False)


_BARK = _look("bark", "#6d4f34")
_STONE = _look("stone", "#8f8c88")
_SNOW = _look("snow", "#eef3f5")
_NEEDLES = _look("needles", "#3a7748")
_DARK_NEEDLES = _look("dark needles", "#2b6144")
_LEAVES = _look("leaves", "#4f9440")
_PALE_LEAVES = _look("pale leaves", "#7cad42")
_FRONDS = _look("fronds", "#4aa54a")
_CANOPY = _look("canopy", "#237a42")
_SCRUB = _look("scrub", "#8f9a4a")
_PALE_STONE = _look("pale stone", "#aaa59d")
_COLD_STONE = _look("cold stone", "#b4bcc8")
_PLASTER = _look("plaster", "#efe6d4")
_TILES = _look("tiles", "#b8623f")
_SLATE = _look("slate", "#6f7480")
_RED_ROCK = _look("red rock", "#bf7f50")
_REEDS = _look("reeds", "#a3ad5c")


@dataclass(frozen=True, eq=False)
class Body:
    """Rings of points, (rings, around, 3), each counter-clockwise seen from the last."""

    look: Look
    rings: Floats

    @property
    def faces(self) -> list[list[int]]:
        index = np.arange(self.rings.size // 3).reshape(self.rings.shape[:2])
        after = np.roll(index, -1, axis=1)
        quads = np.stack((index[:-1], after[:-1], after[1:], index[1:]), axis=-1).reshape(-1, 4)
        return [*quads.tolist(), index[0, ::-1].tolist(), index[-1].tolist()]


def _turned(look: Look, profile: Profile, sides: int, at: complex = 0, lean: complex = 0, rough: float = 0) -> Body:
    radius, height = np.array(profile).T[..., None]
    radius = radius * (1 + rough * (2 * chance(np.arange(len(profile))[:, None], np.arange(sides)) - 1))
    around = at + lean * height**2 + radius * np.exp(2j * np.pi * np.arange(sides) / sides)
    return Body(look, np.stack(np.broadcast_arrays(around.real, around.imag, height), axis=-1))


def _blob(look: Look, radius: float, bottom: float, top: float, at: complex = 0) -> Body:
    shape = ((0.45, 0), (0.95, 0.25), (1, 0.55), (0.68, 0.85), (0.15, 1))
    return _turned(look, [(radius * wide, bottom + up * (top - bottom)) for wide, up in shape], 6, at, rough=0.14)


def _trunk(top: float, lean: complex = 0) -> Body:
    return _turned(_BARK, [(0.05, _ROOTS), (0.036, top / 2), (0.028, top)], 4, lean=lean)


def _conifer(*tiers: Look) -> list[Body]:
    spans = ((0.25, 0.14, 0.52), (0.195, 0.37, 0.72), (0.135, 0.58, 0.95))
    cones = (_turned(look, [(r, low), (0.004, high)], 6) for look, (r, low, high) in zip(tiers, spans, strict=True))
    return [_trunk(0.2), *cones]


def _broadleaf(look: Look) -> list[Body]:
    return [_trunk(0.3), _blob(look, 0.24, 0.2, 0.68), _blob(look, 0.14, 0.22, 0.46, 0.17 + 0.08j)]


def _house(roof: Look, radius: float, eaves: float) -> list[Body]:
    walls = _turned(_PLASTER, [(radius, _ROOTS), (radius, eaves)], 4)
    return [walls, _turned(roof, [(1.15 * radius, eaves), (0.004, eaves + 0.6 * radius)], 4)]


def _palm() -> list[Body]:
    out, half_width, rise = np.array([(0, 0.012, 0), (0.17, 0.07, 0.07), (0.36, 0.006, -0.07)]).T[..., None]
    section = np.array([1, 0, -1])
    bodies = [_trunk(0.7, 0.2)]
    for heading in np.exp(2j * np.pi * np.arange(6) / 6):
        around = 0.098 + heading * (out + 1j * half_width * section)
        z = 0.68 + rise + 0.5 * half_width * (section == 0)
        bodies.append(Body(_FRONDS, np.stack((around.real, around.imag, z), axis=-1)))
    return bodies


def _cactus() -> list[Body]:
    stems = ((0.055, _ROOTS, 0.44, 0), (0.036, 0.14, 0.34, 0.085), (0.034, 0.2, 0.37, -0.08 + 0.02j))
    return [
        _turned(_NEEDLES, [(r / 2, low), (r, low + r), (r, top - r), (r / 3, top)], 5, at) for r, low, top, at in stems
    ]


def _rocks(look: Look) -> list[Body]:
    return [
        _turned(look, [(size, _ROOTS), (size, size * 0.45), (size * 0.45, size * 1.15)], 5, at, rough=0.3)
        for size, at in ((0.19, 0), (0.1, 0.2 - 0.1j))
    ]


def _reeds() -> list[Body]:
    stalks = enumerate(np.exp(2.4j * np.arange(6)))
    return [_turned(_REEDS, [(0.035, _ROOTS), (0.004, 0.2 + 0.03 * n)], 3, 0.07 * way, 0.6 * way) for n, way in stalks]


def _mountain(look: Look, top: Look, summits: Sequence[tuple[complex, float]]) -> list[Body]:
    """Its foot fits a pointy cell's top, and its ridges run up to each summit, which is a place and a height."""
    bodies = []
    for number, (summit, height) in enumerate(summits):
        share = np.array([[0], [0], [0.3], [0.62], [1]])
        around = np.arange(12)
        luck = chance(np.arange(5)[:, None], around, number, len(summits)) - 0.5
        outline = np.exp(1j * np.pi * (around + 1) / 6) * np.where(around % 2, 0.84, 0.97) * (0.55 if number else 1)
        shrunk = np.array([[1], [1], [0.66], [0.33], [0.01]]) * (1 + 0.6 * luck * (share > 0))
        place = summit * (0.8 + 0.2 * share if number else share) + outline * shrunk
        z = height * share * (1 + 0.3 * np.roll(luck, 5, axis=1) * (share == 0.3))
        z[0] = _ROOTS - 0.01 * number
        rings = np.stack((place.real, place.imag, z), axis=-1)
        bodies += [Body(look, rings[:4]), Body(top, rings[3:])]
    return bodies


def _spur(look: Look, top: Look, number: int) -> list[Body]:
    """A ridge from a pointy cell's top up to the middle of the cell to its east, where it is 1 high."""
    east = np.array([-0.84, -0.4, 0.1, 0.55, 1.0, 1.4, 1.8, 2.1])[:, None]
    # Even its toe stands above the ground, since Cycles draws two faces that lie in one plane black.
    crest = np.array([0.04, 0.3, 0.56, 0.62, 0.8, 0.88, 1.0, 0.8])[:, None]
    half_width = np.array([0.42, 0.74, 0.95, 0.9, 0.86, 0.8, 0.7, 0.4])[:, None]
    # Across the ridge, from its southern foot over the crest to its northern one.
    side = np.array([1, 1, 0.62, 0.3, 0, -0.3, -0.62, -1, -1])
    rise = np.array([0, 0, 0.36, 0.68, 1, 0.68, 0.36, 0, 0])
    luck = chance(np.arange(len(east))[:, None], np.arange(len(side)), number, np.arange(3)[:, None, None]) - 0.5
    is_slope = (rise > 0) & (east > east[0])
    x = east + 0.3 * luck[0] * is_slope
    y = half_width * side + (0.3 * luck[1, :, :1] * rise + 0.16 * luck[1]) * is_slope
    z = crest * rise * (1 + 0.3 * luck[2] * (rise < 1))
    z[:, [0, -1]] = _SPUR_ROOTS
    flanks = np.stack((x, y, z), axis=-1)
    cap = flanks[1:, 3:6].copy()
    cap[..., 2] += (-0.004, 0.03, -0.004)  # it comes out of the flanks, so there is no slit under it
    cap[0, :, 2] -= 0.06
    return [Body(look, flanks), Body(top, cap)]


_SUMMITS = {"peak": ((0.16j, 1.25),), "crag": ((0.24, 1.15), (-0.42 + 0.05j, 0.8))}
_SPURS = ("spur", "ridge")
MODELS: dict[str, Callable[[], list[Body]]] = {
    **{name: partial(_mountain, _STONE, _PALE_STONE, each) for name, each in _SUMMITS.items()},
    **{f"snowy {name}": partial(_mountain, _COLD_STONE, _SNOW, each) for name, each in _SUMMITS.items()},
    **{name: partial(_spur, _STONE, _PALE_STONE, number) for number, name in enumerate(_SPURS)},
    **{f"snowy {name}": partial(_spur, _COLD_STONE, _SNOW, number) for number, name in enumerate(_SPURS)},
    "pine": lambda: _conifer(_NEEDLES, _NEEDLES, _NEEDLES),
    "fir": lambda: _conifer(_DARK_NEEDLES, _DARK_NEEDLES, _DARK_NEEDLES),
    "snowy fir": lambda: _conifer(_DARK_NEEDLES, _DARK_NEEDLES, _SNOW),
    "oak": lambda: _broadleaf(_LEAVES),
    "birch": lambda: _broadleaf(_PALE_LEAVES),
    "kapok": lambda: [_trunk(0.5), _blob(_CANOPY, 0.33, 0.42, 0.74)],
    "acacia": lambda: [_trunk(0.42, 0.3), _blob(_SCRUB, 0.28, 0.38, 0.52, 0.05)],
    "bush": lambda: [_blob(_LEAVES, 0.15, -0.05, 0.2), _blob(_PALE_LEAVES, 0.1, -0.05, 0.14, 0.17)],
    "scrub": lambda: [_blob(_SCRUB, 0.13, -0.05, 0.15)],
    "rocks": lambda: _rocks(_STONE),
    "red rocks": lambda: _rocks(_RED_ROCK),
    "house": partial(_house, _TILES, 0.17, 0.17),
    "tall house": partial(_house, _SLATE, 0.16, 0.32),
    "palm": _palm,
    "cactus": _cactus,
    "reeds": _reeds,
}
# By the default type that a type stands for. A name is as likely as it is frequent.
_MEADOW = ("oak", "oak", "birch", "birch", "bush", "bush", "bush", "rocks")
_BY_ROLE = {
    "built-up": ("house", "house", "tall house"),
    "sand": ("rocks", "scrub", "scrub"),
    "grass": _MEADOW,
    "plains": _MEADOW,
    "forest": ("pine", "pine", "fir", "fir", "pine", "oak", "oak", "birch"),
    "rock": ("rocks", "rocks", "rocks", "fir"),
    "snow": ("rocks", "snowy fir"),
    "steppe": ("scrub", "scrub", "acacia", "acacia", "rocks"),
    "desert": ("cactus", "cactus", "red rocks"),
    "jungle": ("kapok", "kapok", "palm", "palm", "oak"),
    "swamp": ("reeds", "reeds", "reeds", "bush", "kapok"),
    "tundra": ("snowy fir", "snowy fir", "rocks", "scrub"),
}


def models_for(roles: Sequence[str]) -> tuple[str, ...]:
    return next((_BY_ROLE[role] for role in roles if role in _BY_ROLE), _MEADOW)


def peaks_for(roles: Sequence[str]) -> tuple[str, ...]:
    """The first half are summits, and the second half spurs."""
    names = (*_SUMMITS, *_SPURS)
    if "snow" in roles:
        return tuple(f"snowy {name}" for name in names)
    return names if "rock" in roles else ()
