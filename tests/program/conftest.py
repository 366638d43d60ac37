"""These tests start the Blender program afresh, with preferences of their own."""

import os
import subprocess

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
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=300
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
