"""Building and running node trees."""
