"""Lesson 01: what softmax does."""
