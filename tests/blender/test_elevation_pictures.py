import struct
import zlib
from pathlib import Path

import bpy
import numpy as np
import pytest
import tifffile
from support.grids import DEGREES, METRES, save_geotiff
from support.pictures import hills, save_png
from support.scenes import read_file

from hex_terrain_addon.base.errors import TerrainError
from hex_terrain_addon.blender.images.sources import read_image
from hex_terrain_addon.heightmaps.read.pictures import tiff_detours
from hex_terrain_addon.settings.terrain_settings import Settings

GROUND = np.rint(hills(32, 48) * 120 - 20)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "u2", "f2", "f4", "f8"])
@pytest.mark.parametrize(
    "options", [{}, {"compression": "zlib", "tile": (16, 16)}, {"byteorder": ">", "bigtiff": True}]
)
def test_every_kind_of_number_with_its_nodata(tmp_path, dtype, options):
    values = (GROUND + 20 * (dtype == "u2")).astype(dtype)
    values[2, 3] = 125
    field = read_file(save_geotiff(tmp_path / "A.TIF", values, tags=[(42113, "s", 0, "125")], **options))
    assert np.array_equal(field.values[::-1], np.where(values == 125, np.nan, values), equal_nan=True)
    assert (field.white, field.reading.depth, field.reading.format) == (None, 8 * values.itemsize, "GeoTIFF")


@pytest.mark.parametrize(
    ("step", "corner", "keys", "metres", "unit"),
    [
        ((10, 20), (5e5, 4e6), METRES, (10, 20), 1),
        ((0.001, 0.001), (7, 60.016), DEGREES, (55.6, 111.2), 1),
        ((0.001, 0.001), (7, -59.984), {}, (55.6, 111.2), 1),
        ((0.5, 0.5), (7, 60), METRES, (0.5, 0.5), 1),
        ((10, 10), (5e5, 4e6), {1024: 1, 3076: 9002}, (3.048, 3.048), 0.3048),
        ((10, 10), (5e5, 4e6), {1024: 1, 3076: 9002, 4099: 9001}, (3.048, 3.048), 1),
        ((10, 10), (0, 8_399_738), {1024: 1, 3072: 3857}, (5, 5), 1),  # Web Mercator at 60 north
    ],
)
def test_pixel_size(tmp_path, step, corner, keys, metres, unit):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), step, corner, keys)
    for field in (read_file(path), read_image(bpy.data.images.load(str(path)))):
        assert (field.pixel.across, field.pixel.north, field.metres_per_unit) == pytest.approx(
            (*metres, unit), rel=1e-3
        )


@pytest.mark.parametrize(
    ("name", "across", "unit"),
    [
        ("NAD83 / UTM zone 10N + NAVD88 height (ftUS)|", 10, 0.3048),
        ("NAD83 / California zone 3 (ftUS) + NAVD88 height|", 3.048, 1),
        ("NAD83 / California zone 3 (ftUS)|NAD83|", 3.048, 0.3048),
        ("WGS_1984_Web_Mercator_Auxiliary_Sphere|", 5, 1),
        ("Gauss Transverse Mercator, draft|", 10, 1),
        ("", 10, 1),
    ],
)
def test_units_that_only_the_name_gives(tmp_path, name, across, unit):
    keys, tags = {1024: 1, 3072: 2227}, [(34737, "s", 0, name)]
    field = read_file(save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), (10, 10), (0, 8_399_738), keys, tags))
    assert (field.pixel.across, field.metres_per_unit) == pytest.approx((across, unit), rel=1e-3)
    assert bool(field.reading.notes) == (not name)


@pytest.mark.parametrize(("dtype", "mark"), [("i2", 32767), ("u2", 65535), ("f4", -9999)])
def test_untagged_marks_are_no_spikes(tmp_path, dtype, mark):
    path = save_geotiff(tmp_path / "a.tif", np.where(GROUND > 0, GROUND, mark).astype(dtype))
    assert read_file(path).extremes == (1, 100)


def exr_bytes(names):
    """Uncompressed, with GROUND in every channel."""
    rows, columns = GROUND.shape
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    attributes = [
        (b"channels\0chlist", b"".join(name + struct.pack("<xi4xii", 2, 1, 1) for name in names) + b"\0"),
        (b"compression\0compression", b"\0"),
        (b"dataWindow\0box2i", window),
        (b"displayWindow\0box2i", window),
        (b"lineOrder\0lineOrder", b"\0"),
        (b"pixelAspectRatio\0float", struct.pack("<f", 1)),
        (b"screenWindowCenter\0v2f", bytes(8)),
        (b"screenWindowWidth\0float", struct.pack("<f", 1)),
    ]
    header = b"v/1\1\2\0\0\0" + b"".join(key + struct.pack("<xI", len(data)) + data for key, data in attributes) + b"\0"
    lines = [row.astype("<f4").tobytes() * len(names) for row in GROUND]
    blocks = [struct.pack("<ii", y, len(line)) + line for y, line in enumerate(lines)]
    return (
        header + (len(header) + 8 * rows + np.arange(rows) * len(blocks[0])).astype("<u8").tobytes() + b"".join(blocks)
    )


@pytest.mark.parametrize("name", [b"Y", b"R", b"Z", b"A", b"height", b"ViewLayer.Depth.Z"])
def test_an_exr_of_one_channel(tmp_path, name):
    (tmp_path / "a.exr").write_bytes(exr_bytes([name]))
    assert np.array_equal(read_file(tmp_path / "a.exr").values[::-1], GROUND)


def test_an_exr_of_unknown_channels_or_cut_anywhere(tmp_path):
    (tmp_path / "a.exr").write_bytes(exr_bytes([b"A", b"Z"]))
    with pytest.raises(TerrainError, match="the channels A, Z"):
        read_file(tmp_path / "a.exr")
    for length in (*range(5, 600, 7), -1):
        (tmp_path / "a.exr").write_bytes(exr_bytes([b"Y"])[:length])
        with pytest.raises(TerrainError, match="cut short"):
            read_file(tmp_path / "a.exr")


@pytest.mark.parametrize("step", [0, 1e300, 1e-300, np.nan])
def test_a_senseless_pixel_size_is_passed_over(tmp_path, step):
    assert read_file(save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), (step, 30))).pixel is None


def test_a_raster_stored_south_first(tmp_path):
    matrix = (30, 0, 0, 5e5, 0, 20, 0, 4e6, *[0] * 7, 1)
    tifffile.imwrite(tmp_path / "a.tif", GROUND[::-1].astype("f4"), extratags=[(34264, "d", 16, matrix)])
    field = read_file(tmp_path / "a.tif")
    assert np.array_equal(field.values[::-1], GROUND)
    assert (field.pixel.across, field.pixel.north) == (30, 20)


def test_scale_and_offset(tmp_path):
    items = (
        '<Item name="OFFSET" sample="0" role="offset">10</Item><Item name="SCALE" sample="0" role="scale">0.0625</Item>'
    )
    path = save_geotiff(
        tmp_path / "a.tif", GROUND.astype("i4") * 4000, tags=[(42112, "s", 0, f"<GDALMetadata>{items}")]
    )
    assert np.array_equal(read_file(path).values[::-1], GROUND * 250 + 10)


@pytest.mark.parametrize("bands", [2, 3, 4])
def test_further_bands_are_neither_colour_nor_transparency(tmp_path, bands):
    stack = np.dstack([GROUND, *[GROUND * 0] * (bands - 1)]).astype("f4")
    path = save_geotiff(tmp_path / "a.tif", stack, photometric="minisblack", planarconfig="contig")
    assert np.array_equal(read_file(path).values[::-1], GROUND)


def test_an_alpha_band_marks_voids(tmp_path):
    stack = np.dstack([GROUND, (GROUND > 0) * 255]).astype("i2")
    path = save_geotiff(tmp_path / "a.tif", stack, photometric="minisblack", extrasamples=["unassalpha"])
    assert np.array_equal(read_file(path).values[::-1], np.where(GROUND > 0, GROUND, np.nan), equal_nan=True)


def test_what_blender_cannot_decode_is_named(tmp_path):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype("i8"))
    with pytest.raises(TerrainError, match="64-bit whole numbers"):
        read_file(path)
    for tile in (None, (16, 16)):
        with tifffile.TiffFile(save_geotiff(path, GROUND.astype("f4"), tile=tile), mode="r+") as tiff:
            tiff.pages[0].tags["Compression"].overwrite(40000)
        with pytest.raises(TerrainError, match="cannot decode its number 40000 compression"):
            read_file(path)


@pytest.mark.parametrize("blocks", [{"tile": (16, 32)}, {"rowsperstrip": 10}])
@pytest.mark.parametrize("dtype", ["i2", "f8"])
@pytest.mark.parametrize("nodata", [[], [(42113, "s", 0, "-9999")]])
def test_blocks_left_out_of_a_sparse_file(tmp_path, blocks, dtype, nodata):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype(dtype), compression="zlib", tags=nodata, **blocks)
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for tag in tiff.pages[0].tags:
            if tag.name.endswith(("Offsets", "ByteCounts")):
                tag.overwrite((0, *tag.value[1:]))
    expected = tifffile.imread(path)
    assert not np.array_equal(expected, GROUND)
    assert np.array_equal(read_file(path).values[::-1], np.where(expected == -9999, np.nan, expected), equal_nan=True)


def test_a_download_whose_end_is_still_blank(tmp_path):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), compression="zlib", rowsperstrip=4)
    path.write_bytes(path.read_bytes()[:-800] + bytes(800))
    with pytest.raises(TerrainError, match="cut short"):
        read_file(path)


def test_a_mask_marks_voids(tmp_path):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), metadata=None)
    tifffile.imwrite(path, GROUND[::2, ::2].astype("f4"), append=True, subfiletype=1, metadata=None)  # an overview
    tifffile.imwrite(path, GROUND > 9, append=True, subfiletype=4, photometric="mask", tile=(16, 16), metadata=None)
    assert np.array_equal(read_file(path).values[::-1], np.where(GROUND > 9, GROUND, np.nan), equal_nan=True)


def encoded(metres, encoding):
    number = np.rint((metres + 10000) * 10 if encoding == "terrain-rgb" else (metres + 32768) * 256).astype(int)
    return np.dstack((number >> 16, number >> 8 & 255, number & 255, number * 0 + 255)) / 255


@pytest.mark.parametrize(("encoding", "other"), [("terrain-rgb", "terrarium"), ("terrarium", "terrain-rgb")])
def test_elevation_tiles(tmp_path, encoding, other):
    metres = GROUND * 40.5
    colors = encoded(metres, encoding)
    colors[0, 0, 3], colors[0, 1, :3], colors[0, 2], metres[0, :3] = 0, 0, 1, np.nan
    path = Path(save_png(tmp_path / "tile.png", colors, 8))
    field = read_file(path, Settings(encoding=encoding))
    assert np.array_equal(field.values[::-1], metres, equal_nan=True)
    assert field.white is None
    with pytest.raises(TerrainError, match=f"set --encoding {encoding}"):
        read_file(path, Settings(encoding=other))


def test_a_png_of_metres_and_one_channel_of_a_colour_picture(tmp_path):
    path = Path(save_png(tmp_path / "a.png", np.dstack([hills(8, 8, seed) for seed in range(3)])))
    field = read_file(path, Settings(encoding="metres", grey="blue"))
    assert np.array_equal(field.values[::-1], np.rint(hills(8, 8, 2) * 65535))
    assert field.white is None


def test_floats_in_the_red_channel_alone(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.dstack([GROUND, GROUND * 0, GROUND * 0]).astype("f4"), photometric="rgb")
    assert np.array_equal(read_file(tmp_path / "a.tif").values[::-1], GROUND)


def test_the_limit_is_checked_before_blender_decodes(tmp_path):
    """The pixels are not there, so Blender would call these files damaged."""
    chunk = b"IHDR" + struct.pack(">IIBBBBB", 30_000, 20_000, 8, 0, 0, 0, 0)
    headers = {
        "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk)),
        "a.jpg": b"\xff\xd8\xff\xc0\0\x0b\x08" + struct.pack(">HH", 20_000, 30_000) + bytes(4),
        "a.tif": b"II*\0" + struct.pack("<IH" + "HHII" * 2, 8, 2, 256, 4, 1, 30_000, 257, 4, 1, 20_000),
        "a.exr": exr_bytes([b"Y"]).replace(struct.pack("<2i", 47, 31), struct.pack("<2i", 29_999, 19_999)),
    }
    for name, header in headers.items():
        (tmp_path / name).write_bytes(header)
        with pytest.raises(TerrainError, match="30,000 by 20,000 pixels, over the limit of 400,000,000"):
            read_file(tmp_path / name)


def test_a_codec_that_this_blender_may_lack_gives_the_true_heights_or_is_named(tmp_path, monkeypatch):
    path = save_geotiff(tmp_path / "a.tif", GROUND.astype("f4"), compression="lzma")
    try:
        assert np.array_equal(read_file(path).values[::-1], tifffile.imread(path))
    except TerrainError as error:
        assert "its LZMA compression" in str(error)

    # A build without the codec decodes its sample to something else, as any build does a sample that is black.
    tifffile.imwrite(tmp_path / "34925.tif", np.zeros((8, 8), "u1"), compression="lzma")
    monkeypatch.setattr(tiff_detours, "_CODEC_SAMPLES", tmp_path)
    with pytest.raises(TerrainError, match="its LZMA compression"):
        read_file(path)
