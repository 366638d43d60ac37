"""Setting text letter by letter, where no other program will: its width, its direction and Arabic's joined forms."""

import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ....base.arrays import Points

_MIRRORED = str.maketrans("()[]<>", ")(][><")


class Glyph(NamedTuple):
    triangles: Points  # (n, 3), at size one
    advance: float


Font = Callable[[str], Glyph]


def width_of(text: str) -> float:
    """Return a width at size one that few fonts go past. An SVG's reader picks its own."""
    return sum(map(_room_for, text))


def _room_for(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0.0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw":
        return 1.0
    return 0.36 if letter in " .,'-fijlrtI" else 0.74 if letter.isupper() else 0.63


@cache
def _forms() -> dict[tuple[str, str], str]:
    """Return Unicode's shapes for Arabic, by the letters and by their place in a word."""
    forms = {}
    for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD)):
        place, *letters = unicodedata.decomposition(chr(code)).split() or [""]
        forms["".join(chr(int(each, 16)) for each in letters), place.strip("<>")] = chr(code)
    return forms


def _in_joining_forms(text: str) -> str:
    forms = _forms()
    letters = list[str]()
    for letter in (each for each in text if not "\u064b" <= each <= "\u0652"):  # maps leave the vowels out
        if letters[-1:] == ["\u0644"] and (letters[-1] + letter, "isolated") in forms:  # lam and alef are one shape
            letters[-1] += letter
        else:
            letters.append(letter)
    joins = [(one, "initial") in forms and (other, "final") in forms for one, other in pairwise(letters)]
    places = {(False, True): "initial", (True, True): "medial", (True, False): "final"}
    sides = zip([False, *joins], [*joins, False], strict=True)
    return "".join(
        forms.get((each, places.get(side, "isolated")), each) for each, side in zip(letters, sides, strict=False)
    )


def from_the_left(text: str) -> str:
    """Return the letters as they are seen, from left to right. Numbers and Latin words keep their own direction."""
    classes = [unicodedata.bidirectional(each) for each in text]
    if not {"R", "AL"} & set(classes):
        return text
    text = _in_joining_forms(text)
    ways = [{"R": -1, "AL": -1, "L": 1, "EN": 1, "AN": 1}.get(unicodedata.bidirectional(each), 0) for each in text]
    main = -1 if next(each for each in classes if each in ("L", "R", "AL")) != "L" else 1
    for place in (n for n, way in enumerate(ways) if not way):  # a space goes with its neighbours, if they agree
        before = ways[place - 1] if place else main
        after = next(filter(None, ways[place:]), main)
        ways[place] = before if before == after else main
    stretches = [
        (way, "".join(letter for _, letter in run))
        for way, run in groupby(zip(ways, text, strict=True), lambda each: each[0])
    ]
    return "".join(run if way > 0 else run[::-1].translate(_MIRRORED) for way, run in stretches[::main])
