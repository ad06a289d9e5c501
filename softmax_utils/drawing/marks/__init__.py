"""Drawings as plain data, made with NumPy alone."""
