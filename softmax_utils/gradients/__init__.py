"""The gradients of both losses, and a numerical check of any gradient."""

from .check import GradientCheck, gradient_check
from .linear import softmax_loss, svm_loss

__all__ = ["GradientCheck", "gradient_check", "softmax_loss", "svm_loss"]
