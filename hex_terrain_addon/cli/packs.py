"""A batch job that tries seed after seed, and keeps the maps whose report passes its bounds."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, inf, sqrt
from pathlib import Path

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TerrainError, file_errors
from ..base.limits import MAX_SEED, MAX_TRIES
from ..blender.export.flat_maps import picture_of
from ..blender.export.outputs import needs_whole_mesh
from ..blender.images.pixels import save_png
from ..blender.object.live import live_map
from ..blender.object.terrain import create_terrain
from ..blender.typed import mesh_of
from ..export.formats.flat_map.drawing import FlatMap
from ..export.formats.flat_map.known import Known
from ..export.formats.flat_map.shapes import HALO, Texts
from ..export.formats.json_fields import number, object_at
from ..export.ownership import is_replaceable, is_table_of, sign_pack
from ..export.staging import refuse_to_overwrite, refuse_users_file, staged, writing
from ..grid.layout import APOTHEM, Bounds
from ..map.hex_map import HexMap
from ..settings.export_options import split_values
from ..tactics.board import Board, Report
from ..tactics.start_sites import NoRoomError
from .jobs import Done, Job, run_job, settings_of
from .workshop import Workshop

PACK_KEYS = ("maps", "tries", "require", "table", "sheet")
_THUMBNAIL, _SHEET = 420, 4000  # the most pixels across one map, and across all
_FIGURES = tuple(Report(0, 0, [], []).figures)


@dataclass(frozen=True)
class Pack:
    job_for: Callable[[int], Job]  # takes a seed
    first_seed: int
    maps: int
    tries: int
    bounds: Mapping[str, tuple[float, float]]
    table: Path
    sheet: Path
    named: frozenset[Path]  # those two that the job names, which are replaced as any output is

    @classmethod
    def of(cls, values: Mapping[str, object], job_for: Callable[[int], Job], paths: Mapping[str, Path]) -> "Pack":
        maps = number(1, 1000, int).check("maps", values.get("maps"))
        tries = number(maps, MAX_TRIES, int).check("tries", values.get("tries", 10 * maps))
        seed = number(0, MAX_SEED - tries, int).check("seed", values.get("seed", 0))
        outputs = job_for(seed).outputs
        if set(outputs) & set(job_for(seed + 1).outputs):
            raise TerrainError("Every output of a pack needs {seed} in its name.")
        folder = next(each for each in outputs[0].parents if each in job_for(seed + 1).outputs[0].parents)
        bounds = {name: _bounds(name, each) for name, each in object_at(values.get("require", {}), "require").items()}
        table = paths.get("table", folder / "pack.csv")
        sheet = paths.get("sheet", folder / "pack.png")
        return cls(job_for, seed, maps, tries, bounds, table, sheet, frozenset(paths.values()))

    def check_summary_is_replaceable(self, protected: Sequence[Path]) -> None:
        with file_errors("write", self.table), file_errors("write", self.sheet):
            refuse_to_overwrite(protected, [self.table, self.sheet])
            if self.table not in self.named and self.table.exists() and not is_table_of(self.table, self.sheet):
                refuse_users_file(self.table, self.table.parent)
            if self.sheet not in self.named and self.sheet.exists() and not is_replaceable(self.sheet, self.sheet):
                refuse_users_file(self.sheet, self.sheet.parent)

    def passes(self, figures: Mapping[str, float | None]) -> bool:
        return all(
            (value := figures[name]) is not None and low <= value <= high for name, (low, high) in self.bounds.items()
        )


def _bounds(name: str, given: object) -> tuple[float, float]:
    """Take the least value, a least and a most, or a table with `min`, `max` or both."""
    if name not in _FIGURES:
        raise TerrainError(f"require.{name} is no figure of the report; there are {', '.join(_FIGURES)}.")
    if isinstance(given, dict) and given and given.keys() <= {"min", "max"}:
        given = [given.get("min", -inf), given.get("max", inf)]
    ends = given if isinstance(given, list) and len(given) == 2 else [given, inf]
    low, high = (number(-inf, inf).check(f"require.{name}", each) for each in ends)
    if low > high:
        raise TerrainError(f"require.{name} must be a low and a higher number.")
    return low, high


def run_pack(pack: Pack, protected: Sequence[Path], workshop: Workshop) -> Iterator[Done | list[Path]]:
    """Yield each map as it is written, and then the table and the sheet. Too few maps are an error after that."""
    rows = []
    pictures = []
    side = min(_THUMBNAIL, _SHEET / ceil(sqrt(pack.maps)))
    pack.check_summary_is_replaceable(protected)
    for seed in range(pack.first_seed, pack.first_seed + pack.tries):
        if (passed := _written_if_it_passes(pack, seed, protected, workshop)) is None:
            continue
        done, board = passed
        yield done
        rows.append({"seed": seed, **board.report.figures})
        pictures.append(_thumbnail(board.map, f"seed {seed}", side))
        if len(rows) == pack.maps:
            break
    if rows:
        yield _write_summary(pack, rows, pictures)
    if len(rows) < pack.maps:
        raise TerrainError(
            f"Only {len(rows)} of {pack.maps} maps passed in {pack.tries:,} tries; raise tries, or require less."
        )


def _written_if_it_passes(
    pack: Pack, seed: int, protected: Sequence[Path], workshop: Workshop
) -> tuple[Done, Board] | None:
    job = pack.job_for(seed)
    with workshop.job():
        try:
            bare = create_terrain(settings_of(job), meshed=False)
        except NoRoomError:
            return None
        board = live_map(mesh_of(bare)).board
        if not pack.passes(board.report.figures):
            return None
        if not needs_whole_mesh(job.outputs, split_values(job.values)[1], for_figures=False):
            return run_job(job, protected, workshop, bare), board
    return run_job(job, protected, workshop), board


def _thumbnail(hex_map: HexMap, caption: str, side: float) -> Ints:
    sheet = FlatMap(Known.all_of(hex_map), has_numbers=False).sheet
    box = sheet.box
    size = sheet.box.width / 20
    sheet.add(Texts(np.array([complex(box.center[0], box.south - 1.2 * size)]), [caption], size, (44, 40, 36)))
    sheet.box = Bounds(box.west - size / 3, box.south - 2 * size, box.east + size / 3, box.north + size / 3)
    return picture_of(sheet, side * 2 * APOTHEM / max(box.width, box.depth))


def _write_summary(pack: Pack, rows: Sequence[Mapping[str, object]], pictures: list[Ints]) -> list[Path]:
    columns = ceil(sqrt(len(pictures)))
    height, width, _ = np.max([each.shape for each in pictures], axis=0)
    pixels = np.full((height * ceil(len(pictures) / columns), width * columns, 3), HALO, np.uint8)
    for place, picture in enumerate(pictures):
        row, column = divmod(place, columns)
        pixels[::-1][row * height :, column * width :][: len(picture), : picture.shape[1]] = picture[::-1]
    for path in (pack.table, pack.sheet):
        with file_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
    with staged([pack.table, pack.sheet]) as staging:
        with writing(pack.table), staging.stand_ins[0].open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, list(rows[0]))
            table.writeheader()
            table.writerows(rows)
        with writing(pack.sheet):
            save_png(pixels, staging.stand_ins[1])
            sign_pack(*staging.stand_ins)
        return staging.commit()
