"""What a file is, going by its first bytes."""

import re
from typing import BinaryIO

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff[\xc0-\xfe]",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "EXR": rb"v/1\x01\x02",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x6c\x7c]\0\0\0",
    "WebP": rb"RIFF....WEBP",
    "JPEG 2000": rb"\0\0\0\x0cjP  ",
    "HDR": rb"#\?(RADIANCE|RGBE)",
    "PSD": rb"8BPS\0",
    "ASC": rb"(?i)[\x00-\x7f\xef\xbb\xbf]*\b(ncols|nrows)\b",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b\x08",
    "DTED": rb"((VOL|HDR).{77}){0,2}UHL[1 ]\d{7}[EW]",
    "NetCDF": rb"CDF[\x01\x02\x05]",
    "HDF5": rb"\x89HDF\r\n",
    "ERDAS Imagine": rb"EHFA_HEADER_TAG",
    "Binary Terrain": rb"binterr1",
    "Terragen": rb"TERRAGENTERRAIN",
    "point cloud": rb"LASF",
    "archive": rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|.{257}ustar",
    "GIF": rb"GIF8[79]a",
    "Git LFS pointer": rb"version https://git-lfs",
    "web page": rb"(?i)\s*<(!doctype|html|\?xml)",
}


def identify(file: BinaryIO) -> str | None:
    start = file.read(1024)
    file.seek(0)
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL)), None)
