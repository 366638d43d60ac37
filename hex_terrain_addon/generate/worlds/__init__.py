"""How a world meets itself and others: a seam that joins, symmetry, and neighbouring windows."""
