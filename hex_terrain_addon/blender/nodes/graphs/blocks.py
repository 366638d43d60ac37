"""The building blocks of height graphs. They use only nodes that give the same values in every supported Blender."""

from itertools import pairwise, product

from .formulas import Draft, Operand, Socket

_SIZES = 0.001, 10_000.0


def random_numbers(draft: Draft, seed: Operand, layer: Operand) -> Socket:
    """Return three numbers from 0 to 1, as a vector."""
    return draft.of(draft.node("ShaderNodeTexWhiteNoise", draft.vector(seed, layer), noise_dimensions="2D"), "Color")


def _scattered(draft: Draft) -> tuple[Socket, Socket]:
    """Return the position, and the position in units of a feature, shifted by the seed."""
    position = draft.takes("Position", "Map Position, or the Position node for a world without edges", (0.0, 0.0, 0.0))
    seed = draft.takes("Seed", "Link the group's own Seed input here", 0)
    layer = draft.takes("Layer", "Tells apart the blocks that share a seed", 0)
    size = draft.takes("Size", "Of the largest features, in the units of the position", 1.0, _SIZES)
    shift = random_numbers(draft, seed, layer)
    spread = draft.node("ShaderNodeVectorMath", shift, (256, 256, 0), operation="MULTIPLY", label="Shift by Seed")
    return position, position / size + draft.of(spread)


def _noise(draft: Draft, noise_type: str, **values: float) -> Socket:
    _, place = _scattered(draft)
    detail = draft.takes("Detail", "How many ever finer layers are added", 5.0, (0, 12))
    roughness = draft.takes("Roughness", "How strong each finer layer is", 0.5, (0, 1))
    node = draft.node("ShaderNodeTexNoise", noise_dimensions="2D", noise_type=noise_type)
    return draft.of(draft.set(node, vector=place, scale=1, detail=detail, roughness=roughness, **values))


def fractal_noise(draft: Draft) -> None:
    """Rolling ground, mostly from 0 to 1."""
    draft.gives("Value", _noise(draft, "FBM").math("MULTIPLY_ADD", 2, -0.5).named("Spread"))


def ridged_noise(draft: Draft) -> None:
    """Sharp crests and round valleys, mostly from 0 to 1."""
    draft.gives("Value", (_noise(draft, "RIDGED_MULTIFRACTAL", offset=1, gain=1.6) * 0.55).named("Spread"))


def warp(draft: Draft) -> None:
    """Bends a position, so that what is sampled there swirls."""
    position, place = _scattered(draft)
    strength = draft.takes("Strength", "How far the position moves, in its own units", 0.3, (0, _SIZES[1]))
    node = draft.set(draft.node("ShaderNodeTexNoise", noise_dimensions="2D"), vector=place, scale=1, detail=2)
    push = draft.node("ShaderNodeVectorMath", draft.of(node, "Color"), (2, 2, 0), (-1, -1, 0), operation="MULTIPLY_ADD")
    draft.gives("Position", position + draft.of(push) * strength)


def nearer_cell(draft: Draft) -> None:
    """One of the nine steps of Hex Cells."""
    place = draft.takes("Position", "In cells", (0.0, 0.0, 0.0))
    square = place.math("FLOOR") + draft.takes("Step", "To the square that is tried", (0.0, 0.0, 0.0))
    nearest, second, value = (draft.takes(name, "So far", 9.0) for name in ("Nearest", "Second", "Value"))
    luck = draft.node("ShaderNodeTexWhiteNoise", square, noise_dimensions="2D")
    point = square + draft.of(draft.node("ShaderNodeVectorMath", draft.of(luck, 1), (1, 1, 0), operation="MULTIPLY"))
    distance = point.math("DISTANCE", place)
    own = draft.of(draft.node("ShaderNodeTexWhiteNoise", square + 0.5, noise_dimensions="2D"))
    draft.gives("Nearest", distance.math("MINIMUM", nearest))
    draft.gives("Second", distance.math("MAXIMUM", nearest).math("MINIMUM", second))
    is_nearer = distance.math("LESS_THAN", nearest)
    draft.gives("Value", own * is_nearer + (value - value * is_nearer))


def cells(draft: Draft) -> None:
    """Voronoi cells. Blender's own Voronoi node changed in 5.0; this one stays the same."""
    place = _scattered(draft)[1] * (1, 1, 0)
    found = dict[str, Socket]()
    for east, north in product((-1, 0, 1), repeat=2):
        node = draft.block(nearer_cell, f"Try {east}, {north}", position=place, step=(east, north, 0), **found).node
        found = {name: draft.of(node, name.title()) for name in ("nearest", "second", "value")}
    draft.gives("Distance", found["nearest"])
    draft.gives("To Edge", (found["second"] - found["nearest"]).named("To Edge"))
    draft.gives("Random", found["value"])


def island_falloff(draft: Draft) -> None:
    """Lets the ground sink towards the map's edge."""
    height = draft.takes("Height", "The ground to lower", 1.0)
    edge = draft.takes("Edge", "Link the group's own Map Edge input here: 0 in the middle, 1 at the edge", 0.0)
    start = draft.takes("Start", "Where the ground begins to sink", 0.4, (0, 2))
    end = draft.takes("End", "Where it has sunk furthest", 1.0, (0, 2))
    draft.gives("Height", height * edge.eased((start, end), (1, 0.1)).named("Falloff"))


def curve(draft: Draft) -> None:
    """Reshapes values from 0 to 1 along straight lines through five points."""
    value = draft.takes("Value", "From 0 to 1", 0.5)
    marks = (0.0, 0.25, 0.5, 0.75, 1.0)
    points = [draft.takes(f"At {mark * 100:.0f}", f"What {mark:g} becomes", mark) for mark in marks]
    result = points[0]
    for span, (low, high) in zip(pairwise(marks), pairwise(points), strict=True):
        result = result + value.mapped(span, (0, high - low))
    draft.gives("Value", result)


def terrace(draft: Draft) -> None:
    """Turns slopes into shelves and scarps."""
    value = draft.takes("Value", "The ground to shape", 0.5)
    steps = draft.takes("Steps", "How many shelves there are from 0 to 1", 5.0, (1, 1000))
    half_scarp = draft.takes("Sharpness", "0 is nearly no change; 1 is sheer", 0.7, (0, 1)).mapped((0, 1), (0.5, 0.01))
    level = value * steps
    scarp = (level.math("FRACT") - 0.5).eased((half_scarp * -1, half_scarp)).named("Scarp")
    draft.gives("Value", (level.math("FLOOR") + scarp) / steps)


def blend_by_mask(draft: Draft) -> None:
    """Gives A where the mask is low and B where it is high."""
    low = draft.takes("A", "Where the mask is low")
    high = draft.takes("B", "Where the mask is high", 1.0)
    mask = draft.takes("Mask", "Often a large noise", 0.5) - draft.takes("Threshold", "Where they mix evenly", 0.5)
    softness = draft.takes("Softness", "How far from the threshold they still mix", 0.1, (0.0001, 10))
    draft.gives("Value", mask.eased((softness * -1, softness), (low, high)))
