"""What the benchmark times of worlds from a seed."""

from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from hex_terrain_addon.base import caches
from hex_terrain_addon.base.progress import MESH, finish
from hex_terrain_addon.blender.images.sources import read_files
from hex_terrain_addon.blender.instances.decoration import Dressing
from hex_terrain_addon.blender.object.change import Request
from hex_terrain_addon.blender.object.live import live_map
from hex_terrain_addon.blender.object.rebuild import Rebuild
from hex_terrain_addon.blender.object.terrain import creating
from hex_terrain_addon.blender.storage import stored_map
from hex_terrain_addon.heightmaps.erosion import eroding
from hex_terrain_addon.heightmaps.sampling import resized
from hex_terrain_addon.settings.source_defaults import SHOWCASE, settings_from
from hex_terrain_addon.settings.terrain_settings import Settings

from .measuring import clear, context, row, seconds, table

_RUNS = 5


def _stages(settings: Settings) -> tuple[Any, dict[str, float]]:
    """A stage lasts from its first word of progress to the next stage's."""
    times, steps = defaultdict[str, float](float), creating(settings)
    start, stage = perf_counter(), next(steps).stage
    while True:
        try:
            following = next(steps).stage
        except StopIteration as stop:
            context.collection.objects.link(stop.value)
            context.view_layer.update()
            times[stage] += perf_counter() - start
            return stop.value, times
        times[stage], start, stage = times[stage] + perf_counter() - start, perf_counter(), following


def _dress(mesh: Any) -> None:
    live = live_map(mesh)
    Dressing.of(mesh, live.board.map, live.header.settings, None, lambda: live.surface).show(mesh)


def _change(mesh: Any, **values: object) -> None:
    settings = stored_map.load_header(mesh).settings.changed(values)
    finish(Rebuild(mesh, Request(settings)).preparing()).apply(mesh)


def changes(heightmap: str) -> None:
    """Changes to a Random World, each with nothing cached, as after its file has been opened."""
    tried: dict[str, tuple[object, object]] = {
        "outlines": (False, True),  # which only builds the mesh again
        "origin": ("cell", "center"),
        "cell_size": (1.001, 1.0),
        "height": (12.01, 12.0),
        "rainfall": (0.1, 0.04),
        "river_share": (0.1, 0.08),
        "seed": (8, 7),
    }
    table("columns", *tried)
    for columns in (48, 128):
        clear()
        obj = finish(creating(settings_from(SHOWCASE | {"preset": "island", "seed": 7, "columns": columns})))
        context.collection.objects.link(obj)
        times = defaultdict(list)
        for run in range(2 * _RUNS):
            for name, values in tried.items():
                caches.forget_all()
                times[name].append(seconds(partial(_change, obj.data, **{name: values[run % 2]})))
        row(columns, *(f"{median(each) * 1000:.0f} ms" for each in times.values()))


def worlds(heightmap: str) -> None:
    columns = []
    for style in ("terraced", "smooth", "columns"):
        runs = defaultdict(list)
        for _ in range(_RUNS):
            clear()
            caches.forget_all()
            obj, times = _stages(settings_from(SHOWCASE | {"preset": "continents", "columns": 128, "style": style}))
            _ = live_map(obj.data).surface
            total, times["Scenery"] = sum(times.values()), seconds(_dress, obj.data)
            times[MESH] -= times["Scenery"]
            times["All"] = total
            for stage, time in times.items():
                runs[stage].append(time)
        pieces = sum(each.is_instance for each in context.evaluated_depsgraph_get().object_instances)
        sizes = {"Triangles": f"{stored_map.load_header(obj.data).stats.triangles:,}", "Instances": f"{pieces:,}"}
        columns.append({stage: f"{median(each):.2f} s" for stage, each in runs.items()} | sizes)
    print("\n| stage | Terraced | Smooth | Columns |\n|---|---|---|---|")
    for stage in columns[0]:
        print(f"| {stage} | {' | '.join(each[stage] for each in columns)} |")


def erosion(heightmap: str) -> None:
    """With the sea below all of the ground, so that every pixel erodes."""
    field, seeds = read_files([Path(heightmap)]), count()
    print("\n| grid | erosion | for each 512² |\n|---|---|---|")
    for side in (256, 512, 1024, 2048):
        values, sea = resized(field.values, (side, side)), field.extremes[0] - 1
        time = median(
            seconds(finish, eroding(values, 1, sea, Settings(erosion_size=side, seed=next(seeds)))) for _ in range(3)
        )
        print(f"| {side}² | {time:.2f} s | {time / (side / 512) ** 2:.2f} s |")
