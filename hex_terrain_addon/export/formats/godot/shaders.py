"""The look's formulas as Godot's shader code."""

from dataclasses import dataclass
from functools import cache

from ....meshing.look import formulas
from ....meshing.look.coasts import AT_WALLS, OVER_LAND
from ....meshing.look.formulas import DIALS, CellPoint, Constant, GroundPoint, Water
from ....tactics.fog import EXPLORED, FOG_COLOR, FOG_SHARES
from ...engine_code import engine_text

GROUND = "GROUND"
WATER = "WATER"
RIVER = "RIVER"
PLAIN = "PLAIN"


@dataclass(frozen=True, eq=False)
class Code:
    """An expression. Each operation on it adds a statement to `lines`."""

    lines: list[str]
    text: str
    is_color: bool = False

    def of(self, value: "Operand") -> "Code":
        if isinstance(value, Code):
            return value
        if isinstance(value, tuple):
            return Code(self.lines, "vec3({:f}, {:f}, {:f})".format(*value), True)
        return Code(self.lines, f"({value:f})")

    def call(self, form: str, *others: "Operand") -> "Code":
        parts = [self, *map(self.of, others)]
        is_color = any(each.is_color for each in parts)
        texts = [f"vec3({each.text})" if is_color and not each.is_color else each.text for each in parts]
        self.lines.append(f"{'vec3' if is_color else 'float'} v{len(self.lines)} = {form.format(*texts)};")
        return Code(self.lines, f"v{len(self.lines) - 1}", is_color)

    def __add__(self, other: "Operand") -> "Code":
        return self.call("{} + {}", other)

    def __sub__(self, other: "Operand") -> "Code":
        return self.call("{} - {}", other)

    def __mul__(self, other: "Operand") -> "Code":
        return self.call("{} * {}", other)

    def absolute(self) -> "Code":
        return self.call("abs({})")

    def root(self) -> "Code":
        return self.call("sqrt({})")

    def at_least(self, other: "Operand") -> "Code":
        return self.call("max({}, {})", other)

    def at_most(self, other: "Operand") -> "Code":
        return self.call("min({}, {})", other)

    @property
    def is_zero(self) -> bool:
        return False

    def mixed(self, first: "Operand", second: "Operand") -> "Code":
        return self.call("mix({1}, {2}, {0})", first, second)

    def mapped(self, start: "Span", end: "Span" = (0, 1)) -> "Code":
        return self.call("mix({3}, {4}, clamp(({0} - {1}) / max({2} - {1}, 0.000001), 0.0, 1.0))", *start, *end)

    def eased(self, start: "Span", end: "Span" = (0, 1)) -> "Code":
        return self.call("mix({3}, {4}, smoothstep({1}, {2}, {0}))", *start, *end)


Operand = Code | Constant
Span = tuple[Operand, Operand]


class _Writer:
    """Reads what look.gdshader's `fragment` has worked out."""

    def __init__(self, drift: str) -> None:
        self.lines: list[str] = []

        def noise(x: Code, y: Code, octaves: int) -> Code:
            return x.call(f"noise(vec2({{}}, {{}}){drift}, {octaves})", y)

        self.place = CellPoint(self("place.x"), self("place.y"), noise)

    def __call__(self, text: str, *, is_color: bool = False) -> Code:
        return Code(self.lines, f"({text})", is_color).call("{}")

    def inset(self) -> Code:
        return formulas.inset_of(self("offset.x"), self("offset.y"))

    def distance_to(self, bits: str) -> Code:
        return formulas.side_distance(
            self("offset.x"), self("offset.y"), lambda n: self(f"float(1 - (({bits}) >> {n} & 1))")
        )

    def outline(self, width: Code, strength: Code) -> tuple[Code, Code]:
        """An outline thinner than a pixel would break up, so it is drawn wider and fainter."""
        wide = width.at_least(self("blur"))
        return wide, strength * self("outlines") * width.call("{} / {}", wide)

    def giving(self, color: Code, alpha: Code | None = None) -> str:
        return "\n\t".join([*self.lines, f"color = {color.text};", *([f"alpha = {alpha.text};"] if alpha else [])])


def _ground() -> str:
    code = _Writer("")
    dials = {}
    for row, (name, dial) in enumerate(DIALS.items()):
        is_color = isinstance(dial.default, str)
        dials[name] = code(f"texelFetch(types, ivec2(kind, {row}), 0).{'rgb' if is_color else 'r'}", is_color=is_color)
    dials["Color"] = code(f"has_picture ? shown : {dials['Color'].text}", is_color=True)
    dials["Outline Width"], dials["Outline Strength"] = code.outline(dials["Outline Width"], dials["Outline Strength"])
    ground = GroundPoint(
        code.place,
        height=code("height"),
        steepness=code("steepness"),
        depth=code("extra.x"),
        is_wet=code("float(waters.r >> 6 & 1) * extra.y"),
        inset=code.inset(),
        chance=code("chance_at(on_the_map(axial))"),
        blend_color=code("texelFetch(types, ivec2(kinds.b + 256 * kinds.a, 0), 0).rgb", is_color=True),
        blend_distance=code.distance_to("waters.r"),
    )
    return code.giving(formulas.ground_color(ground, dials))


def _water() -> str:
    code = _Writer(" + vec2(0.12, 0.07) * TIME")
    water = Water(
        code.place,
        code("shallowness_at(place, float(waters.b) / 255.0)"),
        from_land=code.distance_to("waters.g") + code("0.03 * sin(1.3 * TIME)"),
        at_walls=code(f"float((waters.g & {AT_WALLS}) != 0)"),
        is_open=code(f"float((waters.g & {OVER_LAND}) == 0)"),
    )
    color, alpha = formulas.water_color(water, code("water_color", is_color=True))
    outline = code.outline(code(str(DIALS["Outline Width"].default)), code(str(formulas.WATER_OUTLINE)))
    return code.giving(formulas.outlined(color, code.inset(), *outline), alpha)


def _river() -> str:
    code = _Writer(" + vec2(0.3, 0.2) * TIME")
    own = code("water_color", is_color=True)
    return code.giving(*formulas.river_color(code.place, code("extra.x"), code("extra.y"), code("steepness"), own))


@cache
def shader_code(kind: str) -> str:
    heading = [
        f"#define {kind}",
        "#define FOG_COLOR vec3({:f}, {:f}, {:f})".format(*FOG_COLOR),
        f"#define EXPLORED_SHARE {FOG_SHARES[EXPLORED]:f}",
    ]
    text = engine_text("godot/look.gdshader").replace("shader_type", "\n".join([*heading, "shader_type"]))
    formula = {GROUND: _ground, WATER: _water, RIVER: _river}.get(kind)
    return text.replace(f"//{kind}", formula()) if formula else text
