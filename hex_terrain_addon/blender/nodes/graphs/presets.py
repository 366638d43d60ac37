"""The preset worlds, made of the building blocks. Heights run from 0 to 1, with the coast near 0.2."""

from functools import partial

from ....generate import height_graph
from .blocks import blend_by_mask, cells, curve, fractal_noise, island_falloff, ridged_noise, terrace, warp
from .formulas import Draft, Recipe, Socket

_ENDLESS_UNIT = 40  # cell sizes; features are then as large as on a bounded map of the default size


class _World:
    """A preset's usual inputs, and blocks that sample its warped position, each on a layer of its own."""

    def __init__(self, draft: Draft, position: Socket, seed: Socket, first_layer: int = 0) -> None:
        self.draft, self.position, self.seed, self._layer = draft, position, seed, first_layer

    @classmethod
    def of_preset(cls, draft: Draft, *, endless: bool = False) -> "_World":
        seed = draft.takes("Seed", "Filled in from the Seed setting", 0)
        if endless:
            position = draft.of(draft.node("GeometryNodeInputPosition")) / _ENDLESS_UNIT
        else:
            position = draft.takes(
                height_graph.MAP_POSITION, "Filled in: about -1 to 1 across the map", (0.0, 0.0, 0.0)
            )
        scale = draft.takes("Scale", "Size of the features", 1.0, (0.05, 20))
        world = cls(draft, (position / scale).named("Scale"), seed)
        world.position = world.sample(warp, "Warp", size=0.7, strength=draft.takes("Warp", "Swirl", 0.25, (0, 1)))
        return world

    @classmethod
    def of_biome(cls, draft: Draft, first_layer: int) -> "_World":
        position = draft.takes("Position", "One unit holds a few hills", (0.0, 0.0, 0.0))
        return cls(draft, position, draft.takes("Seed", "Picks the ground", 0), first_layer)

    def sample(self, block: Recipe, label: str, **values: object) -> Socket:
        self._layer += 1
        return self.draft.block(block, label, position=self.position, seed=self.seed, layer=self._layer, **values)

    def sunk_at_the_edge(self, land: Socket, start: float, end: float) -> Socket:
        edge = self.draft.takes(height_graph.MAP_EDGE, "Filled in: 0 in the middle of the map, 1 at its edge")
        return self.draft.block(island_falloff, "Sea All Around", height=land, edge=edge, start=start, end=end)

    def with_ranges(self, land: Socket, mask: Socket, size: float) -> Socket:
        """Add hills, and mountains inland where the mask is high. `land` is 0.5 at the coast."""
        draft = self.draft
        amount = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
        hills = draft.takes("Hills", "Height of the hills", 0.4, (0, 1)) * 0.22
        inland = (land.eased((0.42, 0.78)).named("Inland") * mask).named("Mountain Mask")
        crests = self.sample(ridged_noise, "Crests", size=size, detail=4).math("POWER", 2)
        rolling = (self.sample(fractal_noise, "Hills", size=0.24, detail=3) - 0.5) * hills * land
        return ((land * 0.4).named("Coast and Plains") + rolling + crests * inland * amount).named("Height")


def island(draft: Draft) -> None:
    """One island with a mountainous heart."""
    world = _World.of_preset(draft)
    land = world.sample(fractal_noise, "Land", size=0.65).math("MULTIPLY_ADD", 0.66, 0.5)
    land = world.sunk_at_the_edge(land, 0.2, 1.2)
    mask = world.sample(fractal_noise, "Highlands", size=0.9, detail=1).math("MULTIPLY_ADD", 0.4, land)
    draft.gives("Height", world.with_ranges(land, mask.eased((0.78, 1.12)), 0.5))


def archipelago(draft: Draft) -> None:
    """Many islands in shallow seas."""
    world = _World.of_preset(draft)
    isles = world.sample(cells, "Isles", size=0.56)
    channels = draft.of(isles.node, "To Edge").mapped((0, 0.55), (0.12, 0.62)).named("Channels Between")
    land = world.sample(fractal_noise, "Shores", size=0.24).math("MULTIPLY_ADD", 0.36, channels)
    land = world.sunk_at_the_edge(land, 0.8, 1.25)
    mask = world.sample(fractal_noise, "Volcanoes", size=0.8, detail=1).eased((0.3, 0.7), (0.2, 0.9))
    draft.gives("Height", world.with_ranges(land, mask, 0.35))


def continents(draft: Draft) -> None:
    """Large lands from pole to pole."""
    world = _World.of_preset(draft)
    plates = draft.of(world.sample(cells, "Plates", size=1.15).node, "To Edge").eased((0, 0.4), (0, 0.36))
    land = world.sample(fractal_noise, "Land", size=0.5, detail=6).math("MULTIPLY_ADD", 0.62, plates)
    land = world.sunk_at_the_edge(land, 0.78, 1.22)
    mask = world.sample(ridged_noise, "Ranges", size=0.8, detail=0).eased((0.25, 0.52), (0, 1.2))
    draft.gives("Height", world.with_ranges(land, mask, 0.3))


def range_biome(draft: Draft) -> None:
    """High crests with broad valleys between them."""
    world = _World.of_biome(draft, 20)
    massif = world.sample(fractal_noise, "Massifs", size=0.9, detail=2)
    crests = world.sample(ridged_noise, "Crests", size=0.62, detail=4).math("POWER", 2)
    amount = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
    peaks = (crests * massif.eased((0.15, 0.8), (0.05, 1)) * amount).named("Peaks")
    draft.gives("Height", massif.math("MULTIPLY_ADD", 0.2, 0.16).named("Valley Floors") + peaks)


def mesa_biome(draft: Draft) -> None:
    """Shelves of rock, cut by gorges."""
    world = _World.of_biome(draft, 30)
    width = draft.takes("Gorges", "Width of the gorges", 0.5, (0, 1)).mapped((0, 1), (0.05, 0.6))
    to_gorge = draft.of(world.sample(cells, "Gorges", size=0.95).node, "To Edge") / width
    ragged = world.sample(fractal_noise, "Ragged Rims", size=0.22, detail=3).math("MULTIPLY_ADD", 0.36, to_gorge) - 0.18
    rise = draft.block(curve, "Gorge Profile", value=ragged, at_25=0.03, at_50=0.55, at_75=0.8)
    table = world.sample(fractal_noise, "Plateau", size=0.8, detail=2)
    shelves = draft.takes("Shelves", "How many levels the rock has", 4.0, (1, 12))
    rock = draft.block(
        terrace, "Shelves", value=rise * table.mapped((0.1, 0.9), (0.5, 1)), steps=shelves, sharpness=0.8
    )
    floor = (table.math("MULTIPLY_ADD", 0.05, 0.16) + ragged.math("MINIMUM", 1) * 0.05).named("Gorge Floors")
    draft.gives("Height", rock.math("MULTIPLY_ADD", 0.42, floor))


def plains_biome(draft: Draft) -> None:
    """Low, rolling land."""
    world = _World.of_biome(draft, 40)
    draft.gives("Height", world.sample(fractal_noise, "Hills", size=0.4, detail=4).math("MULTIPLY_ADD", 0.18, 0.19))


def sea_biome(draft: Draft) -> None:
    """Open water, with a few islets."""
    world = _World.of_biome(draft, 50)
    floor = world.sample(fractal_noise, "Sea Floor", size=0.35, detail=4)
    draft.gives("Height", draft.block(curve, "Islets", value=floor, at_25=0.04, at_50=0.08, at_75=0.15, at_100=0.3))


def mountains(draft: Draft) -> None:
    """High ranges and their valleys."""
    world = _World.of_preset(draft)
    amount = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
    draft.gives(
        "Height", draft.block(range_biome, "Ranges", position=world.position, seed=world.seed, mountains=amount)
    )


def canyons(draft: Draft) -> None:
    """A dry plateau cut by gorges."""
    world = _World.of_preset(draft)
    gorges = draft.takes("Gorges", "Width of the gorges", 0.5, (0, 1))
    shelves = draft.takes("Shelves", "How many levels the rock has", 4.0, (1, 12))
    height = draft.block(mesa_biome, "Mesas", position=world.position, seed=world.seed, gorges=gorges, shelves=shelves)
    draft.gives("Height", height)
    draft.gives("Moisture", height.mapped((0.18, 0.26), (0.5, 0.1)).named("Green Floors"))
    draft.gives("Temperature", height.mapped((0.2, 0.3), (0.65, 0.95)).named("Hot Tops"))


def endless(draft: Draft) -> None:
    """Plains, ranges, mesas and seas without an edge."""
    world = _World.of_preset(draft, endless=True)
    biome = partial(draft.block, position=world.position, seed=world.seed)
    climate = partial(world.sample, fractal_noise, detail=3)
    moisture, warmth = climate("Moisture", size=1.3), climate("Warmth", size=2.6).mapped((0, 1), (0.34, 1.12))
    height = biome(plains_biome, "Plains")
    for recipe, label, mask, threshold in (
        (mesa_biome, "Mesas", (warmth - moisture).named("Hot and Dry"), 0.42),
        (range_biome, "Ranges", climate("Highlands", size=1.4), 0.62),
        (sea_biome, "Seas", climate("Lowlands", size=1.5), 0.62),
    ):
        other = biome(recipe, label)
        height = draft.block(
            blend_by_mask, f"Add {label}", a=height, b=other, mask=mask, threshold=threshold, softness=0.14
        )
    draft.gives("Height", height)
    draft.gives("Moisture", moisture.math("MULTIPLY_ADD", 0.8, 0.06))
    draft.gives("Temperature", (warmth - height.mapped((0.25, 1), (0, 0.45))).named("Colder Higher Up"))


PRESETS: dict[str, Recipe] = {
    each.__name__: each for each in (island, archipelago, continents, mountains, canyons, endless)
}
