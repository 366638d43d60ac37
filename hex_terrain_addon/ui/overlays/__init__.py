"""What is drawn over terrains in the viewport."""
