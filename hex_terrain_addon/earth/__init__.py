"""Places on the Earth: coordinate systems, and what maps say is there."""
