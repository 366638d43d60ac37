"""What each game engine expects of a terrain."""
