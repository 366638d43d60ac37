"""The settings that come with a choice of source. A value that the user gave or changed stays as it is."""

from collections.abc import Mapping
from typing import cast

from .map_stages import POLE_TO_POLE
from .styles import style_for_kits
from .terrain_settings import HEIGHTMAP_SETTINGS, SPECS, Settings

_WORLD: dict[str, object] = {"biomes": True, "scenery": True, "rock_slope": 45.0}
_PRESETS: dict[str, dict[str, object]] = {
    "island": {"land_share": 0.38, "latitude": (20.0, 46.0), "rainfall": 0.08, "snow_line": 0.7},
    "archipelago": {"land_share": 0.3, "latitude": (0.0, 32.0), "rainfall": 0.16, "tree_line": 0.7, "snow_line": 1.0},
    "continents": {"land_share": 0.42, "latitude": (-8.0, 70.0), "tree_line": 0.5, "snow_line": 0.66}
    | {"rock_slope": 54.0},
    "mountains": {"land_share": 0.94, "latitude": (28.0, 42.0), "rainfall": 0.14, "snow_line": 0.56},
    "canyons": {"land_share": 0.99, "tree_line": 1.0, "snow_line": 1.0, "rock_slope": 90.0}
    | {"hydraulic": 0.12, "thermal": 0.0, "lake_depth": 5.0, "river_share": 0.04},
    "endless": {"origin": "cell"},
    "ocean": {"biomes": False},
}
_NAMES = {name for each in (_WORLD, *_PRESETS.values()) for name in each}
# What a new world has in the panel.
SHOWCASE = {"erosion": True, "rivers": True, "style": "terraced", "irregularity": 0.6, "height_step": 0.4}
SHOWCASE |= {"settlements": 5}


def _defaults(preset: object, node_group: object, wraps: object) -> dict[str, object]:
    values = {name: SPECS[name].default for name in _NAMES}
    if preset != "none" or node_group:
        values |= _WORLD | _PRESETS.get(str(preset), {})
    return values | {"latitude": POLE_TO_POLE} if wraps else values


def usual_land_share(preset: str) -> float | None:
    return cast(float | None, _PRESETS.get(preset, {}).get("land_share"))


def _plain(value: object) -> object:
    return tuple(value) if isinstance(value, list) else value


_HEIGHT_FOR_KITS = 1.8  # in cell sizes: a kit shows its mountains by its models, so its ground has only a few levels


def with_implied(current: Mapping[str, object], given: Mapping[str, object]) -> dict[str, object]:
    """Return `given`, and the other changes to the `current` values that go with it."""
    old = _defaults(*_graph_in(current), current["wrap"])
    new = _defaults(*_graph_in({**current, **given}), given.get("wrap", current["wrap"]))
    implied = {name: new[name] for name in _NAMES if _plain(current[name]) == old[name] != new[name]}
    if current["sea_level"] is not None and given.get("sea_level", current["sea_level"]) is None:
        implied["land_share"] = new["land_share"]
    return implied | with_cleared(current, given)


def with_cleared(current: Mapping[str, object], given: Mapping[str, object]) -> dict[str, object]:
    """Return `given`, and new values for the settings that cannot stand beside it."""
    cleared: dict[str, object] = {}
    preset, node_group = _graph_in({**current, **given})
    if (preset, node_group) != _graph_in(current):
        cleared["node_input"] = ()
        if preset != "continents" and not node_group:
            cleared["continents"] = None
        if preset != "endless" and not node_group:
            cleared["window"] = None
        if given.get("sea_level", current["sea_level"]) is not None:
            cleared["land_share"] = None
    for name, other in (("sea_level", "land_share"), ("land_share", "sea_level")):
        if given.get(name) is not None:
            cleared[other] = None
    if any(current[name] and given.get(name, current[name]) != current[name] for name in HEIGHTMAP_SETTINGS):
        cleared["coast_marks"] = ()  # they are places on one picture
    if given.get("tile_kit"):
        cleared |= {"style": style_for_kits().name, "scenery": True}
        if current["height"] is None and not current["tile_kit"]:
            cell_size = SPECS["cell_size"].check("cell_size", given.get("cell_size", current["cell_size"]))
            cleared["height"] = _HEIGHT_FOR_KITS * cell_size
    return cleared | dict(given)


def _graph_in(values: Mapping[str, object]) -> tuple[object, object]:
    return SPECS["preset"].check("preset", values["preset"]), values["node_group"]


def showcase_for(chosen: Mapping[str, object]) -> dict[str, object]:
    """Return what the panel offers for a new world, beside the settings that the user has `chosen`."""
    preset = chosen.get(
        "preset", "none" if chosen.get("node_group") else "endless" if chosen.get("window") else "island"
    )
    left_out = ["erosion", "rivers"] if chosen.get("window") or preset in ("endless", "ocean") else []
    left_out += ["settlements"] if preset == "ocean" else []
    left_out += ["height_step"] if chosen.get("tile_kit") else []
    return {name: value for name, value in SHOWCASE.items() if name not in left_out} | {"preset": preset}


def settings_from(given: Mapping[str, object], current: Settings | None = None) -> Settings:
    current = current or Settings()
    return current.changed(with_implied(vars(current), given))
