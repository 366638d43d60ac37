"""Asking for memory before Blender does: numpy raises an error where there is none, but Blender crashes."""

import mmap

from .errors import TerrainError

_NEVER_SHORT = 16_000_000
_FOR_BLENDER = 300_000_000  # its threads, and the copies that it evaluates


def check_memory(size: float, what: str, advice: str) -> None:
    """Refuse work if `size` bytes cannot be allocated. The trial block is never written, so it costs no time."""
    if size > _NEVER_SHORT:
        size += _FOR_BLENDER
        try:
            # Blender's allocator would keep an array's addresses, and so leave less for the work itself.
            mmap.mmap(-1, int(size)).close()
        except OSError as error:
            raise TerrainError(
                f"{what} about {size / 1e9:,.1f} GB of memory, which the system refused; {advice}."
            ) from error
