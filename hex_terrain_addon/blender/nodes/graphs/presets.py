"""The preset worlds, made of the building blocks. Heights run from 0 to 1, with the coast near 0.2."""

from functools import partial
from math import tau

from .blocks import (
    blend_by_mask,
    cells,
    curve,
    fractal_noise,
    island_falloff,
    random_numbers,
    ridged_noise,
    terrace,
    warp,
)
from .formulas import Draft, Recipe
from .inputs import CONTINENTS
from .islands import KINDS, island_of_kind
from .plates import heartlands, plates
from .world import World


def island(draft: Draft) -> None:
    """An island: with a backbone, a crescent, twins, a volcano, an atoll, or with a coast of fjords."""
    world = World.of_preset(draft)
    size = world.map_size()
    kind = draft.takes("Kind", f"0 lets the seed pick; then {', '.join(KINDS)}", 0, (0, len(KINDS)))
    shape = draft.block(island_of_kind, "Outline", position=world.position / size, seed=world.seed, kind=kind)
    land = shape + world.noise("Capes and Bays", 0.55, 1) * 0.7
    land = land + world.shores(0.2) * 1.3
    ranges = shape.output_named("Ranges") * world.noise("Passes", 0.3, 0).times_plus(0.9, 0.95)
    world.gives_land(land - world.edge_of_map(0.72, 1.0) * 1.3, ranges, 0.3)


def archipelago(draft: Draft) -> None:
    """Chains and clusters of islands in shallow seas."""
    world = World.of_preset(draft)
    closing = draft.block(plates, "Plates", position=world.position, size=world.map_size(), seed=world.seed, width=0.1)
    arcs = closing.absolute().eased((0.05, 0.7)).named("Island Arcs")
    isles = world.noise("Isles", 0.36, 1)
    land = arcs.times_plus(0.36, isles * 1.1) + world.shores(0.15) * 0.65
    volcanoes = (isles.eased((0, 0.5)) * arcs.times_plus(0.7, 0.25)).named("Volcanoes")
    world.gives_land(land - world.edge_of_map(0.8, 1.1) - 0.2, volcanoes, 0.24)


def continents(draft: Draft) -> None:
    """Large lands on drifting plates, with ranges where those meet and rifts where they part."""
    world = World.of_preset(draft)
    size = world.map_size()
    asked = draft.takes(CONTINENTS, "Filled in from the Continents setting; 0 lets the seed pick", 0)
    by_seed = world.luck()[0].times_plus(3, 2).math("FLOOR") * asked.math("LESS_THAN", 0.5)
    count = (asked + by_seed).named("Count")

    shores = world.shores(0.17)
    ragged = world.sample(warp, "Ragged Borders", size=0.25, strength=0.06)
    closing = draft.block(plates, "Plates", position=ragged, size=size, seed=world.seed, width=0.042)
    # Each place takes after the middle of its plate, so coasts tend to follow the plates' borders.
    on_plate = closing.output_named("From Middle").times_plus(count.mapped((3, 7), (-0.45, -0.1)), ragged)
    distance = draft.block(heartlands, "Heartlands", position=on_plate, size=size, seed=world.seed, count=count)
    crust = (distance * count.root()).times_plus(-1.0, 0.85).at_most(0.42).named("Crust")
    apart = distance.output_named("Apart") * shores.times_plus(1.5, 1)
    oceans = apart.eased((0.02, count.mapped((3, 8), (0.4, 0.3))), (count.mapped((2, 6), (1.3, 2.2)), 0)).named(
        "Oceans Between"
    )

    ranges = closing.eased((-0.08, 0.8)).named("Ranges")
    rifts = closing.eased((-1.1, -0.3), (0.45, 0)).named("Rifts")
    land = crust + world.noise("Capes and Bays", 0.6, 1) * 0.8 + shores * 1.2
    land = land + (ranges * shores.times_plus(0.8, 0.3)).named("Island Arcs") - rifts - oceans
    world.gives_land(land - world.edge_of_map(0.83, 1.06), ranges, 0.2)


def range_biome(draft: Draft) -> None:
    """High crests with broad valleys between them."""
    world = World.of_biome(draft, 20)
    massif = world.sample(fractal_noise, "Massifs", size=0.9, detail=2)
    crests = world.sample(ridged_noise, "Crests", size=0.62, detail=4).math("POWER", 2)
    amount = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
    peaks = (crests * massif.eased((0.15, 0.8), (0.05, 1)) * amount).named("Peaks")
    draft.gives("Height", massif.math("MULTIPLY_ADD", 0.2, 0.16).named("Valley Floors") + peaks)


def branch(draft: Draft) -> None:
    """Gorges that leave a greater one from both sides, upstream, and grow shallow at lengths of their own."""
    along = draft.takes("Along", "The greater gorge")
    across = draft.takes("Across", "The distance from it: below 0 on one side")
    seed = draft.takes("Seed", "Picks the lengths", 0)
    spacing = draft.takes("Spacing", "From one gorge to the next", 0.5)
    away = across.absolute()
    place = across.math("SIGN").times_plus(0.23, away.times_plus(-0.55, along) / spacing)
    number = across.math("SIGN").times_plus(50, place.math("FLOOR"))
    steepness = random_numbers(draft, seed, number + 600).parts()[0].mapped((0, 1), (0.55, 1.5))
    draft.gives("Across", (place.math("FRACT") - 0.5) * spacing)
    draft.gives("Climb", away * steepness)
    draft.gives("Along", number.times_plus(0.37, away))


def gorges(draft: Draft) -> None:
    """Shelves of rock on both sides of a river, cut by side gorges that branch and narrow as they climb."""
    world = World.of_biome(draft, 30)
    along = draft.takes("Along", "The way up the main gorge, in the units of the position")
    across = draft.takes("Across", "The distance from the main gorge: below 0 on one side", 1.0)
    width = draft.takes("Gorges", "Width of the gorges", 0.5, (0, 1)).mapped((0, 1), (0.08, 0.4))
    shelves = draft.takes("Shelves", "How many levels the rock has", 4.0, (1, 12))
    to_river = (across.absolute() - 0.035).at_least(0).named("Beyond the Floor")
    winding = world.noise("Winding", 0.45, 1).times_plus(0.3, along)
    side = draft.block(branch, "Side Gorges", along=winding, across=across, seed=world.seed, spacing=0.72)
    gully = draft.block(branch, "Gullies", along=side.output_named("Along"), across=side, seed=world.seed, spacing=0.3)
    # Each floor climbs from the one that it leaves, so all of them drain into the river.
    side_floor = side.output_named("Climb") * 0.12
    gully_floor = gully.output_named("Climb").times_plus(0.36, side_floor)
    worn = to_river.at_most(side.absolute().times_plus(1.3, side_floor))
    worn = (worn.at_most(gully.absolute().times_plus(1.5, gully_floor)) / width).named("Worn Back")
    rise = draft.block(curve, "Gorge Profile", value=worn, at_25=0.1, at_50=0.62, at_75=1)
    table = world.sample(fractal_noise, "Plateau", size=0.9, detail=1).mapped((0.1, 0.9), (0.86, 1))
    rock = draft.block(terrace, "Shelves", value=rise * table, steps=shelves, sharpness=0.72)
    floor = worn.at_most(0.75).times_plus(0.08, to_river.at_most(1) * 0.04).named("Gorge Floors")
    draft.gives("Height", rock.times_plus(0.4, floor) + 0.2)


def mesa_biome(draft: Draft) -> None:
    """Shelves of rock, cut by gorges."""
    world = World.of_biome(draft, 35)
    course = {"along": world.noise("Upstream", 2.4, 0) * 2, "across": world.noise("Rivers", 1.6, 0) * 0.9}
    draft.gives("Height", draft.block(gorges, "Gorges", position=world.position, seed=world.seed, **course))


def plains_biome(draft: Draft) -> None:
    """Low, rolling land."""
    world = World.of_biome(draft, 40)
    draft.gives("Height", world.sample(fractal_noise, "Hills", size=0.4, detail=4).math("MULTIPLY_ADD", 0.18, 0.19))


def sea_biome(draft: Draft) -> None:
    """Open water, with a few islets."""
    world = World.of_biome(draft, 50)
    floor = world.sample(fractal_noise, "Sea Floor", size=0.35, detail=4)
    draft.gives("Height", draft.block(curve, "Islets", value=floor, at_25=0.04, at_50=0.08, at_75=0.15, at_100=0.3))


def mountains(draft: Draft) -> None:
    """High ranges and their valleys."""
    world = World.of_preset(draft)
    amount = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
    draft.gives(
        "Height", draft.block(range_biome, "Ranges", position=world.position, seed=world.seed, mountains=amount)
    )


def canyons(draft: Draft) -> None:
    """A dry plateau cut by gorges."""
    world = World.of_preset(draft)
    width = draft.takes("Gorges", "Width of the gorges", 0.5, (0, 1))
    shelves = draft.takes("Shelves", "How many levels the rock has", 4.0, (1, 12))
    bearing, phase, _ = world.luck()
    along, across, _ = world.position.turned(bearing * tau).parts()
    meanders = along.times_plus(5, phase * tau).math("SINE").times_plus(0.16, world.noise("Bends", 0.8, 1) * 0.5)
    place = {"position": world.position, "seed": world.seed, "along": along, "across": across + meanders}
    height = draft.block(gorges, "Gorges", gorges=width, shelves=shelves, **place)
    draft.gives("Height", along.times_plus(0.045, height + 0.03).named("Downstream"))
    draft.gives("Moisture", height.mapped((0.2, 0.27), (0.6, 0.15)).named("Green Floors"))
    draft.gives("Temperature", height.mapped((0.22, 0.32), (0.55, 0.95)).named("Hot Tops"))


def endless(draft: Draft) -> None:
    """Plains, ranges, mesas and seas without an edge."""
    world = World.of_preset(draft, endless=True)
    biome = partial(draft.block, position=world.position, seed=world.seed)
    climate = partial(world.sample, fractal_noise, detail=3)
    moisture = climate("Moisture", size=1.3)
    warmth = climate("Warmth", size=2.6).mapped((0, 1), (0.34, 1.12))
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


def ocean(draft: Draft) -> None:
    """An empty sea, shallow enough for one stroke to raise land from it."""
    draft.gives("Height", draft.takes("Depth", "Of the sea", 0.18, (0, 1)).mapped((0, 1), (0.2, 0)).named("Floor"))


PRESETS: dict[str, Recipe] = {
    each.__name__: each for each in (island, archipelago, continents, mountains, canyons, endless, ocean)
}
# What users are offered for graphs of their own.
BLOCKS: tuple[Recipe, ...] = (fractal_noise, ridged_noise, cells, warp, island_falloff, curve, terrace, blend_by_mask)
BLOCKS += (plates, heartlands, island_of_kind)
