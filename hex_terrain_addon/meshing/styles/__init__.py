"""One file or folder for each style."""
