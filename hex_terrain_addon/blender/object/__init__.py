"""Making, showing and changing a terrain object."""
