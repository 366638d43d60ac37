"""Height fields and how cells sample them."""
