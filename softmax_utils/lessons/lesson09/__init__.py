"""Lesson 09: classes of very different sizes."""
