"""Small maps with hand edits."""

from dataclasses import replace

import numpy as np

from hex_terrain_addon.generate.changes.record import MadeMap
from hex_terrain_addon.generate.pipeline import generate_map, making
from hex_terrain_addon.map import brushes
from hex_terrain_addon.map.edits import LayeredMap
from hex_terrain_addon.map.game import sides
from hex_terrain_addon.map.rules import Rules
from hex_terrain_addon.settings.steps import Step
from hex_terrain_addon.settings.terrain_settings import Settings

from .pictures import hills, picture


def making_new(settings, sources):
    return making(settings, sources, MadeMap(), Step.READ)


def flat(columns=9, rows=9, rules=None, **values):
    hex_map = generate_map(Settings(columns=columns, rows=rows, style="columns", **values), None)
    return LayeredMap.unedited(replace(hex_map, rules=Rules(**rules or {})))


def hilly(**values):
    return LayeredMap.unedited(generate_map(Settings(**{"columns": 12, "rows": 10} | values), picture(hills())))


def at(layers, *cells):
    return layers.generated.cells.require(cells)


def all_cells(hex_map):
    return list(zip(hex_map.cells.q.tolist(), hex_map.cells.r.tolist(), strict=True))


def random_walk(hex_map, rng, steps):
    chain = [rng.integers(len(hex_map.cells))]
    for _ in range(steps):
        if (step := hex_map.grid.neighbours[rng.integers(6), chain[-1]]) >= 0:
            chain.append(step)
    return np.array(chain)


def with_every_edit(layers, seed=0):
    rng, cells = np.random.default_rng(seed), all_cells(layers.generated)

    def some():
        return np.unique(rng.integers(len(cells), size=len(cells) // 8 + 1))

    layers = brushes.paint(layers, some(), 5)
    layers = brushes.lift(layers, some(), 1.7)
    layers = brushes.lift(brushes.flatten(layers, some(), 3.3), some(), -4.1)
    layers = brushes.block(brushes.smooth(layers, some()), some())
    layers = brushes.lay_road(layers, random_walk(layers.generated, rng, 30))
    places = [cells[index] for index in rng.permutation(len(cells))[:4]]
    layers = brushes.found_settlement(layers, places[0], tuple(places[1:3]), name='城 "A",\n\\')
    return brushes.found_settlement(layers, places[3], radius=1) if len(places) > 3 else layers


def with_game_data(layers, seed=0):
    """Random types, heights, blocked cells and edges."""
    rng, count = np.random.default_rng(seed), len(layers.generated.cells)
    for kind in range(len(layers.generated.types)):
        layers = brushes.paint(layers, np.flatnonzero(rng.random(count) < 0.15), kind)
    layers = brushes.lift(layers, np.arange(count), rng.integers(3, size=count))
    layers = brushes.block(layers, np.flatnonzero(rng.random(count) < 0.04))
    for kind in ("wall", "door", "fence"):
        layers = sides.set_edges(layers, rng.integers(count, size=count // 4), rng.integers(6, size=count // 4), kind)
    return layers
