"""The command line and batch files."""
