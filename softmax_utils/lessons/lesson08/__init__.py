"""Lesson 08: softmax as a way to mix and to choose."""
