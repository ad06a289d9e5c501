"""A trained classifier: linear, or with one hidden ReLU layer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..maths.blocks import row_slices
from ..maths.inputs import as_array
from ..maths.probabilities import softmax
from .features import Standardizer
from .tables import Table, as_table, as_user_labels


@dataclass(repr=False, eq=False)
class Model:
    """What :func:`train` returns. Its methods take raw features ``X``, (N, D), as ``train`` did.

    A data frame's columns are matched to those of training by name, in any order.

    Attributes:
        loss (str): ``"softmax"`` or ``"svm"``.
        classes (numpy.ndarray): Your labels, sorted, (K,). Column k of the scores belongs to
            ``classes[k]``.
        weights (list[numpy.ndarray]): A float32 matrix for each layer: (D, K), or (D, H) and
            (H, K) with H hidden units. The first acts on standardized features.
        biases (list[numpy.ndarray]): A float32 vector for each layer: (K,), or (H,) and (K,).
        standardize (Callable): Call it on an array, (N, D), to get those standardized features, in
            float32. It uses the means and standard deviations of the training columns.
        columns (list | None): The names of the training columns, or None if ``X`` had none.
        history (dict[str, list[float]]): One value per epoch: ``"loss"`` and ``"accuracy"``,
            averaged over its minibatches, and with validation data, ``"validation_loss"`` and
            ``"validation_accuracy"``. No penalty is included.
    """

    loss: str
    classes: np.ndarray
    weights: list[np.ndarray]
    biases: list[np.ndarray]
    standardize: Standardizer
    columns: list[Any] | None
    history: dict[str, list[float]] = field(default_factory=dict)

    @np.errstate(all="ignore")
    def scores(self, X: ArrayLike | Table) -> np.ndarray:
        """The score of each class before any softmax, (N, K), in float32."""
        table, D = as_table(X, self.columns), len(self.weights[0])
        if table.shape[1] != D:
            raise ValueError(f"X has {table.shape[1]} columns, but had {D} in training")
        F = np.empty((len(table), len(self.classes)), np.float32)
        for part in row_slices(table, size=2**19):
            F[part] = self.forward(self.standardize(table.read(part)))[-1]
        if not (finite := np.isfinite(F)).all():
            row = finite.all(axis=1).argmin()
            raise ValueError(f"row {row} of X is so far from the training data that it overflows")
        return F

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label with the highest score in each row, (N,), in the dtype of ``classes``."""
        return self.classes[self.scores(X).argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class, (N, K), in float64. An SVM has none: ValueError."""
        if self.loss == "svm":
            raise ValueError(
                "SVM scores are not probabilities: use scores(X), or train with loss='softmax'"
            )
        return softmax(self.scores(X).astype(np.float64))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The accuracy: the share of rows whose label in ``y`` is predicted correctly."""
        predicted = self.predict(X)
        labels = as_user_labels(y, X, len(predicted))
        if isinstance(labels[0], str) != isinstance(self.classes[0], str):
            raise ValueError(f"labels like {labels[0]!r} never equal the classes {self.classes}")
        return float(np.mean(predicted == labels))

    def encode(self, y: ArrayLike) -> np.ndarray:
        """Each label's place in ``classes``, (N,), for ``cross_entropy`` or ``reliability``.

        A label that was not among those of training raises ValueError.
        """
        labels = as_user_labels(y, None, len(as_array(y, "y")))
        if unknown := set(labels.tolist()) - set(self.classes.tolist()):
            raise ValueError(f"the label {unknown.pop()!r} is not among the training labels")
        return np.searchsorted(self.classes, labels)

    def forward(self, Z: np.ndarray) -> list[np.ndarray]:
        """Each layer's input, then the scores. ``Z`` is the result of ``standardize``, (N, D)."""
        inputs = [Z]
        if len(self.weights) == 2:
            inputs.append(np.maximum(0, Z @ self.weights[0] + self.biases[0]))
        return [*inputs, inputs[-1] @ self.weights[-1] + self.biases[-1]]

    def backward(self, inputs: list[np.ndarray], G: np.ndarray, reg: float) -> list[np.ndarray]:
        """The backward pass, from the gradient of the scores.

        Args:
            inputs: The result of :meth:`forward`, without the scores.
            G: The gradient of the loss with respect to the scores, (N, K).
            reg: The strength of the L2 penalty on the weights.

        Returns:
            A list of the gradients of ``weights``, then of ``biases``, each in the same shape.
        """
        slopes = [(G @ self.weights[1].T) * (inputs[1] > 0), G] if len(inputs) == 2 else [G]
        layers = zip(inputs, slopes, self.weights, strict=True)
        return [X.T @ dA + 2 * reg * W for X, dA, W in layers] + [dA.sum(axis=0) for dA in slopes]

    def __repr__(self) -> str:
        sizes = [len(W) for W in self.weights] + [len(self.classes)]
        return f"<{self.loss} model: {' -> '.join(map(str, sizes))}>"
