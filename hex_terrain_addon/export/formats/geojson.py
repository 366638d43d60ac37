"""A map of a real place as GeoJSON, with a polygon for each cell."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, cache_sized
from ...base.errors import TerrainError
from ...earth.systems import near
from ...grid.coordinates import axial_to_offset
from ...map.fields import Domain
from ...map.hex_map import HexMap
from ...map.waters import NO_RIVER
from .json_fields import spelled

_RING = ",".join(["[%.7f,%.7f]"] * 7)


def write_geojson(hex_map: HexMap, path: Path) -> None:
    if hex_map.place is None:
        raise TerrainError("GeoJSON needs a map of a real place; make it from a GeoTIFF or an HGT.")
    hex_map.place.system.check_convertible("the heightmap")
    columns = _properties(hex_map)
    properties = ",".join(f"{spelled(name).replace('%', '%%')}:%s" for name in columns)
    form = (
        f'{{"type":"Feature","properties":{{{properties}}},"geometry":{{"type":"Polygon","coordinates":[[{_RING}]]}}}}'
    )
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write('{"type":"FeatureCollection","features":[\n')
        for number, batch in enumerate(cache_sized(len(hex_map.cells), 8)):
            rows = zip(
                *(each[batch].tolist() for each in columns.values()), *_rings(hex_map, batch).tolist(), strict=True
            )
            file.write(",\n" * (number > 0) + ",\n".join(form % row for row in rows))
        file.write("\n]}\n")


def _rings(hex_map: HexMap, index: slice) -> Floats:
    """Return (14, cells): each corner's longitude and latitude, anticlockwise and back to the first."""
    assert hex_map.place is not None
    unit = hex_map.layout.unit
    xx, xy, _, yx, yy, _ = hex_map.place.matrix
    order = (np.arange(7) * (1 if xx * yy > xy * yx else -1) % 6)[:, None]  # a flipped map's corners run backwards
    u, v = unit.to_lattice(hex_map.cells.q[index], hex_map.cells.r[index])
    corner_u, corner_v = unit.corner_lattice
    longitude, latitude = hex_map.place.to_degrees(*unit.lattice_to_world(u + corner_u[order], v + corner_v[order]))
    longitude = near(longitude, near(longitude[0], 0))
    return np.stack((longitude, latitude), axis=1).reshape(14, -1)


def _properties(hex_map: HexMap) -> dict[str, NDArray]:
    """Return each property's value (N,), as a number or as JSON's spelling of it."""
    cells = hex_map.cells
    layout = hex_map.layout
    col, row = axial_to_offset(cells.q, cells.r, layout.orientation, layout.offset)
    columns = {"q": cells.q, "r": cells.r, "col": col, "row": row}
    columns["terrain"] = _named([kind.name for kind in hex_map.types], hex_map.terrain)
    if (degrees := hex_map.degrees(slice(None))) is not None:
        columns |= {"latitude": degrees[1].round(7), "longitude": degrees[0].round(7)}
    if (elevations := hex_map.elevations(slice(None))) is not None:
        columns["elevation"] = elevations.round(1) + 0.0
    switches = {
        "water": hex_map.is_wet,
        "river": hex_map.rivers != NO_RIVER,
        "road": hex_map.roads > 0,
        "rail": hex_map.rails > 0,
    }
    columns |= {name: _named((False, True), values) for name, values in switches.items()}
    town = np.full(len(cells), -1)
    for number, each in enumerate(hex_map.settlements):
        town[cells.find(each.built_on)] = number
    columns["settlement"] = _named([*(each.name for each in hex_map.settlements), None], town)
    for field in hex_map.game.marks(Domain.CELL):
        values = hex_map.values(field.name)
        if field.choices or field.name == "resource":
            values = _named([*field.choices, None], values)
        columns[field.name] = _named((False, True), values) if values.dtype == bool else values
    return columns


def _named(names: Sequence[object], index: NDArray) -> NDArray:
    return np.array([spelled(each) for each in names], object)[index.astype(np.intp)]
