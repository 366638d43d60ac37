"""Materials, and the slots that hold them."""
