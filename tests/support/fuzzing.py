"""Seeded damage to sample files. $HEX_TERRAIN_FUZZ multiplies the number of rounds."""

import json
import os
import random
import re
import tracemalloc

from hex_terrain_addon.base.errors import TerrainError, explain

_NUMBERS = (0, 1, -1, 2, 255, 9999, 65536, 2**31 - 1, 2**32, 10**30, 1e-300, 1e-40, 0.5, 3e38, 1e308)
_WORDS = ("nan", "inf", "-inf", "", "true", "[]", "{}", '""', "9" * 5000, "[" * 3000, "é", "\0", "1,5", "\\")
_VALUES = (*_NUMBERS, None, True, "", "text", "\0", "\ud800", [], [[]], [0], ["a"], {}, {"a": 1}, float("nan"))
_MOST_BYTES = 50_000_000


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 6))):
        start = int(len(data) * rng.random() ** rng.choice((1, 3)))  # headers come first
        stop = start + rng.choice((1, 1, 2, 4, 8, 64))
        part = data[start:stop]
        changes = (
            rng.randbytes(len(part)),
            bytes(len(part)),
            b"\xff" * len(part),
            rng.randbytes(len(part)),
            b"",
            part * 2,
        )
        data[start:stop] = rng.choice(changes)
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def damaged_text(data, rng):
    if rng.random() < 0.25:
        return damaged_bytes(data, rng)
    for _ in range(rng.choice((1, 1, 3))):
        words = list(re.finditer(rb"[-\w.]+", data))
        word = words[int(len(words) * rng.random() ** 2)]
        other = rng.choice((str(rng.choice(_NUMBERS)).encode(), rng.choice(_WORDS).encode(), rng.choice(words)[0]))
        data = data[: word.start()] + other + data[word.end() :]
    return data


def damaged_json(data, rng):
    if rng.random() < 0.2:
        return damaged_text(data, rng)
    document = inner = json.loads(data)
    while True:
        key = rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        if not (isinstance(inner[key], dict | list) and inner[key]) or rng.random() < 0.15:
            break
        inner = inner[key]
    inner[key] = rng.choice(_VALUES)
    if rng.random() < 0.1:
        del inner[key]
    return json.dumps(document).encode()


def fuzz(path, damage, read, rounds=60):
    """The file must be read when whole. Damaged, it is read or refused with our own error, in little memory."""
    sample, refused = path.read_bytes(), 0
    read(path)
    for seed in range(rounds * int(os.environ.get("HEX_TERRAIN_FUZZ", 1))):
        path.write_bytes(damage(sample, random.Random(seed)))
        tracemalloc.start()
        try:
            read(path)
        except TerrainError as error:
            refused += 1
            assert explain(error).endswith((".", "?")) and len(explain(error).encode()) < 4000, (seed, error)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert peak < _MOST_BYTES, seed
    assert refused
