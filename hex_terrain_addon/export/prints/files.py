"""Bodies as 3MF and as STL."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from ...base.names import in_xml
from .solids import Solid

_MODEL = "3D/3dmodel.model"
_HEADING = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>'
)
_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Target="/{_MODEL}" Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
    "</Relationships>"
)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write_stl(bodies: Sequence[Solid], path: Path) -> None:
    corners = np.concatenate([each.points.astype(np.float32)[each.triangles] for each in bodies])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"], facets["normal"] = corners, normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30)
    with path.open("wb") as file:
        file.write(b"Hex Terrain, in millimeters".ljust(80) + len(facets).to_bytes(4, "little"))
        file.write(facets.data)


def write_3mf(bodies: Sequence[Solid], path: Path) -> None:
    """One object, whose parts are the bodies. It stands near the bed's corner."""
    filaments = list(dict.fromkeys(each.filament for each in bodies))
    bases = "".join(f'<base name={_quoted(each.name)} displaycolor="{each.color.upper()}"/>' for each in filaments)
    parts = [f'<basematerials id="1">{bases}</basematerials>']
    for number, body in enumerate(bodies, 2):
        name = _quoted(body.name or body.filament.name)
        material = filaments.index(body.filament)
        parts += (
            f'<object id="{number}" name={name} type="model" pid="1" pindex="{material}"><mesh><vertices>\n',
            _rows('<vertex x="%.5f" y="%.5f" z="%.5f"/>\n', body.points),
            "</vertices><triangles>\n",
            _rows('<triangle v1="%d" v2="%d" v3="%d"/>\n', body.triangles),
            "</triangles></mesh></object>",
        )
    whole = len(bodies) + 2
    components = "".join(f'<component objectid="{number}"/>' for number in range(2, whole))
    parts.append(
        f'<object id="{whole}" name={_quoted(path.stem)} type="model"><components>{components}</components></object>'
    )
    x, y, _ = 2 - np.min([each.points.min(axis=0) for each in bodies], axis=0)
    model = (
        '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
        f"<resources>{''.join(parts)}</resources>"
        f'<build><item objectid="{whole}" transform="1 0 0 0 1 0 0 0 1 {x:.3f} {y:.3f} 0"/></build></model>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (("[Content_Types].xml", _TYPES), ("_rels/.rels", _RELATIONS), (_MODEL, model)):
            archive.writestr(zipfile.ZipInfo(name), _HEADING + text, zipfile.ZIP_DEFLATED, 1)


def _quoted(text: str) -> str:
    return quoteattr(in_xml(text))


def _rows(form: str, values: NDArray) -> str:
    return (form * len(values)) % tuple(values.ravel().tolist())
