import ast
import json
import re

import bpy
import pytest
from support.labels import PACKAGE, SHOWN_KEYWORDS, calls_in, interface_texts

from hex_terrain_addon.ui.forms import in_panel_words
from hex_terrain_addon.ui.translation import FOLDER, tr

CATALOGUES = {path.stem: json.loads(path.read_bytes()) for path in FOLDER.glob("*.json")}


@pytest.mark.parametrize("locale", CATALOGUES)
def test_no_label_or_tip_is_missing_or_left_over(locale):
    catalogue, texts = CATALOGUES[locale], set(interface_texts())
    assert {"Sixteenth", "Hex Raise", "Click the goal", "Set Up Render", "Edit and Playtest"} <= texts
    assert texts == catalogue["messages"].keys() >= catalogue["choices"].keys()
    for text, translated in catalogue["messages"].items():
        assert translated and re.findall("{.*?}", text) == re.findall("{.*?}", translated), text


def test_no_label_is_formatted_before_it_is_translated():
    for call in calls_in(PACKAGE / "ui"):
        given = {each.arg: each.value for each in call.keywords}
        for name in given.keys() & SHOWN_KEYWORDS:
            assert not isinstance(given[name], ast.JoinedStr) or "translate" in given, ast.unparse(call)


def test_blender_shows_chinese():
    assert "Model-translated" in CATALOGUES["zh_HANS"]["about"]
    view, translate = bpy.context.preferences.view, bpy.app.translations.pgettext_iface
    if not bpy.app.build_options.international:
        pytest.skip("this Blender was built without translations")
    settings, before = bpy.context.scene.hex_terrain.bl_rna.properties, view.language
    view.language, view.use_translate_interface, view.use_translate_tooltips = "zh_HANS", True, True
    try:
        assert tr("{:,} cells, {:,} triangles").format(7, 9) == "7 个单元格，9 个三角面"  # noqa: RUF001
        assert translate("Columns", settings["columns"].translation_context) == "列数"
        assert translate("Columns", settings["style"].translation_context) == "柱状"
        assert bpy.app.translations.pgettext_tip(settings["snow_line"].description).startswith("积雪")
        ending = bpy.ops.hex_terrain.export.get_rna_type().properties["ending"]
        assert translate("Tiled", ending.translation_context) == "Tiled"
        operator = bpy.ops.hex_terrain.random_world.get_rna_type()
        assert translate(operator.name, operator.translation_context) == "随机世界"
        view.use_translate_reports = True
        for values, message in (
            ({"heightmap": "read.png"}, "无法读取“.*read.png”.文件"),
            ({"wrap": True, "shape": "HEXAGON"}, "环绕的世界是矩形.请设置 形状"),
        ):
            with pytest.raises(RuntimeError, match=message):
                bpy.ops.hex_terrain.generate(**values)
    finally:
        view.language = before


def wording_of(node):
    """A string in the source, with {} for each gap."""
    if isinstance(node, ast.JoinedStr):
        return "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


@pytest.mark.parametrize("locale", CATALOGUES)
def test_every_error_that_the_panel_can_show_is_translated(locale):
    calls = [call for folder in PACKAGE.iterdir() if folder.name != "cli" for call in calls_in(folder)]
    raised = (call.args[0] for call in calls if getattr(call.func, "id", "") in ("TerrainError", "errors_about"))
    texts = {text for text in map(wording_of, raised) if len(re.findall("[a-z]+", text)) > 1}
    catalogue = CATALOGUES[locale]
    assert len(texts) > 200 and texts <= catalogue["errors"].keys()
    for text, translated in (catalogue["errors"] | catalogue["notes"] | catalogue["decisions"]).items():
        assert translated.format(*range(text.count("{}")))


def sentences_in(path):
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
    pieces = {piece for each in nodes if isinstance(each, ast.JoinedStr) for piece in each.values}
    calls = [each for each in nodes if isinstance(each, ast.Call)]
    for_scripts = {each.args[0] for each in calls if getattr(each.func, "id", "") == "AttributeError"}
    skipped = docstrings | pieces | for_scripts
    texts = (re.sub(r"{\w+}", "{}", wording_of(each)) for each in nodes if each not in skipped)
    return [text for text in texts if re.search(r"[a-z]+ [a-z]+ .*(\.|\(set --.*\))$", text)]


@pytest.fixture
def chinese():
    if not bpy.app.build_options.international:
        pytest.skip("this Blender was built without translations")
    view = bpy.context.preferences.view
    before = view.language
    view.language = "zh_HANS"
    view.use_translate_interface = view.use_translate_tooltips = view.use_translate_reports = True
    yield
    view.language = before


@pytest.mark.parametrize("locale", CATALOGUES)
def test_every_note_that_the_panel_can_show_is_translated(locale):
    catalogue = CATALOGUES[locale]
    known = catalogue["messages"] | catalogue["errors"] | catalogue["notes"] | catalogue["decisions"]
    on_paper = PACKAGE / "export/formats/flat_map/pages.py"
    paths = [each for each in PACKAGE.rglob("*.py") if each.parent.name != "cli" and each != on_paper]
    texts = {text for path in paths for text in sentences_in(path)}
    assert len(texts) > 300 and not texts - known.keys()


@pytest.mark.parametrize(
    "note",
    [
        "Chosen for this file: height 19.5 (set --height); a guessed sea that floods 23% (set --sea-level).",
        "Chosen for this file: 3 wild pixels are smoothed over; where there is no data, 4% is sea and 9% is left out "
        "(set --voids); tree and snow lines at real altitudes, by its latitude (set --snow-line).",
        "A guessed sea that floods 23%.",
        "Its dark part is sea.",
        "Features used: rivers (3), roads (1,200), towns (4). Left out: lesser roads (5), tiny lakes (2).",
        "Features used: none. Left out: features with no known tag (7).",
        "The flat map is the players', without the unseen cells (3); --reveal gives the game master's.",
        "Rendering needs about 9.1 GB of memory, which the system refused; lower --resolution or --render-size.",
    ],
)
def test_a_note_that_is_made_of_parts_is_chinese_throughout(chinese, note):
    translated = in_panel_words(note)
    assert not re.search("[a-z]{2}", translated), translated
    assert re.findall(r"\d+", translated) == re.findall(r"\d+", note)


def test_in_english_a_list_keeps_its_punctuation():
    note = "Features used: rivers (3), towns (4). Left out: none."
    assert in_panel_words(note) == note
