"""The one error that is meant for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class TerrainError(Exception):
    """Bad input. The message is one sentence that names the cause."""


USER_ERRORS = (TerrainError, MemoryError)
_LONGEST = 800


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


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's complaint about a file into a TerrainError."""
    try:
        yield
    except OSError as error:
        raise TerrainError(f"Cannot {verb} '{path}': {(error.strerror or str(error)).lower()}.") from error
    except UnicodeDecodeError as error:
        raise TerrainError(f"Cannot {verb} '{path}': it is not UTF-8 text.") from error
