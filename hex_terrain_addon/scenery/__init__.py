"""What stands on a terrain, or in for its tiles, as transforms of models."""
