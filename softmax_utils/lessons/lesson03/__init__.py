"""Lesson 03: the shape of the loss."""
