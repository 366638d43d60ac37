"""Writing a terrain object to files."""
