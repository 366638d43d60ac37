"""What the presets' recipes share."""

from ....generate import height_graph
from .blocks import fractal_noise, random_numbers, ridged_noise, warp
from .formulas import Draft, Recipe, Socket

_ENDLESS_UNIT = 40  # cell sizes; features are then as large as on a bounded map of the default size


class World:
    """A preset's usual inputs, and blocks that sample its warped position, each on a layer of its own."""

    def __init__(self, draft: Draft, position: Socket, seed: Socket, first_layer: int = 0) -> None:
        self.draft = draft
        self.position = position
        self.seed = seed
        self._layer = first_layer
        self._unwarped = position

    @classmethod
    def of_preset(cls, draft: Draft, *, endless: bool = False) -> "World":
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
    def of_biome(cls, draft: Draft, first_layer: int) -> "World":
        position = draft.takes("Position", "One unit holds a few hills", (0.0, 0.0, 0.0))
        return cls(draft, position, draft.takes("Seed", "Picks the ground", 0), first_layer)

    def sample(self, block: Recipe, label: str, **values: object) -> Socket:
        self._layer += 1
        return self.draft.block(block, label, position=self.position, seed=self.seed, layer=self._layer, **values)

    def noise(self, label: str, size: float, detail: float, roughness: Socket | float = 0.5) -> Socket:
        """Return rolling ground, mostly from -0.5 to 0.5."""
        return self.sample(fractal_noise, label, size=size, detail=detail, roughness=roughness) - 0.5

    def shores(self, size: float) -> Socket:
        """Return what makes a coast ragged, and strews islets off it. Some coasts get much of it, and some little."""
        self._layer += 1
        place = {"position": self._unwarped, "seed": self.seed, "layer": self._layer}
        ragged = self.draft.block(fractal_noise, "Shores", size=size, detail=3, roughness=0.72, **place) - 0.5
        return (ragged * self.noise("Rough Coasts", 0.7, 0).mapped((-0.25, 0.25), (0.55, 1.5))).named("Ragged")

    def luck(self) -> tuple[Socket, Socket, Socket]:
        """Return three numbers from 0 to 1 that the seed picks."""
        self._layer += 1
        return random_numbers(self.draft, self.seed, self._layer).parts()

    def map_size(self) -> Socket:
        return self.draft.takes(height_graph.MAP_SIZE, "Filled in: half of the map's width and depth", (1.0, 1.0, 0.0))

    def edge_of_map(self, start: float, end: float) -> Socket:
        """Return 0 inside the map, rising to 1 at its edge."""
        edge = self.draft.takes(height_graph.MAP_EDGE, "Filled in: 0 in the middle of the map, 1 at its edge")
        return edge.eased((start, end)).named("Edge of the Map")

    def gives_land(self, land: Socket, ranges: Socket, crest_size: float) -> None:
        """`land` runs from about -1 in the deep to 1 far inland. `ranges` is 1 where mountains are highest."""
        draft = self.draft
        mountains = draft.takes("Mountains", "Height of the mountains", 0.7, (0, 1))
        hills = draft.takes("Hills", "Height of the hills", 0.4, (0, 1))
        crests = self.sample(ridged_noise, "Crests", size=crest_size, detail=3).power(2)
        peaks = (ranges.at_least(0).power(1.2) * crests.times_plus(0.72, 0.34) * mountains).named("Peaks")
        swells = self.noise("Swells", 0.5, 2.5)
        plains = swells.mapped((-0.3, 0.5), (0.034, 0.085)).named("Plains")
        worn = swells.eased((0.05, 0.4)).named("Old Ranges") * crests * hills * 0.42
        draft.gives(height_graph.HEIGHT, land.times_plus(0.25, 0.2).named("Coasts"))
        draft.gives(height_graph.RELIEF, (plains + worn + peaks).named("Relief"))
