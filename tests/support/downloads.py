"""Files in the working folder."""

from pathlib import Path


def written(name, data, **companions):
    for ending, text in companions.items():
        Path(name).with_suffix(f".{ending}").write_text(text)
    Path(name).write_bytes(data.encode() if isinstance(data, str) else bytes(data))
    return Path(name)
