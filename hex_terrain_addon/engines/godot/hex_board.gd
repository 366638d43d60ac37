# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## A map's rules: what is on its cells, paths and sight, and changing and saving all that.
extends "hex_grid.gd"

const _NEVER := -1.0  # the cost of a step that is not possible
const _DIGEST := 16  # bytes

@export_storage var stored: Resource:
	set(value):
		if value != stored:
			stored = value
			_board = stored.get_meta("board")
			_unpack()
## Through this, `duplicate()` and `PackedScene.pack()` keep what a game has changed.
@export_storage var state: PackedByteArray:
	get:
		return save_state()
	set(value):
		if value:
			load_state(value)

## Each is a Dictionary with the fields that map JSON gives it. A marker also has its `cell`.
var types: Array
var markers: Array
var unit_names: PackedStringArray

var _play: Dictionary
var _layers: Dictionary[String, Dictionary] = {}
var _units: Dictionary[String, Dictionary] = {}
## The arrays that a game can change, and for each the exported values at the places that now differ.
var _values: Dictionary[String, Variant] = {}
var _exported: Dictionary[String, Dictionary] = {}
var _type: PackedInt32Array
var _edges: PackedByteArray
var _roads: PackedInt32Array
var _blocked: PackedInt32Array


func type_of(cell: int) -> String:
	return types[_type[cell]].name if is_cell(cell) else ""


## Changes a cell's type, and with it the cost of paths and what it hides. Its height stays.
func set_type(cell: int, name: String) -> void:
	var number := _number_of(name, types, "terrain type")
	if number >= 0 and is_cell(cell):
		_change("type", cell, number)


## Returns a number or a switch, or the name of a choice. "blocked", "roads" and "resource" are layers too.
func layer_of(cell: int, name: String) -> Variant:
	if not _has_layer(name) or not is_cell(cell):
		return null
	var value: Variant = _values["layer " + name][cell]
	match _layers[name].kind:
		"choice":
			return _layers[name].choices[value] if value >= 0 else ""
		"bool":
			return value != 0
	return value


## Takes what `layer_of` gives. "" removes a resource.
func set_layer(cell: int, name: String, value: Variant) -> void:
	if not _has_layer(name) or not is_cell(cell):
		return
	var layer := _layers[name]
	var is_text := value is String or value is StringName
	var is_number := value is int or value is bool or (value is float and is_finite(value))
	if name == "roads":
		push_error("Roads are changed by set_road().")
	elif layer.kind == "choice" and is_text and (value in layer.choices or (name == "resource" and value == "")):
		_change("layer " + name, cell, layer.choices.find(String(value)))
	elif layer.kind == "float" and is_number:
		_change("layer " + name, cell, float(value))
	elif layer.kind in ["int", "bool"] and is_number:
		_change("layer " + name, cell, int(bool(value)) if layer.kind == "bool" else int(value))
	else:
		push_error("The layer '%s' cannot hold %s." % [name, var_to_str(value)])


func set_road(from: int, to: int, is_built: bool) -> void:
	if not is_cell(from) or not is_cell(to):
		return
	var side := _links.slice(6 * from, 6 * from + 6).find(to)
	if side < 0:
		push_error("A road joins neighbours, and cells %d and %d are not." % [from, to])
		return
	for end: Vector2i in [Vector2i(from, 1 << side), Vector2i(to, 1 << _back(side))]:
		_change("layer roads", end.x, _roads[end.x] | end.y if is_built else _roads[end.x] & ~end.y)


## Returns the kind of edge on a side, or an empty string.
func edge_of(cell: int, side: int) -> String:
	var number := _edges[6 * cell + posmod(side, 6)] if is_cell(cell) else 0
	return _play.edge_kinds[number - 1].name if number > 0 else ""


## "" clears the side.
func set_edge(cell: int, side: int, kind: String) -> void:
	var number := _number_of(kind, _play.edge_kinds, "kind of edge") + 1 if kind else 0
	if not is_cell(cell) or (kind and number == 0):
		return
	_change("edge", 6 * cell + posmod(side, 6), number)
	if neighbour(cell, side) >= 0:
		_change("edge", 6 * neighbour(cell, side) + _back(side), number)


## Returns the cell that a river runs on to, or -1.
func river_of(cell: int) -> int:
	return neighbour(cell, _play.rivers[cell]) if is_cell(cell) and _play.rivers[cell] >= 0 else -1


func markers_on(cell: int) -> Array:
	return markers.filter(func(each: Dictionary) -> bool: return each.cell == cell and cell >= 0)


## Returns INF if the step is not possible. With no unit, it is made on foot.
func step_cost(cell: int, side: int, unit := "") -> float:
	var costs := _costs_of(unit)
	var cost := costs[6 * cell + posmod(side, 6)] if is_cell(cell) and costs else _NEVER
	return INF if cost < 0 else cost


## Returns the cheapest path with both its ends, or nothing if there is none.
func find_path(from: int, to: int, unit := "") -> PackedInt32Array:
	var came_from: Dictionary[int, int] = {}
	var path := PackedInt32Array()
	if is_cell(to) and _search(from, to, INF, unit, came_from).has(to):
		while to >= 0:
			path.append(to)
			to = came_from.get(to, -1)
		path.reverse()
	return path


## Returns INF for an empty path, or one that cannot be walked.
func path_cost(path: PackedInt32Array, unit := "") -> float:
	var total := 0.0 if path and is_cell(path[0]) else INF
	for place in range(1, path.size()):
		var least := INF
		for side in 6:
			if neighbour(path[place - 1], side) == path[place]:
				least = minf(least, step_cost(path[place - 1], side, unit))
		total += least
	return total


## Returns the cost of getting to each cell within the budget, cheapest first.
func reach(from: int, budget: float, unit := "") -> Dictionary[int, float]:
	return _search(from, -1, budget * (1 + 1e-7), unit, {})


func sight(from: int, radius: int) -> PackedInt32Array:
	var is_seen := func(offset: Vector2i, to: int) -> bool:
		return _is_clear(from, offset, to, 0) or _is_clear(from, offset, to, 1)
	return _cells_around(from, radius, is_seen)


## Returns all that differs from the map as it was exported.
func save_state() -> PackedByteArray:
	if stored == null:
		return []
	var changes := {}
	for what in _exported:
		var places := _exported[what].keys()
		places.sort()
		changes[what] = [PackedInt32Array(places), places.map(func(place: int) -> Variant: return _values[what][place])]
	var body := var_to_bytes(changes).compress(FileAccess.COMPRESSION_DEFLATE)
	return _board.identity.hex_decode() + body.hex_encode().md5_buffer() + body


## Makes the map as it was when the state was saved. A state that is refused changes nothing.
func load_state(saved: PackedByteArray) -> Error:
	var identity: PackedByteArray = _board.identity.hex_decode()
	var body := saved.slice(identity.size() + _DIGEST)
	if saved.slice(identity.size(), identity.size() + _DIGEST) != body.hex_encode().md5_buffer():
		push_error("This is not a saved state of a map, or it is damaged.")
		return ERR_FILE_CORRUPT
	if saved.slice(0, identity.size()) != identity:
		push_error("This state was saved on another map.")
		return ERR_INVALID_DATA
	var changes: Dictionary = bytes_to_var(body.decompress_dynamic(-1, FileAccess.COMPRESSION_DEFLATE))
	for what in _exported:
		for place: int in _exported[what].keys():
			_change(what, place, _exported[what][place])
	for what: String in changes:
		for number: int in changes[what][0].size():
			_change(what, changes[what][0][number], changes[what][1][number])
	return OK


func _change(what: String, place: int, value: Variant) -> void:
	var values: Variant = _values[what]
	if values[place] == value:
		return
	var exported: Variant = _exported[what].get_or_add(place, values[place])
	values[place] = value
	if values[place] == exported:
		_exported[what].erase(place)
	_follow(what, place)


## Brings up to date what depends on a value that has changed.
func _follow(what: String, place: int) -> void:
	if what not in ["type", "edge", "layer roads", "layer blocked"]:
		return
	@warning_ignore("integer_division")
	var cell := place / 6 if what == "edge" else place
	for side in 6:
		var other := _links[6 * cell + side]
		if other < 0:
			continue
		for unit: Dictionary in _units.values():
			var costs: PackedFloat32Array = unit.costs
			costs[6 * cell + side] = _price(unit, cell, side, other)
			costs[6 * other + _back(side)] = _price(unit, other, _back(side), cell)


## Works out a step's cost by the rules that Hex Terrain has in Blender.
func _price(unit: Dictionary, from: int, side: int, to: int) -> float:
	if _blocked[to]:
		return _NEVER
	var cost: float = INF if unit.entry[_type[to]] < 0 else unit.entry[_type[to]]
	if not unit.flies:
		cost = _along_ways(unit, from, side, cost) + _toll(from, side, to)
	return _NEVER if cost == INF else cost


## A road or a river over a type that the unit cannot enter is left only along itself.
func _along_ways(unit: Dictionary, from: int, side: int, entry: float) -> float:
	var roads := _roads[from] if unit.road_cost >= 0 else 0
	var rivers: int = _play.river_sides[from] if unit.river_cost >= 0 else 0
	var is_on_a_bridge: bool = roads | rivers and unit.entry[_type[from]] < 0 and not _blocked[from]
	var cost := INF if is_on_a_bridge else entry
	if roads >> side & 1:
		cost = minf(entry, unit.road_cost)
	if rivers >> side & 1:
		cost = minf(minf(entry, cost), unit.river_cost)
	return cost


## Returns what an edge, a river and a climb add to a step.
func _toll(from: int, side: int, to: int) -> float:
	var edge := _edges[6 * from + side]
	var toll: float = _play.edge_kinds[edge - 1].cost if edge > 0 else 0.0
	var rise: float = _play.footing[to] - _play.footing[from]
	if toll < 0 or absf(rise) > _play.highest_step:
		return INF
	if _play.rivers[to] >= 0 and not (_play.river_sides[from] | _roads[from]) >> side & 1:
		toll += _play.river_cost
	return toll + _play.climb_cost * maxf(rise, 0)


func _search(from: int, goal: int, budget: float, unit: String, came_from: Dictionary[int, int]) -> Dictionary[int, float]:
	var settled: Dictionary[int, float] = {}
	var steps := _costs_of(unit)
	if not is_cell(from) or steps.is_empty():
		return settled
	var offered: Dictionary[int, float] = {from: 0.0}
	var costs := PackedFloat64Array([0.0])  # negated and sorted, so that the cheapest is last
	var cells := PackedInt32Array([from])
	while not cells.is_empty() and not settled.has(goal):
		var cell := cells[-1]
		cells.resize(cells.size() - 1)
		costs.resize(costs.size() - 1)
		if settled.has(cell):
			continue
		settled[cell] = offered[cell]
		for step in range(6 * cell, 6 * cell + 6):
			var other := _links[step]
			var cost := settled[cell] + steps[step]
			if steps[step] >= 0 and cost <= budget and cost < offered.get(other, INF):
				offered[other] = cost
				came_from[other] = cell
				var place := costs.bsearch(-cost)
				costs.insert(place, -cost)
				cells.insert(place, other)
	return settled


## Where a line runs along a border, `rounding` picks the cells on one side of it or the other.
func _is_clear(from: int, offset: Vector2i, to: int, rounding: int) -> bool:
	var length := _length(offset)
	var start := axial_of(from)
	var footing: PackedFloat32Array = _play.footing
	var last := Vector2i.ZERO
	var last_cell := from
	for step in range(1, length + 1):
		var twice := 2 * step * offset + Vector2i(length - rounding, length - 1 + rounding)
		var next := Vector2i(floori(twice.x / (2.0 * length)), floori(twice.y / (2.0 * length)))
		var cell := cell_of(start + next)
		var side := SIDES.find(next - last)
		if _is_screened(last_cell, side) or _is_screened(cell, _back(side)):
			return false
		if step < length and cell >= 0:
			var top: float = footing[cell] + _play.covers[_type[cell]]
			var eyes: float = (footing[from] + _play.eye_height) * (length - step) + (footing[to] + _play.eye_height) * step
			if top * length > eyes:
				return false
		last = next
		last_cell = cell
	return true


func _is_screened(cell: int, side: int) -> bool:
	return cell >= 0 and _edges[6 * cell + side] > 0 and _play.edge_kinds[_edges[6 * cell + side] - 1].blocks_sight


func _back(side: int) -> int:
	return posmod(side + 3, 6)


func _costs_of(unit: String) -> PackedFloat32Array:
	if _units.has(unit):
		return _units[unit].costs
	push_error("There is no unit '%s'." % unit)
	return []


func _has_layer(name: String) -> bool:
	if not _layers.has(name):
		push_error("There is no layer '%s'." % name)
	return _layers.has(name)


func _number_of(name: String, kinds: Array, what: String) -> int:
	var number := kinds.find_custom(func(each: Dictionary) -> bool: return each.name == name)
	if number < 0:
		push_error("There is no %s '%s'." % [what, name])
	return number


## Returns a copy of the values for this map to change, since all instances of the scene share the exported ones.
func _track(what: String, values: Variant) -> Variant:
	_values[what] = values.duplicate()
	_exported[what] = {}
	return _values[what]


func _unpack() -> void:
	super()
	_play = _board.play
	types = JSON.parse_string(_board.types)
	markers = JSON.parse_string(_board.markers)
	for marker: Dictionary in markers:
		marker.cell = cell_of(Vector2i(marker.q, marker.r))
	for layer: Dictionary in _play.layers:
		_layers[layer.name] = layer
		_track("layer " + layer.name, layer["values"])
	_type = _track("type", _board.terrain)
	_edges = _track("edge", _play.edges)
	_roads = _values["layer roads"]
	_blocked = _values["layer blocked"]
	for steps: Dictionary in _play.steps:
		_units[steps.unit] = steps.merged({"costs": steps.costs.duplicate()}, true)
	unit_names = PackedStringArray(_units.keys()).slice(1)
