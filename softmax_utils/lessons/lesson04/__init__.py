"""Lesson 04: slopes, and following them."""
