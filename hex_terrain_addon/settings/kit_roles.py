"""What a model of a tile kit can be used as."""

ROLES = {
    "ground": "A cell of a terrain type",
    "road": "A road's tile, or a piece of road to lay on one",
    "river": "A river's tile",
    "coast": "A tile with water along some sides",
    "transition": "A tile that is half one ground and half another",
    "crossing": "A road over a river, or a bridge",
    "ramp": "A tile that slopes",
    "filler": "What goes under a raised tile",
    "building": "A settlement's building or field",
    "wall": "A wall, a gate or a fence",
    "decoration": "Trees, hills, mountains and rocks",
    "unused": "Only placed by hand",
}
