"""Paths as settings and files hold them."""

from collections.abc import Iterable
from pathlib import PureWindowsPath

_BETWEEN_PATHS = " | "


def split_paths(text: str) -> list[str]:
    """Return the paths in a setting, which holds that of one file or those of several tiles."""
    return text.split(_BETWEEN_PATHS) if text else []


def joined_paths(paths: Iterable[str]) -> str:
    return _BETWEEN_PATHS.join(paths)


def file_name(path: str) -> str:
    """Return the name without its folders, whichever system's path it is."""
    return PureWindowsPath(path.removeprefix("//")).name
