"""Pages as a PDF. Its fonts are made of the letters' own outlines, so it needs none from the reader's machine."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from ....base.arrays import Floats, Ints, Points
from .lettering import Font, from_the_left, width_of
from .pages import Page, View
from .shapes import HALO, HALO_WIDTH, Fills, Lines, Shape, Texts, by_color

_POINTS = 72 / 25.4  # in a millimetre
_FINE = 1000  # steps in a unit, so that places are whole numbers
_IN_A_FONT = 256
_OPACITIES = 20


def as_pdf(pages: Sequence[Page], font: Font) -> bytes:
    file = _File()
    letters = _Letters(font)
    catalogue = file.reserve()
    tree = file.reserve()
    resources = file.reserve()
    extents = cache(_extents)  # every page asks for the same ones
    kids = []
    for page in pages:
        contents = file.stream("".join(part for view in page.views for part in _view(view, letters, extents)))
        box = f"[0 0 {page.size[0] * _POINTS:.3f} {page.size[1] * _POINTS:.3f}]"
        kids.append(file.add(f"<</Type/Page/Parent {tree}/MediaBox{box}/Resources {resources}/Contents {contents}>>"))
    opacities = "".join(f"/A{n}<</CA {n / _OPACITIES}/ca {n / _OPACITIES}>>" for n in range(_OPACITIES + 1))
    file.put(resources, f"<</ExtGState<<{opacities}>>/Font<<{letters.fonts(file)}>>>>")
    file.put(tree, f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>")
    file.put(catalogue, f"<</Type/Catalog/Pages {tree}/ViewerPreferences<</PrintScaling/None>>>>")
    return file.whole(catalogue)


class _File:
    """Objects are known by their references, such as "3 0 R"."""

    def __init__(self) -> None:
        self._objects: dict[str, bytes] = {}

    def reserve(self) -> str:
        return self.add("null")

    def add(self, text: str) -> str:
        reference = f"{len(self._objects) + 1} 0 R"
        self.put(reference, text)
        return reference

    def put(self, reference: str, text: str) -> None:
        self._objects[reference] = text.encode()

    def stream(self, text: str) -> str:
        data = zlib.compress(text.encode(), 1)
        reference = self.add(f"<</Length {len(data)}/Filter/FlateDecode>>")
        self._objects[reference] += b"\nstream\n" + data + b"\nendstream"
        return reference

    def whole(self, root: str) -> bytes:
        parts = [b"%PDF-1.6\n%\xe2\xe3\xcf\xd3\n"]
        parts += (b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(self._objects.values(), 1))
        *starts, end = np.cumsum([len(each) for each in parts]).tolist()
        table = "".join(f"{each:010} 00000 n \n" for each in starts)
        trailer = f"trailer\n<</Size {len(parts)}/Root {root}>>\nstartxref\n{end}\n%%EOF\n"
        return b"".join(parts) + f"xref\n0 {len(parts)}\n0000000000 65535 f \n{table}{trailer}".encode()


class _Letters:
    """The letters that have been used, each with its number."""

    def __init__(self, font: Font) -> None:
        self.font = font
        self._numbers = dict[str, int]()

    def shown(self, text: str) -> str:
        """Return the operators that show it."""
        parts = []
        last = None
        for letter in text:
            font, code = divmod(self._numbers.setdefault(letter, len(self._numbers)), _IN_A_FONT)
            parts.append(f"{code:02x}" if font == last else f"{'>Tj' * (last is not None)}/F{font} 1 Tf<{code:02x}")
            last = font
        return "".join(parts) + ">Tj" * bool(text)

    def fonts(self, file: _File) -> str:
        used = list(self._numbers)
        starts = range(0, len(used), _IN_A_FONT)
        return "".join(f"/F{n} {self._font(used[start : start + _IN_A_FONT], file)}" for n, start in enumerate(starts))

    def _font(self, letters: list[str], file: _File) -> str:
        glyphs = [self.font(each) for each in letters]
        widths = [round(each.advance * _FINE) for each in glyphs]
        box = "-500 -600 2000 1400"
        drawings = (
            f"{width} 0 {box} d1\n{_filled(each.triangles)}" for each, width in zip(glyphs, widths, strict=True)
        )
        procedures = "".join(f"/g{n} {file.stream(each)}" for n, each in enumerate(drawings))
        meanings = "".join(
            f"1 beginbfchar<{n:02x}><{each.encode('utf-16-be', 'replace').hex()}>endbfchar\n"
            for n, each in enumerate(letters)
        )
        unicode = file.stream(
            "/CIDInit/ProcSet findresource begin 12 dict begin begincmap/CMapName/Letters def\n"
            f"1 begincodespacerange<00><ff>endcodespacerange\n{meanings}"
            "endcmap CMapName currentdict/CMap defineresource pop end end"
        )
        names = "".join(f"/g{n}" for n in range(len(letters)))
        return file.add(
            f"<</Type/Font/Subtype/Type3/FontBBox[{box}]/FontMatrix[{1 / _FINE} 0 0 {1 / _FINE} 0 0]"
            f"/CharProcs<<{procedures}>>/Encoding<</Differences[0{names}]>>/FirstChar 0/LastChar {len(letters) - 1}"
            f"/Widths[{' '.join(map(str, widths))}]/ToUnicode {unicode}>>"
        )


def _path(points: Points, end: str) -> str:
    form = "%d %d m" + " %d %d l" * (points.shape[1] - 1) + end
    numbers = np.rint(np.stack((points.real, points.imag), axis=-1) * _FINE).astype(np.int64)
    return (form * len(points)) % tuple(numbers.ravel().tolist())


def _filled(triangles: Points) -> str:
    return _path(triangles, " h\n") + "f" * bool(len(triangles))


def _paint(color: tuple[int, ...], opacity: float = 1.0) -> str:
    shares = " ".join(f"{each / 255:.3f}" for each in color)
    return f"{shares} rg {shares} RG/A{round(opacity * _OPACITIES)} gs "


def _view(view: View, letters: _Letters, extents: Callable[[Shape], Floats]) -> Iterator[str]:
    box = view.box
    scale = view.scale * _POINTS
    origin = view.corner * _POINTS - complex(box.west, box.north) * scale
    yield f"q {scale / _FINE:.10f} 0 0 {scale / _FINE:.10f} {origin.real:.3f} {origin.imag:.3f} cm 1 J 1 j\n"
    yield " ".join(f"{each * _FINE:.0f}" for each in (box.west, box.south, box.width, box.depth)) + " re W n\n"
    for shape in view.sheet.shapes:
        west, south, east, north = extents(shape)
        near = np.flatnonzero((east > box.west) & (west < box.east) & (north > box.south) & (south < box.north))
        if len(near):
            yield from _shape(shape, near, letters)
    yield "Q\n"


def _extents(shape: Shape) -> Floats:
    """Return (4, n): how far west, south, east and north each part of a shape may reach."""
    if isinstance(shape, Texts):
        width = shape.size * width_of(max(shape.texts, key=len))
        points = shape.places[:, None] + np.array((-width, width))
        margin = shape.size
    else:
        points, margin = (shape.polygons, 0.1) if isinstance(shape, Fills) else (shape.points, shape.width)
    x, y = points.real, points.imag
    return np.array((x.min(axis=1) - margin, y.min(axis=1) - margin, x.max(axis=1) + margin, y.max(axis=1) + margin))


def _shape(shape: Shape, near: Ints, letters: _Letters) -> Iterator[str]:
    """Yield the parts with these indices."""
    if isinstance(shape, Fills):
        for color, polygons in by_color(Fills(shape.polygons[near], shape.colors[near])):
            yield _paint(color, shape.opacity) + "20 w " + _path(polygons, " h\n") + ("B\n" if shape.abut else "f\n")
    elif isinstance(shape, Lines):
        yield f"{_paint(shape.color, shape.opacity)}{shape.width * _FINE:.0f} w {_path(shape.points[near], ' ')}S\n"
    else:
        yield from (_text(shape, index, letters) for index in near.tolist())


def _text(shape: Texts, index: int, letters: _Letters) -> str:
    text = from_the_left(shape.texts[index])
    glyphs = [letters.font(each) for each in text]
    start = shape.places[index] - shape.is_centred * shape.size * sum(each.advance for each in glyphs) / 2
    halo = ""
    if shape.has_halo:
        offsets = np.cumsum([0, *(each.advance for each in glyphs)])
        triangles = np.concatenate([each.triangles + x for each, x in zip(glyphs, offsets, strict=False)])
        outline = _path(start + shape.size * triangles, " h ")
        halo = f"{_paint(HALO)}{2 * HALO_WIDTH * shape.size * _FINE:.0f} w {outline}S\n" * bool(outline)
    size = f"{shape.size * _FINE:.0f}"
    place = f"{start.real * _FINE:.0f} {start.imag * _FINE:.0f}"
    return f"{halo}{_paint(shape.color)}BT {size} 0 0 {size} {place} Tm{letters.shown(text)} ET\n"
