## Draws the demo's map from above, changes it, and uses the mouse on it.
extends SceneTree


func _initialize() -> void:
	var demo: Node3D = load("res://demo.tscn").instantiate()
	var untouched: PackedByteArray = demo.get_node("Map").save_state()
	root.add_child(demo)
	await process_frame
	var map: Node3D = demo.map
	var answers := {}
	demo.set_process(false)
	demo.get_node("Sun").shadow_enabled = false
	demo.get_node("Sun").light_energy = 0.8
	demo.get_node("Label").hide()
	demo.pawn.hide()
	map.load_state(untouched)
	demo.pivot.position = Vector3.ZERO
	demo.pivot.rotation = Vector3(-PI / 2, 0, 0)
	demo.camera.position.z = 110
	await picture("whole")
	answers.draws = root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)

	var cell: int = range(map.cell_count).filter(func(each: int) -> bool: return map.type_of(each) == "forest" and is_in_the_wild(map, each))[0]
	demo.pivot.position = map.position_of(cell)
	demo.camera.position.z = 12
	await picture("forest")
	map.set_road(cell, map.neighbour(cell, 0), true)
	map.set_road(cell, map.neighbour(cell, 3), true)
	await picture("road")
	map.load_state(untouched)
	map.place(cell, "village")
	map.set_territory([cell], Color.BLUE)
	await picture("village")
	var with_village: PackedByteArray = map.save_state()
	answers.state_size = with_village.size()
	var copy: Node3D = map.duplicate()
	map.load_state(untouched)
	await picture("restored")
	map.hide()
	demo.add_child(copy)
	await picture("copy")
	copy.free()
	map.show()
	if map.wraps:
		map.load_state(with_village)
		demo.pivot.position = map.position_near(cell, map.position_of(cell) + Vector3(2000, 0, 0))
		await picture("round")
		answers.picked_round = map.cell_under(root.size / 2) == cell
		demo.pivot.position = map.position_of(cell)
		map.load_state(untouched)
	map.set_type(cell, "snow")
	await picture("snow")
	map.highlight([cell], Color.RED)
	await picture("red")
	map.clear_highlights()
	map.set_fog([cell], map.Fog.UNSEEN)
	await picture("fog")

	map.set_fog([cell], map.Fog.VISIBLE)
	var click := InputEventMouseButton.new()
	click.position = root.size / 2
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	map.cell_hovered.connect(func(own: int) -> void: answers.hovered = own == cell)
	map.cell_clicked.connect(func(own: int, _button: int) -> void: answers.clicked = own == cell)
	root.push_input(click)

	map.load_state(untouched)
	map.default_fog = map.Fog.UNSEEN
	map.clear_highlights()
	demo.pivot.rotation.x = -0.5
	demo.camera.position.z = 20
	await picture("unseen")
	demo.pivot.rotation.x = -PI / 2
	demo.camera.position.z = 12
	demo.remove_child(map)
	demo.add_child(load("res://map.tscn").instantiate())
	await picture("afresh")
	map.free()
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()


func is_in_the_wild(map: Node3D, cell: int) -> bool:
	var is_wild := func(each: int) -> bool:
		return map.view.is_open[each] and map.layer_of(each, "roads") == 0 and map.territory_of(each).a == 0
	return map.neighbours(cell).size() == 6 and Array(map.cells_within(cell, 1)).all(is_wild)


func picture(name: String) -> void:
	for frame in 3:
		await process_frame
	root.get_texture().get_image().save_png("res://%s.png" % name)
