"""The arguments that commands share, and the options that are built from the settings."""

import argparse
from collections.abc import Iterable, Mapping
from typing import Any

from ..settings.export_options import EXPORT_SPECS
from ..settings.spec import Spec, option_name
from ..settings.terrain_settings import LAYER, OF_SEVERAL_FILES, SPECS

LIST_ENTRIES = {
    "color": "RRGGBB",
    "named color": "TYPE=RRGGBB",
    "inputs": "NAME=VALUE",
    "biomes": "BIOME",
    "marks": "sea=X,Y",
    "pairs": "OURS=THEIRS",
}


def given_values(call: argparse.Namespace) -> dict[str, object]:
    """Return the settings and export options that were given."""
    return {name: value for name, value in vars(call).items() if name in SPECS or name in EXPORT_SPECS}


def add_map(command: argparse.ArgumentParser, text: str) -> None:
    command.add_argument("map", metavar="MAP.json", help=text)
    command.add_argument("--layer", default="", help=LAYER.help, **value_syntax(LAYER))


def add_cell(command: argparse.ArgumentParser, option: str, name: str) -> None:
    text = f"The {name}, in axial coordinates"
    command.add_argument(option, dest=name, required=True, nargs=2, type=int, metavar=("Q", "R"), help=text)


def add_output(command: argparse.ArgumentParser, endings: str) -> None:
    text = f"A file to write: {endings}. May be repeated"
    command.add_argument("-o", "--output", action="append", required=True, metavar="FILE", help=text)


def add_options(
    command: argparse.ArgumentParser,
    names: Iterable[str],
    *,
    show_defaults: bool = True,
    specs: Mapping[str, Spec] = SPECS | EXPORT_SPECS,
) -> None:
    groups: dict[str, argparse._ArgumentGroup] = {}
    for name in names:
        spec = specs[name]
        if spec.group not in groups:
            groups[spec.group] = command.add_argument_group(spec.group.lower())
        default = default_text(spec) if show_defaults else ""
        groups[spec.group].add_argument(
            option_name(name),
            default=argparse.SUPPRESS,
            help=spec.help + (f" (default: {default})" if default else ""),
            **value_syntax(spec),
        )


def default_text(spec: Spec) -> str:
    if spec.optional or spec.kind is list:
        return ""
    if spec.kind is bool:
        return "on" if spec.default else "off"
    if spec.parts:
        return " ".join(f"{each:g}" for each in spec.default)
    return f"{spec.default:g}" if spec.kind is float else str(spec.default)


def value_syntax(spec: Spec) -> dict[str, Any]:
    if spec.choices:
        several = {"action": "extend", "nargs": "+"} if spec.kind is list else {}
        return {"type": str.lower, "choices": list(spec.choices), **several}
    if spec.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if spec.parts:
        return {"type": spec.kind, "nargs": len(spec.parts), "metavar": tuple(map(str.upper, spec.parts))}
    if spec.kind is list:
        return {"action": "extend", "nargs": "+", "metavar": LIST_ENTRIES[spec.unit]}
    if any(spec is SPECS[name] for name in OF_SEVERAL_FILES):
        return {"action": "extend", "nargs": "+", "metavar": "FILE"}
    text = "FILE" if spec.unit == "path" else "NAME"
    return {"type": spec.kind, "metavar": {int: "N", float: "X"}.get(spec.kind, text)}
