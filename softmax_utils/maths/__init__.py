"""Probabilities, losses and their gradients, on NumPy alone."""
