"""Changing a terrain's hand edits, types and rules. Each commit leaves the mesh and its stored map in agreement."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Mesh
from numpy.typing import NDArray

from ...base.arrays import Ints
from ...base.caches import Recent
from ...base.errors import TerrainError
from ...base.progress import finish
from ...generate.types.sculpting import Sculptor
from ...generate.types.type_picture import carried_colors
from ...map.edits import Edits, LayeredMap
from ...map.game.mirroring import mirrored
from ...map.game.rulesets import Ruleset
from ...map.game.stamps import Stamp
from ...map.hex_map import HexMap
from ...map.type_list import TypeChange, Types, laid_over, merged
from ...tactics.floods import moved_ashore
from ..attributes import Attribute
from ..materials.slot_changes import with_material_names, with_types, without_spare
from ..materials.type_textures import with_packed_textures
from ..materials.user_slots import present_slots
from ..storage import stored_making, stored_map
from .change import Request
from .display import Staged, show_built, show_colors
from .floods import load_flooded, store_flooded
from .live import LiveMap, keep, live_map
from .rebuild import Rebuild, check_editable, check_rebuildable, was_edited

_OF_HEIGHT = ("height", "levelled")  # fields
_sculptors = Recent[int, Sculptor]()


class Editor:
    """Commits a series of edits, between which nothing else may change the mesh. It keeps no reference to the mesh."""

    def __init__(self, mesh: Mesh, *, one_side: bool = False) -> None:
        check_editable(mesh)
        self.live = live_map(mesh)
        stored_making.keep_record(mesh, self.live.layers)
        self._symmetry = "none" if one_side else self.live.header.settings.symmetry
        self._slots = present_slots(mesh, self.live.header.types, stored_map.load_slots(mesh))
        self._may_rebuild = False
        self._start = self.live.layers
        self._placed: Edits | None = None  # as it was at the start, once a road has been laid

    def commit(self, mesh: Mesh, layers: LayeredMap) -> None:
        """Show and store the layers. The geometry is rebuilt only if it differs.

        On a symmetric map, all that has changed since the editor was made is repeated in the other parts, unless
        it edits `one_side`.
        """
        layers = mirrored(self._start, layers, self._symmetry)
        if any(layers.edits.arrays.get(name) is not self._start.edits.arrays.get(name) for name in _OF_HEIGHT):
            layers = self._sculptor_for(mesh).after_edit(self._start, layers)
        lays_roads = layers.edits.laid_roads is not self.live.layers.edits.laid_roads
        self._show(mesh, Staged.of(layers, self.live.header.settings))
        if lays_roads:
            self._claim_roads(mesh, layers.edits.laid_roads)

    def _sculptor_for(self, mesh: Mesh) -> Sculptor:
        """It is kept from edit to edit, since it remembers the types of the generated ground."""
        generated = self.live.layers.generated
        settings = self.live.header.settings
        known = _sculptors.recall(mesh.session_uid)
        if known is None or not known.is_for(generated, settings):
            known = Sculptor(generated, settings, stored_making.load_land(mesh, generated, settings))
        return _sculptors.keep(mesh.session_uid, known)

    def _claim_roads(self, mesh: Mesh, laid: Ints | None) -> None:
        """Make a generated road the user's where they have laid theirs along it."""
        placed = self._placed = self._placed or stored_making.load_placed(mesh, self._start)
        if not placed.holds("roads"):
            return
        if laid is not None:
            bare = LayeredMap.unedited(self._start.generated)
            claimed = mirrored(bare, replace(bare, edits=bare.edits.replaced(roads=laid)), self._symmetry)
            placed = placed.replaced(roads=placed["roads"] & ~claimed.edits["roads"])
        stored_making.store_record(mesh, stored_making.load_record(mesh), placed)

    def _show(self, mesh: Mesh, staged: Staged) -> None:
        before = self.live.board.map
        if not _same_geometry(staged.board.map, before):
            self._rebuild(mesh, staged)
            return
        dressing = staged.dressing(mesh, lambda: self.live.surface)
        for gone in set(before.game.layers) - set(staged.layers.generated.game.layers):
            Attribute(gone.field.attribute, "INT", "FACE").remove(mesh)
        self._slots = show_colors(mesh, staged, dressing, self._slots, before, self._slots)
        self.live = keep(
            mesh, LiveMap(stored_map.load_header(mesh), staged.layers, staged.board, self.live.known_surface)
        )

    def _rebuild(self, mesh: Mesh, staged: Staged) -> None:
        self._check_rebuildable(mesh)
        built = staged.build(mesh)
        dressing = staged.dressing(mesh, lambda: built.surface)
        self._slots = show_built(mesh, staged, built, dressing, self._slots, from_file=self.live.header.from_file)
        self.live = keep(mesh, LiveMap(stored_map.load_header(mesh), staged.layers, staged.board, built.surface))

    def change_types(self, mesh: Mesh, make_change: Callable[[Types], TypeChange]) -> None:
        settings = self.live.header.settings
        slots = self._slots
        types = with_material_names(mesh, self.live.header.types, slots)
        change = make_change(types)
        known = {name for kind in types for name in kind.textures}
        change = replace(change, types=tuple(with_packed_textures(kind, known) for kind in change.types))
        with suppress(TerrainError):  # with no type picture, nothing has checked the names in the setting
            settings = replace(settings, type_color=tuple(carried_colors(types, settings.type_color, change)))
        staged = Staged.of(change.applied_to(self.live.layers), settings)
        moves_water = not _same_geometry(staged.board.map, self.live.board.map)
        if moves_water:
            self._check_rebuildable(mesh)
        dressing = staged.dressing(mesh, lambda: self.live.surface)
        self._slots = with_types(mesh, slots, types, change)
        self._slots = show_colors(mesh, staged, dressing, self._slots, self.live.board.map, slots)
        self._slots = without_spare(mesh, self._slots, slots)
        header = stored_map.load_header(mesh)
        stored_map.store_layers(mesh, header, staged.layers, self._slots)
        self.live = keep(mesh, LiveMap(header, staged.layers, staged.board, self.live.known_surface))
        if moves_water:
            self._rebuild(mesh, staged)

    def _check_rebuildable(self, mesh: Mesh) -> None:
        if not self._may_rebuild:
            _check_may_rebuild(mesh)
            self._may_rebuild = True


def _check_may_rebuild(mesh: Mesh) -> None:
    check_rebuildable(mesh)
    if was_edited(mesh):
        raise TerrainError(
            "This edit would rebuild the mesh over your changes to it; the refresh button discards them."
        )


def edit(mesh: Mesh, change: Callable[[LayeredMap], LayeredMap], *, one_side: bool = False) -> None:
    editor = Editor(mesh, one_side=one_side)
    editor.commit(mesh, change(editor.live.layers))


def edit_types(mesh: Mesh, make_change: Callable[[Types], TypeChange]) -> None:
    Editor(mesh).change_types(mesh, make_change)


def edit_rules(mesh: Mesh, values: dict[str, object]) -> None:
    def change(layers: LayeredMap) -> LayeredMap:
        return replace(layers, generated=replace(layers.generated, rules=layers.generated.rules.changed(values)))

    edit(mesh, change)


def load_ruleset(mesh: Mesh, ruleset: Ruleset, path: str) -> None:
    """Give a terrain the ruleset that was read from `path`. If it says where its types go, they go there now.

    A ruleset for a whole map becomes the terrain's Ruleset setting. Any other is added to what the terrain has, and
    so is any on a saved map, whose cells stay.
    """
    header = stored_map.load_header(mesh)
    retypes = ruleset.places_types and not header.from_file
    if retypes:
        _check_may_rebuild(mesh)
    if retypes and ruleset.covers_a_map:
        request = Request(replace(header.settings, ruleset=path), retype=True, ruleset=ruleset)
    else:
        loaded = laid_over(header.types, ruleset.types) if retypes else ruleset.types
        edit_types(mesh, partial(merged, loaded=loaded))
        edit(mesh, ruleset.laid_on)
        if not retypes:
            return
        request = Request(stored_map.load_header(mesh).settings, retype=True)
    finish(Rebuild(mesh, request).preparing()).apply(mesh)


def make_room_for(mesh: Mesh, stamp: Stamp) -> None:
    """Add the stamp's terrain types, if the terrain lacks any."""
    if stamp.brings_types(stored_map.load_header(mesh).types):
        edit_types(mesh, stamp.types_for)


def _same_geometry(first: HexMap, second: HexMap) -> bool:
    def unnamed(hex_map: HexMap) -> list[tuple]:
        return [(each.centre, each.radius, each.color, each.buildings) for each in hex_map.settlements]

    def shaping(hex_map: HexMap) -> list[NDArray]:
        arrays = [hex_map.height, hex_map.rivers, hex_map.lakes]
        arrays += [hex_map.values(each.name) for each in hex_map.game.marks() if each.shapes_mesh]
        return [*arrays, hex_map.levelled] if first.relief else arrays

    if first.rules.wrap != second.rules.wrap and (first.has_rivers or first.settlements or first.game.is_seamless):
        return False
    if first.game.edge_kinds != second.game.edge_kinds:
        return False
    return unnamed(first) == unnamed(second) and all(map(np.array_equal, shaping(first), shaping(second)))


def move_ashore(mesh: Mesh) -> None:
    symmetry = stored_map.load_header(mesh).settings.symmetry
    edit(mesh, lambda layers: moved_ashore(layers, load_flooded(mesh, layers), symmetry), one_side=True)
    store_flooded(mesh, live_map(mesh).layers.generated, np.zeros(0, np.intp))
