"""What a file is, going by its first bytes where they tell and otherwise by its ending."""

import re
from pathlib import Path
from typing import BinaryIO

from ...base.errors import TerrainError
from ...settings.readers import BIL, RAW, READERS, ZIP, Reader, reader_named
from ...settings.source_stages import ReadingSettings
from .hdr.description import is_described


def identify(file: BinaryIO) -> Reader | None:
    start = file.read(1024)
    file.seek(0)
    signed = (each for each in READERS.values() if each.signature and re.match(each.signature, start, re.DOTALL))
    return next(signed, None)


def reader_for(file: BinaryIO, path: Path, settings: ReadingSettings) -> Reader:
    """Return the reader that can read the file, or say why there is none."""
    if not file.read(1):
        raise TerrainError("the file is empty.")
    file.seek(0)
    named = reader_named(path.suffix)
    found = identify(file)
    may_be_described = named is None or named.refusal or named is RAW
    if may_be_described and not found and not settings.raw_size and is_described(path):
        return BIL
    if named and named.refusal:
        # The ending tells NetCDF 4 from the HDF5 that it is made of, and a .vrt from a web page.
        if (found and found.is_container) or not (found or settings.raw_size):
            found = named
        named = None
    # Any bytes at all can start a RAW, so a size given for it outweighs them.
    if settings.raw_size and (named is RAW or not (named or found)):
        return RAW
    if found and found.refusal:
        raise TerrainError(found.refusal.format(name=path.name, stem=path.stem))
    if found and named and named.is_bare and (found is not ZIP or named is RAW):
        raise TerrainError(f"it holds {found.name} data, not {named.name}; correct its ending.")
    if found:
        return found
    if named and (named.may_lack_signature or not named.signature):
        return named
    if named:
        article = "an" if named.name[0] in "AEIOU" else "a"
        raise TerrainError(f"it is not {article} {named.name} file, or its start is damaged.")
    raise TerrainError(
        "it is not a PNG, JPEG, TIFF or EXR picture, nor an .asc, .hgt, .bil, .xyz, DTED or RAW file; if it holds "
        f'elevations, try: gdal_translate "{path.name}" "{path.stem}.tif".'
    )
