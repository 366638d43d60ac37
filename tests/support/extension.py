"""The three recipes of docs/architecture.md: the code that a new style and a new format need."""

from dataclasses import replace

from hex_terrain_addon.meshing.styles.columns import ColumnsMesher


class PuckMesher(ColumnsMesher):
    """Columns that stand apart."""

    def __init__(self, hex_map, settings, demands):
        super().__init__(hex_map, replace(settings, gap=0.4), demands)


def write_csv(subject, path):
    cells = subject.shown.cells
    path.write_text(
        "".join(f"{q},{r},{height:g}\n" for q, r, height in zip(cells.q, cells.r, subject.shown.height, strict=True))
    )
