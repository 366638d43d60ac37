"""What a terrain keeps in the .blend."""
