"""The list of an export's chunks. docs/chunks.md describes it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...base.arrays import Floats
from ...meshing.lod.chunks import Chunk
from ..ownership import checksum_of, index_path
from .json_fields import spelled_objects, write_json


def chunk_entry(chunk: Chunk, name: str, file: str, extremes: Floats) -> dict[str, object]:
    """Return a chunk's entry in the index. `extremes` is (2, 3), in the target's world."""
    low, high = (dict(zip("xyz", each, strict=True)) for each in (extremes + 0.0).tolist())
    return {
        "name": name,
        "file": file,
        "col": int(chunk.col.min()),
        "row": int(chunk.row.min()),
        "columns": int(np.ptp(chunk.col)) + 1,
        "rows": int(np.ptp(chunk.row)) + 1,
        "cells": len(chunk.cells),
        "min": low,
        "max": high,
    }


def write_index(target: str, entries: Sequence[dict[str, object]], path: Path) -> None:
    header = {"format": "hex-terrain-chunks", "version": 1, "target": target}
    spelled = {name: json.dumps(value) for name, value in header.items()}
    checksums = {name: checksum_of(path.with_name(name)) for name in {str(entry["file"]) for entry in entries}}
    chunks = [entry | {"crc32": checksums[str(entry["file"])]} for entry in entries]
    write_json(spelled | {"chunks": spelled_objects(chunks)}, index_path(path))
