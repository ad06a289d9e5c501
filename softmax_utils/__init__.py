"""Helpers for a course on softmax and cross-entropy.

Shapes throughout: ``X`` is (N, D), ``W`` is (D, K), and the scores ``X @ W`` are (N, K).
The submodules ``plots``, ``explorers`` and ``exercises`` load only when you import them.
"""

from .datasets import load_fashion_mnist
from .maths.gradient_check import gradient_check
from .maths.gradients import softmax_loss, svm_loss
from .maths.losses import binary_cross_entropy, cross_entropy, hinge
from .maths.probabilities import log_softmax, logsumexp, softmax
from .training import DivergenceError, Model, train

__all__ = [
    "DivergenceError",
    "Model",
    "binary_cross_entropy",
    "cross_entropy",
    "gradient_check",
    "hinge",
    "load_fashion_mnist",
    "log_softmax",
    "logsumexp",
    "softmax",
    "softmax_loss",
    "svm_loss",
    "train",
]
