"""The interface in other languages. Each file in translations/ is named after one of Blender's locales."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ..base.decisions import as_sentence
from ..blender.typed import present

# Blender's own catalogue wins in its contexts, where Tile, Base or Reach mean something else.
CONTEXT, CHOICES = "Hex Terrain", "Hex Terrain Choice"
FOLDER = Path(__file__).parent / "translations"
_TRANSLATIONS: Any = bpy.app.translations
_BETWEEN_ITEMS = re.compile(r"; |(?<=\d\)), ")  # of a list of clauses, or of things with their counts
_Patterns = list[tuple[re.Pattern[str], str]]


def tr(text: str) -> str:
    """Translate text that Blender does not translate by itself, or that is formatted afterwards."""
    return _TRANSLATIONS.pgettext_iface(text, CONTEXT)


def tip(text: str) -> str:
    return _TRANSLATIONS.pgettext_tip(text, CONTEXT)


def translated_report(text: str) -> str:
    """Translate a finished error or note, if the user has Blender's reports translated."""
    if not present(bpy.context.preferences).view.use_translate_reports:
        return text
    patterns = _patterns(_TRANSLATIONS.locale)
    return _by_pattern(text, patterns) if patterns else text


def _by_pattern(text: str, patterns: _Patterns) -> str:
    """Translate by the catalogue's sentence that the text fits, and likewise the parts in its gaps."""
    items = _BETWEEN_ITEMS.split(text)
    if len(items) > 1 and not text.endswith("."):
        return "\uff1b".join(_by_pattern(each, patterns) for each in items)
    for pattern, translated in patterns:
        if match := pattern.fullmatch(text):
            parts = []
            for gap in range(1, pattern.groups + 1):
                is_users_text = text[: match.start(gap)].endswith("'")
                parts.append(match[gap] if is_users_text else _by_pattern(match[gap], patterns))
            return translated.format(*parts)
    return text


@cache
def _patterns(locale: str) -> _Patterns:
    """The sentences with the most words of their own come first, after those that only say what an error is about."""
    path = FOLDER / f"{locale}.json"
    if not path.is_file():
        return []
    catalogue = json.loads(path.read_bytes())
    errors: dict[str, str] = catalogue["errors"]
    decisions: dict[str, str] = catalogue["decisions"]
    subjects = {
        f"{text}: {{}}": f"{own}\uff1a{{}}" for text, own in errors.items() if text[0].isupper() and text[-1] != "."
    }
    # The panel shows each decision as a sentence, with the setting itself in place of its name.
    as_sentences = {as_sentence(text): own.partition("\uff08")[0] + "\u3002" for text, own in decisions.items()}
    sentences = errors | catalogue["notes"] | decisions | as_sentences
    in_order = [*subjects.items(), *sorted(sentences.items(), key=lambda each: -len(each[0].replace("{}", "")))]
    return [(re.compile("(.*?)".join(map(re.escape, text.split("{}"))), re.S), own) for text, own in in_order]


def _entries(path: Path) -> dict[tuple[str, str], str]:
    """Read a catalogue. Its `choices` has the words that mean something else as one of a setting's choices."""
    catalogue = json.loads(path.read_bytes())
    contexts = _TRANSLATIONS.contexts.default, _TRANSLATIONS.contexts.operator_default, CONTEXT, CHOICES
    entries = {(context or "*", text): each for context in contexts for text, each in catalogue["messages"].items()}
    return entries | {(CHOICES, text): each for text, each in catalogue["choices"].items()}


def register() -> None:
    _TRANSLATIONS.register(__name__, {path.stem: _entries(path) for path in FOLDER.glob("*.json")})


def unregister() -> None:
    _TRANSLATIONS.unregister(__name__)
