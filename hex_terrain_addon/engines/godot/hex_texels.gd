# SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
## One map's copy of the texture that tells the shaders of its cells. Only the blocks that change are uploaded.
extends RefCounted

## Where each value starts among a cell's bytes. look.gdshader says what they hold.
const TYPE := 0
const BLENDS := 4
const FOG := 7
const HIGHLIGHT := 8
const TERRITORY := 12
const CHANGES := 16
const ROADS := 18

const _BYTES := 24
const _BLOCK := 64

var texture := Texture2DArray.new()

var _exported: Array[Image] = []
var _blocks: Array[PackedByteArray] = []
var _across: int
var _changed: Dictionary[int, bool] = {}


func _init(exported: Texture2DArray, width: int) -> void:
	_exported.assign(exported.get_meta("images"))
	_across = ceili(float(width) / _BLOCK)
	for image in _exported:
		_blocks.append(image.get_data())
	texture.create_from_images(_exported)


func exported_byte(texel: Vector2i, start: int) -> int:
	return _exported[_block_of(texel)].get_data()[_place_of(texel) + start]


func write(texel: Vector2i, start: int, bytes: PackedByteArray) -> void:
	var block := _block_of(texel)
	for number in bytes.size():
		_blocks[block][_place_of(texel) + start + number] = bytes[number]
	if _changed.is_empty():
		_upload.call_deferred()
	_changed[block] = true


func _block_of(texel: Vector2i) -> int:
	@warning_ignore("integer_division")
	return texel.y / _BLOCK * _across + texel.x / _BLOCK


func _place_of(texel: Vector2i) -> int:
	return _BYTES * (texel.y % _BLOCK * _BLOCK + texel.x % _BLOCK)


func _upload() -> void:
	for block in _changed:
		var image := Image.create_from_data(_exported[block].get_width(), _BLOCK, false, Image.FORMAT_RGBA8, _blocks[block])
		texture.update_layer(image, block)
	_changed.clear()
