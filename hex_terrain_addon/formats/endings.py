"""The endings of the files that are read and written."""

# By ending, the depth that a RAW is written with, and read with unless it is `.raw`.
RAW_DEPTHS = {".raw": "16", ".r8": "8", ".r16": "16", ".r32": "32"}
FORMAT_OF_ENDING = {
    **{".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF", ".exr": "EXR", ".bmp": "BMP"},
    **{".tga": "TGA", ".webp": "WebP", ".jp2": "JPEG 2000", ".hdr": "HDR", ".psd": "PSD"},
    **{".asc": "ASC", ".hgt": "HGT", ".zip": "zip", ".gz": "gzip"},
    **dict.fromkeys(RAW_DEPTHS, "RAW"),
}
MAP_ENDINGS = (".json", ".tmx")
MESH_ENDINGS = (".obj", ".glb", ".gltf", ".fbx", ".stl", ".txt")
