"""A map's answers to a game's questions, with cells as axial (q, r)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.limits import MAX_PLAYERS
from ..grid.cells import Cell
from ..grid.coordinates import DIRECTIONS, axial_to_offset
from ..map.game.kinds import Unit, merged_by_name, named, usual_units
from ..map.hex_map import HexMap
from ..map.markers import starts_among
from ..map.rules import BUDGET, SIGHT_RADIUS
from ..map.territory import UNCLAIMED, claims
from ..map.waters import NO_RIVER
from .fairness import EVENLY_SPACED, FAIR, Standing, ratio
from .moves import ON_FOOT, Moves
from .search import Search
from .sight import Sight

# Three steps of 0.1 come to a hair over 0.3.
_SUM_NOISE = 1e-12
# A longer route is a maze's, which has no choices to make and would be slow to walk again.
_LONGEST_TO_STRAIGHTEN = 3000


@dataclass(frozen=True)
class Route:
    cost: float | None  # None, with no cells, when there is no path
    cells: list[Cell]


@dataclass(frozen=True)
class CellFacts:
    cube: tuple[int, int, int]
    offset: tuple[int, int]
    height: float
    type: str
    cost: float | None  # of walking into it off any road; None if that cannot be done
    blocked: bool
    road: bool
    settlement: str | None
    river: Cell | None  # the cell that its river runs on to, which may be off the map
    fields: dict[str, float] = field(default_factory=dict, hash=False)  # its value of each field that is not blank
    # On a map of a real place.
    rail: bool = False
    latitude: float | None = None
    longitude: float | None = None
    elevation: float | None = None  # in metres, of the ground or of the water over it


@dataclass(frozen=True)
class StartFacts:
    name: str
    cell: Cell
    worth: float
    land: float  # the cells that it reaches first, with a share of those that it ties for
    nearest_rival: float | None  # the path's cost, or None if it reaches none


@dataclass(frozen=True)
class Report:
    cells: int
    land_share: float
    regions: list[int]  # the number of cells in each, largest first
    settlement_groups: list[list[str]]  # those in one group reach each other, and no others
    # The rest are None or empty on a map with fewer than two starts.
    fairness: float | None = None
    spacing: float | None = None
    starts: list[StartFacts] = field(default_factory=list)
    chokepoints: list[Cell] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, float | None]:
        """Everything as single numbers, for tables and for bounds."""
        rivals = [each.nearest_rival or 0 for each in self.starts]
        return {
            "cells": self.cells,
            "land_share": self.land_share,
            "regions": len(self.regions),
            "largest_region": max(self.regions, default=0),
            "settlement_groups": len(self.settlement_groups),
            "fairness": self.fairness,
            "spacing": self.spacing,
            "starts": len(self.starts),
            "worth": min((each.worth for each in self.starts), default=None),
            "nearest_rival": min(rivals, default=None),
            "chokepoints": len(self.chokepoints),
        }

    @property
    def shortfall(self) -> str:
        if self.fairness is None or self.spacing is None or (self.fairness >= FAIR and self.spacing >= EVENLY_SPACED):
            return ""
        return (
            f"The starts reach a fairness of {self.fairness:.2f} and a spacing of {self.spacing:.2f}, short of {FAIR} "
            f"and {EVENLY_SPACED}; try another --seed, or fewer --players."
        )


class Board:
    def __init__(self, hex_map: HexMap, unit: Unit = ON_FOOT) -> None:
        self.map = hex_map
        self.unit = unit
        self._by_unit = dict[str, Board]()

    def with_rules(self, unit: object = None, **rules: object) -> "Board":
        """Return the board under other rules, or as the unit of that name moves on it."""
        board = Board(replace(self.map, rules=self.map.rules.changed(rules)), self.unit) if rules else self
        if unit and str(unit) not in board._by_unit:
            board._by_unit[str(unit)] = Board(board.map, named(self.units, str(unit), "unit"))
        return board._by_unit[str(unit)] if unit else board

    @property
    def units(self) -> tuple[Unit, ...]:
        return merged_by_name(self.map.game.units, usual_units(self.map.types))

    @cached_property
    def regions(self) -> Ints:
        return self.moves.regions

    @cached_property
    def standing(self) -> Standing | None:
        starts = self.map.cells.find([each.centre for each in starts_among(self.map.markers)])
        return self.standing_of(starts) if 1 < len(starts) <= MAX_PLAYERS else None

    def standing_of(self, starts: Ints) -> Standing:
        return Standing(self.moves, starts, self.map.worth, lambda: self.voyages)

    @cached_property
    def voyages(self) -> Moves:
        """The moves of those who walk on land, and cross water as the map's boat does."""
        types = self.map.types
        afloat = named(self.units, "boat", "unit").costs_on(types)
        return Moves(
            self.map, Unit(costs=tuple(cost if kind.water else None for cost, kind in zip(afloat, types, strict=True)))
        )

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.map, self.unit)

    @cached_property
    def lines_of_sight(self) -> Sight:
        return Sight(self.map)

    @cached_property
    def claims(self) -> Ints:
        return claims(self.map.settlements, self.map.grid)

    def cell(self, cell: Cell) -> CellFacts:
        hex_map = self.map
        layout = self.map.layout
        (index,) = hex_map.cells.require([cell])
        q, r = hex_map.cells.listed(np.array([index]))[0]
        col, row = axial_to_offset(q, r, layout.orientation, layout.offset)
        kind = hex_map.types[hex_map.terrain[index]]
        blocked = bool(hex_map.blocked[index])
        owner = self.claims[index] if hex_map.settlements else UNCLAIMED
        side = hex_map.rivers[index]
        degrees = hex_map.degrees(index)
        elevation = hex_map.elevations(index)
        return CellFacts(
            (q, r, -q - r),
            (int(col), int(row)),
            float(hex_map.height[index]),
            kind.name,
            kind.cost if kind.passable and not blocked else None,
            blocked,
            bool(hex_map.roads[index]),
            None if owner == UNCLAIMED else hex_map.settlements[owner].name,
            None if side == NO_RIVER else (q + int(DIRECTIONS[side, 0]), r + int(DIRECTIONS[side, 1])),
            {
                each.name: value
                for each in hex_map.game.marks()
                if (value := hex_map.values(each.name)[index].item()) != each.blank
            },
            rail=bool(hex_map.rails[index]),
            latitude=None if degrees is None else float(degrees[1]),
            longitude=None if degrees is None else float(degrees[0]),
            elevation=None if elevation is None else float(elevation),
        )

    def path(self, start: Cell, goal: Cell) -> Route:
        cells = self.map.cells
        first, last = cells.require([start, goal]).tolist()
        if first != last and not self.moves.standable[last]:
            return Route(None, [])
        search = Search(self.moves, first, last)
        if np.isinf(search.cost[last]):
            return Route(None, [])
        route = search.route_to(last)
        if len(route) <= _LONGEST_TO_STRAIGHTEN:
            dq, dr = float(goal[0] - start[0]), float(goal[1] - start[1])
            route = search.straightest_route_to(last, np.abs((cells.q - start[0]) * dr - (cells.r - start[1]) * dq))
        return Route(float(search.cost[last]), cells.listed(route))

    def reach(self, start: Cell, budget: float) -> dict[Cell, float]:
        """Return the cost of getting to each cell within the budget, cheapest first."""
        within, costs = self.within_budget(start, budget)
        return dict(zip(self.map.cells.listed(within), costs.tolist(), strict=True))

    def within_budget(self, start: Cell, budget: float) -> tuple[Ints, Floats]:
        """Return what `reach` does, as arrays of the cells' indices and their costs."""
        most = min(BUDGET.check("budget", budget) * (1 + _SUM_NOISE), np.finfo(float).max)
        cost = Search(self.moves, int(self.map.cells.require([start])[0]), budget=most).cost
        within = np.flatnonzero(cost <= most)
        within = within[np.argsort(cost[within], kind="stable")]
        return within, cost[within]

    def sight(self, start: Cell, radius: int) -> list[Cell]:
        (start,) = self.map.cells.listed(self.map.cells.require([start]))
        return self.map.cells.listed(self.lines_of_sight.seen_from(start, SIGHT_RADIUS.check("radius", radius)))

    @cached_property
    def report(self) -> Report:
        hex_map = self.map
        moves = self.moves
        region = self.regions
        sizes = np.bincount(region[moves.standable])
        groups: dict[int, list[str]] = {}
        for each in hex_map.settlements:
            groups.setdefault(region[hex_map.cells.require([each.centre])[0]], []).append(each.name)
        report = Report(
            len(hex_map.cells),
            float(np.mean(~hex_map.is_water)),
            np.sort(sizes[sizes > 0])[::-1].tolist(),
            sorted(groups.values(), key=len, reverse=True),
        )
        if (standing := self.standing) is None:
            return report
        figures = zip(
            standing.worth.tolist(), standing.shares.sum(axis=1).tolist(), standing.to_nearest.tolist(), strict=True
        )
        starts = [
            StartFacts(each.name, each.centre, worth, land, rival if np.isfinite(rival) else None)
            for each, (worth, land, rival) in zip(starts_among(hex_map.markers), figures, strict=True)
        ]
        fairness = float(ratio(standing.worth))
        spacing = float(ratio(standing.to_nearest))
        chokepoints = hex_map.cells.listed(standing.chokepoints)
        return replace(report, fairness=fairness, spacing=spacing, starts=starts, chokepoints=chokepoints)


def describe_report(report: Report, tr: Callable[[str], str] = str) -> list[tuple[str, bool]]:
    """Return each line of the report, and whether it is a warning. `tr` translates."""
    regions = report.regions
    groups = report.settlement_groups
    sizes = ", ".join(f"{size:,}" for size in regions[:5]) + (", ..." if len(regions) > 5 else "")
    in_each = tr(" (cells in each: {})").format(sizes) if regions else ""
    lines = [tr("Land: {:.1%} of {:,} cells").format(report.land_share, report.cells)]
    lines.append(tr("Connected regions: {:,}").format(len(regions)) + in_each)
    if len(groups) == 1 and len(groups[0]) > 1:
        lines.append(tr("All {:,} settlements can reach one another").format(len(groups[0])))
    cut_off = [tr("Cut off from {}: {}").format(groups[0][0], ", ".join(group)) for group in groups[1:]]
    result = [(line, line in cut_off) for line in lines + cut_off]
    if report.starts:
        result.append(
            (tr("Fairness {:.2f}, spacing {:.2f}").format(report.fairness, report.spacing), bool(report.shortfall))
        )
        result += [
            (tr("Start {}: worth {:,.4g} on {:,.0f} cells").format(s.name, s.worth, s.land), False)
            for s in report.starts
        ]
        result.append((tr("Cells in chokepoints: {:,}").format(len(report.chokepoints)), False))
    return result
