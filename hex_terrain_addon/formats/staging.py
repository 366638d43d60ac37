"""Writing files aside and moving them into place, so that a failure leaves earlier files whole."""

import filecmp
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import TerrainError, file_errors

_PROBE = bytes(1 << 16)


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a stand-in for each path. They, and any files written beside them, move only if all went well."""
    with ExitStack() as stack:
        stand_ins = []
        for path in paths:
            with file_errors("write", path):
                if not path.parent.is_dir():
                    raise TerrainError(f"Cannot write '{path}': the folder '{path.parent}' does not exist.")
                _check_replaceable(path)
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=".hex-terrain-", dir=path.parent))
            stand_ins.append(Path(folder, path.name))
        yield stand_ins

        moves = [
            (written, path.with_name(written.name))
            for path, stand_in in zip(paths, stand_ins, strict=True)
            for written in stand_in.parent.iterdir()
        ]
        for written, path in moves:
            with file_errors("write", path):
                _check_replaceable(path)
                _check_complete(written)
        for written, path in moves:
            with file_errors("write", path):
                written.replace(path.resolve())  # through a symbolic link, not over it


def changed_by(stand_in: Path, path: Path, among: Sequence[Path]) -> list[Path]:
    """Those of these files that moving a stand-in, and the files beside it, would alter."""
    pairs = ((written, path.with_name(written.name)) for written in stand_in.parent.iterdir())
    with file_errors("write", path):
        return [old for written, old in pairs if is_among(old, among) and not filecmp.cmp(written, old, shallow=False)]


def is_among(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(each.exists() and path.samefile(each) for each in files)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    with file_errors("write", path):
        try:
            yield
        except RuntimeError as error:  # how Blender reports a failed write
            raise OSError(str(error).strip().splitlines()[0]) from error


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise TerrainError(f"Cannot write '{path}': it is a folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise TerrainError(f"Cannot write '{path}': it is read-only.")


def _check_complete(written: Path) -> None:
    """Blender's OBJ exporter reports success on a full disk. A file that was cut short cannot grow either."""
    size = written.stat().st_size
    with written.open("ab") as file:
        file.write(_PROBE)
    os.truncate(written, size)
