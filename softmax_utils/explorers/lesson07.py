"""Explorers for lesson 07: what confidence is worth."""

from typing import Any

import numpy as np

from ..calibration import reliability
from ..losses import cross_entropy
from ..plots import lesson07 as plots
from ..probabilities import softmax
from .base import Explorer
from .controls import ladder, slider


def temperature_scaling(scores: np.ndarray, labels: np.ndarray) -> Explorer:
    """The loss and the reliability diagram of fixed scores, by temperature."""
    temperatures = np.round(2 ** np.linspace(-1, 2.5, 29), 2).tolist()
    losses = np.array([cross_entropy(scores / T, labels) for T in temperatures])

    def compute(temperature: float) -> tuple[Any, ...]:
        return temperatures.index(temperature), reliability(
            softmax(scores, temperature=temperature), labels
        )

    temperature = ladder("Temperature", 1, temperatures)
    return Explorer(plots.temperature_fit, compute, temperatures, losses, temperature=temperature)


def abstention(probabilities: np.ndarray, labels: np.ndarray) -> Explorer:
    """Answer only where the confidence reaches a threshold."""
    confidence, correct = probabilities.max(axis=1), probabilities.argmax(axis=1) == labels
    threshold = slider("Threshold", 0.7, 0, 1, 0.01)
    return Explorer(
        plots.abstention, lambda threshold: (threshold,), confidence, correct, threshold=threshold
    )
