"""The styles in which cells become geometry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ..base.tables import Table


class Shaping(Protocol):
    """The settings that a style's number of faces depends on."""

    @property
    def detail(self) -> int: ...

    @property
    def gap(self) -> float: ...

    @property
    def bevel(self) -> float: ...

    @property
    def solid(self) -> bool: ...


@dataclass(frozen=True)
class Style:
    name: str
    help: str
    mesher: str  # refers to a subclass of meshing.mesher.Mesher
    triangles: Callable[[Shaping], int]  # about how many a cell has at Full
    vertices: Callable[[Shaping, float], float]  # about how many an engine needs for a cell, at that share of Full
    settings: tuple[str, ...] = ()  # those that it has and other styles may lack
    river_pieces: tuple[int, int] = (4, 1)  # from a cell's middle to its side, at Full and thinned
    scenery_reach: float = 0.68  # in cell sizes: how far from a centre scenery may stand
    has_relief: bool = False  # it shows the ground between the cells' centres, and is thinned by leaving some out
    blends: bool = True  # its types reach a little way into one another, and its shores are beaches
    takes_kit: bool = False


STYLES = Table(
    Style(
        "smooth",
        "One displaced surface",
        ".meshing.styles.smooth.mesher:SmoothMesher",
        triangles=lambda shape: 6 * shape.detail**2 + (18 * shape.detail + 6 if shape.gap and shape.solid else 0),
        vertices=lambda shape, share: 3.5 * shape.detail**2 * share + 12,
        settings=("detail",),
        river_pieces=(6, 2),
        scenery_reach=0.7,
        has_relief=True,
    ),
    Style(
        "columns",
        "A flat-topped column for each cell",
        ".meshing.styles.columns:ColumnsMesher",
        triangles=lambda shape: (
            (16 if shape.gap else 10) + (12 if shape.bevel else 0) + ((12 if shape.gap else 2) if shape.solid else 0)
        ),
        vertices=lambda shape, share: 42 * share,
        settings=("height_step", "bevel"),
        blends=False,
        takes_kit=True,
    ),
    Style(
        "terraced",
        "Flat tops joined by slopes, steps and cliffs",
        ".meshing.styles.terraced.mesher:TerracedMesher",
        triangles=lambda shape: 150 if shape.gap else 70,
        vertices=lambda shape, share: 180 * share,
        settings=("height_step", "joins", "cliff_height", "irregularity"),
        river_pieces=(8, 1),
        scenery_reach=0.54,
    ),
)


def style_for_kits() -> Style:
    return next(style for style in STYLES.values() if style.takes_kit)
