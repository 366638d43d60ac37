"""Our own parsers, on files damaged at random and on files past the limits."""

import base64
import gzip
import json
import shutil
import zipfile
import zlib

import numpy as np
import pytest
from support.fuzzing import damaged_bytes, damaged_json, damaged_text, fuzz
from support.grids import asc_text, read, save_geotiff
from support.pictures import ROOT, hills

from hex_terrain_addon.base.errors import TerrainError, file_errors
from hex_terrain_addon.export.formats.map_json.document import read_map
from hex_terrain_addon.export.formats.tiled.reader import read_tmx
from hex_terrain_addon.heightmaps.read import asc
from hex_terrain_addon.heightmaps.read.pictures.headers import read_header
from hex_terrain_addon.settings.readers import READERS
from hex_terrain_addon.tactics.board import Board

METRES = np.rint(hills(12, 12) * 900).astype(int)
TILES = (np.arange(12) % 3 + 1).astype("<u4")
TMX = """<?xml version="1.0" encoding="UTF-8"?>
<map orientation="hexagonal" width="4" height="3" staggeraxis="y" staggerindex="odd" infinite="{}">
 <tileset firstgid="1" tilewidth="8" tileheight="8" margin="0"><image source="tiles.png"/>
  <tile id="1" type="marsh"><properties><property name="cost" value="2.5"/><property name="color" value="#ff204060"/>
  </properties></tile>
 </tileset>
 <group><layer name="Ground" width="4" height="3">{}</layer></group>
</map>"""
CSV = ",".join(map(str, TILES))
LAYERS = {
    "csv": f'<data encoding="csv">{CSV}</data>',
    "zlib": f'<data encoding="base64" compression="zlib">{base64.b64encode(zlib.compress(TILES)).decode()}</data>',
    "chunk": f'<data encoding="csv"><chunk x="-4" y="16" width="4" height="3">{CSV}</chunk></data>',
}


def read_grid_file(path):
    with file_errors("read", path):
        assert not np.isinf(read(path).values).any()


def read_tiled(path):
    return read_tmx(path, "", lambda _: np.full((8, 24, 4), 200, np.uint8))


@pytest.mark.parametrize("options", [{}, {"bigtiff": True, "byteorder": ">", "tile": (16, 16), "compression": "zlib"}])
def test_tiff_tags(tmp_path, options):
    def read_tags(path):
        with path.open("rb") as file:
            read_header(file, READERS["TIFF"])

    tags = [(42113, "s", 0, "-9999"), (42112, "s", 0, '<Item sample="0" role="scale">0.5</Item>')]
    fuzz(save_geotiff(tmp_path / "a.tif", METRES[:3, :3].astype("f4"), tags=tags, **options), damaged_bytes, read_tags)


def test_asc(tmp_path):
    (path := tmp_path / "a.asc").write_text(asc_text(METRES[:4, :5], nodata_value=-9999, cellsize=0.001))
    fuzz(path, damaged_text, read_grid_file)


def test_an_asc_on_one_line_is_read_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(asc, "_BATCH_CHARACTERS", 37)
    (path := tmp_path / "a.asc").write_text("ncols 12\nnrows 12\n" + " ".join(map(str, METRES.ravel())))
    assert np.array_equal(read(path).values[::-1], METRES)


@pytest.mark.parametrize(("name", "dtype"), [("a.raw", "<u2"), ("a.r32", ">f4"), ("N43E007.hgt", ">i2")])
def test_raw_and_hgt(tmp_path, name, dtype):
    (hills(24, 24) * 900).astype(dtype).tofile(path := tmp_path / name)
    fuzz(path, damaged_bytes, read_grid_file)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_zipped_hgt(tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "N43E007.zip", "w", method) as archive:
        archive.writestr(zipfile.ZipInfo("N43E007.hgt"), METRES[:4, :4].astype(">i2").tobytes(), method)
    fuzz(path, damaged_bytes, read_grid_file)


def test_gzipped_hgt(tmp_path):
    (path := tmp_path / "N43E007.hgt.gz").write_bytes(gzip.compress(METRES.astype(">i2").tobytes(), mtime=0))
    fuzz(path, damaged_bytes, read_grid_file)


@pytest.mark.parametrize("name", ["version-1", "version-1-edited", "version-1-world", "version-1-window"])
def test_map_json(tmp_path, name):
    path = shutil.copy(ROOT / "tests" / "stored" / f"{name}.json", tmp_path / "map.json")
    fuzz(path, damaged_json, lambda each: Board(read_map(each).hex_map).report)


@pytest.mark.parametrize("layer", LAYERS)
def test_tmx(tmp_path, layer):
    (tmp_path / "tiles.png").touch()
    (path := tmp_path / "map.tmx").write_text(TMX.format(int(layer == "chunk"), LAYERS[layer]))
    fuzz(path, damaged_text, read_tiled)


def test_xml_that_expands_without_end_is_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    (path := tmp_path / "map.tmx").write_text(f'<!DOCTYPE map [<!ENTITY e0 "1,">{entities}]><map>&e11;</map>')
    with pytest.raises(TerrainError, match="not valid XML"):
        read_tiled(path)


@pytest.mark.parametrize(("name", "reader", "limit"), [("a.json", read_map, "1,000"), ("a.tmx", read_tiled, "300")])
def test_a_file_past_its_limit_is_refused_unread(tmp_path, name, reader, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(1_001_000_000)
    with pytest.raises(TerrainError, match=f"has 1,001 MB, over the limit of {limit} MB"):
        reader(tmp_path / name)
    (tmp_path / name).unlink()


def test_a_map_scaled_to_nearly_nothing_is_refused(tmp_path):
    document = json.loads((ROOT / "tests" / "stored" / "version-1.json").read_bytes())
    document["transform"][10] = 1e-300
    (tmp_path / "map.json").write_text(json.dumps(document))
    with pytest.raises(TerrainError, match="flattens the terrain"):
        read_map(tmp_path / "map.json")
