"""Keep a run's learning curves, and stop it if it diverges."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .model import Model
from .tables import as_table, as_user_labels


class DivergenceError(ValueError):
    """Training made the loss grow, because the step size was too large."""


class History:
    """Writes ``model.history``. The class weights `w` average 1 over the training rows."""

    def __init__(
        self, model: Model, loss: Callable[..., Any], w: np.ndarray, validation: Any
    ) -> None:
        self.model, self.loss, self.w, self.totals = model, loss, w, np.zeros(3)
        self.validation = None
        model.history = {"loss": [], "accuracy": []}
        if validation is not None:
            if not (isinstance(validation, tuple | list) and len(validation) == 2):
                raise TypeError("validation must be a pair, (X, y)")
            table = as_table(validation[0], model.columns)
            given = as_user_labels(validation[1], validation[0], len(table))
            self.validation = table, model.encode(given)

    def add_batch(self, F: np.ndarray, y: np.ndarray) -> None:
        self.totals += (
            self.loss(F, y, reduction="none") @ self.w[y],
            np.sum(F.argmax(axis=1) == y),
            len(y),
        )

    def end_epoch(self, is_last: bool) -> None:
        (loss, correct, N), self.totals = self.totals, np.zeros(3)
        if is_last:
            guessing_loss = self.loss(np.zeros((1, len(self.model.classes))), [0])
            require_stable(loss / N < 2 * guessing_loss)
        measures = {"loss": loss / N, "accuracy": correct / N}
        if self.validation:
            F, y = self.model.scores(self.validation[0]), self.validation[1]
            measures["validation_loss"] = (
                self.loss(F, y, reduction="none") @ self.w[y] / self.w[y].sum()
            )
            measures["validation_accuracy"] = np.mean(F.argmax(axis=1) == y)
        for name, value in measures.items():
            self.model.history.setdefault(name, []).append(float(value))


def progress_bar(epochs: int) -> Iterable[int]:
    from tqdm import trange  # the text bar, which unlike a widget survives saving

    return trange(epochs, unit="epoch", file=sys.stdout, ncols=80, ascii=True)


def require_stable(stable: Any) -> None:
    if not stable:
        raise DivergenceError("training diverged: the step size is too large. Try a tenth of it")
