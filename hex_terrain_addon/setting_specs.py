"""How a setting is described once, for the panel, the operators, the command line and files."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from .errors import TerrainError


@dataclass(frozen=True)
class Spec:
    """`kind` is bool, int, float, str, or tuple for a low and a high number."""

    kind: type
    default: Any
    label: str
    help: str
    group: str
    low: float = -math.inf
    high: float = math.inf
    slider_high: float | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    unit: str = ""
    # A setting whose default is None is optional. In the panel, a box named `switch` turns it on at `suggested`.
    suggested: Any = None
    switch: str = "Custom"

    @property
    def optional(self) -> bool:
        return self.default is None

    def check(self, name: str, value: Any) -> Any:
        """Return `value` in its canonical form, or say what is wrong with it."""
        if value is None and self.optional:
            return None
        if self.choices:
            if isinstance(value, str) and value.lower() in self.choices:
                return value.lower()
            raise TerrainError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.kind is tuple:
            if isinstance(value, list | tuple) and len(value) == 2:
                low, high = (self._check_number(name, end) for end in value)
                if low < high:
                    return low, high
            raise TerrainError(f"{name} must be a low and a higher number, not {value!r}.")
        if self.kind in (int, float):
            return self._check_number(name, value)
        if not isinstance(value, self.kind):
            raise TerrainError(f"{name} must be {'true or false' if self.kind is bool else 'text'}, not {value!r}.")
        return value

    def _check_number(self, name: str, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise TerrainError(f"{name} must be a number, not {value!r}.")
        if not self.low <= value <= self.high:
            raise TerrainError(f"{name} must be between {self.low:,.10g} and {self.high:,.10g}, not {value}.")
        if self.kind is not int:
            return float(value)
        if value != int(value):
            raise TerrainError(f"{name} must be a whole number, not {value}.")
        return int(value)


def setting(kind: type, default: Any, label: str, help: str, group: str, **details: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(kind, default, label, help, group, **details)})


def specs_of(model: type) -> dict[str, Spec]:
    return {each.name: each.metadata["spec"] for each in fields(model)}


@dataclass(frozen=True)
class Checked:
    """A group of settings that cannot hold a bad value."""

    def __post_init__(self) -> None:
        for name, spec in specs_of(type(self)).items():
            object.__setattr__(self, name, spec.check(name, getattr(self, name)))

    def changed(self, values: Mapping[str, Any]) -> Self:
        known = specs_of(type(self))
        for name in values.keys() - known.keys():
            guesses = difflib.get_close_matches(name, known, n=1)
            raise TerrainError(
                f"There is no setting '{name}'" + (f"; did you mean '{guesses[0]}'?" if guesses else ".")
            )
        return replace(self, **values)
