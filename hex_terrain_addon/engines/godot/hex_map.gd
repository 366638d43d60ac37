# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## Shows a map and all that a game changes on it, and follows the mouse. Each change costs by the cells changed.
extends "hex_board.gd"

## The cell is -1 when the mouse has left the map.
signal cell_hovered(cell: int)
signal cell_clicked(cell: int, button: MouseButton)

enum Fog { VISIBLE, EXPLORED, UNSEEN }
## What has changed in a cell, by which look.gdshader hides what was exported there. Each side has its own bit.
enum _Changed { ROADS = 1, MODEL = 2, SCENERY = 4, OWNER = 16, FIRST_SIDE = 32 }
## How the shader treats a piece, and whether it leans with the ground.
enum _Piece { TILE = 0, WORK = 4, MAKES_WAY = 8, LEANS = 128 }

const _Texels := preload("hex_texels.gd")
const _Pieces := preload("hex_pieces.gd")
const _VILLAGE := "village"
const _MOST_HITS := 32

## The fog of every cell that `set_fog` has not been told of.
@export var default_fog := Fog.VISIBLE:
	get:
		return _values["default fog"][0]
	set(value):
		_change("default fog", 0, value)
## Puts a gem of its colour over each resource.
@export var show_resources := false:
	set(value):
		show_resources = value
		if _texels:
			_touch_resources()
@export_storage var stored_samples: Resource
@export_storage var stored_materials: Array

var hovered_cell := -1
## What `place` takes.
var model_names: PackedStringArray:
	get:
		return PackedStringArray([_VILLAGE] + _samples().models.keys())
var view: Dictionary:
	get:
		return stored.get_meta("view")

var _materials: Array[ShaderMaterial] = []
var _texels: _Texels
var _pieces: _Pieces
var _laps: Array[Node3D] = []  # on a map that wraps, the copies of it around the camera
var _has_unseen := false
var _stale: Dictionary[int, bool] = {}
var _highlighted: Dictionary[int, Color] = {}


func _init() -> void:
	_track("default fog", [Fog.VISIBLE])


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_set_up()
		NOTIFICATION_TRANSFORM_CHANGED:
			_tell_shaders("world_to_grid", Projection(_board.to_grid * global_transform.affine_inverse()))
		NOTIFICATION_INTERNAL_PROCESS:
			_follow_camera()


## A script that extends this one may call `super()`.
func _ready() -> void:
	pass


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		var cell := cell_under(event.position)
		if cell != hovered_cell:
			hovered_cell = cell
			cell_hovered.emit(cell)
		if event is InputEventMouseButton and event.pressed and event.button_index <= MOUSE_BUTTON_MIDDLE and cell >= 0:
			cell_clicked.emit(cell, event.button_index)


## Returns the cell at a point of the viewport. Other bodies are looked through, and what is unseen lies flat.
func cell_under(point: Vector2) -> int:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return -1
	var origin := camera.project_ray_origin(point)
	var direction := camera.project_ray_normal(point)
	var ray := PhysicsRayQueryParameters3D.create(origin, origin + direction * camera.far)
	ray.hit_back_faces = false
	var nudge: float = 0.01 * view.cell_size
	for attempt in _MOST_HITS:
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		if hit.is_empty():
			break
		var cell := cell_at(hit.position - hit.normal * nudge)
		if hit.collider != $Collision and hit.collider.get_parent() not in _laps:
			ray.exclude += [hit.rid]
		elif fog_of(cell) == Fog.UNSEEN:
			ray.from = hit.position + direction * nudge
		else:
			return cell
	var on_the_fog: Variant = (global_transform * Plane(Vector3.UP, view.fog_level)).intersects_ray(origin, direction)
	return cell_at(on_the_fog) if on_the_fog != null and fog_of(cell_at(on_the_fog)) == Fog.UNSEEN else -1


## The colour's alpha is its strength. Highlights are not saved.
func highlight(cells: PackedInt32Array, color := Color(1, 1, 1, 0.5)) -> void:
	color = color.clamp()
	for cell in cells:
		if is_cell(cell):
			_highlighted[cell] = color
			_write(cell, _Texels.HIGHLIGHT, [color.r8, color.g8, color.b8, color.a8])


func clear_highlights() -> void:
	highlight(_highlighted.keys(), Color.TRANSPARENT)
	_highlighted.clear()


func set_fog(cells: PackedInt32Array, fog: Fog) -> void:
	for cell in cells:
		if is_cell(cell):
			_change("fog", cell, fog + 1)


func fog_of(cell: int) -> Fog:
	if not is_cell(cell):
		return Fog.UNSEEN
	return default_fog if _values.fog[cell] == 0 else (_values.fog[cell] - 1) as Fog


## Draws a border around the cells of each colour, and gives it to their roofs. A clear colour removes them from any.
func set_territory(cells: PackedInt32Array, color: Color) -> void:
	for cell in cells:
		if is_cell(cell):
			_change("territory", cell, color.clamp().to_rgba32() >> 8 if color.a > 0 else -1)


func territory_of(cell: int) -> Color:
	return Color.hex(_values.territory[cell] << 8 | 255) if is_cell(cell) and _values.territory[cell] >= 0 else Color.TRANSPARENT


## Puts one of `model_names` in place of all that stands on the cell. "" removes it.
func place(cell: int, model: String) -> void:
	if model and model not in model_names:
		push_error("There is no model '%s'; there are %s." % [model, ", ".join(model_names)])
	elif is_cell(cell):
		_change("model", cell, model)


func model_on(cell: int) -> String:
	return _values.model[cell] if is_cell(cell) else ""


func _unpack() -> void:
	super()
	var fog := PackedByteArray()
	fog.resize(cell_count)
	var models := PackedStringArray()
	models.resize(cell_count)
	for cell: int in view.models:
		models[cell] = view.models[cell]
	_track("fog", fog)
	_track("model", models)
	_track("territory", view.territory)


func _follow(what: String, place: int) -> void:
	super(what, place)
	if _texels:
		_show(what, place)


func _show(what: String, place: int) -> void:
	match what:
		"default fog":
			_tell_shaders("default_fog", default_fog)
			_note_fog(default_fog)
		"fog":
			_write(place, _Texels.FOG, [_values.fog[place]])
			_note_fog(fog_of(place))
		"edge":
			@warning_ignore("integer_division")
			_touch(place / 6)
		"model", "layer roads", "layer resource":
			_touch(place)
		"type", "territory":
			_touch(place)
			for side in 6:
				_touch(neighbour(place, side))


## Until something is unseen, the shaders need not look for ground to flatten.
func _note_fog(fog: Fog) -> void:
	if fog == Fog.UNSEEN and not _has_unseen:
		_has_unseen = true
		_tell_shaders("has_unseen", true)


## Marks a cell to be drawn again, once, at the end of the frame.
func _touch(cell: int) -> void:
	if cell >= 0:
		if _stale.is_empty():
			_redraw.call_deferred()
		_stale[cell] = true


func _touch_resources() -> void:
	var resources: PackedInt32Array = _values["layer resource"]
	for cell in cell_count:
		if resources[cell] >= 0:
			_touch(cell)


func _redraw() -> void:
	for cell in _stale:
		var changes := _changes_in(cell)
		_paint(cell, changes)
		_pieces.clear(cell)
		_dress(cell, changes)
		_add_edges(cell, changes)
	_stale.clear()


func _changes_in(cell: int) -> int:
	var changes := _Changed.ROADS * int(_exported["layer roads"].has(cell))
	changes |= _Changed.SCENERY * int(_exported.type.has(cell))
	changes |= _Changed.OWNER * int(_exported.territory.has(cell))
	changes |= (_Changed.MODEL | _Changed.SCENERY | _Changed.OWNER) * int(_exported.model.has(cell))
	for side in 6:
		changes |= (_Changed.FIRST_SIDE << side) * int(_exported.edge.has(6 * cell + side))
	return changes


## Tells the shaders what to draw on the cell's ground.
func _paint(cell: int, changes: int) -> void:
	var blends := _texels.exported_byte(_texel(axial_of(cell)), _Texels.BLENDS)
	var territory: int = _values.territory[cell]
	var border := 64 if territory >= 0 else 0
	var roads := 0
	for side in 6:
		var other := neighbour(cell, side)
		var bit := 1 << (posmod(1 - side, 6) if _board.is_flat else side)  # the shaders draw on a pointy grid
		if _exported.type.has(cell) or _exported.type.has(other):
			blends &= ~bit
		if territory >= 0 and (other < 0 or _values.territory[other] != territory):
			border |= bit
		if _roads[cell] >> side & 1:
			roads |= bit
	_write(cell, _Texels.TYPE, [_type[cell] & 255, _type[cell] >> 8])
	_write(cell, _Texels.BLENDS, [blends])
	_write(cell, _Texels.TERRITORY, [territory >> 16 & 255, territory >> 8 & 255, territory & 255, border])
	_write(cell, _Texels.CHANGES, [changes & 255, changes >> 8, roads])


## Adds what takes the place of all that the changes hide.
func _dress(cell: int, changes: int) -> void:
	var samples := _samples()
	var model := model_on(cell) if changes & _Changed.MODEL else ""
	var rivers: int = _play.river_sides[cell]
	if changes & view.tile_changes[cell] and not (model == _VILLAGE and samples.village_is_tile):
		_add(cell, samples.tiles[_type[cell]], _Piece.TILE)
	if model == _VILLAGE:
		_add(cell, samples.villages[_roads[cell] | rivers], _Piece.WORK)
	elif model:
		_add(cell, samples.models.get(model, []), _Piece.WORK)
	elif changes & _Changed.SCENERY and view.is_open[cell] and not model_on(cell):
		_add(cell, samples.scenery[_type[cell]], _Piece.WORK | _Piece.MAKES_WAY)
	if changes & _Changed.ROADS and not view.is_open[cell]:
		_add(cell, (samples.bridges if view.is_wet[cell] else samples.river_bridges)[_roads[cell]], _Piece.WORK | _Piece.LEANS)
	if show_resources and _values["layer resource"][cell] >= 0:
		_add(cell, samples.resources[_values["layer resource"][cell]], _Piece.WORK)


## An edge stands on the higher side of a step, or halfway up a slope.
func _add_edges(cell: int, changes: int) -> void:
	for side in 6:
		var other := neighbour(cell, side)
		var kind := _edges[6 * cell + side]
		if kind > 0 and changes & (_Changed.FIRST_SIDE << side) and (side < 3 or other < 0):
			var rise := _local_position(other).y - _local_position(cell).y if other >= 0 else 0.0
			_add(cell, _samples().edges[kind - 1][side], _Piece.WORK, maxf(rise, 0) if view.has_walls else rise / 2)


## A sample is a list of a mesh, its material's number and its place in a level cell.
func _add(cell: int, sample: Array, flags: int, lift := NAN) -> void:
	var tilt := Vector3(view.tilts[2 * cell], 0, view.tilts[2 * cell + 1])
	for piece: Array in sample:
		var own: Transform3D = piece[2]
		if flags & _Piece.LEANS:
			own = Transform3D(Vector3(1, tilt.x, 0), Vector3.UP, Vector3(0, tilt.z, 1), Vector3.ZERO) * own
		else:
			own.origin.y += tilt.dot(own.origin) if is_nan(lift) else lift
		_pieces.add(cell, piece[0], _materials[piece[1]], own.translated(_local_position(cell)), flags)


func _samples() -> Dictionary:
	return stored_samples.get_meta("samples")


func _write(cell: int, start: int, bytes: PackedByteArray) -> void:
	if _texels:
		_texels.write(_texel(axial_of(cell)), start, bytes)


func _tell_shaders(parameter: String, value: Variant) -> void:
	for material in _materials:
		material.set_shader_parameter(parameter, value)


func _set_up() -> void:
	if stored == null:
		push_error("%s was made by an earlier Hex Terrain; export it again." % scene_file_path)
		return
	if _texels == null:
		_texels = _Texels.new(stored_materials[0].get_shader_parameter("cells"), _box.size.x)
		_take_own_materials()
		for shape in $Collision.get_children():
			if shape.has_meta("mesh") and shape.shape == null:
				shape.shape = _shape_of(shape.get_meta("mesh"))
		_add_own_nodes()
		for what in _exported:
			for changed: int in _exported[what]:
				_show(what, changed)
		for cell in _highlighted:
			highlight([cell], _highlighted[cell])
		if show_resources:
			_touch_resources()
	set_notify_transform(true)
	set_process_internal(wraps)
	notification(NOTIFICATION_TRANSFORM_CHANGED)


## Each instance or copy of the scene has its own cells, and so its own materials.
func _take_own_materials() -> void:
	for material: ShaderMaterial in stored_materials:
		_materials.append(material.duplicate())
	_tell_shaders("cells", _texels.texture)
	for node in $Ground.get_children() + $Scenery.get_children():
		if node is MeshInstance3D:
			for surface: int in node.get_surface_override_material_count():
				node.set_surface_override_material(surface, _own(node.get_surface_override_material(surface)))
		elif node is MultiMeshInstance3D:
			node.material_override = _own(node.material_override)


func _own(material: Material) -> Material:
	return _materials[material.get_meta("hex_material")] if material and material.has_meta("hex_material") else material


## Twice as quick as `create_trimesh_shape`, which builds a search tree only to list the faces.
func _shape_of(mesh: Mesh) -> Shape3D:
	var faces := PackedVector3Array()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		for corner in arrays[Mesh.ARRAY_INDEX] as PackedInt32Array:
			faces.append(points[corner])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


func _add_own_nodes() -> void:
	if has_node("RunTime"):  # `duplicate()` has brought the original's
		$RunTime.free()
	var added := Node3D.new()
	added.name = "RunTime"
	for number in 3 * int(wraps):
		var lap := Node3D.new()
		for original: Node in [$Ground, $Scenery, $Collision]:
			lap.add_child(original.duplicate(0))
		added.add_child(lap)
		_laps.append(lap)
	var parents: Array[Node3D] = [added]
	_pieces = _Pieces.new(parents + _laps)
	_place_laps(0)
	add_child(added, false, INTERNAL_MODE_BACK)


func _follow_camera() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera:
		var lap: Vector3 = _board.lap
		var middle: Vector3 = (_local_position(0) + _local_position(cell_count - 1)) / 2
		_place_laps(roundi(lap.dot(to_local(camera.global_position) - middle) / lap.length_squared()))


## Lays the copies in the camera's lap and on both sides of it. The map itself stays in lap 0.
func _place_laps(middle: int) -> void:
	for number in _laps.size():
		var turn := middle + number - 1
		var lap := _laps[posmod(turn, 3)]
		if lap.position != turn * _board.lap or lap.visible == (turn == 0):
			lap.position = turn * _board.lap
			lap.visible = turn != 0
			lap.get_node("Collision").collision_layer = $Collision.collision_layer if turn != 0 else 0
