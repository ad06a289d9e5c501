"""Lesson 02: where floating point gives way."""
