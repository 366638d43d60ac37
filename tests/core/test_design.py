"""The rules of docs/architecture.md that a program can check."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from support.pictures import ROOT

from hex_terrain_addon.settings.styles import STYLES
from hex_terrain_addon.settings.targets import TARGETS

PACKAGE = ROOT / "hex_terrain_addon"
CORE = ("base", "settings", "grid", "earth", "heightmaps", "map", "tactics", "generate", "meshing", "scenery", "export")
ORDER = (*CORE, "blender", "ui", "cli", "registration")
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}
TREES = {module: ast.parse(path.read_text("utf-8")) for module, path in PATHS.items()}


def imports_of(module):
    """Those inside functions too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{source}.{each.name}" if f"{source}.{each.name}" in PATHS else source for each in node.names)


IMPORTS = {module: set(imports_of(module)) for module in PATHS}


def test_each_folder_imports_only_the_folders_before_it():
    def rank(module):
        return ORDER.index(module.split(".")[1])

    late = [(module, each) for module in PATHS for each in IMPORTS[module] & PATHS.keys() if rank(each) > rank(module)]
    assert len(PATHS) > 200 and not late


def test_no_files_import_one_another_in_a_circle():
    order = TopologicalSorter({module: IMPORTS[module] & PATHS.keys() for module in PATHS}).static_order()
    assert set(order) == PATHS.keys()


def test_the_core_imports_nothing_of_blender():
    outside = {each.split(".")[0] for module in PATHS if module.split(".")[1] in CORE for each in IMPORTS[module]}
    assert "numpy" in outside and not outside & {"bpy", "bmesh", "mathutils", "gpu"}


@pytest.mark.parametrize("table", [STYLES, TARGETS], ids=["styles", "targets"])
def test_no_code_compares_or_looks_up_a_record_by_its_name(table):
    def names_in(nodes):
        inner = (each for node in nodes if node is not None for each in ast.walk(node))
        return {each.value.lower() for each in inner if isinstance(each, ast.Constant) and isinstance(each.value, str)}

    found = []
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare) and names_in([node]) & table.keys():
                found.append((module, node.lineno))
            if isinstance(node, ast.Dict) and len(names_in(node.keys) & table.keys()) > 1:
                found.append((module, node.lineno))
    assert not found


def test_any_is_rare():
    uses = sum(len(re.findall(r"\bAny\b", path.read_text("utf-8"))) for path in PATHS.values())
    assert uses < 200
