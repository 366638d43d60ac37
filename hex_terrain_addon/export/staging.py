"""Writing files aside and moving them into place, so that a failure leaves the earlier files whole."""

import filecmp
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn
from uuid import uuid4

from ..base.errors import TerrainError, check_name, file_errors
from .ownership import as_on_disk, is_replaceable, left_over, stale_resources

_PROBE = bytes(1 << 16)


class Staging:
    """Write to the `stand_ins`, with any companions beside them, and then `commit`."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.stand_ins = list[Path]()
        self.removed: list[Path] = []
        self.holds_earlier_files = False

    def commit(self, protected: Sequence[Path] = ()) -> list[Path]:
        """Move all the files into place or none, and list them. The `protected` files are never changed."""
        moves: dict[Path, Path] = {}
        for path, stand_in in zip(self.paths, self.stand_ins, strict=True):
            for written in _files_in(stand_in.parent):
                final = path.parent / written.relative_to(stand_in.parent)
                with file_errors("write", final):
                    _check_complete(written)
                    if final != path and final in self.paths:
                        raise TerrainError(
                            f"'{path.name}' needs '{final.name}' beside it; give that output another name."
                        )
                    if final != path:
                        _check_companion(written, final, path, protected)
                moves[final] = written
        # A folder's files are listed as the folder.
        beside = [each if each.suffix != ".res" else each.parent for each in moves]
        files = list(dict.fromkeys([*(path for path in self.paths if path in moves), *beside]))
        with file_errors("write", self.paths[0]):
            stale = {
                each: stand_in.parent / each.relative_to(path.parent)
                for path, stand_in in zip(self.paths, self.stand_ins, strict=True)
                for each in _left_over(path, stand_in)
                if each not in moves and not is_among(each, protected)
            }
            moves = {final: each for final, each in moves.items() if final in self.paths or not is_same(each, final)}
        self._swap(moves | stale)
        self.removed = [each for each in stale if each.suffix != ".res"]
        return files

    def _swap(self, moves: dict[Path, Path]) -> None:
        """Give each place its written file, or leave it empty if there is none."""
        begun: list[tuple[Path, Path | None]] = []
        try:
            for final, written in moves.items():
                with file_errors("write", final), _held_open(final):
                    _check_writable(final)
                    place = final.resolve() if written.exists() else final  # through a symbolic link, not over it
                    earlier = written.with_name(f"{written.name}~") if place.exists() else None
                    if earlier:
                        place.replace(earlier)
                    begun.append((place, earlier))
                    if written.exists():
                        place.parent.mkdir(exist_ok=True)
                        written.replace(place)
        except BaseException:
            self._restore(begun)
            raise

    def _restore(self, begun: list[tuple[Path, Path | None]]) -> None:
        stranded = []
        for place, earlier in reversed(begun):
            try:
                place.unlink(missing_ok=True)
                if earlier:
                    shutil.move(earlier, place)
            except OSError:
                if earlier:
                    stranded.append(earlier)
        if stranded:
            self.holds_earlier_files = True
            raise TerrainError(f"The export failed, and an earlier file could not be put back; it is '{stranded[0]}'.")


def _files_in(folder: Path) -> list[Path]:
    files = (each for each in folder.rglob("*") if each.is_file())
    return sorted(files, key=lambda each: (each.suffix != ".json", each.name))


def _left_over(path: Path, stand_in: Path) -> list[Path]:
    folders = [path.with_name(each.name) for each in stand_in.parent.iterdir() if each.is_dir()]
    return [*left_over(path), *(each for folder in folders for each in stale_resources(folder, path))]


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[Staging]:
    staging = Staging([_as_spelled_before(path) for path in paths])
    try:
        for path in staging.paths:
            with file_errors("write", path):
                if not path.parent.is_dir():
                    raise TerrainError(f"Cannot write '{path}': the folder '{path.parent}' does not exist.")
                _check_writable(path)
                # Not tempfile: on Windows it retries a protected folder for hours, and its files stay owner-only.
                folder = path.absolute().with_name(f".hex-terrain-{uuid4().hex[:8]}")
                folder.mkdir()
            staging.stand_ins.append(folder / path.name)
        yield staging
    finally:
        if not staging.holds_earlier_files:
            for stand_in in staging.stand_ins:
                shutil.rmtree(stand_in.parent, ignore_errors=True)


def _as_spelled_before(path: Path) -> Path:
    with file_errors("write", path):
        return as_on_disk(path)


def final_place(stand_in: Path) -> Path:
    """Return where a stand-in, or a file beside it, will go."""
    return stand_in.parent.with_name(stand_in.name)


def is_same(written: Path, other: Path) -> bool:
    return other.is_file() and filecmp.cmp(written, other, shallow=False)


def is_among(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(each.exists() and path.samefile(each) for each in files)


def refuse_to_overwrite(sources: Sequence[Path], paths: Sequence[Path]) -> None:
    for path in paths:
        check_name("write", path)
        if is_among(path, sources):
            raise TerrainError(f"Cannot write '{path}': it is the file that is being read; choose another name.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    with file_errors("write", path):
        try:
            yield
        except RuntimeError as error:  # how Blender reports a failed write
            raise _cause_of(error) from error


def _cause_of(error: RuntimeError) -> BaseException:
    """Blender quotes the whole traceback of an exporter that is written in Python. Its last error is the cause."""
    text = str(error).strip()
    raised = re.findall(r"^(\w*(?:Error|Interrupt))\b:? ?(?:\[\w+ \d+\] )?(.*)", text, re.MULTILINE)
    kind, message = raised[-1] if "Traceback" in text and raised else ("", text.partition("\n")[0])
    if kind == "KeyboardInterrupt":
        return KeyboardInterrupt()
    if kind.endswith("MemoryError"):
        return MemoryError()
    # The file that it names is only a stand-in.
    return OSError(re.sub(r"^(Error: )+|:? '.*\.hex-terrain-.*|\.$", "", message) or kind)


@contextmanager
def _held_open(path: Path) -> Iterator[None]:
    """Explain a denied move: Windows refuses to move a file that another program has open."""
    try:
        yield
    except PermissionError as error:
        raise TerrainError(f"Cannot write '{path}': access is denied; close any program that has it open.") from error


def _check_companion(written: Path, final: Path, output: Path, protected: Sequence[Path]) -> None:
    if not final.exists() or is_same(written, final):
        return
    _check_writable(final)
    refuse_to_overwrite(protected, [final])
    if not is_replaceable(final, output):
        refuse_users_file(final, output)


def refuse_users_file(final: Path, output: Path) -> NoReturn:
    raise TerrainError(
        f"Cannot write '{output}': it would replace '{final.name}', which Hex Terrain did not write or which has "
        "been changed since; move that file away, or choose another name."
    )


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise TerrainError(f"Cannot write '{path}': it is a folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise TerrainError(f"Cannot write '{path}': it is read-only.")


def _check_complete(written: Path) -> None:
    """Check that the file can still grow, since Blender's OBJ exporter reports success on a full disk."""
    size = written.stat().st_size
    with written.open("ab") as file:
        file.write(_PROBE)
    os.truncate(written, size)
