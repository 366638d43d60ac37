"""Each setting, style, target and format, described once. Nothing here imports numpy."""
