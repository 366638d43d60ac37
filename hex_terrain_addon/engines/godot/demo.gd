# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## A tiny game: explore, build roads, found towns and wall them in. The keys are on the screen.
extends Node3D

const HexMap := preload("hex_map.gd")
const SIGHT := 4
const OURS := Color(0.18, 0.37, 0.82)
const SAVE := "user://demo.save"
const HELP := """Click: walk   R: lay road while walking   T: found a town   H: harvest
W: wall, door or nothing   F5: save   F9: load   Right-drag: orbit"""

var here := 0
var route := PackedInt32Array()
var in_view := PackedInt32Array()
var is_paving := false
var goods := 3

@onready var map: HexMap = $Map
@onready var pawn: Node3D = $Pawn
@onready var pivot: Node3D = $Pivot
@onready var camera: Camera3D = $Pivot/Camera


func _ready() -> void:
	pawn.scale *= map.view.cell_size
	pivot.scale *= map.view.cell_size
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		$Sun.light_energy *= 0.3  # it adds a light with shadows in sRGB, which is much brighter
	map.default_fog = HexMap.Fog.UNSEEN
	map.show_resources = true
	map.cell_hovered.connect(show_path)
	map.cell_clicked.connect(send)
	arrive(_first_cell())
	pivot.position = pawn.position


func _process(delta: float) -> void:
	pivot.position = pivot.position.lerp(pawn.position, minf(2 * delta, 1))
	if route.is_empty():
		return
	var goal := map.position_near(route[0], pawn.position)  # which leads across the seam of a world that wraps
	pawn.position = pawn.position.move_toward(goal, 9 * delta * map.view.cell_size)
	if pawn.position.is_equal_approx(goal):
		if is_paving and route[0] != here:
			map.set_road(here, route[0], true)
		arrive(route[0])
		route.remove_at(0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		pivot.rotation.y -= event.relative.x / 200
		pivot.rotation.x = clampf(pivot.rotation.x - event.relative.y / 200, -1.5, -0.2)
	elif event is InputEventMouseButton and event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		camera.position.z *= 0.95 if event.button_index == MOUSE_BUTTON_WHEEL_UP else 1.05
	elif event is InputEventKey and event.pressed and not event.echo:
		match event.keycode:
			KEY_R: is_paving = not is_paving
			KEY_T: found_town()
			KEY_H: harvest()
			KEY_W: cycle_wall()
			KEY_F5: FileAccess.open(SAVE, FileAccess.WRITE).store_var([map.save_state(), here, goods])
			KEY_F9: load_game()
		show_path(map.hovered_cell)


func arrive(cell: int) -> void:
	here = cell
	pawn.position = map.position_near(cell, pawn.position)
	map.set_fog(in_view, HexMap.Fog.EXPLORED)
	in_view = map.sight(here, SIGHT) + map.cells_within(here, 2)
	map.set_fog(in_view, HexMap.Fog.VISIBLE)
	show_path(map.hovered_cell)


func show_path(cell: int) -> void:
	var path := map.find_path(here, cell)
	map.clear_highlights()
	map.highlight(path, Color(1, 0.75, 0.2, 0.3))
	var about := map.type_of(cell) if map.fog_of(cell) != HexMap.Fog.UNSEEN else ""
	$Label.text = "%s\nGoods: %d%s   %s" % [HELP, goods, "   Paving" if is_paving else "", about]


func send(cell: int, button: MouseButton) -> void:
	if button == MOUSE_BUTTON_LEFT:
		route = map.find_path(here, cell)


## A town costs two goods, or one on a river. It claims the free cells around it.
func found_town() -> void:
	var price := 1 if map.river_of(here) >= 0 else 2
	if goods < price or map.model_on(here):
		return
	goods -= price
	map.place(here, "village")
	var free := Array(map.cells_within(here, 2)).filter(func(cell: int) -> bool: return map.territory_of(cell).a == 0)
	map.set_territory(free + [here], OURS)


func harvest() -> void:
	if map.layer_of(here, "resource"):
		map.set_layer(here, "resource", "")
		goods += 1


## Changes the side of the pawn's cell that faces the cell under the mouse.
func cycle_wall() -> void:
	for side in 6:
		if map.hovered_cell >= 0 and map.neighbour(here, side) == map.hovered_cell:
			map.set_edge(here, side, {"": "wall", "wall": "door"}.get(map.edge_of(here, side), ""))
	route.clear()


func load_game() -> void:
	var saved: Variant = FileAccess.open(SAVE, FileAccess.READ).get_var() if FileAccess.file_exists(SAVE) else null
	if saved and map.load_state(saved[0]) == OK:
		goods = saved[2]
		route.clear()
		in_view.clear()
		arrive(saved[1])


## Returns a start or a settlement if the map has one, or else a cell with room to walk.
func _first_cell() -> int:
	if map.markers:
		return map.markers[0].cell
	var tried := range(0, map.cell_count, maxi(map.cell_count >> 6, 1))
	return tried.reduce(func(best: int, cell: int) -> int: return cell if map.reach(cell, 4).size() > map.reach(best, 4).size() else best)
