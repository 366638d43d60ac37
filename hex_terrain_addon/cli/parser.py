"""The command line's grammar, built from the settings."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..setting_specs import Spec
from ..settings import EXPORT_SPECS, MESH_SETTINGS, SPECS


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hex_terrain",
        description="Turn a heightmap into hex-tile terrain.",
        epilog="Exit status: 0 on success, 1 for bad input or a failed job, 2 for a wrong call.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="Print the result as one line of JSON")
        return command

    generate = add_command("generate", "build a terrain from a heightmap, or a flat grid, and write it")
    generate.usage = "%(prog)s [--heightmap FILE] [options] -o FILE [-o FILE ...]"
    _add_job_options(generate, SPECS, show_defaults=True)
    export = add_command("export", "write a saved map again; options left out keep the values saved in it")
    export.usage = "%(prog)s MAP.json [options] -o FILE [-o FILE ...]"
    export.add_argument("map", type=Path, metavar="MAP.json", help="A map written by generate or by the panel")
    _add_job_options(export, {name: SPECS[name] for name in MESH_SETTINGS}, show_defaults=False)
    batch = add_command("batch", "run the jobs of a batch file, carrying on past any that fail")
    batch.add_argument("jobs", type=Path, metavar="JOBS.toml", help="A [defaults] table and [[jobs]] tables")
    return parser


def option_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_job_options(command: argparse.ArgumentParser, specs: Mapping[str, Spec], *, show_defaults: bool) -> None:
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="A file to write: .obj, .json or .blend. May be repeated",
    )
    groups: dict[str, Any] = {}
    for name, spec in {**specs, **EXPORT_SPECS}.items():
        if spec.group not in groups:
            groups[spec.group] = command.add_argument_group(spec.group.lower())
        has_default = (show_defaults or name in EXPORT_SPECS) and spec.default not in (None, "")
        groups[spec.group].add_argument(
            option_name(name),
            default=argparse.SUPPRESS,
            help=spec.help + (f" (default: {default_text(spec)})" if has_default else ""),
            **_value_syntax(spec),
        )


def default_text(spec: Spec) -> str:
    if spec.kind is bool:
        return "on" if spec.default else "off"
    return f"{spec.default:g}" if spec.kind is float else str(spec.default)


def _value_syntax(spec: Spec) -> dict[str, Any]:
    if spec.choices:
        return {"type": str.lower, "choices": list(spec.choices)}
    if spec.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if spec.kind is tuple:
        return {"type": float, "nargs": 2, "metavar": ("LOW", "HIGH")}
    text = "FILE" if spec.unit == "path" else "NAME"
    return {"type": spec.kind, "metavar": {int: "N", float: "X"}.get(spec.kind, text)}
