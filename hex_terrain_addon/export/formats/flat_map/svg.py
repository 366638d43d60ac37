"""A flat map as SVG."""

from collections.abc import Iterator
from html import escape

import numpy as np

from ....base.arrays import Points
from ....base.names import in_xml
from ....grid.layout import APOTHEM
from .shapes import HALO, HALO_WIDTH, Fills, Lines, Shape, Sheet, Texts, by_color

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_IN_A_PATH = 20  # shapes; librsvg refuses a large file whose tags are long


def as_svg(sheet: Sheet, hex_width: float) -> str:
    """`hex_width` is in millimetres across a hex's flats."""
    box = sheet.box
    scale = hex_width / (2 * APOTHEM)
    size = f'width="{box.width * scale:.2f}mm" height="{box.depth * scale:.2f}mm"'
    view = f"{box.west:.3f} {-box.north:.3f} {box.width:.3f} {box.depth:.3f}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{_INKSCAPE}" {size} viewBox="{view}" '
        'font-family="sans-serif" stroke-linecap="round" stroke-linejoin="round">',
        '<rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>'.format(*view.split(), _hex(HALO)),
    ]
    for name, shapes in (layer for layer in sheet.layers if layer[1]):
        lines.append(f'<g id="{name.replace(" ", "-")}" inkscape:groupmode="layer" inkscape:label="{name}">')
        lines += (element for shape in shapes for element in _elements(shape))
        lines.append("</g>")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "\n".join(lines) + "\n</svg>\n"


def _hex(color: tuple[int, ...]) -> str:
    return "#" + bytes(color).hex()


def _paths(points: Points, end: str) -> Iterator[str]:
    form = "M" + " ".join(["%.3f %.3f"] * points.shape[1]) + end
    for start in range(0, len(points), _IN_A_PATH):
        part = points[start : start + _IN_A_PATH]
        yield '<path d="%s"/>' % (
            (form * len(part)) % tuple(np.stack((part.real, -part.imag), axis=-1).ravel().tolist())
        )


def _elements(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Fills):
        for color, polygons in by_color(shape):
            edge = f' stroke="{_hex(color)}" stroke-width="0.02"' * shape.abut
            yield f'<g fill="{_hex(color)}" fill-opacity="{shape.opacity}"{edge}>'
            yield from _paths(polygons, "Z")
            yield "</g>"
    elif isinstance(shape, Lines):
        style = f'stroke="{_hex(shape.color)}" stroke-width="{shape.width:.3f}" stroke-opacity="{shape.opacity}"'
        yield f'<g fill="none" {style}>'
        yield from _paths(shape.points, "")
        yield "</g>"
    else:
        if shape.has_halo:  # as a text of its own, since not every reader knows `paint-order`
            width = 200 * HALO_WIDTH * shape.size
            yield from _texts(shape, f'fill="none" stroke="{_hex(HALO)}" stroke-width="{width:.1f}" aria-hidden="true"')
        yield from _texts(shape, f'fill="{_hex(shape.color)}"')


def _texts(shape: Texts, paint: str) -> Iterator[str]:
    """Readers round tiny fonts badly, so text is set large and scaled down."""
    anchor = ' text-anchor="middle"' * shape.is_centred
    yield f'<g transform="scale(0.01)" font-size="{100 * shape.size:.0f}" {paint}{anchor}>'
    for place, text in zip(shape.places.tolist(), shape.texts, strict=True):
        yield f'<text x="{100 * place.real:.0f}" y="{-100 * place.imag:.0f}">{escape(in_xml(text), quote=False)}</text>'
    yield "</g>"
