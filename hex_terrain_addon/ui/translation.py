"""The interface in other languages. Each file in translations/ is named after one of Blender's locales."""

import json
from pathlib import Path
from typing import Any

import bpy

# Blender's own catalogue wins in its contexts, where Tile, Base or Reach mean something else.
CONTEXT, CHOICES = "Hex Terrain", "Hex Terrain Choice"
FOLDER = Path(__file__).parent / "translations"
_TRANSLATIONS: Any = bpy.app.translations


def tr(text: str) -> str:
    """Translate text that Blender does not translate by itself, or that is formatted afterwards."""
    return _TRANSLATIONS.pgettext_iface(text, CONTEXT)


def tip(text: str) -> str:
    return _TRANSLATIONS.pgettext_tip(text, CONTEXT)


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
