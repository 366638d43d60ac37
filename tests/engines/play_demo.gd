## Plays the demo by its keys, and offers its map states that are not its own.
extends SceneTree


func _initialize() -> void:
	var demo: Node3D = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	var map: Node3D = demo.map
	var start: int = demo.here
	var goal: int = map.reach(start, 4).keys()[-1]
	press(KEY_R)
	map.cell_clicked.emit(goal, MOUSE_BUTTON_LEFT)
	while demo.route:
		await process_frame
	press(KEY_T)
	press(KEY_F5)
	map.place(goal, "")
	press(KEY_F9)
	var answers := {"town": map.model_on(goal), "roads": map.layer_of(goal, "roads"), "goods": demo.goods}

	var other: Node3D = load("res://other.tscn").instantiate()
	var before: PackedByteArray = map.save_state()
	answers.refusals = [other.save_state(), before.slice(0, -1), PackedByteArray()].map(map.load_state)
	answers.is_unchanged = map.save_state() == before
	other.free()
	DirAccess.remove_absolute(demo.SAVE)
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()


func press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	root.push_input(event)
