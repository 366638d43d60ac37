"""Windows's own Python and bpy module under wine, in the cache folder. Needs root on Debian, and micromamba."""

import shutil
import sys
import tempfile
from pathlib import Path

from get_bpy import BOX64_SETTINGS, HAS_WHEELS, box64_root, write_launcher
from setting_up import CACHE, can_install, debian_packages, fill_once, install, pip_into, set_up

SERIES = "4.5"
_PYTHON = "3.11"
_WINE, _WINDOWS_PYTHON, _PREFIX = CACHE / "wine", CACHE / f"bpy-{SERIES}-windows", CACHE / "wine-prefix"
_ZLIB = _WINE / "usr/x86_64-w64-mingw32/lib/zlib1.dll"


def windows_python() -> Path:
    """Return a command that stands for python.exe."""
    if not (can_install() and shutil.which("micromamba")):
        sys.exit("Windows under wine needs root on Debian or Ubuntu, and micromamba on PATH.")
    install(*["bubblewrap"] * (not shutil.which("bwrap")))
    fill_once(_WINE, "wine", lambda: debian_packages(_WINE, "trixie", ["wine64", "wine"], "extract", "amd64"))
    _mend_wine()
    fill_once(_WINDOWS_PYTHON, f"Python and the bpy {SERIES} module for Windows (about 1 GB)", _unpack_python)
    fill_once(_PREFIX, "wine's drive C", _make_prefix)
    return write_launcher(_WINDOWS_PYTHON / "python", [*_wine(), str(_WINDOWS_PYTHON / "python.exe")])


def _mend_wine() -> None:
    """Do what Debian's scripts would, had the packages been installed."""
    server = _WINE / "usr/lib/wine/wineserver"
    server.unlink()
    server.symlink_to("wineserver64")
    shutil.copy(_ZLIB, _WINE / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows")
    for folder in () if HAS_WHEELS else ("usr/share/wine", "usr/lib/wine"):  # where it looks for its own files
        (box64_root() / folder).unlink(missing_ok=True)
        (box64_root() / folder).symlink_to(_WINE / folder)


def _unpack_python() -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = "--yes", "--quiet", "--download-only", "--platform", "win-64", "--channel", "conda-forge"
        set_up("micromamba", "create", *download, "--root-prefix", folder, "--name", "unused", f"python={_PYTHON}")
        for index in Path(folder, "pkgs").rglob("info/index.json"):
            shutil.copytree(index.parents[1], _WINDOWS_PYTHON, dirs_exist_ok=True)
    for library in (_WINDOWS_PYTHON / "Library/bin").glob("*.dll"):
        shutil.copy(library, _WINDOWS_PYTHON)
    wheels = "--platform", "win_amd64", "--python-version", _PYTHON, "--only-binary=:all:", "--ignore-requires-python"
    pip_into(_WINDOWS_PYTHON / "Lib/site-packages", *wheels, f"bpy=={SERIES}.*", "numpy==1.26.*")


def _make_prefix() -> None:
    (_PREFIX / "drive_c/windows/system32").mkdir(parents=True)
    shutil.copy(_ZLIB, _PREFIX / "drive_c/windows/system32")
    set_up(*_wine(), "wineboot", "--init")


def _wine() -> list[str]:
    """Wine takes names such as com1 for real serial ports, so it gets a /dev of its own, and no network."""
    root = _WINE if HAS_WHEELS else box64_root()
    command = ["bwrap", "--die-with-parent", "--bind", "/", "/", "--dev", "/dev", "--unshare-net"]
    command += ["--ro-bind", str(root / "usr"), "/usr"]
    settings = {
        **BOX64_SETTINGS,
        "BOX64_LD_LIBRARY_PATH": str(_WINE / "usr/lib/x86_64-linux-gnu"),
        "HEX_TERRAIN_CACHE": f"Z:{CACHE}",
        "LC_ALL": "C.UTF-8",
        "PYTHONIOENCODING": "utf-8",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # wine's own C library lacks cexp
        "WINEPREFIX": str(_PREFIX),
    }
    command += [word for name, value in settings.items() for word in ("--setenv", name, value)]
    return [*command, *["/usr/bin/box64"] * (not HAS_WHEELS), str(_WINE / "usr/lib/wine/wine64")]
