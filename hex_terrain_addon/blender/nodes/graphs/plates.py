"""Building blocks for large lands: plates that drift, and the places of continents."""

from ....settings.map_stages import MAX_CONTINENTS
from .blocks import random_numbers
from .formulas import Draft, Socket

_ORIGIN = (0.0, 0.0, 0.0)
_UP = (0.0, 0.0, 1.0)
_PLATES = 14
_EVEN_STEPS = (0.7549, 0.5698, 0)  # points that are this far apart, round and round a square, cover it evenly
_GOLDEN = 0.618
_SIZE_TIP = "Link the group's own Map Size input here"


def _offset_from(position: Socket, site: Socket, size: Socket) -> Socket:
    """Return the way from the nearest copy of the site, in a world that repeats beyond the map."""
    half = size + _UP  # a wrap needs some room along every axis
    return (position - site).math("WRAP", half, half * -1)


def one_plate(draft: Draft) -> None:
    """One of the steps of Hex Plates. Each sum counts a plate by how near it is."""
    position = draft.takes("Position", "On the map", _ORIGIN)
    size = draft.takes("Size", "Half of the map's width and depth", (1.0, 1.0, 0.0))
    seed = draft.takes("Seed", "Picks the plates", 0)
    number = draft.takes("Number", "Of this plate", 0)
    sharpness = draft.takes("Sharpness", "How quickly a plate counts less with distance", 20.0)
    drifts = draft.takes("Drifts", "So far; z sums the weights", _ORIGIN)
    offsets = draft.takes("Offsets", "So far; z sums each drift along its offset", _ORIGIN)

    luck = random_numbers(draft, seed, number + 100) - 0.5
    spread = draft.vector(number, number).times_plus(_EVEN_STEPS, random_numbers(draft, seed, 99))
    site = (luck.times_plus(0.14, spread).math("FRACTION") - 0.5) * size * 2
    drift = ((random_numbers(draft, seed, number + 200) - 0.5) * (1, 1, 0)).math("NORMALIZE")
    offset = _offset_from(position, site, size)
    weight = (offset.dot(offset) * (sharpness * -1)).math("EXPONENT")
    draft.gives("Drifts", (drift + _UP).times_plus(weight, drifts))
    draft.gives("Offsets", (offset + draft.vector(0, 0, offset.dot(drift))).times_plus(weight, offsets))


def plates(draft: Draft) -> None:
    """Plates that drift. Closing is up to 1 along a border where two meet, and below 0 where they part."""
    position = draft.takes("Position", "Map Position, or a warped one", _ORIGIN)
    size = draft.takes("Size", _SIZE_TIP, (1.0, 1.0, 0.0))
    seed = draft.takes("Seed", "Link the group's own Seed input here", 0)
    width = draft.takes("Width", "Of the borders", 0.06, (0.02, 0.5))
    shared = {"position": position, "size": size, "seed": seed, "sharpness": width.power(-1)}
    sums: dict[str, Socket] = {}
    for number in range(_PLATES):
        drifts = draft.block(one_plate, f"Plate {number + 1}", number=number, **shared, **sums)
        sums = {"drifts": drifts, "offsets": drifts.output_named("Offsets")}

    weight = sums["drifts"].parts()[2]
    drift = (sums["drifts"] / weight * (1, 1, 0)).named("Mean Drift")
    offset = (sums["offsets"] / weight).named("Mean Offset")
    # Between two plates, this is how far the drift goes with the offset, which points from each into the other.
    draft.gives("Closing", ((offset.parts()[2] - drift.dot(offset)) * 8).named("Closing"))
    draft.gives("From Middle", offset * (1, 1, 0))


def one_heartland(draft: Draft) -> None:
    """One of the steps of Hex Heartlands."""
    position = draft.takes("Position", "On the map", _ORIGIN)
    size = draft.takes("Size", "Half of the map's width and depth", (1.0, 1.0, 0.0))
    seed = draft.takes("Seed", "Picks the places", 0)
    number = draft.takes("Number", "Of this heartland", 0)
    count = draft.takes("Count", "Of all the heartlands", 3.0)
    nearest = draft.takes("Nearest", "So far", 9.0)
    second = draft.takes("Second", "So far", 9.0)

    sway, _, greatness = (random_numbers(draft, seed, number + 300) - 0.5).parts()
    first, shift, _ = random_numbers(draft, seed, 299).parts()
    east = sway.times_plus(0.5, shift.times_plus(0.7, number + 0.15)) / count * 1.76 - 0.88
    north = (number.times_plus(_GOLDEN, first).math("FRACT") - 0.5) * count.mapped((1, 4), (0.5, 1.35))
    offset = _offset_from(position, draft.vector(east, north) * size, size * (1, 9, 1))
    is_spare = number.math("GREATER_THAN", count - 0.5)
    distance = offset.length() + is_spare.times_plus(9, greatness * 0.4 / count.root())
    draft.gives("Nearest", distance.at_most(nearest))
    draft.gives("Second", distance.at_least(nearest).at_most(second))


def heartlands(draft: Draft) -> None:
    """So many places spread over the map, from west to east. Apart is 0 halfway between two of them."""
    shared = {
        "position": draft.takes("Position", "Map Position, or a warped one", _ORIGIN),
        "size": draft.takes("Size", _SIZE_TIP, (1.0, 1.0, 0.0)),
        "seed": draft.takes("Seed", "Link the group's own Seed input here", 0),
        "count": draft.takes("Count", "How many there are", 3.0, (1, MAX_CONTINENTS)),
    }
    found: dict[str, Socket] = {}
    for number in range(MAX_CONTINENTS):
        nearest = draft.block(one_heartland, f"Heartland {number + 1}", number=number, **shared, **found)
        found = {"nearest": nearest, "second": nearest.output_named("Second")}
    draft.gives("Distance", found["nearest"])
    draft.gives("Apart", (found["second"] - found["nearest"]).named("Apart"))
