"""Lesson 07: networks, and whether confidence matches accuracy."""
