"""The buttons and menu entries."""
