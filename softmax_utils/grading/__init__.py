"""Grading. What a notebook uses is here, and needs no nbgrader; `command` has the rest."""

from .handing_in import fit_to_hand_in
from .hidden import hidden_test

__all__ = ["fit_to_hand_in", "hidden_test"]
