"""Lesson 05: two losses, and the time that they take."""
