"""These tests start the Blender program afresh, with preferences of their own."""

import json
import os
import subprocess
import sys

import bpy
import pytest
from support.pictures import ROOT


@pytest.fixture
def blender(tmp_path):
    if not bpy.app.binary_path:
        pytest.skip("needs the Blender program, not the bpy module")
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "preferences")}

    def blender(*arguments, status=0):
        command = [bpy.app.binary_path, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=900
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return blender


@pytest.fixture
def built_zip(blender, tmp_path):
    blender("--command", "extension", "build", "--source-dir", ROOT, "--output-filepath", tmp_path / "built.zip")
    return tmp_path / "built.zip"


@pytest.fixture
def install(blender):
    return lambda path: blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", path)


@pytest.fixture
def drive(blender, built_zip, install, tmp_path):
    """Runs a script beside this file in the real window, with the extension installed, and returns what it printed."""
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "CI"}:
        pytest.skip("needs a screen or Xvfb")
    install(built_zip)
    flags = "--enable-event-simulate", "--window-geometry", 0, 0, 1600, 1000

    def drive(script):
        done = blender(*flags, "--python", ROOT / "tests" / "program" / script, "--", tmp_path)
        return json.loads(done.stdout.splitlines()[-1])

    return drive
