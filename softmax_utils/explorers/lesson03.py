"""Explorers for lesson 03: the shape of the loss."""

from typing import Any

import numpy as np

from ..losses import cross_entropy
from ..plots import lesson03 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import slider


def true_class_score() -> Explorer:
    """Probability and loss as the true class's score moves and two rivals stay at 0."""
    f = np.linspace(-8, 8, 161)
    F = np.outer(f, [1, 0, 0])

    def compute(score: float, target: float) -> tuple[Any, ...]:
        q = np.broadcast_to([target, (1 - target) / 2, (1 - target) / 2], F.shape)
        loss = cross_entropy(F, q, reduction="none")
        return f, softmax(F)[:, 0], loss, abs(f - score).argmin(), target

    score, target = (
        slider("True class's score", 0, -8, 8, 0.1),
        slider("Its target", 1, 0.5, 1, 0.05),
    )
    return Explorer(plots.score_and_loss, compute, score=score, target=target)
