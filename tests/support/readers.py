"""Exports as other programs read them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from get_readers import VALIDATOR

from .pictures import load_png

_VALIDATE = """
const fs = require("fs"), path = require("path"), [validator, file] = process.argv.slice(1);
const read = name => new Uint8Array(fs.readFileSync(name));
const beside = async name => read(path.join(path.dirname(file), decodeURIComponent(name)));
require(validator).validateBytes(read(file), {externalResourceFunction: beside})
  .then(report => console.log(JSON.stringify(report.issues)));
"""

# What each engine's importer makes of a file's (x, y, z), as docs/engines/ sets out. An FBX is in centimetres.
IMPORTERS = {
    "blender": lambda x, y, z, ending: (x, -z, y),
    "godot": lambda x, y, z, ending: (x, y, z),
    "unity": lambda x, y, z, ending: (-x, y, z),
    "warband": lambda x, y, z, ending: (-x, z, y),
    "unreal": lambda x, y, z, ending: (x, -y, z) if ending == ".obj" else (100 * x, 100 * z, 100 * y),
}
# From each engine's world to east, north and up in metres.
COMPASSES = {
    "blender": lambda x, y, z: (x, y, z),
    "godot": lambda x, y, z: (x, -z, y),
    "unity": lambda x, y, z: (x, z, y),
    "warband": lambda x, y, z: (x, y, z),
    "unreal": lambda x, y, z: (x / 100, -y / 100, z / 100),
}


def _run(program, *arguments, needs=None, given=None):
    if not shutil.which(program) or (needs and not needs.exists()):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"needs {program}; run scripts/get_readers.py")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(
        [program, *map(str, arguments)], input=given, env=environment, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done
    return done.stdout


def with_gdal(x, y, source, target="EPSG:4326"):
    """Returns the points in another coordinate system, as PROJ converts them."""
    lines = "".join(f"{one!r} {other!r}\n" for one, other in zip(map(float, x), map(float, y), strict=True))
    out = _run("gdaltransform", "-s_srs", source, "-t_srs", target, "-output_xy", given=lines.encode())
    return np.array(out.split(), float).reshape(-1, 2).T


def output_of(program, *arguments):
    return _run(program, *arguments).decode()


def gltf_errors(path):
    issues = json.loads(_run("node", "-e", _VALIDATE, VALIDATOR, Path(path).absolute(), needs=VALIDATOR))
    return [each for each in issues["messages"] if each["severity"] == 0]


def gltf_document(path):
    data = Path(path).read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if data[:4] == b"glTF" else data)


def gltf_instances(path):
    """By node's name, the matrices of EXT_mesh_gpu_instancing, which trimesh does not read."""
    document, data, found = gltf_document(path), Path(path).read_bytes(), {}
    uri = document["buffers"][0].get("uri")
    for node in (each for each in document["nodes"] if "extensions" in each):
        buffer = Path(path).with_name(uri).read_bytes() if uri else data[28 + int.from_bytes(data[12:16], "little") :]
        arrays = {}
        for name, number in node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].items():
            accessor = document["accessors"][number]
            view = document["bufferViews"][accessor["bufferView"]]
            arrays[name] = np.frombuffer(buffer, "<f4", view["byteLength"] // 4, view["byteOffset"]).reshape(
                accessor["count"], -1
            )
        found[node["name"]] = [
            trimesh.transformations.translation_matrix(place)
            @ trimesh.transformations.quaternion_matrix(np.roll(turn, 1))
            @ np.diag([*scale, 1])
            for place, turn, scale in zip(arrays["TRANSLATION"], arrays["ROTATION"], arrays["SCALE"], strict=True)
        ]
    return found


def as_gltf(path):
    """Through assimp."""
    converted = Path(f"{path}.assimp.glb")
    _run("assimp", "export", path, converted, "-fglb2")
    return converted


def tiled_picture(path):
    _run("tmxrasterizer", "--no-smoothing", path, picture := Path(f"{path}.drawn.png"))
    return load_png(picture)


def load_parts(path):
    """By node's name, the (T, 3, 3) corners of its triangles and their normals, in the file's axes."""
    path = Path(path)
    source = path if path.suffix in (".glb", ".gltf") else as_gltf(path)
    names, copies = {each.get("name") for each in gltf_document(source)["nodes"]}, gltf_instances(source)
    scene, found = trimesh.load(source, force="scene", process=False, skip_materials=True), {}
    for node in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[node]
        mesh, name = scene.geometry[geometry], node if node in names else scene.graph.transforms.parents[node]
        points = trimesh.transform_points(mesh.vertices, matrix) / (100 if path.suffix == ".fbx" else 1)
        normals = trimesh.util.unitize(mesh.vertex_normals @ np.linalg.inv(matrix[:3, :3]))
        for each in copies.get(name, [np.eye(4)]):
            moved = trimesh.transform_points(points, each), trimesh.util.unitize(normals @ np.linalg.inv(each[:3, :3]))
            found.setdefault(name, []).append(np.array([values[mesh.faces] for values in moved]))
    return {name: np.concatenate(parts, axis=1) for name, parts in found.items()}


def upright(points, path, target="blender"):
    """A file's points as east, north and up, once that engine has imported them."""
    return np.stack(COMPASSES[target](*IMPORTERS[target](*np.moveaxis(points, -1, 0), Path(path).suffix)), axis=-1)


def load_triangles(path, target="blender"):
    return upright(np.concatenate([corners for corners, _ in load_parts(path).values()]), path, target)


def cell_positions(path):
    """(N, 3) from map JSON, as east, north and up."""
    document = json.loads(Path(path).read_text("utf-8"))
    return np.column_stack(COMPASSES[document["target"]](*(np.array(document["cells"][axis]) for axis in "xyz")))


def load_warband_map(path):
    """The (T, 3, 3) corners and each face's type."""
    lines = [line.split() for line in Path(path).read_text("ascii").splitlines()]
    count = int(*lines[0])
    points, faces = np.array(lines[1 : count + 1], float), np.array(lines[count + 2 :], int)
    assert len(faces) == int(*lines[count + 1]) and (faces[:, 1:3] == (0, 3)).all()
    return points[faces[:, 3:]], faces[:, 0]
