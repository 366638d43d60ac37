"""The endings of the files that are read and written."""

# By ending, the depth that a RAW is written with, and read with unless it is `.raw`.
RAW_DEPTHS = {".raw": "16", ".r8": "8", ".r16": "16", ".r32": "32"}
FORMAT_OF_ENDING = {
    **{".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF", ".exr": "EXR", ".bmp": "BMP"},
    **{".tga": "TGA", ".webp": "WebP", ".jp2": "JPEG 2000", ".hdr": "HDR", ".psd": "PSD"},
    **{".asc": "ASC", ".hgt": "HGT", ".zip": "zip", ".gz": "gzip"},
    **dict.fromkeys(RAW_DEPTHS, "RAW"),
    **dict.fromkeys((".bil", ".bip", ".bsq", ".flt"), "BIL"),
    **dict.fromkeys((".xyz", ".csv"), "XYZ"),
    **dict.fromkeys((".dt0", ".dt1", ".dt2"), "DTED"),
}
# Elevation formats that GDAL converts and we do not read.
UNREAD_ENDINGS = {
    **{".nc": "NetCDF", ".nc4": "NetCDF", ".h5": "HDF5", ".hdf": "HDF", ".bag": "BAG", ".img": "ERDAS Imagine"},
    **{
        ".bt": "Binary Terrain",
        ".ter": "Terragen",
        ".dem": "USGS DEM",
        ".adf": "ArcInfo grid",
        ".grd": "GMT or Surfer",
    },
    **{".gpkg": "GeoPackage", ".vrt": "GDAL virtual", ".sdat": "SAGA", ".rst": "Idrisi", ".hf2": "HF2", ".cub": "ISIS"},
}
TILED_ENDINGS = (".tmx", ".tmj")
MAP_ENDINGS = (".json", *TILED_ENDINGS)
MESH_ENDINGS = (".obj", ".glb", ".gltf", ".fbx", ".stl", ".txt")
