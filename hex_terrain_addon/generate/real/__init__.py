"""A real place: where the map lies, and what maps say is there."""
