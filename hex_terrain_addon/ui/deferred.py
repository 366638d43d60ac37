"""Stand-ins for the modules, classes and functions in `deferred_imports`, which is imported at the first use of one.

Enabling the add-on then costs Blender neither numpy nor the core. A stand-in can be called and its attributes read, so
a constant is reached through its module. A module that uses one in an annotation needs postponed annotations.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

_IMPORTS = f"{__name__}_imports"


def are_imported() -> bool:
    """Until they are, there is nothing of theirs to forget."""
    return _IMPORTS in sys.modules


class _StandIn:
    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(getattr(import_module(_IMPORTS), self.__name), attribute)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return getattr(import_module(_IMPORTS), self.__name)(*arguments, **options)


if TYPE_CHECKING:
    from .deferred_imports import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _StandIn(name)
