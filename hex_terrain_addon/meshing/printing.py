"""One watertight shell to print. The solid's own top is cut finer, and then pressed into the shapes that lie on it.

Vertices only move up and down, and edges are only ever split, so the shell stays closed and cannot cross itself.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..grid.regions import is_beside
from ..map.hex_map import HexMap
from ..settings.mesh_stages import MeshSettings
from .builder import BuiltMesh
from .features.courses import FACING, built_cells, to_world
from .features.drawing import Drawing
from .features.rivers import add_river_beds
from .features.works import add_roads_and_settlements
from .mesh_data import MeshData, Part
from .seams import place_keys
from .shell import Shell
from .surface import Surface
from .thinning.collapse import doubled_areas
from .thinning.surface import TriangleSurface
from .uvs import distance_from_centre, grid_points

# In cell sizes.
_GROOVE_DEPTH, _GROOVE_WIDTH, _CHANNEL = 0.05, 0.07, 0.12
_FINEST, _COARSEST, _TOLERANCE = 0.045, 0.2, 0.02  # lengths of edges under features, and how far one may be off
_TREES = 0.42 * FACING[::2]
_TREE_HEIGHT = 0.3
_PEAK_HEIGHT = 0.6
_UNDER_A_TREE = 0.45
_PEAK_RADIUS = 0.7
_ON_THE_BORDER = 2e-3
_ROUNDS = 9
Heights = Callable[[Floats], Floats]  # at (n, 3) points; NaN where there is nothing


def printable(built: BuiltMesh, hex_map: HexMap, settings: MeshSettings) -> BuiltMesh:
    """Take a solid with nothing on it. Return it with grooves between cells, and all that stands on it."""
    shell = _shell_of(built.data)
    size = hex_map.layout.cell_size
    lowest = float(shell.points[:, 2].min()) + settings.base / 2
    if settings.outlines and not (settings.gap or settings.in_style("bevel") or built.stats.spans_cells):
        shell.lower(_cut_grooves(shell, built.surface), _GROOVE_DEPTH * size, lowest)
    works, rivers = (
        Drawing(MeshData(), hex_map, built.surface, solid=False, thinned=settings.is_thinned) for _ in "ab"
    )
    add_roads_and_settlements(works)
    if hex_map.has_rivers:
        add_river_beds(rivers)
    if cells := [each.tiles for each in (*works.mesh.faces, *rivers.mesh.faces) if each.part is not Part.BORDER]:
        work = _tops_of(works.mesh, built.surface)
        river = _tops_of(rivers.mesh, built.surface)

        def rise(points: Floats) -> Floats:
            above = np.maximum(work(points) - points[:, 2], 0)
            bare = np.flatnonzero(np.isnan(above))
            above[bare] = np.where(np.isnan(river(points[bare])), 0, -_CHANNEL * size)
            return above

        is_under = np.isin(np.arange(len(hex_map.cells)), np.concatenate(cells))
        is_near = is_under | is_beside(hex_map.cells.neighbours, is_under)
        _refine(shell, rise, is_near, is_under, size)
        _press(shell, rise, lowest)
    if not built.stats.spans_cells:
        _raise_woods_and_peaks(shell, hex_map)
    data = MeshData()
    data.add_positions(shell.points.astype(np.float32))
    for part, which in ((Part.FLAT, shell.is_top), (Part.WALL, ~shell.is_top)):
        data.add_faces(part, shell.triangles.T[which], shell.cell[which])
    return replace(built, data=data, stats=replace(built.stats, triangles=data.triangles))


def _triangles_of(data: MeshData, *without: Part) -> tuple[Ints, Ints]:
    """Return (3, T) vertices, and their tiles."""
    blocks = [each for each in data.faces if each.part not in without]
    fans = [(each, [0, n, n + 1]) for each in blocks for n in range(1, each.vertices.shape[1] - 1)]
    triangles = np.vstack([np.zeros((0, 3), np.intp), *(each.vertices[:, fan] for each, fan in fans)]).T
    return triangles, np.concatenate([np.zeros(0, np.intp), *(each.tiles for each, _ in fans)])


def _face_up(points: Floats, triangles: Ints) -> Mask:
    x, y = points[:, 0][triangles], points[:, 1][triangles]
    return doubled_areas(x, y) > 1e-3 * (np.ptp(x, axis=0) ** 2 + np.ptp(y, axis=0) ** 2)


def _tops_of(data: MeshData, surface: Surface) -> Heights:
    triangles, _ = _triangles_of(data, Part.BORDER)
    if not triangles.size:
        return lambda points: np.full(len(points), np.nan)
    up = triangles[:, _face_up(data.positions, triangles)]
    nothing = np.full((1, len(surface.tiles)), np.nan)
    tops = TriangleSurface(surface.tiles, nothing, -np.inf, None, 0, points=data.positions, triangles=up)
    return lambda points: tops.over_triangles(points[:, 0], points[:, 1])


def _shell_of(data: MeshData) -> Shell:
    points = data.positions.astype(np.float64)
    ground, ground_cell = _triangles_of(data, Part.BASE)
    base, base_cell = _triangles_of(data, *set(Part) - {Part.BASE})
    is_top = np.append(_face_up(points, ground), np.zeros(len(base_cell), bool))
    return Shell(points, np.hstack((ground, base)), np.append(ground_cell, base_cell), is_top)


def _cut_grooves(shell: Shell, surface: Surface) -> Ints:
    """Add vertices a little way inside each cell's border, and return those that are on it."""

    def inset(points: Floats) -> Floats:
        return 1 - distance_from_centre(
            grid_points(points.astype(np.float32), surface.tiles).view(np.complex64).ravel()
        )

    edges = shell.edges(shell.is_top)
    edges = edges[:, (inset(shell.points)[edges] < _ON_THE_BORDER).all(axis=0)]
    shell.split(edges[:, inset(shell.points[edges].mean(axis=0)) > 5 * _ON_THE_BORDER])
    edges = shell.edges(shell.is_top)
    own = inset(shell.points)
    edges = edges[:, (own[edges].min(axis=0) < _ON_THE_BORDER) & (own[edges].max(axis=0) > 1.5 * _GROOVE_WIDTH)]
    start, end = own[edges]
    shell.split(edges, (_GROOVE_WIDTH - start) / (end - start))
    top = shell.on_top
    return top[inset(shell.points[top]) < _ON_THE_BORDER]


def _refine(shell: Shell, rise: Heights, is_near: Mask, is_under: Mask, size: float) -> None:
    """Halve the edges along which `rise` is not straight. Those in cells under a feature are all made short."""
    newest = 0
    for _ in range(_ROUNDS):
        edges = shell.edges(shell.is_top & is_near[shell.cell] & (shell.triangles.max(axis=0) >= newest))
        lengths = shell.flat_lengths(edges) / size
        is_cut = np.zeros(len(lengths), bool)
        is_long = lengths > _COARSEST
        is_cut[is_long] = shell.are_sides_of(edges[:, is_long], shell.is_top & is_under[shell.cell])
        may_bend = ~is_cut & (lengths > _FINEST)
        is_cut[may_bend] = _bends(shell, edges[:, may_bend], rise) > _TOLERANCE * size
        newest = len(shell.points)
        shell.split(edges[:, is_cut])


def _bends(shell: Shell, edges: Ints, rise: Heights) -> Floats:
    """Return how far `rise` is from a straight line along each edge, at the worst of three places."""
    ends = np.flatnonzero(shell.vertex_mask(edges))
    at_vertex = np.zeros(len(shell.points))
    at_vertex[ends] = rise(shell.points[ends])
    at_start, at_end = at_vertex[edges]
    start, end = shell.points.take(edges, axis=0)
    worst = np.zeros(len(start))
    for share in (0.25, 0.5, 0.75):
        straight = at_start + share * (at_end - at_start)
        actual = rise(start + share * (end - start))
        worst = np.maximum(worst, np.abs(actual - straight))
    return worst


def _press(shell: Shell, rise: Heights, lowest: float) -> None:
    """Move the top by `rise`. Vertices above one another move together, by that of the highest."""
    top = shell.on_top
    top = top[np.argsort(-shell.points[top, 2], kind="stable")]
    _, first, place = np.unique(place_keys(*shell.points[top, :2].T), return_index=True, return_inverse=True)
    shell.lower(top, -rise(shell.points[top[first]])[place], lowest)


def _raise_woods_and_peaks(shell: Shell, hex_map: HexMap) -> None:
    """Give each open cell of woods three points, and each of high rock one cone, so that a finger can tell them."""
    is_open = ~hex_map.is_wet & (hex_map.roads | hex_map.rails == 0) & (hex_map.rivers < 0)
    is_open[built_cells(hex_map)] = False
    is_high = np.array([bool({"rock", "snow"} & set(kind.stands_for[:1])) for kind in hex_map.types])[hex_map.terrain]
    is_wood = is_open & ~is_high & np.array([kind.blocks_sight for kind in hex_map.types])[hex_map.terrain]
    is_peak = is_open & is_high
    size = hex_map.layout.cell_size
    for _ in range(_ROUNDS):
        edges = shell.edges(shell.is_top & (is_wood | is_peak)[shell.cell])
        is_long = shell.flat_lengths(edges) > _UNDER_A_TREE * size
        if not is_long.any():
            break
        shell.split(edges[:, is_long])

    cell = np.full(len(shell.points), -1)
    cell[shell.triangles[:, shell.is_top]] = shell.cell[shell.is_top]
    cell[shell.triangles[:, ~shell.is_top]] = -1  # walls stay as they are
    places = shell.points[:, 0] + 1j * shell.points[:, 1]

    def distances(vertices: Ints, spot: complex) -> Floats:
        x, y = to_world(hex_map, cell[vertices], np.full(len(vertices), spot))
        return np.abs(places[vertices] - (x + 1j * y)) / size

    on_peaks, in_woods = (np.flatnonzero((cell >= 0) & each[cell]) for each in (is_peak, is_wood))
    shell.points[on_peaks, 2] += _PEAK_HEIGHT * size * np.maximum(1 - distances(on_peaks, 0) / _PEAK_RADIUS, 0)
    for spot in _TREES:
        apart = distances(in_woods, spot)
        nearest_first = in_woods[np.argsort(apart)][np.sort(apart) < _UNDER_A_TREE * 0.7]
        shell.points[nearest_first[np.unique(cell[nearest_first], return_index=True)[1]], 2] += _TREE_HEIGHT * size
