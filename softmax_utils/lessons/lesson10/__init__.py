"""Lesson 10: a loss for each token, and learning from a teacher."""
