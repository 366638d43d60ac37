"""What every other part may use: errors, limits, progress and small helpers."""
