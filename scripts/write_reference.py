"""Write the settings and command references from the code itself: python scripts/write_reference.py"""

import argparse
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
from hex_terrain_addon.cli.arguments import LIST_ENTRIES, default_text  # noqa: E402
from hex_terrain_addon.cli.parser import build_parser  # noqa: E402
from hex_terrain_addon.map.rules import RULE_SPECS  # noqa: E402
from hex_terrain_addon.settings.export_options import EXPORT_SPECS  # noqa: E402
from hex_terrain_addon.settings.spec import Spec, option_name  # noqa: E402
from hex_terrain_addon.settings.terrain_settings import SPECS  # noqa: E402

ALL_SPECS = SPECS | EXPORT_SPECS | RULE_SPECS
COMMANDS_INTRODUCTION = """# Commands

<!-- Made by scripts/write_reference.py from the commands. -->

Each follows `blender --command hex_terrain`, or [another form](command-line.md), and has `--help`.
"""
SETTINGS_INTRODUCTION = """# Settings

<!-- Made by scripts/write_reference.py from the descriptions of the settings. -->

A setting has one name everywhere: `--cell-size 2` on the command line, `cell_size = 2` in a batch file and
`cell_size=2` in `bpy.ops.hex_terrain.generate`. In operators, choices are upper case (`encoding="TERRAIN_RGB"`),
several choices are a set (`lods={"FULL", "HALF"}`), and colours are one text (`sea_color="3a7bd5, 1f4f8f"`). An on/off
option has a `--no-` form. Lengths are in Blender units.
Style, Scenery and Resolution settings also apply to a saved map. Movement and Sight are a map's
[rules](playtesting.md#rules), and options of `path`, `reach`, `sight` and `report` instead of `generate`. A preset or
node group brings [defaults of its own](worlds.md#presets).
"""


def _row(name: str, spec: Spec) -> str:
    if spec.choices:
        values = "<br>".join(f"`{choice}`: {text[0].lower()}{text[1:]}" for choice, text in spec.choices.items())
        values = f"one or more of<br>{values}" if spec.kind is list else values
    elif spec.kind in (int, float):
        values = f"{spec.low:,.10g} to {spec.high:,.10g}"
        values = f"{', '.join(spec.parts)}: each {values}" if spec.parts else values
    elif spec.kind is list:
        values = f"{len(spec.default) or 'one or more'} of `{LIST_ENTRIES[spec.unit]}`"
    else:
        values = "on or off" if spec.kind is bool else "text"
    return f"| {spec.label} | `{option_name(name)}` | {default_text(spec)} | {values} | {spec.help}. |"


def settings_page() -> str:
    lines = [SETTINGS_INTRODUCTION]
    for group, specs in groupby(ALL_SPECS.items(), key=lambda item: item[1].group):
        lines += [f"## {group}", "", "| In the panel | Option | Default | Values | Meaning |", "|---" * 5 + "|"]
        lines += [*(_row(name, spec) for name, spec in specs), ""]
    return "\n".join(lines)


def _argument_row(action: argparse.Action) -> str:
    values = action.metavar if isinstance(action.metavar, tuple) else (action.metavar or "",)
    spelled = " ".join((*action.option_strings[:1], *values)).strip()
    return f"| `{spelled}` | {'yes' if action.required else ''} | {action.help}. |"


def _settings_taken(names: list[str]) -> str:
    links = []
    for group, own in groupby(names, key=lambda name: ALL_SPECS[name].group):
        taken, link = list(own), f"[{group}](settings.md#{group.lower().replace(' ', '-')})"
        is_whole = len(taken) == sum(spec.group == group for spec in ALL_SPECS.values())
        links.append(link if is_whole else f"{link} ({', '.join(f'`{option_name(name)}`' for name in taken)})")
    return "Settings:\n" + ",\n".join(links) + "."


def commands_page() -> str:
    """argparse has no public way to list its arguments."""
    commands: Any = build_parser()._actions[-1].choices
    lines = [COMMANDS_INTRODUCTION]
    for name, command in commands.items():
        settings = [each.dest for each in command._actions if each.dest in ALL_SPECS and not each.required]
        own = [each for each in command._actions if each.dest not in (*settings, "help")]
        lines += [f"## {name}", "", command.description, "", "| Argument | Needed | Meaning |", "|---" * 3 + "|"]
        lines += [*map(_argument_row, sorted(own, key=lambda each: not each.required)), ""]
        lines += [_settings_taken(settings), ""] if settings else []
    return "\n".join(lines)


PAGES = {ROOT / "docs" / "settings.md": settings_page, ROOT / "docs" / "commands.md": commands_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        path.write_text(page(), encoding="utf-8", newline="\n")
