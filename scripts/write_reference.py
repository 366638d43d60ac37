"""Write docs/settings.md from the settings themselves: python scripts/write_reference.py"""

import sys
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
from hex_terrain_addon.cli.parser import LIST_ENTRIES, default_text  # noqa: E402
from hex_terrain_addon.export_options import EXPORT_SPECS  # noqa: E402
from hex_terrain_addon.setting_specs import Spec, option_name  # noqa: E402
from hex_terrain_addon.settings import SPECS  # noqa: E402
from hex_terrain_addon.world.rules import RULE_SPECS  # noqa: E402

PAGE = ROOT / "docs" / "settings.md"
INTRODUCTION = """# Settings

<!-- Made by scripts/write_reference.py from settings.py, export_options.py and world/rules.py. -->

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


def reference() -> str:
    lines = [INTRODUCTION]
    for group, specs in groupby((SPECS | EXPORT_SPECS | RULE_SPECS).items(), key=lambda item: item[1].group):
        lines += [f"## {group}", "", "| In the panel | Option | Default | Values | Meaning |", "|---" * 5 + "|"]
        lines += [*(_row(name, spec) for name, spec in specs), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
