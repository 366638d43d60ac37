"""From a hex map to mesh arrays."""
