"""All that people have built on a map."""

from .drawing import Drawing
from .edges import add_edges
from .roads import add_rails, add_roads
from .settlements import add_settlements


def add_roads_and_settlements(drawing: Drawing) -> None:
    if drawing.map.roads.any():
        add_roads(drawing)
    if drawing.map.rails.any():
        add_rails(drawing)
    if drawing.map.settlements:
        add_settlements(drawing)
    add_edges(drawing)
