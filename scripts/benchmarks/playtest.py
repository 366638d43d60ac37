"""What the benchmark times of paths and tools."""

import heapq
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hex_terrain_addon.blender.object.live import lies_on_its_cells, live_map
from hex_terrain_addon.blender.object.stroke_editor import StrokeEditor
from hex_terrain_addon.generate.pipeline import generate_map
from hex_terrain_addon.grid.cells import NO_CELL, Cells
from hex_terrain_addon.grid.coordinates import DIRECTIONS
from hex_terrain_addon.map.hex_map import HexMap
from hex_terrain_addon.map.strokes import Stroke
from hex_terrain_addon.map.terrain_types import TerrainType
from hex_terrain_addon.settings.terrain_settings import Settings
from hex_terrain_addon.tactics.board import Board
from hex_terrain_addon.ui.overlays.outlines import MOST_OUTLINED_CELLS, border_lines
from hex_terrain_addon.ui.properties.options import options
from hex_terrain_addon.ui.tools import selection
from hex_terrain_addon.ui.tools.catalogue import TOOLS
from hex_terrain_addon.ui.tools.gestures import BY_TOOL, Drag
from hex_terrain_addon.ui.tools.hover import describe_cell, rim_of

from .measuring import clear, context, in_turn, ops, row, seconds, table

SIDE = 1000
TYPES = (TerrainType("wall", passable=False), *(TerrainType(f"cost {cost}", cost=cost) for cost in range(1, 6)))


def _map_of(terrain: NDArray) -> HexMap:
    """A type's index is its cost, and 0 is a wall."""
    flat = generate_map(Settings(columns=SIDE, rows=SIDE, style="columns"), None)
    return replace(flat, types=TYPES, terrain=terrain.ravel().astype(np.int32))


def _ours(hex_map: HexMap, goal: int) -> Any:
    cells = Cells(hex_map.cells.q, hex_map.cells.r)  # with no neighbours worked out yet
    return Board(replace(hex_map, cells=cells)).path(*cells.listed(np.array([0, goal]))).cost


def _scipy_dijkstra(hex_map: HexMap, goal: int) -> Any:
    """The graph is made directly in compressed rows, which is faster than from a list of edges."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    targets = np.ascontiguousarray(Cells(hex_map.cells.q, hex_map.cells.r).neighbours.T)
    costs = hex_map.terrain.take(targets)
    is_open = (targets != NO_CELL) & (costs > 0)
    starts = np.append(0, np.cumsum(is_open.sum(axis=1))).astype(np.int32)
    graph = csr_array((costs[is_open].astype(np.float64), targets[is_open], starts), shape=(len(targets),) * 2)
    return dijkstra(graph, indices=0, return_predecessors=True)[0][goal]


def _heap_a_star(hex_map: HexMap, goal: int) -> Any:
    """On plain lists, over a padded grid in which neighbours lie at fixed offsets."""
    q, r = hex_map.cells.q - hex_map.cells.q.min() + 1, hex_map.cells.r + 1
    width = int(q.max()) + 2
    grid = np.zeros((SIDE + 2) * width, np.int32)
    grid[r * width + q] = hex_map.terrain
    costs, offsets = grid.tolist(), (DIRECTIONS @ (1, width)).tolist()
    start, end = (r * width + q)[[0, goal]].tolist()
    end_r, end_q = divmod(end, width)
    best, came_from, heap = [np.inf] * len(costs), [-1] * len(costs), [(0, 0, start)]
    best[start] = 0
    while heap:
        _, so_far, cell = heapq.heappop(heap)
        if cell == end:
            break
        for offset in offsets if so_far == best[cell] else ():
            if (cost := costs[cell + offset]) and so_far + cost < best[near := cell + offset]:
                best[near], came_from[near] = so_far + cost, cell
                dr, dq = near // width - end_r, near % width - end_q
                heapq.heappush(heap, (so_far + cost + max(abs(dq), abs(dr), abs(dq + dr)), so_far + cost, near))
    route = [end]
    while came_from[route[-1]] >= 0:
        route.append(came_from[route[-1]])
    return best[end]


def paths(heightmap: str) -> None:
    rng = np.random.default_rng(0)
    field = rng.integers(1, 6, (SIDE, SIDE)) * (rng.random((SIDE, SIDE)) >= 0.15)
    field[:3, :3] = field[-3:, -3:] = 1
    maze = np.ones((SIDE, SIDE))
    maze[1::2] = 0
    maze[1::4, -1] = maze[3::4, 0] = 1
    cases = (
        ("costs 1 to 5, 15% blocked", field, SIDE**2 - 1, "scipy's Dijkstra", _scipy_dijkstra),
        ("a maze one cell wide", maze, SIDE * (SIDE - 1), "heap A*", _heap_a_star),
    )
    print("\n| 1000 x 1000 cells | Hex Terrain | beside | its time | ratio |\n|---|---|---|---|---|")
    for name, terrain, goal, other_name, other in cases:
        hex_map = _map_of(terrain)
        assert _ours(hex_map, goal) == other(hex_map, goal)
        runs = [(seconds(_ours, hex_map, goal), seconds(other, hex_map, goal)) for _ in range(5)]
        ours, theirs = np.median(runs, axis=0)
        print(f"| {name} | {ours:.3f} s | {other_name} | {theirs:.3f} s | {ours / theirs:.2f} |")
    _random_paths(_map_of(field), np.flatnonzero(field), rng)


def _random_paths(hex_map: HexMap, open_cells: NDArray, rng: np.random.Generator) -> None:
    """Both sides have their graph built before the clock starts."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    board, pairs = Board(hex_map), rng.choice(open_cells, (100, 2))
    links, costs = board.moves.links.ravel(), board.moves.costs.ravel()
    starts = np.append(0, np.cumsum(np.isfinite(board.moves.costs).sum(axis=1)))
    graph = csr_array(
        (costs[np.isfinite(costs)], links[np.isfinite(costs)], starts.astype(np.int32)), (SIDE**2, SIDE**2)
    )
    ours = sum(seconds(board.path, *hex_map.cells.listed(each)) for each in pairs)
    theirs = sum(seconds(dijkstra, graph, indices=each[0], return_predecessors=True) for each in pairs)
    row(
        "100 random pairs",
        f"{ours:.1f} s",
        "scipy's Dijkstra, its graph built",
        f"{theirs:.1f} s",
        f"{ours / theirs:.2f}",
    )


def _hover(obj: Any, target: NDArray) -> None:
    """All but the drawing itself."""
    live, direction = live_map(obj.data), np.array((0.3, 0.6, -0.74))
    assert lies_on_its_cells(obj.data)
    cell = live.pick(obj.matrix_world, target - 60 * direction, direction)
    assert cell
    rim_of(live, cell, 0)
    describe_cell(live.board.cell(cell))


def _milliseconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return 1000 * (perf_counter() - start)


def brush_steps(obj: Any, name: str, side: int) -> tuple[float, float]:
    """Return the time of a step by one cell, which ends with a patch or an evaluated mesh, and of letting go."""
    editor, tool = StrokeEditor(obj.data), TOOLS[f"hex_terrain.{name}_tool"]
    drag = Drag(
        editor.live, Stroke(editor.live.board.map.cells, 3 * ("radius" in tool.settings)), ctrl=False, shift=False
    )
    edit = BY_TOOL[name]

    def step(q: int) -> None:
        drag.stroke.move_to((q, side // 2))
        drag.points.append((q + 0.3, side // 2 + 0.3))
        editor.show(obj.data, edit(drag))
        mesh = obj.evaluated_get(context.evaluated_depsgraph_get()).data
        if tool.rebuilds and editor.patch is None and side * side <= MOST_OUTLINED_CELLS:
            border_lines(mesh)

    steps = [_milliseconds(partial(step, q)) for q in range(min(side // 2, 30))]
    end = 1000 * seconds(editor.finish, obj.data)
    editor.take_back(obj.data)
    return median(steps), end


def tools(heightmap: str) -> None:
    """Time a step of each tool that edits, but for Place, which needs a kit and does what Marker does."""
    names = [each for each in BY_TOOL if each != "place"]
    table("terrain", "hover", *(each.title() for each in names), "worst, beside 32 x 32", "letting go")
    sizes = ("COLUMNS", 32), ("COLUMNS", 1000), ("SMOOTH", 32), ("SMOOTH", 128), ("TERRACED", 32), ("TERRACED", 128)
    for style, side in sizes:
        clear()
        is_world = style == "TERRACED"
        ops.hex_terrain.generate(
            heightmap=heightmap, columns=side, rows=side, style=style, rivers=is_world, scenery=is_world
        )
        obj = context.object
        targets = np.random.default_rng(0).uniform(-0.4 * side, 0.4 * side, (300, 3)) * (1, 1, 0)
        hover = median(_milliseconds(partial(_hover, obj, target)) for target in targets)
        obj.data.hex_terrain.map.add_layer("owner", "int")
        options().layer_value, live = 1, live_map(obj.data)
        selection.select(obj.data, live, live.board.map.cells.around((side // 4, side // 4), 3)[0])
        steps, ends = np.transpose([brush_steps(obj, name, side) for name in names])
        if side == 32:
            small = steps
        row(
            f"{side} x {side} {style.title()}",
            *(f"{each:.1f}" for each in (hover, *steps)),
            f"{(steps / small).max():.1f}",
            f"{ends.max():.0f}",
        )
    _scripted_edits(heightmap)


def _scripted_edits(heightmap: str) -> None:
    clear()
    ops.hex_terrain.generate(heightmap=heightmap, columns=158, rows=158)
    board = context.object.data.hex_terrain.map
    cells = board.cells[:: len(board.cells) // 100][:100]

    def hundred() -> None:
        with board.editing():
            for cell in cells:
                board.lift([cell], 0.5)

    one, many = in_turn(3, lambda: board.lift(cells[:1], 0.5), hundred, before=lambda: None)
    table("25,000 Smooth cells", "one rebuild", "100 edits in `editing()`", "ratio")
    row("`lift`", f"{one:.2f} s", f"{many:.2f} s", f"{many / one:.2f}")
