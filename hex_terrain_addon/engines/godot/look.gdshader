// SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
// The export defines one of GROUND, WATER, RIVER and PLAIN, and fills in the formulas that Blender's materials use.
shader_type spatial;
#if defined(WATER) || defined(RIVER)
render_mode depth_draw_always;
#endif

uniform highp sampler2DArray cells : filter_nearest;
uniform highp sampler2D types : filter_nearest;
uniform sampler2D picture : filter_linear_mipmap, hint_default_white;
uniform bool has_picture;
uniform ivec4 box; // the first texel, and how many there are
uniform mat4 own_to_grid;
uniform mat4 world_to_grid;
uniform vec2 period; // the axial step round a map that wraps
uniform vec3 laps; // factors of the axial coordinates and of 1, which give the lap that a cell is in
uniform int default_fog;
uniform bool has_unseen;
uniform float fog_level;
uniform bool has_walls;
uniform float outlines;
uniform vec3 water_color;
uniform vec3 road_color;
uniform float road_width;

varying vec2 on_grid;
varying vec2 extra; // the ground's depth, or the way across and along a river
varying float height;
varying flat int flags;
varying flat int fog_of_work;

const float ROOT_3 = 1.7320508;
const int UNSEEN = 2;
// A cell's texels, with their four bytes. Sides are six bits.
const int KINDS = 0; // its type, and the type that blends in, two bytes each
const int WATERS = 1; // the sides that it blends in by, 64 under water, 128 for any cell; shores; shallowness; fog + 1
const int HIGHLIGHT = 2; // a colour and its strength
const int TERRITORY = 3; // a colour; the sides that have a border, and 64 if it is claimed
const int WORKS = 4; // what a game has changed, two bytes; the sides that roads leave by
const int TOP = 5; // its height, as a float
const int ROADS_CHANGED = 1;
const int OWNER_CHANGED = 16;
const int FIRST_SIDE = 32;
// A vertex has these in its alpha, and an instance in its custom data.
const int IS_FLAT = 1;
const int IS_OWNED = 2;
const int IS_WORK = 4;
const int MAKES_WAY = 8;
const int IS_INSTANCE = 16;

vec2 axial_at(vec2 point) {
	return vec2(point.x / ROOT_3 - point.y / 3.0, point.y / 1.5);
}

vec2 centre_of(vec2 axial) {
	return vec2(ROOT_3 * (axial.x + 0.5 * axial.y), 1.5 * axial.y);
}

vec2 middle_of(int side) {
	return (side < 3 ? 1.0 : -1.0) * (side % 3 == 0 ? vec2(ROOT_3 / 2.0, 0.0) : vec2(side % 3 == 1 ? ROOT_3 / 4.0 : -ROOT_3 / 4.0, 0.75));
}

vec2 nearest(vec2 point) {
	vec2 axial = axial_at(point);
	vec3 exact = vec3(axial, -axial.x - axial.y);
	vec3 cube = round(exact);
	vec3 off = abs(cube - exact);
	return off.x > off.y && off.x > off.z ? vec2(-cube.y - cube.z, cube.y) : off.y > off.z ? vec2(cube.x, -cube.x - cube.z) : cube.xy;
}

vec2 on_the_map(vec2 axial) {
	return axial - period * floor(dot(laps, vec3(axial, 1.0)));
}

// Off the map, all bytes are 0.
ivec4 bytes_of(vec2 axial, int part) {
	vec2 own = on_the_map(axial);
	ivec2 wanted = ivec2(int(own.x + floor(own.y / 2.0)), int(own.y)) - box.xy;
	ivec2 texel = clamp(wanted, ivec2(0), box.zw - 1);
	int block = (texel.y >> 6) * ((box.z + 63) >> 6) + (texel.x >> 6);
	return ivec4(round(255.0 * texelFetch(cells, ivec3(6 * (texel.x & 63) + part, texel.y & 63, block), 0))) * int(texel == wanted);
}

int fog_in(ivec4 waters) {
	return waters.a == 0 ? default_fog : waters.a - 1;
}

// Returns the thinnest and the thickest fog of the cells that touch a point, and the highest top of those seen.
vec3 fog_around(vec2 point) {
	vec3 found = vec3(3.0, 0.0, fog_level);
	for (int third = 0; third < 3; third++) {
		vec2 axial = nearest(point + 0.06 * middle_of(2 * third));
		ivec4 waters = bytes_of(axial, WATERS);
		float fog = float(fog_in(waters));
		if (waters.r >= 128) {
			found.xy = vec2(min(found.x, fog), max(found.y, fog));
		}
		if (has_walls && waters.r >= 128 && fog_in(waters) != UNSEEN) {
			uvec4 top = uvec4(bytes_of(axial, TOP));
			found.z = max(found.z, uintBitsToFloat(top.r | top.g << 8u | top.b << 16u | top.a << 24u));
		}
	}
	return found.x > 2.5 ? vec3(float(default_fog), 0.0, 0.0) : found;
}

float distance_to_line(vec2 point, vec2 start, vec2 end) {
	vec2 along = end - start;
	return distance(point, start + along * clamp(dot(point - start, along) / dot(along, along), 0.0, 1.0));
}

// A road that passes through is one bend. Others run straight from the centre.
float distance_to_roads(vec2 offset, int sides) {
	vec2 sum = vec2(0.0);
	int count = 0;
	for (int side = 0; side < 6; side++) {
		sum += middle_of(side) * float(sides >> side & 1);
		count += sides >> side & 1;
	}
	vec2 hub = count == 2 ? sum / 4.0 : vec2(0.0);
	float least = 9.0;
	for (int side = 0; side < 6; side++) {
		if ((sides >> side & 1) == 1) {
			vec2 last = hub;
			for (float share = 0.25; share < 1.1; share += 0.25) {
				vec2 next = (1.0 - share) * (1.0 - share) * hub + share * middle_of(side);
				least = min(least, distance_to_line(offset, last, next));
				last = next;
			}
		}
	}
	return least;
}

float distance_to_sides(vec2 offset, int sides) {
	float least = 9.0;
	for (int side = 0; side < 6; side++) {
		vec2 middle = middle_of(side);
		vec2 aside = vec2(-middle.y, middle.x) / ROOT_3;
		least = min(least, (sides >> side & 1) == 1 ? distance_to_line(offset, middle - aside, middle + aside) : 9.0);
	}
	return least;
}

float shallowness_at(vec2 point, float own) {
	vec2 corner = floor(axial_at(point));
	vec2 share = axial_at(point) - corner;
	float far = step(1.0, share.x + share.y);
	ivec4 a = bytes_of(corner + far, WATERS);
	ivec4 b = bytes_of(corner + vec2(1.0 - far, far), WATERS);
	ivec4 c = bytes_of(corner + vec2(far, 1.0 - far), WATERS);
	vec3 values = mix(vec3(own), vec3(ivec3(a.b, b.b, c.b)) / 255.0, vec3(ivec3(a.r, b.r, c.r) >> 7));
	share = mix(share, 1.0 - share, far);
	return dot(values, vec3(1.0 - share.x - share.y, share));
}

vec3 linear(vec3 color) {
	return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, step(color, vec3(0.04045)));
}

vec3 as_output(vec3 color, bool is_srgb) {
	return is_srgb ? max(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 0.0) : color;
}

float chance_at(vec2 point) {
	uvec2 whole = uvec2(ivec2(point) + 1000000);
	uint mixed = whole.x * 374761393u + whole.y * 668265263u;
	mixed = (mixed ^ (mixed >> 13u)) * 1274126177u;
	return float((mixed ^ (mixed >> 16u)) & 65535u) / 65535.0;
}

float slope_at(vec2 corner, vec2 point) {
	float angle = TAU * chance_at(corner);
	return dot(vec2(cos(angle), sin(angle)), point - corner);
}

float noise(vec2 point, int octaves) {
	float total = 0.0;
	for (int octave = 0; octave <= octaves; octave++) {
		vec2 own = point * exp2(float(octave));
		vec2 corner = floor(own);
		vec2 share = fract(own);
		share = share * share * share * (share * (6.0 * share - 15.0) + 10.0);
		float south = mix(slope_at(corner, own), slope_at(corner + vec2(1, 0), own), share.x);
		total += mix(south, mix(slope_at(corner + vec2(0, 1), own), slope_at(corner + 1.0, own), share.x), share.y) / exp2(float(octave));
	}
	return total * 0.72 / (2.0 - exp2(-float(octaves)));
}

void vertex() {
	flags = int(round(255.0 * COLOR.a));
	extra = UV2;
	height = VERTEX.y;
	vec2 in_world = (world_to_grid * MODEL_MATRIX * vec4(VERTEX, 1.0)).xy;
	vec2 anchor;
	int hidden_by = int(UV2.x);
	if ((flags & IS_INSTANCE) != 0) {
		flags |= int(INSTANCE_CUSTOM.y);
		hidden_by = int(INSTANCE_CUSTOM.x);
		anchor = (world_to_grid * MODEL_MATRIX[3]).xy + INSTANCE_CUSTOM.zw;
		on_grid = (flags & IS_WORK) != 0 ? anchor : in_world;
	} else {
		// The mesh's own space is exact, and is right in the editor too. The world's only tells the lap.
		anchor = (own_to_grid * vec4(VERTEX, 1.0)).xy + CUSTOM0.xy;
		anchor += centre_of(period) * round(dot(laps.xy, axial_at(in_world - anchor)));
		on_grid = anchor;
	}
	vec2 axial = nearest(anchor);
	bool is_ground = (flags & (IS_WORK | IS_INSTANCE)) == 0;
	vec3 fog = vec3(float(default_fog));
	if (is_ground ? has_unseen : hidden_by == 0 || hidden_by >= FIRST_SIDE) { // it may lie between cells
		fog = fog_around(anchor);
	} else if (!is_ground) {
		fog.x = float(fog_in(bytes_of(axial, WATERS)));
	}
	fog_of_work = int(fog.x);
	if (!is_ground) {
		ivec4 works = bytes_of(axial, WORKS);
		bool is_hidden = fog_of_work == UNSEEN || ((works.r | works.g << 8) & hidden_by) != 0;
		if ((flags & MAKES_WAY) != 0 && works.b != 0) {
			is_hidden = is_hidden || distance_to_roads(anchor - centre_of(axial), works.b) < road_width / 2.0 + 0.11;
		}
		VERTEX *= float(!is_hidden);
	} else if (fog_of_work == UNSEEN) {
		VERTEX.y = fog_level;
	} else if (has_walls && int(fog.y) == UNSEEN) { // an unseen column does not tower over the one beside it
		VERTEX.y = min(VERTEX.y, fog.z);
	}
}

void fragment() {
	if ((flags & IS_FLAT) != 0) {
		vec3 across = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
		NORMAL = dot(across, VIEW) < 0.0 ? -across : across;
	}
	vec3 own_normal = normalize(NORMAL * mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX));
	float steepness = 1.0 - own_normal.y;
	bool is_work = (flags & IS_WORK) != 0;
	vec2 place = on_grid;
	if (steepness > 0.7 && !is_work) { // a step into a wall keeps it in its own column
		place -= 0.02 * normalize((own_to_grid * vec4(own_normal, 0.0)).xy + 0.0001);
	}
	vec2 axial = nearest(place);
	vec2 offset = place - centre_of(axial);
	ivec4 waters = bytes_of(axial, WATERS);
	ivec4 territory = bytes_of(axial, TERRITORY);
	ivec4 works = bytes_of(axial, WORKS);
	vec3 owner = linear(vec3(territory.rgb) / 255.0);
	vec3 shown = linear(has_picture ? texture(picture, UV).rgb : COLOR.rgb);
	float blur = length(fwidth(on_grid));
	vec3 color = (flags & IS_OWNED) != 0 && (works.r & OWNER_CHANGED) != 0 && territory.a != 0 ? owner : shown;
	float alpha = 1.0;
	ROUGHNESS = 0.9;
#ifdef GROUND
	ivec4 kinds = bytes_of(axial, KINDS);
	int kind = kinds.r + 256 * kinds.g;
	//GROUND
#endif
#ifdef WATER
	//WATER
	ROUGHNESS = 0.3;
#endif
#ifdef RIVER
	//RIVER
	ROUGHNESS = 0.3;
#endif
#if defined(GROUND) || defined(PLAIN)
	bool has_road_tile = (flags & IS_INSTANCE) != 0 && (works.r & ROADS_CHANGED) == 0;
	if (works.b != 0 && !is_work && !has_road_tile && (waters.r & 64) == 0) {
		float beyond = distance_to_roads(offset, works.b) - road_width / 2.0;
		color = mix(road_color, color, smoothstep(-0.04 - 0.3 * blur, 0.3 * blur, beyond));
	}
#endif
	if ((territory.a & 63) != 0 && !is_work && steepness < 0.9 && (alpha < 1.0 || (waters.r & 64) == 0)) {
		float band = 1.0 - smoothstep(0.07, max(0.19, 1.5 * blur), distance_to_sides(offset, territory.a));
		color = mix(color, owner, band);
		alpha = mix(alpha, min(4.0 * alpha, 1.0), band);
	}
	int fog = is_work || waters.r < 128 ? fog_of_work : fog_in(waters);
	float fogged = fog == 0 ? 0.0 : fog == UNSEEN ? 1.0 : EXPLORED_SHARE;
	vec4 highlight = vec4(bytes_of(axial, HIGHLIGHT)) / 255.0;
	color = as_output(max(mix(mix(color, FOG_COLOR, fogged), linear(highlight.rgb), highlight.a), 0.0), OUTPUT_IS_SRGB);
	// Light would show the shape of what is unseen.
	ALBEDO = fog == UNSEEN ? vec3(0.0) : color;
	EMISSION = fog == UNSEEN ? color : vec3(0.0);
	SPECULAR = 0.15 * (1.0 - fogged);
#if defined(WATER) || defined(RIVER)
	ALPHA = mix(alpha, min(4.0 * alpha, 1.0), max(highlight.a, fogged));
#endif
}
