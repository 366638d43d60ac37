"""Sizes past which input is refused, before anything that large is allocated."""

from pathlib import Path

from .errors import TerrainError

MAX_SIDE = 10_000
MAX_CELLS = 4_000_000
MAX_TRIANGLES = 50_000_000
MAX_COORDINATE = 100_000
MAX_WINDOW = 30_000  # further out, a mesh's float32 positions are too coarse for small faces
MIN_LENGTH = 0.001
MAX_LENGTH = 1_000_000.0
MAX_BATCH_JOBS = 100_000
MAX_TYPES = 1000
MAX_KINDS = 200  # of a game's layers, edge kinds, units or resources
MAX_PLAYERS = 24
MAX_TRIES = 100_000
MAX_COST = 1e12
MAX_SETTLEMENTS = 1000
MAX_BRUSH_RADIUS = 100
MAX_SIGHT_STEPS = 60_000_000  # along all the lines from one cell; a radius of 300 has 54 million
MAX_SEED = 2**31 - 1
MAX_EROSION_SIZE = 4096
MAX_INSTANCES = 4_000_000
MAX_TILES = 4 * MAX_CELLS  # places in the layers of a Tiled map, empty ones included
MAX_KIT_FILES = 2000
MAX_TILE_FILES = 400
MAX_FLAT_CELLS = 300_000
MAX_PAGES = 200
MAX_FEATURE_NESTING = 8  # geometry collections within one another
MAX_CHUNKS = 20_000
MAX_TEXTURE_SIZE = 16_384
MAX_PIXELS = 20_000 * 20_000
# In megabytes. The most pixels take 6,400 as four floats each, and the most cells about 600 as map JSON.
MAX_HEIGHTMAP_FILE, MAX_MAP_FILE, MAX_TILED_FILE, MAX_BATCH_FILE = 8000, 1000, 300, 20
MAX_POINT_FILE = 1000
MAX_UNPACKED = 2000
MAX_FIT_FILE = MAX_FEATURE_FILE = 500
MAX_COMPANION_FILE = 1  # a .prj, a .hdr, a world file or a RAW's label


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TerrainError(
            f"it is {width:,} by {height:,} pixels, over the limit of {MAX_PIXELS:,} in all; crop it or scale it down."
        )


def check_file_size(path: Path, megabytes: int) -> int:
    """Return the file's size in bytes, or refuse the file if it is over the limit."""
    if (size := path.stat().st_size) > megabytes * 1e6:
        raise TerrainError(
            f"the file has {size / 1e6:,.0f} MB, over the limit of {megabytes:,} MB for its kind; save a smaller part."
        )
    return size
