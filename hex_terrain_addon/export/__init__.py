"""What goes into exported files, and writing them safely."""
