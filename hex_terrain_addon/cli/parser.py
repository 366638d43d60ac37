"""The command line's grammar."""

import argparse

from .commands.table import COMMANDS


def build_parser(only: str = "") -> argparse.ArgumentParser:
    """If `only` names a command, the others get no arguments, of which they have hundreds."""
    parser = argparse.ArgumentParser(
        prog="hex_terrain",
        description="Turn a heightmap or a seed into hex-tile terrain.",
        epilog="Exit status: 0 on success, 1 for bad input or a failed job, 2 for a wrong call.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for each in COMMANDS.values():
        description = each.help.capitalize() + "."
        command = commands.add_parser(each.name, help=each.help, description=description, allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="Print the result as one line of JSON")
        if only == each.name or only not in COMMANDS:
            each.add_arguments(command)
    return parser
