"""Grading. What a notebook uses is here, and needs no nbgrader; `command` has the rest."""

from .kernel.hidden import hidden_test
from .submission.handing_in import fit_to_hand_in

__all__ = ["fit_to_hand_in", "hidden_test"]
