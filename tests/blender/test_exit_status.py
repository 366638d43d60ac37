"""scripts/batch.py as a build script sees it: a process of its own, with an exit status."""

import signal
import subprocess
import sys
import time

import bpy
import pytest
from get_blender import Blender
from support.pictures import ROOT


def command(line):
    blender = Blender((bpy.app.binary_path or sys.executable,), is_program=bool(bpy.app.binary_path))
    return blender.script_command(ROOT / "scripts" / "batch.py", line.split())


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--help", 0),
        ("generate --preset island --columns 5 --texture-size 64 -o a.obj -o a.glb -o a.fbx -o a.json", 0),
        ("generate --heightmap missing.png -o a.obj", 1),
    ],
)
def test_the_exit_status_is_the_commands(tmp_path, line, status):
    done = subprocess.run(command(line), cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal that one process can send another")
@pytest.mark.parametrize("output", ["a.glb", "a.png"])
def test_ctrl_c_stops_a_batch_and_leaves_the_earlier_files(tmp_path, output):
    if output == "a.png" and not bpy.app.binary_path:
        pytest.skip("the bpy module cannot stop a render")
    slow = "columns = 20\nsamples = 4000" if output == "a.png" else "columns = 150"
    jobs = f'[[jobs]]\n{slow}\noutput = "{output}"\n[[jobs]]\ncolumns = 2\noutput = "b.obj"'
    (tmp_path / "jobs.toml").write_text(jobs)
    (tmp_path / output).write_text("earlier")
    with subprocess.Popen(command("batch jobs.toml"), cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob(".hex-terrain-*")):
            time.sleep(0.02)
        time.sleep(2 if output == "a.png" else 0.1)
        process.send_signal(signal.SIGINT)
        error = process.communicate(timeout=300)[1]
    assert (process.returncode, error.splitlines()[-1]) == (130, "Stopped.") and "Traceback" not in error
    assert sorted(each.name for each in tmp_path.iterdir()) == [output, "jobs.toml"]
    assert (tmp_path / output).read_text() == "earlier"
