"""Early stopping: find out how long a network can train before it overfits."""

from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np

from .model import Model
from .tables import Table


def best_epoch(
    trial: partial[Model],
    loss: Callable[..., np.ndarray],
    w: np.ndarray,
    table: Table,
    labels: np.ndarray,
) -> int:
    """Run the trial without a fifth of each class, and pick the epoch that does best on those."""
    order = np.random.default_rng(trial.keywords["seed"]).permutation(len(labels))
    shuffled = labels[order]
    by_class = (order[shuffled == k] for k in range(labels.max() + 1))
    held = np.sort(np.concatenate([rows[: len(rows) // 5] for rows in by_class]))
    if len(set(labels[held])) < 2:  # on one class alone, a constant answer does best
        return trial.keywords["epochs"]
    kept, losses = np.delete(np.arange(len(labels)), held), []
    # One mistyped row can have any loss at all. So none counts as worse than a probability N times
    # lower than a blind guess's, which is still below the share of the rarest class.
    cap = loss(np.zeros((1, len(w))), [0]) + np.log(len(labels))

    def measure(step: int, model: Model) -> None:
        if step and step % ceil(len(kept) / trial.keywords["batch_size"]) == 0:
            each = loss(model.scores(table.subset(held)), labels[held], reduction="none")
            losses.append(w[labels[held]] @ np.minimum(each, cap))

    trial(table.subset(kept), labels[kept], class_weight=dict(enumerate(w)), callback=measure)
    return 1 + int(np.argmin(losses))
