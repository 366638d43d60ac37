# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## What a game has put on cells. All copies of a mesh are drawn in one call.
extends RefCounted

const _HIDDEN := Transform3D(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)

var _parents: Array[Node3D]
var _pools: Dictionary[Mesh, Pool] = {}
var _on_cell: Dictionary[int, Array] = {}


class Pool:
	var multimesh := MultiMesh.new()
	var unused: Array[int] = []

	func take() -> int:
		if unused.is_empty():
			var count := multimesh.instance_count
			var buffer := multimesh.buffer if count > 0 else PackedFloat32Array()
			multimesh.instance_count = 2 * count + 4
			buffer.resize(20 * multimesh.instance_count)
			multimesh.buffer = buffer
			unused.assign(range(multimesh.instance_count - 1, count - 1, -1))
		return unused.pop_back()


## Each parent shows all the pieces: a map that wraps has several.
func _init(parents: Array[Node3D]) -> void:
	_parents = parents


func add(cell: int, mesh: Mesh, material: Material, place: Transform3D, flags: int) -> void:
	var pool := _pool_of(mesh, material)
	var number := pool.take()
	pool.multimesh.set_instance_transform(number, place)
	pool.multimesh.set_instance_color(number, Color.WHITE)
	pool.multimesh.set_instance_custom_data(number, Color(0, flags, 0, 0))
	_on_cell.get_or_add(cell, []).append([pool, number])


func clear(cell: int) -> void:
	for piece: Array in _on_cell.get(cell, []):
		piece[0].multimesh.set_instance_transform(piece[1], _HIDDEN)
		piece[0].unused.append(piece[1])
	_on_cell.erase(cell)


func _pool_of(mesh: Mesh, material: Material) -> Pool:
	if not _pools.has(mesh):
		var pool := Pool.new()
		pool.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		pool.multimesh.use_colors = true
		pool.multimesh.use_custom_data = true
		pool.multimesh.mesh = mesh
		for parent in _parents:
			var batch := MultiMeshInstance3D.new()
			batch.multimesh = pool.multimesh
			batch.material_override = material
			parent.add_child(batch)
		_pools[mesh] = pool
	return _pools[mesh]
