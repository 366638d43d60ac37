"""Placing resources, and starts that are equal by the measure of `fairness.py`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..grid.chance import chance
from ..grid.symmetry import Symmetry
from ..map.edits import LayeredMap
from ..map.fields import NO_RESOURCE
from ..map.game.kinds import Resource
from ..map.hex_map import HexMap
from ..map.markers import START, Marker
from ..map.terrain_types import Where, plain_name
from ..settings.terrain_settings import Settings
from .board import Board
from .fairness import EVENLY_SPACED, FAIR, REACH, ratio, shares_of
from .moves import entry_costs
from .start_sites import is_homely, sites_on

_SPREAD = 0.74  # of the least distance between the starts that lie farthest apart
_MENDABLE = 0.85  # a fairness that a few more resources bring up to the mark
_EMPTY_LANDS = 1.2  # how much it counts if all the large lands but one are left empty
_TRIES, _KICKS, _ROUNDS, _MOST_ADDED = 5, 20, 4, 12  # the last is for each start
Passes = Callable[[Where], Mask]


def suitable_cells(hex_map: HexMap, passes: Passes) -> Mask:
    """Return (resources, N): where each of the game's resources may lie."""
    suits = [_suits(hex_map, each, passes) for each in hex_map.game.resources]
    return np.array(suits, bool).reshape(-1, len(hex_map.cells))


def with_resources(layers: LayeredMap, suits: Mask, symmetry: Symmetry, seed: int) -> LayeredMap:
    """Scatter the resources over the cells that suit them and have none."""
    cells = layers.generated.cells
    scattered = np.full(len(cells), NO_RESOURCE, np.int16)
    for number, each in enumerate(layers.generated.game.resources):
        luck = chance(seed, cells.q, cells.r, 100 + number)
        scattered[suits[number] & (luck < each.density) & (scattered == NO_RESOURCE)] = number
    scattered = scattered[symmetry.leaders[0]]
    is_free = (layers.edits["resource"] == NO_RESOURCE) & suits.any(axis=0)
    return replace(layers, edits=layers.edits.replaced(resource=np.where(is_free, scattered, layers.edits["resource"])))


def with_starts(layers: LayeredMap, suits: Mask, symmetry: Symmetry, settings: Settings) -> LayeredMap:
    """Add a start for each player, and more resources around the poor ones."""
    board = Board(layers.edited)
    starts = _starts(board, symmetry, settings)
    mended = _mended(board, starts, suits, symmetry, settings.seed)
    markers = (Marker(str(n), *cell, kind=START) for n, cell in enumerate(board.map.cells.listed(starts), 1))
    layers = replace(layers, edits=layers.edits.replaced(resource=mended))
    return layers.with_markers((*layers.edits.markers, *markers))


def _suits(hex_map: HexMap, resource: Resource, passes: Passes) -> Mask:
    names = set(map(plain_name, resource.terrains))
    is_named = np.array([bool(names & {plain_name(kind.name), *kind.stands_for}) for kind in hex_map.types])
    on_types = is_named[hex_map.terrain] if names else np.isfinite(entry_costs(hex_map)) & ~hex_map.is_water
    return on_types & passes(resource.where)


def _starts(board: Board, symmetry: Symmetry, settings: Settings) -> Ints:
    """Move one start at a time to the best of all sites, until none gains by moving."""
    found = sites_on(board, symmetry, settings)
    sites = found.cells
    apart = found.apart
    order = len(symmetry.motions)
    groups = np.arange(len(sites)).reshape(-1, order)
    count = settings.players // order
    near = np.flatnonzero(found.costs.min(axis=0) <= REACH)
    costs = found.costs[:, near][groups].min(axis=1).astype(np.float32)
    rivalry = _Rivalry(costs, board.map.worth[near].astype(np.float32))
    is_liked = is_homely(board.map)[sites]
    most_lands = min(settings.players, int(found.lands.max()) + 1)

    def share_of_lands(tried: Ints) -> Floats:
        lands = np.sort(found.lands[groups[tried]].reshape(len(tried), -1), axis=1)
        return (1 + (np.diff(lands, axis=1) > 0).sum(axis=1)) / most_lands

    def to_nearest(tried: Ints) -> Floats:
        choices = groups[tried].reshape(len(tried), -1)
        return np.minimum(apart[choices[:, :, None], choices[:, None]].min(axis=2), 1e9)

    def searched(chosen: Ints, score: Callable[[Ints, int], Floats]) -> tuple[float, Ints]:
        best = -np.inf
        for _ in range(_ROUNDS):
            before = best
            for place in range(count):
                tried = np.tile(chosen, (len(groups), 1))
                tried[:, place] = np.arange(len(groups))
                scores = score(tried, place)
                scores[np.delete(chosen, place)] = -np.inf
                best = float(scores.max())
                chosen = tried[scores.argmax()]
            if best <= before:
                break
        return best, chosen

    def softly_least(tried: Ints, place: int) -> Floats:
        """Unlike the least distance itself, this gains when any one start moves away from another."""
        return np.mean(np.maximum(to_nearest(tried), 1e-3) ** -8.0, axis=1) ** -0.125

    firsts: list[Ints] = [
        np.argsort(chance(settings.seed, number, np.arange(len(groups))))[:count] for number in range(_TRIES)
    ]
    firsts += [searched(each, softly_least)[1] for each in (np.arange(count), *firsts)]
    widest = to_nearest(np.array(firsts)).min(axis=1).max()

    def score(tried: Ints, place: int) -> Floats:
        distances = to_nearest(tried)
        spread = distances.min(axis=1) / max(widest, 1e-9)
        spacing = ratio(distances)
        fairness = ratio(rivalry.worths_beside(np.delete(tried[0], place))) if count > 1 else 1.0
        short = 9 * np.maximum(_SPREAD - spread, 0) + 9 * np.maximum(EVENLY_SPACED + 0.01 - spacing, 0)
        short += 4 * np.maximum(_MENDABLE - fairness, 0)
        short += _EMPTY_LANDS * (1 - share_of_lands(tried))
        wishes = 0.15 * (spread + spacing + fairness) + 0.4 * is_liked[groups[tried, 0]].mean(axis=1)
        return wishes - short + (short == 0)

    best, chosen = max((searched(each, score) for each in firsts), key=lambda each: each[0])
    for kick in range(_KICKS):  # two starts are thrown elsewhere, to get out of a dead end
        if best > 1:
            break
        others = np.setdiff1d(np.arange(len(groups)), chosen)
        thrown = others[np.argsort(chance(settings.seed, _TRIES + kick, others))[: min(2, count)]]
        tried = np.append(np.roll(chosen, kick)[len(thrown) :], thrown)
        best, chosen = max((best, chosen), searched(tried, score), key=lambda each: each[0])
    return sites[groups[chosen].ravel()]


class _Rivalry:
    """What starts take from one another. `costs` is (sites, cells), and `worth` is (cells,)."""

    def __init__(self, costs: Floats, worth: Floats) -> None:
        self._costs = costs
        self._worth = worth
        self._sites, self._cells = np.nonzero(costs <= REACH)  # a small part of all the pairs
        self._reached_at = costs[self._sites, self._cells]
        self._taken = np.zeros_like(costs)

    def worths_beside(self, others: Ints) -> Floats:
        """Return (sites, others + 1): the others' worth beside a start on each site, and that start's own."""
        costs = self._costs[others]
        first = costs.min(axis=0, initial=2 * REACH)
        self._taken[self._sites, self._cells] = (1 - np.sign(self._reached_at - first[self._cells])) / 2
        held = (shares_of(costs) * self._worth).T.astype(np.float32)
        return np.column_stack((held.sum(axis=0) - self._taken @ held, self._taken @ self._worth))


def _mended(board: Board, starts: Ints, suits: Mask, symmetry: Symmetry, seed: int) -> Ints:
    """Return the resources, with more on the poorest start's own land for as long as it is too poor."""
    hex_map = board.map
    shares = board.standing_of(starts).shares
    resource = hex_map.values("resource").copy()
    worth = hex_map.worth
    values = np.array([each.value for each in hex_map.game.resources])
    luck = 1 + 0.3 * chance(seed, hex_map.cells.q, hex_map.cells.r, 99)
    for _ in range(_MOST_ADDED * len(starts)):
        totals = shares @ worth
        gains = suits * values[:, None] * ((shares[totals.argmin()] == 1) & (resource == NO_RESOURCE))
        gains[gains > 2 * np.ptp(totals)] = 0
        if ratio(totals) >= FAIR + 0.02 or gains.max() <= 0:
            break
        kind, cell = np.unravel_index((gains * luck).argmax(), gains.shape)
        cells = np.unique(symmetry.images[:, cell])
        resource[cells], worth[cells] = kind, worth[cells] + values[kind]
    return resource
