"""One file or folder for each format that we write ourselves."""
