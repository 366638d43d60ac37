"""Turning a batch file into jobs. docs/command-line.md describes the format."""

import glob
import itertools
import math
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..base.errors import TerrainError, errors_about, file_errors
from ..base.limits import MAX_BATCH_FILE, MAX_BATCH_JOBS, check_file_size
from ..base.paths import joined_paths
from ..settings.export_options import EXPORT_SPECS
from ..settings.terrain_settings import MESH_SETTINGS, OF_SEVERAL_FILES, PATH_SETTINGS, SPECS
from .jobs import Job
from .packs import PACK_KEYS, Pack

_INPUTS = (*PATH_SETTINGS, "map", "like", "fit_file")
_SEEDS_CLAIMED = 1000
_BACKSLASH_HINT = "; write Windows paths with / or in 'single quotes'"


@dataclass(frozen=True)
class Planned:
    """A job, or the reason why it cannot run."""

    label: str
    job: Job | Pack | TerrainError
    protected: tuple[Path, ...] = ()  # other jobs' inputs that one of its chunks or companions might be named like


class _Tiles(tuple[Path, ...]):
    """They go by the first one's name."""

    @property
    def name(self) -> str:
        return self[0].name

    @property
    def stem(self) -> str:
        return self[0].stem


def read_batch(path: Path) -> list[Planned]:
    with file_errors("read", path), errors_about(f"Cannot read '{path}'"):
        check_file_size(path, MAX_BATCH_FILE)
        text = path.read_text(encoding="utf-8-sig")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = _BACKSLASH_HINT if re.search(r"'\\'|hex value", str(error)) else ""
        raise TerrainError(f"'{path}' is not valid TOML: {error}{hint}.") from error
    except (RecursionError, ValueError) as error:
        raise TerrainError(f"'{path}' has lists too deep or numbers too long for a batch file.") from error
    defaults = document.pop("defaults", {})
    tables = document.pop("jobs", None)
    for name in document:
        raise TerrainError(f"'{path}' has '{name}' where only [defaults] and [[jobs]] belong.")
    if not isinstance(tables, list) or not tables or not all(isinstance(each, dict) for each in (defaults, *tables)):
        raise TerrainError(f"'{path}' needs at least one [[jobs]] table, and may have one [defaults] table.")

    planned: list[Planned] = []
    written_by: dict[Path, str] = {}
    for number, table in enumerate(tables, start=1):
        try:
            variants = _variants(_with_defaults(defaults, table), path.parent, MAX_BATCH_JOBS - len(planned))
        except TerrainError as error:
            planned.append(Planned(f"job {number}", error))
            continue
        for varied, values in variants:
            label = f"job {number}" + (f" ({varied})" if varied else "")
            try:
                is_pack = values.keys() & PACK_KEYS
                planned.append(Planned(label, (_pack if is_pack else _single)(values, path.parent, label, written_by)))
            except TerrainError as error:
                planned.append(Planned(label, error))
    return _with_inputs_protected(planned)


def _with_inputs_protected(planned: list[Planned]) -> list[Planned]:
    """A job may read a file that an earlier one is yet to make, but none may replace a file that another reads."""
    jobs = [(each.label, each.job) for each in planned if isinstance(each.job, Job)]
    jobs += [(each.label, each.job.job_for(each.job.first_seed)) for each in planned if isinstance(each.job, Pack)]
    readers: dict[tuple[int, ...], list[tuple[Job, str]]] = {}
    by_start: dict[str, set[Path]] = {}
    for label, job in jobs:
        for path in filter(_identity, job.inputs):
            readers.setdefault(_identity(path), []).append((job, label))
            for start in itertools.accumulate(path.stem.split("_")[:-1], "{}_{}".format):
                by_start.setdefault(start, set()).add(path)
    for label, job in jobs:
        written = list(job.outputs)
        with suppress(TerrainError):  # a wrong option, which the job will fail for
            written += job.companions
        for path in written:
            for reader in (reader for other, reader in readers.get(_identity(path), ()) if other is not job):
                raise TerrainError(f"No job was run: {label} would write over '{path}', which {reader} reads.")

    def near(job: Job) -> tuple[Path, ...]:
        return tuple(each for path in job.outputs for each in by_start.get(path.stem, ()) if each not in job.inputs)

    inputs = tuple(path for _, job in jobs for path in job.inputs)
    return [replace(each, protected=near(each.job) if isinstance(each.job, Job) else inputs) for each in planned]


def _identity(path: Path) -> tuple[int, ...]:
    """The same for every name of one file, and empty if there is none."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_dev, status.st_ino or hash(path.resolve())  # some network drives number no files
    return ()


def _with_defaults(defaults: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """Keys may be spelled as on the command line. A saved map ignores defaults that would make new cells."""
    defaults, table = ({key.replace("-", "_"): value for key, value in each.items()} for each in (defaults, table))
    if "map" in table:
        defaults = {
            key: value for key, value in defaults.items() if key not in SPECS or key in (*MESH_SETTINGS, "ruleset")
        }
    return defaults | table


def _variants(table: dict[str, Any], folder: Path, most: int) -> list[tuple[str, dict[str, Any]]]:
    """Every combination of the listed values and matched files, each with the words that tell it apart."""
    choices = {key: _choices(key, value, folder) for key, value in table.items()}
    if math.prod(map(len, choices.values())) > most:
        raise TerrainError(f"A batch is limited to {MAX_BATCH_JOBS:,} jobs.")
    varied = [key for key in choices if len(choices[key]) > 1 or key in _INPUTS]
    variants = (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))
    return [(", ".join(getattr(each[key], "name", str(each[key])) for key in varied), each) for each in variants]


def _choices(key: str, value: Any, folder: Path) -> list[Any]:
    spec = (SPECS | EXPORT_SPECS).get(key)
    if value == [] and not (spec and spec.kind is list):
        raise TerrainError(f"{key} is an empty list.")
    # These take a list as one value, so only a list of lists varies them.
    takes_list = spec is not None and (bool(spec.parts) or spec.kind is list or key == "features")
    varies = isinstance(value, list) and key != "output" and (not takes_list or any(isinstance(v, list) for v in value))
    values = value if varies else [value]
    if key not in _INPUTS:
        return values
    choices: list[Any] = []
    for each in values:
        if key in OF_SEVERAL_FILES and isinstance(each, list) and each:  # the files of one ground
            choices.append(_Tiles(path for pattern in each for path in _matches(key, pattern, folder)))
        else:
            choices += _matches(key, each, folder)
    return choices


def _path(key: str, text: Any) -> Path:
    if not isinstance(text, str) or not re.fullmatch(r"[^\0-\x1f]+", text):
        hint = _BACKSLASH_HINT if text and isinstance(text, str) else ""
        raise TerrainError(f"{key} must be a path, not {text!r}{hint}.")
    return Path(re.sub("^~(?=/)", lambda _: str(Path.home()), text.replace("\\", "/")))


def _matches(key: str, text: Any, folder: Path) -> list[Path]:
    pattern = _path(key, text)
    # No name on Windows holds a wildcard, so the pattern is checked with a letter in the place of each.
    with file_errors("read", Path(re.sub(r"[*?]", "x", str(pattern)))):
        if (folder / pattern).exists() or not re.search(r"[*?[]", text):
            return [folder / pattern]
        matches = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207 - patterns may be absolute
    if not matches:
        raise TerrainError(f"No file matches '{text}' in '{folder.absolute()}'.")
    return [folder / match for match in sorted(matches)]


def _single(values: dict[str, Any], folder: Path, label: str, written_by: dict[Path, str]) -> Job:
    job = _job(values, folder)
    _claim(job.outputs, label, written_by)
    return job


def _pack(values: dict[str, Any], folder: Path, label: str, written_by: dict[Path, str]) -> Pack:
    if "map" in values:
        raise TerrainError("A pack makes new maps from seeds, so it takes no map.")
    own = {key: value for key, value in values.items() if key not in PACK_KEYS}
    names: dict[str, Path] = {
        key: _job(own | {"output": values[key]}, folder).outputs[0] for key in ("table", "sheet") if key in values
    }
    pack = Pack.of(values, lambda seed: _job(own | {"seed": seed}, folder), names)
    seeds = range(pack.first_seed, pack.first_seed + min(pack.tries, _SEEDS_CLAIMED))
    _claim(
        [pack.table, pack.sheet, *(path for seed in seeds for path in pack.job_for(seed).outputs)], label, written_by
    )
    return pack


def _job(values: dict[str, Any], folder: Path) -> Job:
    values = dict(values)
    saved_map = values.pop("map", None)
    outputs = values.pop("output", None)
    like = values.pop("like", None)
    layer = values.pop("layer", "") if saved_map else ""
    if outputs is None:
        raise TerrainError("The job has no output.")
    source = saved_map or values.get("heightmap") or like
    words = {name: spec.default for name, spec in (SPECS | EXPORT_SPECS).items()} | values | {"layer": layer}
    words["name"] = words["heightmap"] = source.stem if source else _world_name(words)
    words |= {name: Path(words[name]).stem for name in ("type_picture", "ruleset")}

    def fill(match: re.Match[str]) -> str:
        word = words.get(match[1].replace("-", "_"), match)
        if word is match:
            raise TerrainError(f"The output has {match[0]}, which is neither {{name}} nor a setting.")
        return "_".join(map(str, word)) if isinstance(word, list | tuple) else str(word)

    templates = outputs if isinstance(outputs, list) else [outputs]
    paths = tuple(folder / re.sub(r"\{([\w-]*)\}", fill, str(_path("output", each))) for each in templates)
    for name in values.keys() & {*PATH_SETTINGS, "fit_file"}:
        files = values[name] if isinstance(values[name], _Tiles) else [values[name]]
        values[name] = joined_paths(str(each.absolute()) for each in files)
    if isinstance(kit := values.get("tile_kit"), str) and kit and (folder / _path("tile_kit", kit)).is_dir():
        values["tile_kit"] = str((folder / _path("tile_kit", kit)).absolute())
    return Job(values, paths, saved_map, layer, like)


def _world_name(words: dict[str, Any]) -> str:
    if words["object"]:
        return str(words["object"])
    return "grid" if words["preset"] == "none" else str(words["preset"]).lower()


def _claim(paths: Sequence[Path], label: str, written_by: dict[Path, str]) -> None:
    for path in paths:
        if written_by.setdefault(path.resolve(), label) is not label:
            raise TerrainError(
                f"'{path}' is already written by {written_by[path.resolve()]}; "
                "put {name} or the {setting} that varies in the output."
            )
