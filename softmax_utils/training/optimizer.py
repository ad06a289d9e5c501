"""Turn gradients into steps."""

import numpy as np

from .history import require_stable

MOMENTUM = 0.9  # the running mean of the gradient remembers about 10 steps
MEMORY = 0.95  # that of its square about 20, so that steps soon recover from an outlier


class Adam:
    """Adam (Kingma and Ba, 2015), with steps that fall to zero and are relative to each weight.

    Relative steps come from Adafactor (Shazeer and Stern, 2018), which has one size per matrix.
    """

    def __init__(self, parameters: list[np.ndarray], step_size: float, steps: int) -> None:
        self.parameters, self.step_size, self.steps, self.taken = parameters, step_size, steps, 0
        self.means = [np.zeros_like(W) for W in parameters]
        self.squares = [np.zeros_like(W) for W in parameters]

    def step(self, gradients: list[np.ndarray]) -> None:
        """Move the parameters, in place."""
        share = 0.1 * self.step_size * (1 - self.taken / self.steps)
        floor = 3 / self.steps  # lets a weight leave 0, and sooner in a short run
        self.taken += 1
        # Both running means start at 0, which makes them too small at first.
        correction = (1 - MEMORY**self.taken) ** 0.5 / (1 - MOMENTUM**self.taken)
        for W, dW, mean, square in zip(
            self.parameters, gradients, self.means, self.squares, strict=True
        ):
            mean += (1 - MOMENTUM) * (dW - mean)
            square += (1 - MEMORY) * (dW**2 - square)
            W -= share * correction * (abs(W) + floor) * mean / (np.sqrt(square) + 1e-8)
            require_stable(np.vdot(W, W) < 1e24)  # any larger, and scores could overflow
