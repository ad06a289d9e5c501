"""Drawings as plain data, made with NumPy alone. `plots` paints them, and `svg` writes them."""
