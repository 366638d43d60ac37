## Makes the changes in questions.json to a map, asks it the questions there, and writes answers.json.
extends SceneTree

var asked: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://questions.json"))


func _initialize() -> void:
	var scene: PackedScene = load(asked.scene)
	var map: Node3D = scene.instantiate()
	root.add_child(map)
	await physics_frame
	await physics_frame
	var answers := {"positions": [], "picks": [], "hits": [], "rounds": [], "markers": map.markers}
	for cell: int in map.cell_count:
		var place: Vector3 = map.position_of(cell)
		var ray := PhysicsRayQueryParameters3D.create(place + Vector3(0.001, 50, 0.002), place + Vector3(0.001, -50, 0.002))
		answers.positions.append([place.x, place.y, place.z])
		answers.hits.append(map.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.ONE * 999).y)
	for point: Array in asked.points:
		answers.picks.append(map.cell_at(Vector3(point[0], 0, point[1])))
	answers.facts = [map.type_of(5), map.layer_of(5, "owner")]
	answers.rivers = range(map.cell_count).map(map.river_of)
	var states := []
	for changes: Array in asked.rounds:
		for change: Array in changes:
			map.callv(change[0], change.slice(1))
		await process_frame
		answers.rounds.append(answers_of(map))
		states.append(map.save_state())

	var copy: Node3D = map.duplicate()
	answers.copy = answers_of(copy)
	var fresh: Node3D = scene.instantiate()
	answers.fresh = answers_of(fresh)
	answers.loaded = []
	for number: int in [2, 1, 0]:
		fresh.load_state(states[number])
		answers.loaded.push_front(answers_of(fresh))
	answers.no_cell = without_a_cell(map)
	answers.is_unchanged_by_no_cell = map.save_state() == states[-1]
	copy.free()
	fresh.free()
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers, "", false, true))
	quit()


func answers_of(map: Node3D) -> Array:
	return asked.pairs.map(answer.bind(map))


func answer(pair: Array, map: Node3D) -> Dictionary:
	var path: PackedInt32Array = map.find_path(pair[0], pair[1], pair[2])
	return {
		"cost": map.path_cost(path, pair[2]) if path else null,
		"ends": [path[0], path[-1]] if path else [],
		"reach": map.reach(pair[0], 4.27, pair[2]),
		"sight": map.sight(pair[0], 5),
		"ring": map.ring(pair[0], 2),
		"owner": map.layer_of(pair[0], "owner"),
	}


## Changes cell -1 in every way, and returns what the map says of it.
func without_a_cell(map: Node3D) -> Array:
	map.set_type(-1, "snow")
	map.set_layer(-1, "blocked", true)
	map.set_road(-1, map.neighbour(map.cell_count - 1, 3), true)
	map.set_edge(-1, 3, "wall")
	map.set_territory([-1], Color.RED)
	map.set_fog([-1], map.Fog.EXPLORED)
	map.place(-1, "village")
	return [
		map.type_of(-1), map.edge_of(-1, 0), map.model_on(-1), map.layer_of(-1, "blocked"), map.neighbour(-1, 3),
		map.river_of(-1), map.distance(-1, 0), map.cell_at(map.position_of(-1)), map.cell_of(map.axial_of(-1)),
		map.neighbours(-1).size() + map.sight(-1, 3).size() + map.reach(-1, 9).size() + map.find_path(-1, -1).size(),
	]
