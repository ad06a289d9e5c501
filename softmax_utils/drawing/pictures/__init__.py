"""Figures, drawn with matplotlib and described in alt text."""
