"""Ctrl-C on the command line. Blender takes the signal for itself, and then only a render looks at it."""

import ctypes
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

# Python's own module cannot give back a handler that was set in C.
_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
_blenders_handler: list[int] = []


def raise_on_interrupt() -> None:
    """Make Ctrl-C raise KeyboardInterrupt from now on, as it does in any Python program."""
    if signal.getsignal(signal.SIGINT) is None:
        _blenders_handler.append(_get_handler(("PyOS_getsig", ctypes.pythonapi))(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def interruptible_render() -> Iterator[None]:
    """Hand Ctrl-C back to Blender for a render, which Python could not stop before it had finished."""
    if not _blenders_handler:
        yield
        return
    cancelled = []

    def note_cancel(*_: object) -> None:
        cancelled.append(True)

    bpy.app.handlers.render_cancel.append(note_cancel)
    _set_handler(("PyOS_setsig", ctypes.pythonapi))(signal.SIGINT, _blenders_handler[0])
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bpy.app.handlers.render_cancel.remove(note_cancel)
    if cancelled:
        raise KeyboardInterrupt
