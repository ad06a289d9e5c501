"""Lesson 06: a training run and its results."""
