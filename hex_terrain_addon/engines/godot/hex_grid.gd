# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## Where a map's cells are. A cell is its index in map JSON, and -1 is no cell.
extends Node3D

## The step in axial coordinates through each side.
const SIDES: Array[Vector2i] = [
	Vector2i(1, 0), Vector2i(0, 1), Vector2i(-1, 1), Vector2i(-1, 0), Vector2i(0, -1), Vector2i(1, -1)
]

var cell_count: int
var wraps: bool

var _board: Dictionary
var _links: PackedInt32Array
var _period: Vector2i
var _box: Rect2i


func is_cell(cell: int) -> bool:
	return cell >= 0 and cell < cell_count


func cell_at(position: Vector3) -> int:
	if not position.is_finite():
		return -1
	var place: Vector3 = _board.to_grid * (_placement().affine_inverse() * position)
	var exact := Vector3(place.x / sqrt(3.0) - place.y / 3.0, place.y / 1.5, 0)
	exact.z = -exact.x - exact.y
	var cube := exact.round()
	cube[(cube - exact).abs().max_axis_index()] -= cube.x + cube.y + cube.z
	return cell_of(_swapped(Vector2i(int(cube.x), int(cube.y))))


## Returns Vector3.INF for no cell.
func position_of(cell: int) -> Vector3:
	return _placement() * _local_position(cell) if is_cell(cell) else Vector3.INF


## On a map that wraps, returns the position of the cell's copy that is nearest to the point.
func position_near(cell: int, point: Vector3) -> Vector3:
	var home := position_of(cell)
	if not wraps or not is_cell(cell):
		return home
	var lap: Vector3 = _placement().basis * _board.lap
	return home + lap * roundf(lap.dot(point - home) / lap.length_squared())


## Returns Vector2i.MAX for no cell.
func axial_of(cell: int) -> Vector2i:
	return Vector2i(_board.q[cell], _board.r[cell]) if is_cell(cell) else Vector2i.MAX


## On a map that wraps, coordinates beyond the seam lead round the world.
func cell_of(axial: Vector2i) -> int:
	if axial == Vector2i.MAX:
		return -1
	if wraps:
		axial -= _period * floori(_board.laps[0] * axial.x + _board.laps[1] * axial.y + _board.laps[2])
	var texel := _texel(axial)
	return _board.index[texel.y * _box.size.x + texel.x] if _box.has_point(texel + _box.position) else -1


func neighbour(cell: int, side: int) -> int:
	return _links[6 * cell + posmod(side, 6)] if is_cell(cell) else -1


func neighbours(cell: int) -> PackedInt32Array:
	return ring(cell, 1)


## Returns -1 if either is no cell.
func distance(from: int, to: int) -> int:
	if not is_cell(from) or not is_cell(to):
		return -1
	var apart := axial_of(to) - axial_of(from)
	return mini(_length(apart), mini(_length(apart + _period), _length(apart - _period)))


func ring(cell: int, radius: int) -> PackedInt32Array:
	return _cells_around(cell, radius, func(_offset: Vector2i, other: int) -> bool: return distance(cell, other) == radius)


func cells_within(cell: int, radius: int) -> PackedInt32Array:
	return _cells_around(cell, radius, func(_offset: Vector2i, _other: int) -> bool: return true)


func _cells_around(cell: int, radius: int, passes: Callable) -> PackedInt32Array:
	if not is_cell(cell):
		return []
	var centre := axial_of(cell)
	var found: Dictionary[int, bool] = {}
	for q in range(-radius, radius + 1):
		for r in range(maxi(-radius, -q - radius), mini(radius, radius - q) + 1):
			var other := cell_of(centre + Vector2i(q, r))
			if other >= 0 and not found.has(other) and passes.call(Vector2i(q, r), other):
				found[other] = true
	return PackedInt32Array(found.keys())


func _length(offset: Vector2i) -> int:
	return maxi(absi(offset.x + offset.y), maxi(absi(offset.x), absi(offset.y)))


## A flat-topped grid is a pointy one with q and r swapped.
func _swapped(axial: Vector2i) -> Vector2i:
	return Vector2i(axial.y, axial.x) if _board.is_flat else axial


func _texel(axial: Vector2i) -> Vector2i:
	var own := _swapped(axial)
	return Vector2i(own.x + (own.y >> 1), own.y) - _box.position


func _local_position(cell: int) -> Vector3:
	var positions: PackedFloat32Array = _board.positions
	return Vector3(positions[3 * cell], positions[3 * cell + 1], positions[3 * cell + 2])


func _placement() -> Transform3D:
	return global_transform if is_inside_tree() else transform


func _unpack() -> void:
	_links = _board.play.links
	_period = Vector2i(_board.play.period.q, _board.play.period.r)
	_box = Rect2i(_board.box[0], _board.box[1], _board.box[2], _board.box[3])
	cell_count = _board.q.size()
	wraps = _period.x != 0
