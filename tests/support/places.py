"""A made-up valley in UTM zone 32, and features on it. Its places are in kilometres from its south-west corner."""

import json

import numpy as np
from support.grids import save_geotiff

from hex_terrain_addon.earth.codes import of_code

UTM, CORNER = {1024: 1, 3072: 32632}, (600_000, 5_000_000)
WIDTH, DEPTH = 30, 20


def metres_at(x, y):
    """It rises to the east, and from a valley along its middle. The sea is in the west."""
    return (x - 3) * 20 + np.abs(y - 10) * 12 * (x > 3)


def save_valley(path):
    x, y = np.meshgrid((np.arange(WIDTH * 10) + 0.5) / 10, (np.arange(DEPTH * 10)[::-1] + 0.5) / 10)
    return save_geotiff(
        path, metres_at(x, y).astype(np.float32), (100, 100), (CORNER[0], CORNER[1] + DEPTH * 1000), UTM
    )


def in_degrees(*places):
    x, y = np.array(places, float).T * 1000 + np.array(CORNER)[:, None]
    return np.column_stack(of_code(32632).to_degrees(x, y)).tolist()


def kilometres(longitude, latitude):
    x, y = of_code(32632).from_degrees(np.asarray(longitude), np.asarray(latitude))
    return (x - CORNER[0]) / 1000, (y - CORNER[1]) / 1000


def feature(shape, coordinates, **tags):
    return {"type": "Feature", "properties": tags, "geometry": {"type": shape, "coordinates": coordinates}}


def line(*places, **tags):
    return feature("LineString", in_degrees(*places), **tags)


def ring(west, south, east, north):
    return in_degrees((west, south), (east, south), (east, north), (west, north), (west, south))


def town(place, name, people):
    return feature("Point", in_degrees(place)[0], place="town", name=name, population=people)


def usual_features():
    return [
        line((2, 10), (15, 10), waterway="river"),  # drawn upstream
        line((28, 10), (19, 10), waterway="river"),
        line((12, 18), (10.4, 11.2), waterway="stream"),  # it stops short of the river
        feature("Polygon", [ring(15, 8.5, 19, 11.5)], natural="water"),
        feature("Polygon", [ring(20, 13, 28, 19), ring(23, 15, 25, 17)], landuse="forest"),
        feature("Polygon", [ring(5, 14, 8, 17)], landuse="residential"),
        line((5, 4), (27, 4), highway="primary"),
        line((5, 4.4), (27, 4.4), highway="primary"),
        line((8, 4), (8, 19), highway="secondary"),
        *(line((x / 2, 1), (x / 2, 19), highway="residential") for x in range(10, 56)),
        line((4, 1), (29, 2), railway="rail"),
        line((5, 5), (9, 9), highway="footway"),
        town((8, 4), "Großdorf", "12 000"),
        town((8.3, 4.3), "Kleindorf", "900"),
        town((25, 4), "Oberdorf", 2000),
    ]


def save_features(path, features=None, **more):
    document = {"type": "FeatureCollection", "features": usual_features() if features is None else features, **more}
    path.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    return path
