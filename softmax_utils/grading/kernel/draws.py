"""Random inputs for the hidden tests."""

from dataclasses import dataclass

import numpy as np

from ...datasets import Split, badly_scanned, load_fashion_mnist


@dataclass
class Inputs:
    """Draws from one seeded generator. Use `rng` itself for any other kind of input."""

    rng: np.random.Generator
    decimals: int | None = None  # for inputs that a student will read

    def batch(self, N: int, K: int, scale: float = 2.0) -> tuple[np.ndarray, np.ndarray]:
        """Scores (N, K) and labels (N,), which cover as many classes as they can."""
        labels = self.rng.permutation(K)[self.rng.permutation(N) % K]
        return self._normal(scale, N, K), labels

    def linear(
        self, N: int, D: int = 5, K: int = 4, scale: float = 1.0
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Weights (D, K), examples (N, D) and labels (N,)."""
        return self._normal(scale, D, K), self._normal(1, N, D), self.batch(N, K)[1]

    def delicate(
        self, K: int = 4, margin: float = 1.0
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Weights, examples and labels for which no step suits a finite difference.

        One loss is huge, so rounding swamps a short step. Other examples lie a hair to either side
        of a hinge's kink, which a longer step would cross. X is the identity, so W is the scores.
        """
        scores, y = self.batch(5, K)
        scores[0, y[0]] = -1e8 * self.rng.uniform(1, 2)
        for row, hair in (1, 1e-10), (2, -1e-10):
            scores[row, y[row] - 1] = scores[row, y[row]] - margin + hair
        return scores, np.eye(5), y

    def images(self, scanned: bool = False) -> tuple[Split, Split, Split]:
        """5,000 training, 1,000 validation and 2,500 held-out images, none from the test split.

        The classes are renumbered, so a model that was fitted beforehand is of no use. With
        `scanned`, only the training images are clean.
        """
        data = load_fashion_mnist()
        X, y = map(np.concatenate, zip(data.train, data.validation, strict=True))
        y = self.rng.permutation(10)[y]
        parts = np.split(self.rng.permutation(len(X)), [5000, 6000])
        if scanned:
            later = np.concatenate(parts[1:])
            X[later] = badly_scanned(X[later], seed=int(self.rng.integers(2**31)))
        train, validation, held_out = (Split(X[rows], y[rows]) for rows in parts)
        return train, validation, held_out

    def _normal(self, scale: float, *shape: int) -> np.ndarray:
        values = self.rng.normal(0, scale, shape)
        return values if self.decimals is None else values.round(self.decimals)
