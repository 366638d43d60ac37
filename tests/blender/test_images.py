import json
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest
import tifffile
from support.pictures import REAL_FILES, hills, load_png, needs_real_files, save_png
from support.scenes import read_file

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.blender.images.sources import read_image
from hex_terrain_addon.heightmaps.read.identity import identify
from hex_terrain_addon.heightmaps.read.pictures.headers import read_header
from hex_terrain_addon.settings.readers import READERS
from hex_terrain_addon.settings.terrain_settings import Settings

SHADES = hills(12, 20)


def save_with_blender(path, file_format, shades):
    image = bpy.data.images.new(
        "source", *shades.shape[::-1], float_buffer=file_format in ("OPEN_EXR", "HDR"), is_data=True
    )
    image.pixels[:] = np.dstack([shades[::-1]] * 3 + [np.ones_like(shades)]).ravel()
    image.file_format = file_format
    image.save(filepath=str(path), quality=0 if file_format == "OPEN_EXR" else 100)
    return path


def shades_of(field):
    return field.values[::-1] / field.white


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("channels", ["grey", "rgb", "rgba"])
def test_png_keeps_every_bit(tmp_path, bits, channels):
    planes = {"grey": SHADES, "rgb": np.dstack([SHADES] * 3), "rgba": np.dstack([SHADES] * 3 + [SHADES * 0 + 0.3])}
    field = read_file(Path(save_png(tmp_path / "地 图.PNG", planes[channels], bits)))
    assert np.array_equal(field.values[::-1], np.rint(SHADES * (2**bits - 1)))
    assert field.white == 2**bits - 1
    assert not [image for image in bpy.data.images if image.source == "FILE"]


@pytest.mark.parametrize(("ending", "file_format", "tolerance"), [("jpg", "JPEG", 0.02), ("exr", "OPEN_EXR", 1e-3)])
def test_jpeg_and_exr(tmp_path, ending, file_format, tolerance):
    path = save_with_blender(tmp_path / f"map.{ending}", file_format, SHADES)
    assert shades_of(read_file(path)) == pytest.approx(SHADES, abs=tolerance)


@pytest.mark.parametrize("options", [{}, {"byteorder": ">"}, {"bigtiff": True}])
@pytest.mark.parametrize(
    ("dtype", "low", "high", "white"),
    [
        ("u1", 0, 255, 255),
        ("u2", 9, 60000, 65535),
        ("f4", 0, 1, 1),
        ("f4", -20, 900, None),
        ("i2", -400, 3000, None),
        ("i4", 5, 70000, None),
        ("u4", 5, 3000, None),
    ],
)
def test_tiff_pictures_and_elevations(tmp_path, options, dtype, low, high, white):
    values = (low + SHADES * (high - low)).astype(dtype)
    tifffile.imwrite(tmp_path / "map.tif", values, **options)
    field = read_file(tmp_path / "map.tif")
    assert np.array_equal(field.values[::-1], values)
    assert field.white == white


@pytest.mark.parametrize(("void", "tags"), [(-9999, [(42113, "s", 0, "-9999")]), (-32768, []), (np.nan, [])])
def test_voids_do_not_skew_the_range(tmp_path, void, tags):
    values = (100 + SHADES * 50).astype("f4")
    values[0, :3] = void
    tifffile.imwrite(tmp_path / "map.tif", values, extratags=tags)
    assert read_file(tmp_path / "map.tif").extremes == (100, 150)


def test_colour_counts_by_brightness_and_transparency_is_a_void(tmp_path):
    field = read_file(Path(save_png(tmp_path / "map.png", [[(1, 0, 0, 1), (0, 1, 0, 1), (1, 1, 1, 0)]], 8)))
    assert field.values[0] == pytest.approx([54, 182, np.nan], nan_ok=True)


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("state", ["loaded", "packed", "painted", "file gone"])
def test_an_image_in_the_blend_reads_like_its_file_and_is_left_alone(tmp_path, bits, state):
    path = Path(save_png(tmp_path / "map.png", SHADES, bits))
    expected = np.rint(SHADES * (2**bits - 1))
    image = bpy.data.images.load(str(path))
    if state == "packed":
        image.pack()
    if state == "painted":
        image.pixels[:3] = 1, 1, 1
        expected[-1, 0] = 2**bits - 1
    before = image.pixels[:], image.colorspace_settings.name, image.is_dirty, len(bpy.data.images)
    if state in ("packed", "file gone"):
        path.unlink()
    # Blender's own conversion to linear light is a fast approximation, which cannot be undone to the last bit.
    exact = bits == 8 or state in ("loaded", "packed")
    assert read_image(image).values[::-1] == pytest.approx(expected, abs=0 if exact else 2)
    assert (image.pixels[:], image.colorspace_settings.name, image.is_dirty, len(bpy.data.images)) == before


@pytest.mark.parametrize("float_buffer", [False, True])
def test_generated_mid_grey_is_half_height_and_so_is_painted(float_buffer):
    filled, image = (bpy.data.images.new(name, 8, 8, float_buffer=float_buffer) for name in ("filled", "canvas"))
    filled.generated_color = (0.5, 0.5, 0.5, 1)
    assert shades_of(read_image(filled)) == pytest.approx(0.5, abs=0.002)
    image.pixels[:] = [0.5, 0.5, 0.5, 1] * 64
    bpy.ops.hex_terrain.generate(image="canvas", height=10, columns=3)
    assert [vertex.co.z for vertex in bpy.context.object.data.vertices[:50]] == pytest.approx([5] * 50, abs=0.02)


@pytest.mark.parametrize("source", ["grey canvas", "16-bit file"])
def test_a_dab_of_paint_changes_no_other_height_even_once_packed(tmp_path, source):
    if source == "grey canvas":
        bpy.ops.image.new(name="map.png", width=20, height=12, color=(0.5, 0.5, 0.5, 1), float=True)
    else:
        bpy.data.images.load(save_png(tmp_path / "map.png", SHADES))
    image = bpy.data.images["map.png"]
    expected = shades_of(read_image(image))[:-1]
    image.pixels[0] = 1
    assert shades_of(read_image(image))[:-1] == pytest.approx(expected, abs=1e-3)
    image.pack()
    assert shades_of(read_image(image))[:-1] == pytest.approx(expected, abs=1e-3)


# How the picture is stored for each orientation, from the TIFF 6.0 definitions of row 0 and column 0.
STORED = [
    SHADES,
    SHADES[:, ::-1],
    SHADES[::-1, ::-1],
    SHADES[::-1],
    SHADES.T,
    np.rot90(SHADES),
    SHADES[::-1, ::-1].T,
    np.rot90(SHADES, -1),
]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_turned_tiff_is_put_upright(tmp_path, orientation):
    tifffile.imwrite(tmp_path / "map.tif", STORED[orientation - 1].astype("f4"), extratags=[(274, "H", 1, orientation)])
    assert shades_of(read_file(tmp_path / "map.tif")) == pytest.approx(SHADES, abs=1e-6)


def test_a_turned_jpeg_is_put_upright(tmp_path):
    plain = save_with_blender(tmp_path / "map.jpg", "JPEG", STORED[5]).read_bytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, 6, 0, 0)
    (tmp_path / "map.jpg").write_bytes(plain[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + plain[2:])
    assert shades_of(read_file(tmp_path / "map.jpg")) == pytest.approx(SHADES, abs=0.02)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_white_is_high_when_a_tiff_stores_it_as_zero(tmp_path, dtype):
    stored = np.rint((1 - SHADES) * np.iinfo(dtype).max).astype(dtype)
    tifffile.imwrite(tmp_path / "map.tif", stored, photometric="miniswhite")
    assert shades_of(read_file(tmp_path / "map.tif")) == pytest.approx(SHADES, abs=0.002)


@pytest.mark.parametrize("kind", ["strips", "tiles", "JPEG", "OPEN_EXR"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, kind):
    path = tmp_path / ("map.exr" if kind == "OPEN_EXR" else "map.jpg" if kind == "JPEG" else "map.tif")
    if path.suffix == ".tif":
        tifffile.imwrite(path, (hills() * 65535).astype("u2"), tile=(32, 32) if kind == "tiles" else None)
    else:
        save_with_blender(path, kind, hills())
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    with pytest.raises(TerrainError, match=r"map\..* damaged"):
        read_file(path)


@pytest.mark.parametrize("file_format", ["PNG", "BMP", "TARGA", "TARGA_RAW", "WEBP", "HDR"])
def test_other_formats_read_and_are_refused_when_cut_short(tmp_path, file_format):
    path = save_with_blender(tmp_path / ("map.tga" if "TARGA" in file_format else "map"), file_format, SHADES)
    with path.open("rb") as file:
        header = read_header(file, identify(file) or READERS["TGA"])
    assert (header.width, header.height) == (20, 12)
    assert shades_of(read_file(path)) == pytest.approx(SHADES, abs=0.02)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 4])
    with pytest.raises(TerrainError, match="cut short"):
        read_file(path)


@needs_real_files
def test_real_files_match_another_reader():
    index = json.loads((REAL_FILES / "index.json").read_text())
    del index["_about"]
    assert len(index) > 50
    for name, facts in index.items():
        encoding = "terrarium" if "decoded_metres" in facts else "plain"
        facts |= facts.get("decoded_metres", {})
        # The index gives the first channel.
        field = read_file(REAL_FILES / name, Settings(grey="red", encoding=encoding))
        assert field.values.shape == (facts["height"], facts["width"]), name
        has_alpha = facts["channels"] in (2, 4)
        if not has_alpha:
            low = facts.get("min_without_voids", facts["min"])
            assert field.extremes == pytest.approx((low, facts["max"]), rel=1e-6), name
            assert np.isnan(field.values).sum() == facts.get("untagged_void_count", facts["nodata_count"]), name
        for row, column, value in facts["samples"]:
            is_clear = has_alpha and load_png(REAL_FILES / name)[row, column, -1] == 0
            is_void = is_clear or value in (None, -32768, facts.get("nodata"))
            assert field.values[-1 - row, column] == pytest.approx(np.nan if is_void else value, nan_ok=True), name
