"""The one error that is meant for the user."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath


class TerrainError(Exception):
    """Bad input. The message is one sentence that names the cause."""


USER_ERRORS = (TerrainError, MemoryError)
_LONGEST = 800
# Windows takes such a name for a device, whatever its ending, and opening one can hang or write to a port.
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$) *([.:]|$)", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')


def explain(error: BaseException) -> str:
    """Return the message for the user. It may quote much of a damaged file, so a long one loses its middle."""
    if isinstance(error, MemoryError):
        return "There is not enough memory; use fewer cells or less detail."
    text = str(error).encode(errors="backslashreplace").decode()
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} ... {text[-_LONGEST // 4 :]}"


@contextmanager
def errors_about(subject: str) -> Iterator[None]:
    """Start any TerrainError's sentence with what it is about."""
    try:
        yield
    except TerrainError as error:
        raise TerrainError(f"{subject}: {error}") from error


def check_name(verb: str, path: PurePath, *, on_windows: bool = os.name == "nt") -> None:
    """Refuse a name that Windows cannot hold, without touching the file.

    A device's name is never written on any system, since the file would break its folder's copy on Windows.
    """
    if not on_windows and verb != "write":
        return
    names = path.relative_to(path.anchor).parts if on_windows else (path.name,)
    for name in names:
        if _DEVICE.match(name):
            raise TerrainError(f"Cannot {verb} '{path}': Windows keeps the name '{name}' for a device; choose another.")
        if on_windows and (character := _NOT_ON_WINDOWS.search(name)):
            raise TerrainError(f"Cannot {verb} '{path}': a name on Windows cannot hold {character[0]}; choose another.")


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's complaint about a file into a TerrainError."""
    check_name(verb, path)
    try:
        yield
    except OSError as error:
        # Windows has several wordings for a missing file, in the system's language.
        cause = os.strerror(errno.ENOENT) if isinstance(error, FileNotFoundError) else error.strerror or str(error)
        raise TerrainError(f"Cannot {verb} '{path}': {cause.lower()}.") from error
    except UnicodeDecodeError as error:
        raise TerrainError(f"Cannot {verb} '{path}': it is not UTF-8 text.") from error
