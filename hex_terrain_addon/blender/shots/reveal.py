"""A modifier that lets a terrain's cells rise into place, each with all that stands on it."""

from bpy.types import Node, NodesModifier, NodeTree, Object, Scene, bpy_struct

from ...settings.shots import ORDERS
from .. import attributes
from ..attributes import Attribute
from ..instances.modifiers import REVEAL, modifiers_of, shared_group
from ..materials.slots import WALL
from ..nodes.graphs.formulas import Draft, Socket
from ..nodes.graphs.inputs import sockets_named
from ..nodes.node_adder import NodeAdder, new_nodes_modifier
from ..storage import stored_map
from ..typed import mesh_of, present

PROGRESS = "Progress"
INPUTS = (PROGRESS, "Overlap", "Randomness", "Depth")  # those that the panel shows
_RISEN = Attribute("hex_risen", "FLOAT", "FACE")


def add_reveal(obj: Object, scene: Scene, order: str, frames: int) -> None:
    """Give the terrain a reveal that starts with the scene. One that it has already keeps its keyframes."""
    modifier = reveal_of(obj)
    header = stored_map.load_header(mesh_of(obj))
    if modifier is None:
        modifier = new_nodes_modifier(obj, REVEAL)
        modifier.node_group = shared_group(REVEAL, _add_nodes)
        _set(modifier, "Depth", 4 * header.layout.cell_size + (header.full_height or 0) / 2)
        for progress, frame in ((0.0, scene.frame_start), (1.0, scene.frame_start + frames)):
            _set(modifier, PROGRESS, progress)
            holder, name = input_of(modifier, PROGRESS)
            holder.keyframe_insert(name, frame=frame)
    side = ORDERS[order].side
    _set(modifier, "Sideways", float(side is not None))
    _set(modifier, "Side", (side or 0.0) - (0 if header.layout.pointy else 30))
    _set(modifier, "Randomness", ORDERS[order].randomness)
    obj.update_tag()


def remove_reveal(obj: Object) -> None:
    for modifier in modifiers_of(obj, REVEAL):
        obj.modifiers.remove(modifier)


def reveal_of(obj: Object) -> NodesModifier | None:
    return next(iter(modifiers_of(obj, REVEAL)), None)


def is_revealing(obj: Object) -> bool:
    """Return whether some of the terrain is not yet in its place."""
    modifier = reveal_of(obj)
    if modifier is None or not modifier.show_viewport:
        return False
    holder, name = input_of(modifier, PROGRESS)
    progress = holder.path_resolve(name)
    return isinstance(progress, float) and progress < 1


def input_of(modifier: NodesModifier, name: str) -> tuple[bpy_struct, str]:
    """Return what holds the value of an input, and its path there. Blender 5.2 has moved them."""
    identifier = sockets_named(present(modifier.node_group), "INPUT", [name])[name].identifier
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def _set(modifier: NodesModifier, name: str, value: float) -> None:
    holder, path = input_of(modifier, name)
    if holder is modifier:
        modifier[path.strip('["]')] = float(value)
    else:
        setattr(holder, path, value)


def _add_nodes(tree: NodeTree) -> None:
    draft = Draft(tree)
    still = NodeAdder(tree).geometry_input()
    progress = draft.takes(PROGRESS, "At 0 nothing shows, and at 1 all is in place", 1.0, (0, 1))
    parts = draft.node("GeometryNodeSeparateComponents", still)
    mesh = draft.of(parts, "Mesh")
    instances = draft.of(parts, "Instances")
    risen = _risen(draft, mesh, progress)
    depth = draft.takes("Depth", "How far below its place a cell starts", 10.0, (0, 1e6))

    def offset(share: Socket) -> Socket:
        return draft.vector(0, 0, (share * -1 + 1).power(3) * depth * -1).named("Still to Rise")

    mesh = draft.of(draft.node("GeometryNodeStoreNamedAttribute", mesh, True, _RISEN.name, risen, domain="FACE"))
    of_faces = _attribute(draft, _RISEN)
    mesh = _as_blocks(draft, mesh, of_faces)
    mesh = draft.of(draft.set(draft.node("GeometryNodeSetPosition", mesh), offset=offset(of_faces)))
    is_waiting = risen.math("LESS_THAN", 1e-6)
    instances = draft.of(draft.node("GeometryNodeDeleteGeometry", instances, is_waiting, domain="INSTANCE"))
    instances = draft.of(draft.node("GeometryNodeTranslateInstances", instances, True, offset(risen), False))
    rising = draft.node("GeometryNodeJoinGeometry", instances)
    tree.links.new(mesh.output, rising.inputs[0])
    is_unfinished = progress.math("LESS_THAN", 1)
    shown = draft.node("GeometryNodeSwitch", is_unfinished, still, draft.of(rising), input_type="GEOMETRY")
    draft.node("NodeGroupOutput", draft.of(shown))


def _attribute(draft: Draft, attribute: Attribute) -> Socket:
    return Socket(draft, NodeAdder(draft.tree).attribute(attribute))


def _statistic(draft: Draft, mesh: Socket, value: Socket, domain: str = "FACE") -> Node:
    return draft.node("GeometryNodeAttributeStatistic", mesh, True, value, domain=domain)


def _risen(draft: Draft, mesh: Socket, progress: Socket) -> Socket:
    """Return for a face or an instance how much of its own time its cell has had, from 0 to 1."""
    overlap = draft.takes("Overlap", "How much of the map is moving at once", 0.3, (0, 1)).at_least(0.01)
    randomness = draft.takes("Randomness", "How much the cells' order is left to chance", 0.1, (0, 1))
    sideways = draft.takes("Sideways", "0 starts in the middle, and 1 at a side", 0.0, (0, 1))
    side = draft.takes("Side", "Where it starts, in degrees counterclockwise from the east", 180.0, (-360, 360))

    def spread(value: Socket) -> Socket:
        ends = _statistic(draft, mesh, value)
        return value.mapped((draft.of(ends, "Min"), draft.of(ends, "Max")))

    q = _attribute(draft, attributes.Q)
    r = _attribute(draft, attributes.R)
    x, y = r.times_plus(0.5, q), r * (3**0.5 / 2)
    middles = (_statistic(draft, mesh, each) for each in (x, y))
    middle = draft.vector(*((draft.of(each, "Min") + draft.of(each, "Max")) / 2 for each in middles))
    place = draft.vector(x, y) - middle
    across = place.turned(side.math("RADIANS") * -1).parts()[0] * -1
    in_order = spread(sideways.mapped((0, 1), (place.length(), across))).named("In Order")
    luck = draft.of(draft.node("ShaderNodeTexWhiteNoise", draft.vector(q, r), noise_dimensions="2D"))
    turn = randomness.mapped((0, 1), (in_order, luck)).named("Its Turn")
    return (progress * (overlap + 1) - turn).mapped((0, overlap)).named("Risen")


def _as_blocks(draft: Draft, mesh: Socket, risen: Socket) -> Socket:
    """Part the moving cells from their neighbours, and give them the sides that a whole map has no need of."""
    position = draft.of(draft.node("GeometryNodeInputPosition"))
    x, y, z = position.parts()
    floor = draft.of(_statistic(draft, mesh, z, "POINT"), "Min")
    mesh = draft.of(draft.node("GeometryNodeDeleteGeometry", mesh, risen.math("LESS_THAN", 1e-6), domain="FACE"))
    block = (_attribute(draft, attributes.CELL) + 1) * risen.math("LESS_THAN", 1)
    between = draft.of(draft.node("GeometryNodeMeshFaceSetBoundaries", block))
    mesh = draft.of(draft.node("GeometryNodeSplitEdges", mesh, between))

    ends = draft.node("GeometryNodeInputMeshEdgeVertices")
    is_open = draft.of(draft.node("GeometryNodeInputMeshEdgeNeighbors")).math("LESS_THAN", 1.5)
    is_ground = _attribute(draft, attributes.PART).math("LESS_THAN", WALL + 0.5)
    is_across = ((draft.of(ends, "Position 1") - draft.of(ends, "Position 2")) * (1, 1, 0)).length()
    needs_side = is_open * is_ground * is_across.math("GREATER_THAN", 1e-6) * z.math("GREATER_THAN", floor + 1e-6)
    sides = draft.node("GeometryNodeExtrudeMesh", mesh, needs_side, draft.vector(0, 0, -1), mode="EDGES")
    mesh = draft.of(
        draft.node("GeometryNodeSetPosition", draft.of(sides), draft.of(sides, "Top"), draft.vector(x, y, floor))
    )
    return draft.of(draft.node("GeometryNodeSetShadeSmooth", mesh, draft.of(sides, "Side"), False, domain="FACE"))
