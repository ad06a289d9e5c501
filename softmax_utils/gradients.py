"""The result of a gradient check."""

from .maths.gradient_check import GradientCheck

__all__ = ["GradientCheck"]
