"""The kinds of file that are offered as a heightmap: how each is told, and how it is read or why it is not."""

from dataclasses import dataclass, replace

from ..base.tables import Table

# By ending, the depth that a RAW is written with, and read with unless it is `.raw`.
RAW_DEPTHS = {".raw": "16", ".r8": "8", ".r16": "16", ".r32": "32"}


@dataclass(frozen=True)
class Reader:
    """Exactly one of `grid`, `header`, `unpack` and `refusal` is given. The first three refer to functions."""

    name: str
    endings: tuple[str, ...] = ()
    signature: bytes | None = None  # a pattern for its first bytes
    grid: str | None = None  # takes the file, its path and the reading settings, and returns a HeightField
    header: str | None = None  # takes the file and its size; Blender then decodes the picture
    unpack: str | None = None  # takes the file, its path and an empty folder, and returns the heightmaps put there
    refusal: str | None = None
    may_lack_signature: bool = False
    is_bare: bool = False  # it has no header, so the signature of another format shows that it was named wrongly
    is_container: bool = False  # other formats are made of it, which only the ending tells apart
    rank: int = 4  # of the files in a zip, only those of the lowest rank are read


def _for_gdal(name: str, endings: tuple[str, ...], signature: bytes | None = None) -> Reader:
    command = 'gdal_translate -unscale -ot Float32 "{name}" "{stem}.tif"'
    refusal = f"it is in the {name} format, which cannot be read; convert it with: {command}."
    return Reader(name, endings, signature, refusal=refusal)


_READ = ".heightmaps.read"
_HEADERS = ".heightmaps.read.pictures.headers"
RAW = Reader("RAW", tuple(RAW_DEPTHS), grid=f"{_READ}.raw:read_raw", is_bare=True, rank=1)
BIL = Reader("BIL", (".bil", ".bip", ".bsq", ".flt"), grid=f"{_READ}.hdr.grid:read_bil", rank=0)
# The usual endings of a grid that a .hdr describes. Without one, those that are not BIL's own mean something else.
DESCRIBED_ENDINGS = (*BIL.endings, ".dat", ".img", ".dem", ".bin", ".envi", ".raw")
ZIP = Reader("zip", (".zip",), rb"PK(\x03\x04|\x05\x06)", unpack=f"{_READ}.archives:unzip")

# fmt: off
READERS = Table(
    Reader("PNG", (".png",), rb"\x89PNG\r\n\x1a\n", header=f"{_HEADERS}:png_header", rank=2),
    Reader("JPEG", (".jpg", ".jpeg"), rb"\xff\xd8\xff[\xc0-\xfe]", header=f"{_HEADERS}:jpeg_header"),
    Reader("TIFF", (".tif", ".tiff"), rb"II[*+]\0|MM\0[*+]", header=f"{_HEADERS}:tiff_header", rank=0),
    Reader("EXR", (".exr",), rb"v/1\x01\x02", header=f"{_HEADERS}:exr_header", rank=1),
    Reader("BMP", (".bmp",), rb"BM.{12}[\x0c\x28\x34\x38\x6c\x7c]\0\0\0", header=f"{_HEADERS}:bmp_header"),
    Reader("TGA", (".tga",), header=f"{_HEADERS}:tga_header"),
    Reader("WebP", (".webp",), rb"RIFF....WEBP", header=f"{_HEADERS}:webp_header"),
    Reader("JPEG 2000", (".jp2",), rb"\0\0\0\x0cjP  ", header=f"{_HEADERS}:jpeg_2000_header"),
    Reader("HDR", (".hdr",), rb"#\?(RADIANCE|RGBE)", header=f"{_HEADERS}:hdr_header"),
    Reader("PSD", (".psd",), rb"8BPS\0", header=f"{_HEADERS}:psd_header"),
    Reader("ASC", (".asc",), rb"(?i)[\x00-\x7f\xef\xbb\xbf]*\b(ncols|nrows)\b", grid=f"{_READ}.asc:read_asc",
           may_lack_signature=True, rank=0),
    Reader("HGT", (".hgt",), grid=f"{_READ}.hgt:read_hgt", is_bare=True, rank=0),
    ZIP,
    Reader("gzip", (".gz",), rb"\x1f\x8b\x08", unpack=f"{_READ}.archives:gunzip"),
    RAW,
    BIL,
    Reader("XYZ", (".xyz", ".csv"), grid=f"{_READ}.points.grid:read_points", rank=3),
    Reader("DTED", (".dt0", ".dt1", ".dt2"), rb"((VOL|HDR).{77}){0,2}UHL[1 ]\d{7}[EW]", grid=f"{_READ}.dted:read_dted",
           rank=0),
    _for_gdal("NetCDF", (".nc", ".nc4"), rb"CDF[\x01\x02\x05]"),
    replace(_for_gdal("HDF5", (".h5",), rb"\x89HDF\r\n"), is_container=True),
    _for_gdal("HDF", (".hdf",)),
    _for_gdal("BAG", (".bag",)),
    _for_gdal("ERDAS Imagine", (".img",), rb"EHFA_HEADER_TAG"),
    _for_gdal("Binary Terrain", (".bt",), rb"binterr1"),
    _for_gdal("Terragen", (".ter",), rb"TERRAGENTERRAIN"),
    _for_gdal("USGS DEM", (".dem",)),
    _for_gdal("ArcInfo grid", (".adf",)),
    _for_gdal("GMT or Surfer", (".grd",)),
    _for_gdal("GeoPackage", (".gpkg",)),
    _for_gdal("GDAL virtual", (".vrt",)),
    _for_gdal("SAGA", (".sdat",)),
    _for_gdal("Idrisi", (".rst",)),
    _for_gdal("HF2", (".hf2",)),
    _for_gdal("ISIS", (".cub",)),
    Reader("point cloud", (), rb"LASF", refusal='it is a LAS point cloud; convert it with: pdal translate "{name}" '
           '"{stem}.tif" --writers.gdal.resolution=1 --writers.gdal.output_type=min.'),
    Reader("archive", (), rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|.{257}ustar",
           refusal="it is an archive of a kind that cannot be read; unpack it first."),
    Reader("GIF", (), rb"GIF8[79]a", refusal="it is a GIF, which Blender cannot decode; save it as PNG."),
    Reader("Git LFS pointer", (), rb"version https://git-lfs",
           refusal="it is a Git LFS pointer, not the file itself; run git lfs pull."),
    Reader("web page", (), rb"(?i)\s*<(!doctype|html|\?xml)", is_container=True,
           refusal="it is a web page, not a heightmap; the download may have failed."),
)
# fmt: on


def reader_named(ending: str) -> Reader | None:
    return next((each for each in READERS.values() if ending.lower() in each.endings), None)


def readable_endings() -> list[str]:
    own = [ending for each in READERS.values() if not each.refusal for ending in each.endings]
    return list(dict.fromkeys([*own, *DESCRIBED_ENDINGS]))
